"""How many changes there were, and where."""

from rich.text import Text

from rps_tui.charts.axis import up_to
from rps_tui.charts.change import TOO_SHORT, mark_truth, rounds_axis
from rps_tui.charts.gauges import gauges
from rps_tui.charts.layout import Picture, centred_message, side_by_side
from rps_tui.charts.plot import MARGIN, Plot, averaged
from rps_tui.game.session import Truth
from rps_tui.inference.several import SeveralChanges

_COUNTS = ("no change", "1 change", "2 changes", "3 changes")


def several(found: SeveralChanges, truth: Truth | None, width: int, height: int) -> Picture:
    n = len(found.p_change_after) + 1
    if n < 2:
        return centred_message([TOO_SHORT], width, height)
    left, right = width * 3 // 5, width - width * 3 // 5 - 2
    now = [(label, p, "draws") for label, p in zip(_COUNTS, found.count_pmf, strict=True)]
    before = [("", p, "faint") for p in found.prior_count_pmf]
    picture = side_by_side(
        ([Text("Number of changes", "strong"), *gauges(now, left)], left),
        ([Text("Its prior", "strong"), *gauges(before, right)], right),
    )
    heights = averaged(found.p_change_after, width - MARGIN - 1)
    plot = Plot(width, height - len(picture), rounds_axis(n), up_to(heights.max()))
    plot.bars(heights, "draws")
    mark_truth(plot, truth, n)
    return picture + plot.picture(Text("Chance of a change after each round", "strong"))
