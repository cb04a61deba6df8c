"""Small marks that fit in a row of text."""

from collections.abc import Callable, Sequence

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.drawing.layout import Picture
from rps_tui.drawing.resampling import averaged, stretched
from rps_tui.inference.arrays import Floats

_RISING = " ▁▂▃▄▅▆▇█"
_WIDENING = " ▏▎▍▌▋▊▉"


def bar(fraction: float, width: int, style: str) -> Text:
    """Draw a horizontal bar, on a dotted track that shows where 100% is."""
    whole, eighths = divmod(round(min(max(fraction, 0), 1) * max(width, 0) * 8), 8)
    filled = ("█" * whole + _WIDENING[eighths]).rstrip()
    return Text.assemble((filled, style), ("·" * (width - len(filled)), "faint"))


def gauges(
    entries: Sequence[tuple[str, float, str]],
    width: int,
    write: Callable[[float], str] = wording.percent,
) -> Picture:
    """Draw a labelled bar for each entry: a label, a probability and a style."""
    pad = max(len(label) for label, _, _ in entries)
    digits = len(write(1.0))
    return [
        Text.assemble(
            f"{label:<{pad}} {write(p):>{digits}} ", bar(p, width - pad - digits - 2, style)
        )
        for label, p, style in entries
    ]


def strip(pmf: Floats, width: int, height: int = 1) -> Picture:
    """Draw a distribution as a small histogram with no axes.

    A peak reaches the top only if it is at least four times the average height. So a flat
    distribution is drawn low, and not as a solid block.
    """
    if not len(pmf) or width < 1:
        return [Text(" " * width)] * height
    means = averaged(pmf, width)
    return sparkline(means / max(means.max(), 4 / len(pmf)), width, height, "draws")


def sparkline(fractions: Floats, width: int, height: int, style: str) -> Picture:
    """Draw values from 0 to 1 as columns, to an eighth of a row."""
    eighths = np.rint(stretched(averaged(fractions, width), width) * 8 * height).astype(int)
    return [
        Text("".join(_RISING[e] for e in (eighths - 8 * row).clip(0, 8)), style)
        for row in reversed(range(height))
    ]
