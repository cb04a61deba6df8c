"""The verdict, which stays in sight above every view."""

import time
from functools import partial

from rps_tui.analysis import evidence, verdict
from rps_tui.charts.layout import Picture, wrapped
from rps_tui.charts.verdict import truth_line
from rps_tui.charts.verdict import verdict as verdict_picture
from rps_tui.game.session import Truth
from rps_tui.inference.exact import Posterior
from rps_tui.ui.jobs import Job, checkpoint
from rps_tui.ui.widgets.text_panel import TextPanel, blank

Checks = tuple[tuple[str, ...], str | None]  # The caveats, and the sentence on power.


class VerdictPanel(TextPanel):
    def __init__(self) -> None:
        super().__init__("verdict", "fit")
        self._found: verdict.Verdict | None = None
        self._truth: Truth | None = None
        self._prior_note = ""
        self._checks: Checks = (), None
        self._checking: Job[Checks] = Job(self, self._checked)

    def judge(self, model: Posterior | None) -> None:
        """The verdict comes at once. The slower checks follow, into a row kept for them."""
        self._checking.cancel()
        self._found = verdict.verdict_for(model) if model else None
        if model is None:
            self.show(blank)
            return
        caveats = ("never even",) * evidence.never_even(model)
        self._checked((caveats, "" if 1 < model.n <= verdict.CHECKED_UP_TO else None))
        self._checking.submit(partial(_check, model))

    def annotate(self, prior_note: str, truth: Truth | None) -> None:
        if (prior_note, truth) != (self._prior_note, self._truth):
            self._prior_note, self._truth = prior_note, truth
            self.show(self._paint)

    def _checked(self, checks: Checks) -> None:
        self._checks = checks
        self.show(self._paint)

    def _paint(self, width: int, height: int) -> Picture:
        if self._found is None:
            return []
        caveats, power = self._checks
        aside = f"{power or ''} {self._prior_note}".strip() if self._prior_note else power
        picture = verdict_picture(self._found, caveats, aside, width)
        return picture + (wrapped(truth_line(self._truth), width) if self._truth else [])


def _check(model: Posterior) -> Checks:
    time.sleep(0.2)  # The plot comes first.
    return verdict.caveats(model, checkpoint), verdict.power(model.n, model.prior, checkpoint)
