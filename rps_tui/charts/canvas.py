"""The one place that calls plotext.

plotext ends the whole process on a NaN, or on a point far outside its limits, and it has one
figure for all threads. So every series is cleaned here, and drawn under a lock.
"""

import threading

import numpy as np
import plotext
from numpy.typing import ArrayLike

_LOCK = threading.Lock()


def draw(x: ArrayLike, y: ArrayLike, width: int, height: int, joined: bool = True) -> list[str]:
    """A series in the unit square as rows of braille, from the top down."""
    points = np.array([x, y], dtype=float)
    points = points[:, np.isfinite(points).all(axis=0)].clip(1e-6, 1 - 1e-6)
    if width < 1 or height < 1 or not points.size:
        return [" " * width] * height
    with _LOCK:
        plotext.terminal.limit(False, False)
        figure = plotext.figure
        figure.clear()
        figure.plot_size(width, height)
        figure.theme("colorless")
        figure.axes(False)
        for axis in "xy":
            ruler = figure.ruler(axis)
            ruler.lim(0, 1)
            ruler.frequency(0)
            ruler.alignment(lim="edge")
        signal = figure.signal(*points.tolist(), marker=plotext.marker("braille"))
        figure.draw(signal.lines() if joined else signal)
        rows = figure.build().string(colorless=True).splitlines()
    return [row[:width].ljust(width) for row in rows[:height]]
