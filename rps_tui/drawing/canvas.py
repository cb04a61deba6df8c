"""The one place that calls plotext.

plotext ends the whole process on a NaN, or on a point far outside its limits, and it has one
figure for all threads. So every series is cleaned here, and drawn under a lock.
"""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rps_tui.drawing.resampling import stretched

_LOCK = threading.Lock()
_TINY = 1e-6


def line(x: ArrayLike, y: ArrayLike, width: int, height: int, joined: bool = True) -> list[str]:
    """Draw a series in the unit square as rows of braille, from the top down."""
    points = np.array([x, y], dtype=float)
    points = points[:, np.isfinite(points).all(axis=0)].clip(_TINY, 1 - _TINY)
    if width < 1 or height < 1 or not points.size:
        return [" " * width] * height

    def signal(figure: Any) -> Any:
        dots = figure.signal(*points.tolist(), marker="braille")
        return dots.lines() if joined else dots

    return _render(signal, width, height)


def bars(heights: ArrayLike, width: int, height: int) -> list[str]:
    """Draw touching bars of heights 0 to 1 across the width, as rows from the top down.

    A cell is two bars wide and two steps high, so there may be up to 2 * width bars.
    """
    steps = np.rint(np.nan_to_num(np.asarray(heights, dtype=float)).clip(0, 1) * 2 * height)
    shown = stretched(steps, 2 * width) if len(steps) else steps  # A height for each half column.
    if height < 1 or not shown.any():
        return [" " * width] * height
    # A point for each half column, filled down to the axis, is three times as quick as `bar`.
    at = np.flatnonzero(shown)
    x, y = (at + 0.5) / (2 * width), (shown[at] - 0.5) / (2 * height)

    def signal(figure: Any) -> Any:
        return figure.signal(x.tolist(), y.tolist(), marker="hd").fillx()

    return _render(signal, width, height)


def _render(signal: Callable[[Any], Any], width: int, height: int) -> list[str]:
    """Draw one signal on a bare figure whose limits are 0 and 1."""
    import plotext  # Slow to import, and `analyze --draws 0` does without it.

    with _LOCK:
        plotext.terminal.limit(False, False)
        figure = plotext.figure
        figure.clear()
        figure.plot_size(width, height)
        figure.theme("colorless")
        figure.axes(False)
        figure.draw(signal(figure))
        for axis in "xy":
            ruler = figure.ruler(axis)
            ruler.lim(0, 1)
            ruler.ticks([])
            ruler.frequency(0)
            ruler.alignment(lim="edge")
        rows = figure.build().string(colorless=True).splitlines()
    return [row[:width].ljust(width) for row in rows[:height]]
