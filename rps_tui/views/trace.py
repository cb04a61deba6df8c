"""One chain's latest samples, few enough to follow one by one."""

import numpy as np
from numpy.typing import ArrayLike
from rich.text import Text

from rps_tui.drawing.axis import Axis
from rps_tui.drawing.layout import Picture
from rps_tui.drawing.plot import MARGIN, Plot
from rps_tui.inference.diagnostics import Values


def trace(
    values: Values,
    burn_in: int,
    y: Axis,
    likely: ArrayLike,
    title: Text,
    style: str,
    truth: float | None,
    width: int,
    height: int,
) -> Picture:
    """Draw the latest values, one a column, with the burn-in faint.

    The y axis closes in on them and on the `likely` values: on all of `y`, a healthy chain can
    look stuck.
    """
    window = max(width - MARGIN - 1, 2)
    first = max(len(values) - window, 0)
    sweeps, latest = np.arange(first, len(values)) + 1, values[first:]
    y = y.zoomed_to(np.r_[likely, latest, [] if truth is None else truth])
    plot = Plot(width, height, Axis(first, first + window, "sweep", whole=True), y)
    early = sweeps <= burn_in
    plot.line(sweeps[sweeps <= burn_in + 1], latest[sweeps <= burn_in + 1], "faint")
    plot.line(sweeps[~early], latest[~early], style)
    if truth is not None:
        plot.horizontal_line(truth, "truth")
    if first < burn_in:
        plot.vertical_line(burn_in + 0.5, "faint")
        plot.write(0, int(plot.column_of(burn_in + 0.5)) - 8, "burn-in", "faint")
    return plot.picture(title)
