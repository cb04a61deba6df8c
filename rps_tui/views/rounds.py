"""Theta by round: the paper's Figure 2."""

from functools import partial

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import thetas
from rps_tui.analysis.thetas import Boxes
from rps_tui.drawing.axis import Axis, share
from rps_tui.drawing.layout import Picture, centred_message, equal_columns, legend, letters
from rps_tui.drawing.plot import MARGIN, Plot
from rps_tui.game.outcomes import MEANINGS, MISSED, OUTCOMES
from rps_tui.game.session import Truth
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.chains import Draws
from rps_tui.inference.exact import Posterior
from rps_tui.views.outcomes import outcome_row

_MOST_DRAWS = 5_000  # These fix a quartile to well under a cell. More only take longer to sort.
_STACKED_FROM = 27  # Rows.
_OUTLIERS_FROM = 9  # Rows a panel.


def figure_two(
    model: Posterior, draws: Draws, truth: Truth | None, width: int, height: int
) -> Picture:
    """Draw a panel for each outcome, with a box plot of its chance in each round."""
    if not model.n:
        return centred_message(["There are no rounds yet."], width, height)
    if not len(draws):
        return centred_message(["The boxes appear after the burn-in."], width, height)
    stacked = height >= _STACKED_FROM
    margin, panel_width, down = (MARGIN, width, 3) if stacked else (5, (width + 2) // 3 - 2, 1)
    columns = max(panel_width - margin - 1, 1)
    shown = ((np.arange(columns) + 0.5) / columns * model.n).astype(np.int64) + 1
    rounds, box_of_column = np.unique(shown, return_inverse=True)
    boxes = thetas.boxes(draws.thinned(_MOST_DRAWS), rounds)
    real = thetas.true_by_round(truth, shown) if truth else None
    x = Axis(0.5, model.n + 0.5, "round", whole=True)
    y = _chance_axis(boxes, real)
    first, last = model.theta_by_round_mean[[0, -1]]
    spelled_out = stacked and model.n <= columns  # Otherwise each panel has a strip of its own.
    panel_height = (height - 1 - spelled_out) // down - (not spelled_out)
    outliers = stacked and panel_height >= _OUTLIERS_FROM

    def panel(category: int, width: int, height: int) -> Picture:
        letter = OUTCOMES[category]
        plot = Plot(width, height, x, y, margin)
        _draw_boxes(plot, boxes, box_of_column[: plot.columns], category, outliers)
        if real is not None:
            _mark_truth(plot, real[:, category])
        ends = f") {wording.percent(first[category])} → {wording.percent(last[category])}"
        title = Text.assemble("P(", (MEANINGS[letter], letter), ends, style="strong")
        picture = plot.picture(title)
        return picture if spelled_out else [*picture, _seen(model, category, plot)]

    if stacked:
        picture = [row for category in range(3) for row in panel(category, width, panel_height)]
        if spelled_out:
            picture.append(Text.assemble("seen ".rjust(margin + 1), _outcomes(model, columns)))
    else:
        picture = equal_columns(
            [partial(panel, category) for category in range(3)], width, panel_height
        )
    return [*picture, _key(outliers, real is not None)]


def _chance_axis(boxes: Boxes, real: Floats | None) -> Axis:
    """Return the scale that the panels share, which holds every whisker and the truth."""
    top = boxes.high.max() if real is None else max(boxes.high.max(), real.max())
    return Axis(0, min(np.ceil(top * 10) / 10, 1), write=share)


def _key(outliers: bool, truth: bool) -> Text:
    key = [("━", "strong", "median"), ("█", "faint", "middle half"), ("│", "faint", "whiskers")]
    if outliers:
        key.append(("·", "faint", "outliers"))
    if truth:
        key.append(("◆", "truth", "truth"))
    return legend(*key)


def _draw_boxes(plot: Plot, boxes: Boxes, shown: Ints, category: int, outliers: bool) -> None:
    """Draw one outcome's box plots. `shown` says which box stands in each column."""
    letter, columns = OUTCOMES[category], np.arange(len(shown))
    if outliers:
        for column, box in enumerate(shown):
            cells = plot.row_of(boxes.outliers[box][category]), column
            plot.glyphs[cells], plot.styles[cells] = "·", "faint"

    five = np.array([boxes.low, boxes.q1, boxes.median, boxes.q3, boxes.high])[:, shown, category]
    low, q1, median, q3, high = (plot.y.place(five) * plot.rows).clip(0, plot.rows - 1e-9)
    rows = np.arange(plot.rows)[:, None]

    def halves(bottom: Floats, top: Floats) -> Ints:
        """[row, column]: 1 where the cell's lower half is in the range, plus 2 for its upper."""
        lower, upper = ((bottom <= rows + at) & (rows + at <= top) for at in (0.25, 0.75))
        return lower + 2 * upper.astype(np.int64)

    box_glyphs = np.array(list(" ▄▀█"))[halves(q1, q3)]
    glyphs = np.where(box_glyphs == " ", np.array(list(" ╷╵│"))[halves(low, high)], box_glyphs)
    reached = np.nonzero((low.astype(int) <= rows) & (rows <= high))
    plot.glyphs[reached], plot.styles[reached] = glyphs[reached], letter
    middle = median.astype(int), columns
    plot.glyphs[middle] = np.array(list("▁━▔"))[(median % 1 * 3).astype(int)]
    plot.styles[middle] = f"on_{letter}"


def _mark_truth(plot: Plot, chances: Floats) -> None:
    """Mark the real chance in every third column, so that the boxes still show."""
    for column in range(1, min(plot.columns, len(chances)), 3):
        plot.write(int(plot.row_of(chances[column])), column, "◆", "truth")


def _seen(model: Posterior, category: int, plot: Plot) -> Text:
    """Draw how often the outcome came up in the rounds under each column."""
    marks = outcome_row(model.codes, category, plot.columns)
    return Text.assemble("seen ".rjust(plot.margin + 1), marks)


def _outcomes(model: Posterior, columns: int) -> Text:
    """Write every round's letter under its own box."""
    row = np.full(columns, " ")
    at = ((np.arange(model.n) + 0.5) / model.n * columns).astype(int)
    row[at] = np.array(list(OUTCOMES + MISSED))[model.codes]
    return letters("".join(row))
