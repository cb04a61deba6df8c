"""What all figures share: colours, type, axes, and the way from matplotlib to a page."""

import base64
import io
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

# Okabe and Ito's colours, which colour-blind readers can tell apart.
OUTCOME_COLOURS = ("#E69F00", "#CC79A7", "#0072B2")
PRIOR, DRAWS, EXACT = "#808080", "#009E73", "#000000"
FAINT = "#DDDDDD"

# In inches. The page shows a figure at this size, so 8 points here are 8 points on paper.
WIDTH = 7.2
LEFT, RIGHT = 0.74, 7.0

_STYLE = {
    "font.size": 8,
    # matplotlib measures with the first, which it ships. The others are narrower, so they fit.
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "axes.titlesize": 8,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # Finding a place for a title takes longer than all the drawing.
    "axes.titlepad": 5,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "legend.frameon": False,
    "path.simplify": False,  # It would drop the dots, which are lines of no length.
    "svg.fonttype": "none",
    "svg.hashsalt": "rps-tui",  # Without one the ids are random, and so are the file's bytes.
}

# matplotlib's settings are one for the whole process, so threads take turns to borrow them.
_SETTINGS = threading.Lock()


@dataclass(frozen=True)
class SvgFigure:
    uri: str
    caption: str


@contextmanager
def drawing(height: float) -> Iterator[Figure]:
    """A blank figure in our style, whatever the user's matplotlibrc says."""
    with _SETTINGS, matplotlib.style.context(["default", _STYLE]):
        yield Figure(figsize=(WIDTH, height))


def panel(
    figure: Figure, bottom: float, height: float, left: float = LEFT, right: float = RIGHT
) -> Axes:
    """Axes placed in inches. An automatic layout would draw everything twice."""
    whole = figure.get_figheight()
    return figure.add_axes((left / WIDTH, bottom / whole, (right - left) / WIDTH, height / whole))


def whole_ticks(axis: Axis, low: int, high: int, most: int = 10) -> None:
    """Round whole numbers from low to high."""
    ticks = MaxNLocator(most, steps=[1, 2, 5, 10], integer=True).tick_values(low, high)
    shown = sorted({round(tick) for tick in ticks if low <= round(tick) <= high})
    axis.set_ticks(shown, [f"{tick:,}" for tick in shown])


def percent_ticks(axis: Axis, high: float = 1, most: int = 4) -> None:
    ticks = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(0, high)
    shown = [tick for tick in ticks if 0 <= tick <= high + 1e-9]
    axis.set_ticks(shown, [f"{100 * tick:g}%" for tick in shown])


def strokes(
    axes: Axes, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **style: Any
) -> Line2D:
    """Many straight lines as one path, which is far smaller and quicker than a shape for each."""
    x0, y0, x1, y1, lift = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    x, y = np.stack([x0, x1, lift], axis=-1), np.stack([y0, y1, lift], axis=-1)
    return axes.plot(x.ravel(), y.ravel(), **{"solid_capstyle": "butt", **style})[0]


def picture(figure: Figure, caption: str) -> SvgFigure:
    """As an image of its own, the SVG cannot clash with the page, and a reader can save it."""
    out = io.StringIO()
    undated = {"Date": None, "Creator": None, "Format": None, "Type": None}
    figure.savefig(out, format="svg", metadata=undated)
    svg = out.getvalue()
    svg = re.sub(r' d="[^"]*"', _shorter_path, svg[svg.index("<svg") :])
    encoded = base64.b64encode(svg.encode("utf-8")).decode("ascii")
    return SvgFigure(f"data:image/svg+xml;base64,{encoded}", caption)


def _shorter_path(path: re.Match[str]) -> str:
    """A hundredth of a point is finer than any printer, and halves the file."""
    return re.sub(r"(?<=\.\d\d)\d+| ?\n|(?<=[ML]) ", "", path[0])
