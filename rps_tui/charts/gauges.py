"""Small marks that fit in a row of text."""

from collections.abc import Callable, Sequence

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.charts.layout import Picture
from rps_tui.charts.plot import RISING, averaged
from rps_tui.inference.arrays import Floats

_WIDENING = " ▏▎▍▌▋▊▉"


def bar(fraction: float, width: int, style: str) -> Text:
    """Filled from the left, on a track that shows where 100% is."""
    whole, eighths = divmod(round(min(max(fraction, 0), 1) * max(width, 0) * 8), 8)
    filled = ("█" * whole + _WIDENING[eighths]).rstrip()
    return Text.assemble((filled, style), ("·" * (width - len(filled)), "faint"))


def gauges(
    entries: Sequence[tuple[str, float, str]],
    width: int,
    write: Callable[[float], str] = wording.percent,
) -> Picture:
    """Each entry is a label, a probability and a style."""
    pad = max(len(label) for label, _, _ in entries)
    digits = len(write(1.0))
    return [
        Text.assemble(
            f"{label:<{pad}} {write(p):>{digits}} ", bar(p, width - pad - digits - 2, style)
        )
        for label, p, style in entries
    ]


def strip(pmf: Floats, width: int, height: int = 1) -> Picture:
    """Where the change probably is. Only a chance well above even reaches the top."""
    if not len(pmf) or width < 1:
        return [Text(" " * width)] * height
    means = averaged(pmf, width)
    means = means[((np.arange(width) + 0.5) / width * len(means)).astype(int)]
    eighths = np.rint(means / max(means.max(), 4 / len(pmf)) * 8 * height).astype(int)
    return [
        Text("".join(RISING[e] for e in (eighths - 8 * row).clip(0, 8)), "draws")
        for row in reversed(range(height))
    ]
