"""The nine views: their names and sizes, and the picture that each paints."""

from dataclasses import dataclass, field
from enum import IntEnum

from rps_tui.analysis import mixing
from rps_tui.analysis.several import several_for
from rps_tui.drawing.layout import Picture, centred_message, fit_height, side_by_side
from rps_tui.game.session import Truth
from rps_tui.inference.prior import Prior
from rps_tui.ui.analysis.sampler import SamplerSnapshot
from rps_tui.ui.analysis.what_if import WhatIf
from rps_tui.ui.workers import checkpoint
from rps_tui.views import arrival, chances, change, rounds, sensitivity, several, sweep
from rps_tui.views import mixing as mixing_chart


class View(IntEnum):
    CHANGE = 1
    THETA = 2
    ROUNDS = 3
    SWEEP = 4
    MIXING = 5
    PRIORS = 6
    DATA = 7
    WHAT_IF = 8
    SEVERAL = 9

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def is_live(self) -> bool:
        """Whether new samples change its picture."""
        return self <= View.MIXING

    @property
    def least_size(self) -> tuple[int, int]:
        columns, rows = (44, 70, 60, 76, 66, 76, 64, 76, 60), (5, 10, 8, 13, 6, 10, 7, 12, 8)
        return columns[self - 1], rows[self - 1]


@dataclass(frozen=True)
class ViewOptions:
    """What the views' own keys have picked."""

    category: int = 0  # The outcome in view 2.
    steps: int = 3  # How many steps of its sweep view 4 shows.
    parameter: str = "d1"  # The value that the arrow keys change in view 6.
    nudged: Prior | None = None  # The prior after those changes, until it is kept or dropped.
    what_if: WhatIf = field(default_factory=WhatIf)
    verdict_hidden: bool = False
    in_class: bool = False  # Whether the class's answer for this game stands above the views.


def shares_screen(view: View, width: int, height: int) -> bool:
    """Whether a chart of this size shows the first three views at once."""
    return view <= View.ROUNDS and width >= 150 and height >= 36


def paint(
    view: View,
    run: SamplerSnapshot,
    options: ViewOptions,
    truth: Truth | None,
    width: int,
    height: int,
) -> Picture:
    def one(view: View, *size: int) -> Picture:
        checkpoint()
        if view == View.WHAT_IF:
            return options.what_if.paint(run.model.prior, *size)
        return _picture(view, run, options, truth, *size)

    if not shares_screen(view, width, height):
        return one(view, width, height)
    left, top, right = width // 2, height // 2, width - width // 2 - 3
    column = fit_height(one(View.CHANGE, left, top), top + 1)
    column += one(View.THETA, left, height - top - 1)
    return side_by_side((column, left), (one(View.ROUNDS, right, height), right), gap=3)


def _picture(
    view: View,
    run: SamplerSnapshot,
    options: ViewOptions,
    truth: Truth | None,
    width: int,
    height: int,
) -> Picture:
    model, burn_in, rest = run.model, run.settings.burn_in, (truth, width, height)
    match view:
        case View.CHANGE:
            hidden, in_class = options.verdict_hidden, options.in_class
            return change.figure_one(model, run.sweeps, burn_in, *rest, hidden, in_class)
        case View.THETA:
            return chances.before_and_after(model, run.sweeps, burn_in, options.category, *rest)
        case View.ROUNDS:
            return rounds.figure_two(model, run.draws, *rest)
        case View.SWEEP if run.last:
            return sweep.sweep_steps(model, run.last, len(run.sweeps), options.steps, *rest)
        case View.MIXING if len(run.draws) >= 4:
            found = mixing.mixing_summary(run.draws, model, checkpoint)
            return mixing_chart.mixing(
                found, run.draws, model.n, width, height, options.verdict_hidden
            )
        case View.PRIORS:
            prior = options.nudged or model.prior
            return sensitivity.sensitivity(model, prior, options.parameter, *rest)
        case View.DATA:
            return arrival.arrival(model, *rest, checkpoint)
        case View.SEVERAL:
            return several.several(several_for(model, checkpoint), *rest)
    return centred_message(["This view fills once there are samples."], width, height)
