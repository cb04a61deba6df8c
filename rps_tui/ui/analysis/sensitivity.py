"""The view in which the prior is nudged."""

from functools import partial

from rps_tui.analysis import sensitivity
from rps_tui.analysis.sensitivity import PARAMETERS
from rps_tui.charts.change import TOO_SHORT
from rps_tui.charts.layout import Painter, Picture, centred_message
from rps_tui.charts.sensitivity import sensitivity as sensitivity_picture
from rps_tui.errors import UserError
from rps_tui.inference.exact import Posterior, posterior
from rps_tui.ui.analysis.snapshot import SamplerSnapshot
from rps_tui.ui.analysis.views import View
from rps_tui.ui.commands import Command, following
from rps_tui.ui.jobs import checkpoint


class SensitivityView(View):
    TAB = "Priors"
    LIVE = False
    LEAST = (76, 10)
    _parameter = PARAMETERS[0]

    def reset(self, model: Posterior) -> None:
        self._before = self._now = model.prior

    def hint(self, scene: SamplerSnapshot) -> str:
        if self._now == self._before:
            return "A flat curve means that the data decide, and not this part of the prior."
        return "The verdict above is still the old prior's. Enter keeps this one; Esc drops it."

    def commands(self) -> list[Command]:
        found = [
            Command("down", partial(self._pick, 1), "pick d1, d2, m or v", "Pick", "↑/↓"),
            Command("up", partial(self._pick, -1)),
            Command("right", partial(self._nudge, 1), "nudge its value", "Nudge", "←/→"),
            Command("left", partial(self._nudge, -1)),
        ]
        if self._now != self._before:
            found += [
                Command("enter", self._keep, "keep the nudged prior", "Keep"),
                Command("escape", partial(setattr, self, "_now", self._before), "drop it", "Drop"),
            ]
        return found

    def painter(self, scene: SamplerSnapshot) -> Painter:
        model, prior, parameter = scene.model, self._now, self._parameter

        def paint(width: int, height: int) -> Picture:
            if model.n < 2:
                return centred_message([TOO_SHORT], width, height)
            curve = sensitivity.curve(model, prior, parameter, checkpoint)
            now = posterior(model.codes, prior)
            return sensitivity_picture(model, now, curve, scene.truth, width, height)

        return paint

    def _pick(self, step: int) -> None:
        self._parameter = following(PARAMETERS, self._parameter, step)

    def _nudge(self, step: int) -> None:
        before, name = self._now, self._parameter
        self._now = sensitivity.nudged(before, name, step)
        if self._now == before:
            why = "v must be from m to m^2 + m" if name in ("m", "v") else "type others with F3"
            raise UserError(f"that is as far as {name} goes here: {why}")

    def _keep(self) -> None:
        moved = {
            name for name in PARAMETERS if getattr(self._now, name) != getattr(self._before, name)
        }
        # Left to its default, v would follow m away from what was just shown.
        kept = moved | {"v"} if "m" in moved else moved
        self.desk.tried = {
            **self.desk.chosen(),
            **{name: getattr(self._now, name) for name in kept},
        }
