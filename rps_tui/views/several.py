"""If play changed: how many times, and where."""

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

_COUNTS = ("1 change ", "2 changes", "3 changes")
_LEAST_PLOT_ROWS = 4


def several(found: SeveralChanges, truth: Truth | None, width: int, height: int) -> Picture:
    """Say whether one change is enough, then draw the number of changes and where they fall."""
    n = len(found.p_change_after) + 1
    if n < 2:
        return centred_message([TOO_SHORT], width, height)
    picture = wrapped(Text(words.headline(found), level_style(words.level(found))), width)
    if n > 2:
        picture += wrapped(words.prior_to_posterior(found), width)
    gap = [Text()] if height >= 17 else []
    pad = len(_COUNTS[0])
    right = (min(width, 120) - pad - 2) // 2 + 1  # Both sets of bars are on one scale.
    left = right + pad
    prior, pmf = (words.given_change(p[1:], p) for p in (found.prior_count_pmf, found.count_pmf))
    before = [(label, p, "faint") for label, p in zip(_COUNTS, prior, strict=True)]
    after = [("", p, "draws") for p in pmf]
    picture += gap + side_by_side(
        ([Text(" " * pad + " Before these rounds", "strong"), *gauges(before, left)], left),
        ([Text(" After them", "strong"), *gauges(after, right)], right),
        gap=0,
    )
    rows = height - len(picture) - len(gap)
    if rows < _LEAST_PLOT_ROWS:
        return picture
    by_round = words.given_change(found.p_change_after, found.count_pmf)
    heights = averaged(np.append(by_round, 0), 2 * (width - MARGIN - 1))
    plot = Plot(width, rows, rounds_axis(n), up_to(heights.max()))
    plot.bars(heights, "draws")
    mark_truth(plot, truth, n)
    title = Text("If play changed: the chance of a change after each round", "strong")
    return picture + gap + plot.picture(title)
