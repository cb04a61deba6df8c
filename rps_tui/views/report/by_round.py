"""Figure 2: the chances of A, X and B in each round, over the outcomes themselves."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from rps_tui import wording
from rps_tui.analysis import thetas
from rps_tui.analysis.fitting import Checkpoint
from rps_tui.analysis.thetas import Boxes
from rps_tui.drawing import bins
from rps_tui.drawing.axis import Axis
from rps_tui.drawing.svg import (
    EXACT,
    FAINT,
    OUTCOME_COLOURS,
    PRIOR,
    WIDE,
    Draw,
    Figure,
    Panel,
    Pen,
    SvgFigure,
    at_both_widths,
    percent_ticks,
    whole_ticks,
)
from rps_tui.game.outcomes import MEANINGS, MISSED, OUTCOMES
from rps_tui.inference.arrays import Floats, Ints, run_means
from rps_tui.inference.chains import Draws
from rps_tui.inference.exact import Posterior

MOST_BOXES = 150
# Each box sorts its samples. More would not move it visibly, and a class has many small figures.
MOST_SAMPLES, MOST_SAMPLES_SMALL = 200_000, 4_000
_MOST_MARKS = 300
_TITLE, _STRIP = 16, 32  # Heights in points.
_GAP = 16  # Between panels that stand side by side.
_WIDEST = 24  # Points, for a box or a mark in a very short game.
_TOUCHING = 0.0045  # Outliers this close overlap on paper by half their width.
_WHISKER, _MEDIAN = Pen("#333333", 0.4), Pen(EXACT, 0.9)
_MEAN, _EVEN = Pen(EXACT, 1), Pen(PRIOR, 0.5, dashes=(5, 2.5))
_OUTLIER = Pen("#B4B4B4", 0.9, ends="round")


def by_round_figure(
    model: Posterior, draws: Draws | None, checkpoint: Checkpoint, tall: bool
) -> SvgFigure | None:
    """Draw Figure 2 for a report. None for a game with no rounds."""
    return at_both_widths(by_round_drawing(model, draws, checkpoint, tall)) if model.n else None


def by_round_drawing(
    model: Posterior, draws: Draws | None, checkpoint: Checkpoint, tall: bool
) -> Draw:
    """Work out the boxes, and return what draws them. Without samples it draws the exact means."""
    step, boxes = bins.step(model.n, MOST_BOXES), None
    checkpoint()
    caption = "The chance of each outcome in each round: the exact posterior mean."
    if draws is not None:
        used = draws.thinned(MOST_SAMPLES if tall else MOST_SAMPLES_SMALL)
        boxes = thetas.boxes(used, np.arange(step, model.n + 1, step))
        caption = _caption(step, used.size, draws.size)
    checkpoint()
    return partial(_draw, model, boxes, step, 104 if tall else 58, caption)


def _draw(
    model: Posterior, boxes: Boxes | None, step: int, height: float, caption: str, figure: Figure
) -> str:
    x, highest = Axis(0, model.n + step, "Round"), _top(boxes) if boxes else 1.0
    if figure.is_slide:
        _side_by_side(figure, x, highest, model, boxes, step)
        return caption
    for category, letter in enumerate(OUTCOMES):
        y = Axis(-0.02, highest + 0.02, f"P({letter})")
        top = _TITLE + category * (_TITLE + height)
        panel = figure.panel(replace(x, label=""), y, top, height)
        _chances(panel, model, boxes, category, step)
        panel.frame(MEANINGS[letter], {}, percent_ticks(highest, 6))
    strip = _outcomes(figure, x, 3 * (_TITLE + height) + 7, model.codes)
    return f"{caption} The dashed line is 1/3. {strip}"


def _side_by_side(
    figure: Figure, x: Axis, highest: float, model: Posterior, boxes: Boxes | None, step: int
) -> None:
    """Draw the three panels in a row, since a slide is too low to stack them."""
    key = {"Posterior mean": _MEAN}
    if boxes:
        key = {"Median": _MEDIAN, "Middle half, in colour": Pen(OUTCOME_COLOURS[0], 5)}
        key["The rest, without outliers"] = _WHISKER
    figure.key(key | {"1 in 3": _EVEN})
    top, each = figure.height + _TITLE, (figure.right - figure.left + _GAP) / len(OUTCOMES)
    for category, letter in enumerate(OUTCOMES):
        y = Axis(-0.02, highest + 0.02, "" if category else "Chance in that round")
        left = figure.left + category * each
        panel = Panel(figure, x, y, top, figure.room(top, 0), left, left + each - _GAP)
        _chances(panel, model, boxes, category, step)
        ticks = percent_ticks(highest, 6)
        chances = dict.fromkeys(ticks, "") if category else ticks
        panel.frame(MEANINGS[letter], whole_ticks(0, model.n, 3), chances)


def _chances(panel: Panel, model: Posterior, boxes: Boxes | None, category: int, step: int) -> None:
    if boxes:
        _box_plots(panel, boxes, category, step)
    else:
        _exact_means(panel, model, category)
    panel.horizontal_line(1 / 3, _EVEN)


def _top(boxes: Boxes) -> float:
    """The top of the scale that the three panels share: a round value above everything drawn."""
    highest = max(found.max(initial=0) for by_round in boxes.outliers for found in by_round)
    return min(math.ceil(5 * max(highest, boxes.high.max(), 0.5)) / 5, 1)


def _caption(step: int, used: int, drawn: int) -> str:
    which = "each round" if step == 1 else f"one round in {step:,}"
    samples = wording.count(drawn, "sample")
    if used < drawn:
        samples = f"{used:,} of the {samples}"
    return (
        f"The chance of each outcome in {which}, from {samples}. The black mark is the median, "
        "and the box holds the middle half. Whiskers reach the last sample within 1.5 times the "
        "box's height. Outliers are grey, and are left out on a phone."
    )


def _exact_means(panel: Panel, model: Posterior, category: int) -> None:
    rounds = np.unique(np.linspace(1, model.n, _MOST_MARKS).round().astype(np.int64))
    means = model.theta_by_round_mean[rounds - 1, category]
    panel.area(np.pad(rounds, 1, "edge"), np.pad(means, 1), OUTCOME_COLOURS[category], 0.3)
    panel.line(rounds, means, _MEAN)
    if model.n < 20:
        panel.dots(rounds, means, Pen(EXACT, 3, ends="round"))


def _box_plots(panel: Panel, boxes: Boxes, category: int, step: int) -> None:
    x = boxes.rounds
    low, q1, median, q3, high = (
        part[:, category] for part in (boxes.low, boxes.q1, boxes.median, boxes.q3, boxes.high)
    )
    # A box is a thick line, whose width is in points. Its median and caps are measured in rounds.
    points_a_round = (panel.right - panel.left) / panel.x.high
    width = min(0.72 * step * points_a_round, _WIDEST)
    half = width / 2 / points_a_round

    roomy = panel.figure.width == WIDE  # Elsewhere the outliers and the caps would run together.
    if roomy:
        runs = [
            (at, *run)
            for at, found in zip(x, boxes.outliers, strict=True)
            for run in outlier_runs(found[category])
        ]
        at, first, last = np.reshape(runs, (-1, 3)).T
        panel.strokes(at, first, at, last, _OUTLIER)
    panel.strokes(x, low, x, high, _WHISKER)
    if roomy:
        panel.strokes(x - half / 1.5, [low, high], x + half / 1.5, [low, high], _WHISKER)
    panel.strokes(x, q1, x, q3, Pen(OUTCOME_COLOURS[category], width))
    panel.strokes(x - half, median, x + half, median, _MEDIAN)


def outlier_runs(outliers: Floats) -> list[tuple[float, float]]:
    """Join sorted outliers that touch into runs, each given as its first and last."""
    if not len(outliers):
        return []
    breaks = np.flatnonzero(np.diff(outliers) > _TOUCHING).tolist()
    firsts, lasts = [0, *(i + 1 for i in breaks)], [*breaks, -1]
    return list(zip(outliers[firsts], outliers[lasts], strict=True))


def _outcomes(figure: Figure, x: Axis, top: float, codes: Ints) -> str:
    """Draw the outcomes with a row for each letter. Returns their part of the caption."""
    lanes = list(zip(OUTCOMES, range(len(OUTCOMES)), OUTCOME_COLOURS, strict=True))
    if (codes < 0).any():
        lanes.append((MISSED, -1, PRIOR))
    panel = figure.panel(x, Axis(len(lanes) - 0.4, -0.5, "Outcome"), top, _STRIP)
    size = bins.step(len(codes), _MOST_MARKS)
    edges = bins.edges(len(codes), size)
    middles = (edges[:-1] + edges[1:]) / 2
    width = min(0.72 * (panel.right - panel.left) / (len(middles) + 1), _WIDEST)
    for lane, (_, code, colour) in enumerate(lanes):
        share = run_means((codes == code).astype(float), size)
        at, floor = middles[share > 0], lane + 0.42
        panel.horizontal_line(floor, Pen(FAINT, 0.4))
        panel.strokes(at, floor, at, floor - 0.84 * share[share > 0], Pen(colour, width))
    letters = {float(lane): letter for lane, (letter, _, _) in enumerate(lanes)}
    panel.frame("", whole_ticks(1, len(codes), 5 if figure.narrow else 11), letters)
    shown = "the outcomes" if size == 1 else f"each outcome's share of every {size:,} rounds"
    return f"Below: {shown}{'; ? is a missed round' if len(lanes) > len(OUTCOMES) else ''}."
