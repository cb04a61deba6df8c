"""The class's figure: the posterior of how many groups changed."""

import numpy as np

from rps_tui.classroom.answer import changed_count
from rps_tui.drawing.axis import Axis
from rps_tui.drawing.svg import (
    LEFT,
    RIGHT,
    SAMPLES,
    Figure,
    Panel,
    Pen,
    SvgFigure,
    percent_ticks,
    whole_ticks,
)
from rps_tui.inference.pooled import Pooled

_CAPTION = (
    "The posterior probability of each number of groups that changed within their rounds. The "
    "darker, green bars are the 90% interval."
)


def pooled_figure(pooled: Pooled) -> SvgFigure:
    count, pmf = changed_count(pooled), pooled.changed_pmf
    counts, top = np.arange(len(pmf)), min(1.1 * pmf.max(), 1)
    inside = (counts >= count.low) & (counts <= count.high)
    figure = Figure(122)
    x = Axis(-0.5, pooled.playing + 0.5, "Groups that changed")
    panel = Panel(figure, x, Axis(0, top, "Probability"), top=8, height=86)
    room = (RIGHT - LEFT) / len(pmf)
    width = min(0.85 * room, 60) if room > 3 else room
    for chosen, colour in ((~inside, "#C8C8C8"), (inside, SAMPLES)):
        panel.strokes(counts[chosen], 0, counts[chosen], pmf[chosen], Pen(colour, width))
    panel.frame("", whole_ticks(0, pooled.playing, 16), percent_ticks(top))
    return figure.finished(_CAPTION)
