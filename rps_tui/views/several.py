"""How many changes there were, and where."""

import numpy as np
from rich.text import Text

from rps_tui.analysis import several as words
from rps_tui.analysis.verdict import TOO_SHORT
from rps_tui.drawing.axis import up_to
from rps_tui.drawing.gauges import gauges
from rps_tui.drawing.layout import Picture, centred_message, side_by_side, wrapped
from rps_tui.drawing.plot import MARGIN, Plot
from rps_tui.drawing.resampling import averaged
from rps_tui.game.session import Truth
from rps_tui.inference.several import SeveralChanges
from rps_tui.views.change import mark_truth, rounds_axis
from rps_tui.views.verdict import level_style

_COUNTS = ("no change", "1 change", "2 changes", "3 changes")
_LEAST_PLOT_ROWS = 4


def several(found: SeveralChanges, truth: Truth | None, width: int, height: int) -> Picture:
    """Say whether one change is enough, then draw the number of changes and where they fall."""
    n = len(found.p_change_after) + 1
    if n < 2:
        return centred_message([TOO_SHORT], width, height)
    picture = wrapped(Text(words.headline(found), level_style(words.level(found))), width)
    if n > 2:
        picture += wrapped(words.odds_sentence(found), width)
    gap = [Text()] if height >= 17 else []
    pad = len(_COUNTS[0])
    right = (min(width, 120) - pad - 2) // 2 + 1  # Both sets of bars are on one scale.
    left = right + pad
    before = [(label, p, "faint") for label, p in zip(_COUNTS, found.prior_count_pmf, strict=True)]
    after = [("", p, "draws") for p in found.count_pmf]
    picture += gap + side_by_side(
        ([Text(" " * pad + " Before these rounds", "strong"), *gauges(before, left)], left),
        ([Text(" After them", "strong"), *gauges(after, right)], right),
        gap=0,
    )
    rows = height - len(picture) - len(gap)
    if rows < _LEAST_PLOT_ROWS:
        return picture
    heights = averaged(np.append(found.p_change_after, 0), 2 * (width - MARGIN - 1))
    plot = Plot(width, rows, rounds_axis(n), up_to(heights.max()))
    plot.bars(heights, "draws")
    mark_truth(plot, truth, n)
    return picture + gap + plot.picture(Text("Chance of a change after each round", "strong"))
