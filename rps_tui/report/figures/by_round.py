"""Figure 2: the chances of A, X and B in each round, over the outcomes themselves."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from rps_tui.analysis import thetas
from rps_tui.analysis.fitting import Checkpoint
from rps_tui.analysis.thetas import Boxes
from rps_tui.game.outcomes import MEANINGS, MISSED, OUTCOMES
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.chains import Draws
from rps_tui.inference.exact import Posterior
from rps_tui.report.figures import bins
from rps_tui.report.figures.drawing import (
    EXACT,
    FAINT,
    LEFT,
    OUTCOME_COLOURS,
    PRIOR,
    RIGHT,
    Picture,
    drawing,
    panel,
    percent_ticks,
    picture,
    strokes,
    whole_ticks,
)

MOST_BOXES = 150
MOST_DRAWS = 200_000  # Each box sorts them all, and more would not move it by a hair.
_MOST_MARKS = 300
_TOUCHING = 0.0055  # Outliers this close overlap on paper by half their width.


def by_round_figure(
    model: Posterior, draws: Draws | None, checkpoint: Checkpoint
) -> Picture | None:
    """Without draws, the exact means alone. None for a game of no rounds."""
    if not model.n:
        return None
    n, step = model.n, bins.step(model.n, MOST_BOXES)
    boxes, caption = None, "The chance of each outcome in each round: the exact posterior mean."
    if draws is not None:
        used = draws[:: math.ceil(draws.size / MOST_DRAWS)]
        checkpoint()
        boxes = thetas.boxes(used, np.arange(step, n + 1, step))
        caption = _caption(step, used.size, draws.size)
    checkpoint()
    line = np.unique(np.linspace(1, n, _MOST_MARKS).round().astype(np.int64))
    means = model.theta_by_round_mean[line - 1]
    span = (1 - max(step, 0.8), n + max(step, 0.8)) if n < 10 else (0, n + step)

    height = 1.05 if boxes else 0.75
    with drawing(0.95 + 3 * (height + 0.2)) as figure:
        for category, letter in enumerate(OUTCOMES):
            axes = panel(figure, 0.95 + (2 - category) * (height + 0.2), height)
            axes.axhline(1 / 3, color=PRIOR, linewidth=0.5, linestyle=":")
            if boxes:
                _box_plots(axes, boxes, category, step / (span[1] - span[0]))
            marker = "." if n < 10 else ""
            axes.plot(line, means[:, category], color=EXACT, linewidth=0.7, marker=marker)
            whole_ticks(axes.xaxis, 1, n)
            percent_ticks(axes.yaxis, 1, 4 if boxes else 2)
            axes.tick_params(labelbottom=False)
            axes.set(xlim=span, ylim=(-0.02, 1.02), ylabel=f"P({letter})")
            axes.set_title(
                f"{letter}: {MEANINGS[letter]}" if letter == "X" else MEANINGS[letter], pad=2
            )
        strip = panel(figure, 0.4, 0.43)
        caption += " The dotted line is 1/3. " + _outcomes(strip, model.codes)
        strip.set_xlim(span)
        return picture(figure, caption)


def _caption(step: int, used: int, drawn: int) -> str:
    which = "each round" if step == 1 else f"one round in {step:,}"
    draws = f"{used:,}" if used == drawn else f"{used:,} of the {drawn:,}"
    return (
        f"The chance of each outcome in {which}, from {draws} draws: median, quartiles, whiskers "
        "to 1.5 IQR, and outliers in grey. The black line is the exact mean."
    )


def _box_plots(axes: Axes, boxes: Boxes, category: int, share_of_axis: float) -> None:
    colour = np.array(to_rgb(OUTCOME_COLOURS[category]))
    dark, x = tuple(0.6 * colour), boxes.rounds
    low, q1, median, q3, high = (
        part[:, category] for part in (boxes.low, boxes.q1, boxes.median, boxes.q3, boxes.high)
    )
    # A box is a thick line. Its width is in points, and its median's and caps' in rounds.
    width = min(0.72 * share_of_axis * (RIGHT - LEFT) * 72, 24)
    half = width / 2 / (share_of_axis * (RIGHT - LEFT) * 72) * x[0]

    runs = [
        (at, *run)
        for at, found in zip(x, boxes.outliers, strict=True)
        for run in outlier_runs(found[category])
    ]
    at, first, last = np.reshape(runs, (-1, 3)).T
    strokes(axes, at, first, at, last, color="#B4B4B4", linewidth=0.9, solid_capstyle="round")
    strokes(axes, x, low, x, high, color=dark, linewidth=0.45)
    strokes(axes, x - half / 1.5, [low, high], x + half / 1.5, [low, high], color=dark, lw=0.45)
    strokes(axes, x, q1, x, q3, color=tuple(colour), linewidth=width)
    strokes(axes, x - half, median, x + half, median, color="white", linewidth=1.0)


def outlier_runs(outliers: Floats) -> list[tuple[float, float]]:
    """Sorted outliers as runs, first to last. Thousands of dots that touch are one short line."""
    if not len(outliers):
        return []
    apart = np.diff(outliers) > _TOUCHING
    return list(zip(outliers[np.r_[True, apart]], outliers[np.r_[apart, True]], strict=True))


def _outcomes(axes: Axes, codes: Ints) -> str:
    """A lane for each letter, so that its place tells it as well as its colour."""
    lanes = list(zip(OUTCOMES, range(len(OUTCOMES)), OUTCOME_COLOURS, strict=True))
    if (codes < 0).any():
        lanes.append((MISSED, -1, PRIOR))
    size = bins.step(len(codes), _MOST_MARKS)
    edges = bins.edges(len(codes), size)
    x = (edges[:-1] + edges[1:]) / 2
    width = min(0.72 * (RIGHT - LEFT) * 72 / len(x), 24)
    for lane, (_, code, colour) in enumerate(lanes):
        share = bins.means((codes == code).astype(float), size)
        at, floor = x[share > 0], lane + 0.42
        axes.axhline(floor, color=FAINT, linewidth=0.4)
        strokes(axes, at, floor, at, floor - 0.84 * share[share > 0], color=colour, lw=width)
    axes.set_yticks(range(len(lanes)), [letter for letter, _, _ in lanes], fontsize=7)
    axes.tick_params(axis="y", length=0)
    whole_ticks(axes.xaxis, 1, len(codes))
    axes.set(ylim=(len(lanes) - 0.4, -0.5), xlabel="Round", ylabel="Outcome")
    shown = "the outcomes" if size == 1 else f"each outcome's share of every {size:,} rounds"
    return f"Below: {shown}{'; ? is a missed round' if len(lanes) > len(OUTCOMES) else ''}."
