"""The class's figure: the posterior of how many groups changed."""

import numpy as np

from rps_tui.analysis.pooled import changed_count
from rps_tui.inference.pooled import Pooled
from rps_tui.report.figures.drawing import (
    DRAWS,
    FAINT,
    SvgFigure,
    drawing,
    panel,
    percent_ticks,
    picture,
    whole_ticks,
)

_CAPTION = (
    "The posterior probability of each number of groups that changed within their rounds. The "
    "coloured bars are the 90% interval."
)
_MOST_SEPARATE_BARS = 60


def pooled_figure(pooled: Pooled) -> SvgFigure:
    count, pmf = changed_count(pooled), pooled.changed_pmf
    counts = np.arange(len(pmf))
    inside = (counts >= count.low) & (counts <= count.high)
    with drawing(1.7) as figure:
        axes = panel(figure, 0.4, 1.2)
        for heights, colour in ((pmf, FAINT), (pmf * inside, DRAWS)):
            axes.stairs(heights, np.arange(len(pmf) + 1) - 0.5, fill=True, color=colour)
        if len(pmf) <= _MOST_SEPARATE_BARS:
            axes.vlines(counts + 0.5, 0, 1, color="white", linewidth=2, zorder=1.5)
        top = min(1.1 * pmf.max(), 1)
        whole_ticks(axes.xaxis, 0, pooled.playing, 15)
        percent_ticks(axes.yaxis, top)
        axes.set(xlim=(-0.5, pooled.playing + 0.5), ylim=(0, top))
        axes.set(xlabel="Groups that changed", ylabel="Probability")
        return picture(figure, _CAPTION)
