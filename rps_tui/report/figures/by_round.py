"""Figure 2: the chances of A, X and B in each round, over the outcomes themselves."""

import math

import numpy as np
from matplotlib.axes import Axes

from rps_tui import wording
from rps_tui.analysis import thetas
from rps_tui.analysis.fitting import Checkpoint
from rps_tui.analysis.thetas import Boxes
from rps_tui.game.outcomes import MEANINGS, MISSED, OUTCOMES
from rps_tui.inference.arrays import Floats, Ints, run_means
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
    SvgFigure,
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
_UNDER_PANELS, _TITLE = 0.95, 0.22  # Inches: for the strip of outcomes, and over each panel.
_AXIS_POINTS = (RIGHT - LEFT) * 72
_WIDEST = 24  # Points, for a box or a mark in a very short game.
_TOUCHING = 0.0045  # Outliers this close overlap on paper by half their width.


def by_round_figure(
    model: Posterior, draws: Draws | None, checkpoint: Checkpoint, tall: bool
) -> SvgFigure | None:
    """Without draws, the exact means instead of boxes. None for a game of no rounds."""
    if not model.n:
        return None
    n, step = model.n, bins.step(model.n, MOST_BOXES)
    checkpoint()
    boxes, top = None, 1.0
    caption = "The chance of each outcome in each round: the exact posterior mean."
    if draws is not None:
        used = draws.thinned(MOST_DRAWS)
        boxes = thetas.boxes(used, np.arange(step, n + 1, step))
        top, caption = _top(boxes), _caption(step, used.size, draws.size)
    checkpoint()

    span = (0, n + step)
    height = 1.45 if tall else 1.05
    with drawing(_UNDER_PANELS + 3 * (height + _TITLE)) as figure:
        for category, letter in enumerate(OUTCOMES):
            axes = panel(figure, _UNDER_PANELS + (2 - category) * (height + _TITLE), height)
            axes.axhline(1 / 3, color=PRIOR, linewidth=0.5, dashes=(10, 5))
            if boxes:
                _box_plots(axes, boxes, category, step, _AXIS_POINTS / span[1])
            else:
                _exact_means(axes, model, category)
            percent_ticks(axes.yaxis, top, 5)
            axes.set(xlim=span, xticks=[], ylim=(-0.02, top + 0.02), ylabel=f"P({letter})")
            axes.set_title(MEANINGS[letter], pad=2)
        strip = panel(figure, 0.4, 0.45)
        strip.set_xlim(span)
        caption += f" The dashed line is 1/3. {_outcomes(strip, model.codes)}"
        return picture(figure, caption)


def _top(boxes: Boxes) -> float:
    """One scale for the three panels: the first round value above everything drawn."""
    highest = max(found.max(initial=0) for by_round in boxes.outliers for found in by_round)
    return min(math.ceil(5 * max(highest, boxes.high.max(), 0.5)) / 5, 1)


def _caption(step: int, used: int, drawn: int) -> str:
    which = "each round" if step == 1 else f"one round in {step:,}"
    draws = wording.count(drawn, "draw")
    if used < drawn:
        draws = f"{used:,} of the {draws}"
    return (
        f"The chance of each outcome in {which}, from {draws}: median in black, box between the "
        "quartiles, whiskers to the last draw within 1.5 IQR, and outliers in grey."
    )


def _exact_means(axes: Axes, model: Posterior, category: int) -> None:
    rounds = np.unique(np.linspace(1, model.n, _MOST_MARKS).round().astype(np.int64))
    means = model.theta_by_round_mean[rounds - 1, category]
    axes.fill_between(rounds, means, color=OUTCOME_COLOURS[category], alpha=0.3, linewidth=0)
    axes.plot(rounds, means, color=EXACT, linewidth=1, marker="." if model.n < 20 else "")


def _box_plots(axes: Axes, boxes: Boxes, category: int, step: int, points_a_round: float) -> None:
    colour, x = OUTCOME_COLOURS[category], boxes.rounds
    low, q1, median, q3, high = (
        part[:, category] for part in (boxes.low, boxes.q1, boxes.median, boxes.q3, boxes.high)
    )
    # A box is a thick line, whose width is in points. Its median and caps are measured in rounds.
    width = min(0.72 * step * points_a_round, _WIDEST)
    half = width / 2 / points_a_round

    runs = [
        (at, *run)
        for at, found in zip(x, boxes.outliers, strict=True)
        for run in outlier_runs(found[category])
    ]
    at, first, last = np.reshape(runs, (-1, 3)).T
    strokes(axes, at, first, at, last, color="#B4B4B4", linewidth=0.9, solid_capstyle="round")
    strokes(axes, x, low, x, high, color="#333333", linewidth=0.4)
    strokes(axes, x - half / 1.5, [low, high], x + half / 1.5, [low, high], color="#333333", lw=0.4)
    strokes(axes, x, q1, x, q3, color=colour, linewidth=width)
    strokes(axes, x - half, median, x + half, median, color=EXACT, linewidth=0.9)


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
    width = min(0.72 * _AXIS_POINTS / (len(x) + 1), _WIDEST)
    for lane, (_, code, colour) in enumerate(lanes):
        share = run_means((codes == code).astype(float), size)
        at, floor = x[share > 0], lane + 0.42
        axes.axhline(floor, color=FAINT, linewidth=0.4)
        strokes(axes, at, floor, at, floor - 0.84 * share[share > 0], color=colour, lw=width)
    axes.set_yticks(range(len(lanes)), [letter for letter, _, _ in lanes], fontsize=7)
    axes.tick_params(axis="y", length=0)
    whole_ticks(axes.xaxis, 1, len(codes))
    axes.set(ylim=(len(lanes) - 0.4, -0.5), xlabel="Round", ylabel="Outcome")
    shown = "the outcomes" if size == 1 else f"each outcome's share of every {size:,} rounds"
    return f"Below: {shown}{'; ? is a missed round' if len(lanes) > len(OUTCOMES) else ''}."
