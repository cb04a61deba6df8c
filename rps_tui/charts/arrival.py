"""The answer after 10, 20, ... rounds, under the prior that it started from."""

from collections.abc import Sequence

from rich.text import Text

from rps_tui import wording
from rps_tui.analysis.arrival import Stage
from rps_tui.charts.axis import Axis
from rps_tui.charts.change import rounds_axis
from rps_tui.charts.gauges import strip
from rps_tui.charts.layout import Picture, fit_width, side_by_side
from rps_tui.charts.plot import Plot
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.game.session import Truth
from rps_tui.inference.arrays import Floats

OTHER_ROWS = 5  # Two of headings, the prior, the axis and the truth.
_FIGURES = 38


def arrival(stages: Sequence[Stage], truth: Truth | None, width: int, height: int) -> Picture:
    n, strip_width = stages[-1].rounds, width - _FIGURES - 8
    each = min(max((height - OTHER_ROWS + 1) // len(stages), 1), 4)
    outcomes = Text.assemble(*((letter.rjust(3), letter) for letter in OUTCOMES))
    headings = "  none" + "θ1, %".center(11) + "θ2, %".center(11) + "Bayes".rjust(10)
    picture = [
        Text.assemble(
            "After  ", fit_width("Round of the change", strip_width), headings, style="strong"
        ),
        Text.assemble(
            "rounds".ljust(7 + strip_width),
            (f"by {n}" if n < 1_000 else "seen").rjust(6) + " ",
            outcomes,
            "  ",
            outcomes,
            "factor".rjust(11),
            style="strong",
        ),
    ]
    for stage in stages:
        factor = wording.bayes_factor(stage.log10_bayes_factor) if stage.rounds > 1 else ""
        figures = f"{wording.percent(stage.k_pmf[-1]):>6} {_theta(stage.theta1)}"
        figures += f"  {_theta(stage.theta2)}{factor:>11}"
        above = [Text()] * (each - 1)
        picture += side_by_side(
            ([*above, Text(f"{stage.rounds:,}".rjust(6) if stage.rounds else " prior")], 7),
            (strip(stage.k_pmf[:-1], strip_width, each), strip_width),
            ([*above, Text(figures)], _FIGURES),
            gap=0,
        )
    ruler = Plot(strip_width + 7, 3, rounds_axis(n), Axis(0, 1))
    picture.append(ruler.picture("")[-1])
    if truth and isinstance(truth.change, int) and truth.change < n:
        column = 7 + int(ruler.column_of(truth.change))
        picture.append(Text(" " * column + f"▲ truth: {truth.change:,}", "truth"))
    return picture


def _theta(theta: Floats) -> str:
    return "".join(f"{min(100 * p, 99):3.0f}" for p in theta)
