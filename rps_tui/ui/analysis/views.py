"""What a view of the analysis is, and those that need little more than a chart."""

from dataclasses import replace
from functools import lru_cache, partial

from rps_tui.analysis import arrival, mixing, thetas
from rps_tui.charts import chances, change, rounds
from rps_tui.charts.arrival import OTHER_ROWS
from rps_tui.charts.arrival import arrival as arrival_picture
from rps_tui.charts.layout import Painter, Picture, centred_message, fit_height, side_by_side
from rps_tui.charts.mixing import mixing as mixing_picture
from rps_tui.charts.several import several as several_picture
from rps_tui.charts.sweep import sweep_steps
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.inference.exact import Posterior
from rps_tui.inference.settings import SAMPLERS
from rps_tui.inference.several import SeveralChanges, several_changes
from rps_tui.ui.analysis.snapshot import SamplerSnapshot
from rps_tui.ui.commands import Command, following
from rps_tui.ui.desk import Lesson
from rps_tui.ui.jobs import checkpoint


class View:
    TAB = ""
    LOOK_AT = ""  # One plain sentence, of at most 80 characters.
    LIVE = True  # Whether new draws change it.
    LEAST = (60, 8)  # Columns and rows.

    def __init__(self, desk: Lesson) -> None:
        self.desk = desk

    def reset(self, model: Posterior) -> None:
        """The data or the prior are new."""

    def hint(self, scene: SamplerSnapshot) -> str:
        return self.LOOK_AT

    def commands(self) -> list[Command]:
        return []

    def painter(self, scene: SamplerSnapshot) -> Painter:
        raise NotImplementedError


class ChangeView(View):
    TAB = "Change"
    LEAST = (44, 5)
    LOOK_AT = "Tall bars are likely rounds for the change. Watch them grow to meet the dots."

    def painter(self, scene: SamplerSnapshot) -> Painter:
        burn_in = scene.settings.burn_in
        return partial(change.figure_one, scene.model, scene.sweeps, burn_in, scene.truth)


class ThetaView(View):
    TAB = "Theta"
    LEAST = (70, 9)
    LOOK_AT = "Did the hump move, from before (left) to after (right)? a, x, b pick an outcome."

    def reset(self, model: Posterior) -> None:
        self._category = thetas.biggest_mover(model)

    def commands(self) -> list[Command]:
        picks = [
            Command(letter.lower(), partial(setattr, self, "_category", category))
            for category, letter in enumerate(OUTCOMES)
        ]
        picks[0] = replace(picks[0], help="the outcome shown", label="Outcome", shown="a/x/b")
        return picks

    def painter(self, scene: SamplerSnapshot) -> Painter:
        what = scene.model, scene.sweeps, scene.settings.burn_in, self._category, scene.truth
        return partial(chances.before_and_after, *what)


class RoundsView(View):
    TAB = "Rounds"
    LOOK_AT = "Each outcome's chance, round by round. A step up or down is the change."

    def painter(self, scene: SamplerSnapshot) -> Painter:
        return partial(rounds.figure_two, scene.model, scene.draws, scene.truth)


def is_roomy(width: int, height: int) -> bool:
    """Whether a chart has room for the first three views at once."""
    return width >= 150 and height >= 34


def shared(figure_one: Painter, theta: Painter, figure_two: Painter) -> Painter:
    def paint(width: int, height: int) -> Picture:
        left, top = width // 2, height // 2
        column = [*fit_height(figure_one(left, top), top + 1), *theta(left, height - top - 1)]
        checkpoint()
        return side_by_side(
            (column, left), (figure_two(width - left - 3, height), width - left - 3), gap=3
        )

    return paint


class SweepView(View):
    TAB = "Sweep"
    LEAST = (76, 11)
    steps = 3  # How many of the last sweep's three steps are showing.

    def hint(self, scene: SamplerSnapshot) -> str:
        return (
            "Press s: step 1 draws θ1 from the rounds up to the cut.",
            "Press s: step 2 draws θ2 from the rounds after the cut.",
            "Press s: step 3 weighs every k by how well θ1 and θ2 fit, and draws one.",
        )[self.steps % 3]

    def painter(self, scene: SamplerSnapshot) -> Painter:
        if scene.last is None:
            return partial(centred_message, ["Press s for the first step."])
        number = len(scene.sweeps)
        return partial(sweep_steps, scene.model, scene.last, number, self.steps, scene.truth)


class MixingView(View):
    TAB = "Mixing"
    LEAST = (72, 11)

    def hint(self, scene: SamplerSnapshot) -> str:
        return f"Sampler: {scene.settings.sampler}. The chains should look alike, and the gap fall."

    def commands(self) -> list[Command]:
        return [Command("m", self._next_sampler, "the next sampler", "Sampler")]

    def painter(self, scene: SamplerSnapshot) -> Painter:
        def paint(width: int, height: int) -> Picture:
            if scene.model.n < 2:
                return centred_message([change.TOO_SHORT], width, height)
            if len(scene.draws) < 4:
                return centred_message(["This view fills once the burn-in is over."], width, height)
            found = mixing.mixing_summary(scene.draws, scene.model, checkpoint)
            return mixing_picture(found, scene.draws, scene.model.n, width, height)

        return paint

    def _next_sampler(self) -> None:
        sampler = following(SAMPLERS, self.desk.settings.sampler)
        self.desk.settings = replace(self.desk.settings, sampler=sampler)


class ArrivalView(View):
    TAB = "Data"
    LOOK_AT = "Read down: early answers are mostly the prior, and then the data take over."
    LIVE = False

    def painter(self, scene: SamplerSnapshot) -> Painter:
        def paint(width: int, height: int) -> Picture:
            stages = arrival.stages(scene.model, min(height - OTHER_ROWS, 20), checkpoint)
            return arrival_picture(stages, scene.truth, width, height)

        return paint


class SeveralView(View):
    TAB = "Several"
    LOOK_AT = "If 2 or 3 changes take most of the probability, one change was not enough."
    LIVE = False

    def painter(self, scene: SamplerSnapshot) -> Painter:
        return lambda *size: several_picture(_several(scene.model), scene.truth, *size)


@lru_cache(maxsize=1)
def _several(model: Posterior) -> SeveralChanges:
    return several_changes(model, checkpoint=checkpoint)
