"""The figures of a whole class: how many groups changed, the reckoning, and the raw picture."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from rich.cells import cell_len, set_cell_size

from rps_tui import wording
from rps_tui.classroom.answer import changed_count
from rps_tui.classroom.raw import RESULTS, RawPicture
from rps_tui.classroom.reckoning import Claims
from rps_tui.drawing.axis import Axis
from rps_tui.drawing.svg import (
    EXACT,
    FAINT,
    PRIOR,
    SAMPLES,
    Figure,
    Panel,
    Pen,
    SvgFigure,
    at_both_widths,
    percent_ticks,
    whole_ticks,
)
from rps_tui.game.session import Change
from rps_tui.inference.pooled import Pooled

OBSERVER, INTERVAL, GREY = "#D55E00", "#A6DDCE", "#C8C8C8"

_TITLE, _KEY = 16, 28  # The tops of a panel under a title, and under a title and a legend.
_ROW, _LEAST_NAMED_ROW = 15, 9  # Heights of a group's row in the reckoning.
_MOST_ROWS_HEIGHT = 520  # With its heading, the reckoning then fits one printed page.
_MOST_POINTS = 500  # On the line of the lead.
_MODEL, _OBSERVER = Pen(SAMPLES, 5.5, ends="round"), Pen(OBSERVER, 5, ends="square")
_TRUTH = Pen(EXACT, 9)  # In the legend, where so wide a pen makes an upright stroke.


def pooled_figure(pooled: Pooled) -> SvgFigure:
    return at_both_widths(partial(_how_many, pooled))


def reckoning_figure(groups: Sequence[tuple[str, Claims]], rounds: int) -> SvgFigure:
    """Draw a row for each named group, in games of up to so many rounds. Each must have told."""
    return at_both_widths(partial(_reckoning, groups, rounds))


def raw_figure(raw: RawPicture) -> SvgFigure:
    return at_both_widths(partial(_raw, raw))


def _how_many(pooled: Pooled, figure: Figure) -> str:
    count, pmf = changed_count(pooled), pooled.changed_pmf
    counts, top = np.arange(len(pmf)), min(1.1 * pmf.max(), 1)
    inside = (counts >= count.low) & (counts <= count.high)
    x = Axis(-0.5, pooled.playing + 0.5, "Groups that changed")
    panel = figure.panel(x, Axis(0, top, "Probability"), _TITLE, 86)
    room = (panel.right - panel.left) / len(pmf)
    width = min(0.85 * room, 60) if room > 3 else room
    for chosen, colour in ((~inside, GREY), (inside, SAMPLES)):
        panel.strokes(counts[chosen], 0, counts[chosen], pmf[chosen], Pen(colour, width))
    ticks = whole_ticks(0, pooled.playing, 7 if figure.narrow else 16)
    panel.frame("How many changed?", ticks, percent_ticks(top))
    figure.key(panel.right, _TITLE - 4, {"90% interval": Pen(SAMPLES, 5)})
    return (
        "The posterior probability of each number of groups that changed within their rounds. The "
        "darker, green bars are the 90% interval."
    )


def _reckoning(groups: Sequence[tuple[str, Claims]], rounds: int, figure: Figure) -> str:
    never = rounds * (1.2 if figure.narrow else 1.1)  # Where "no change" stands on the axis.

    names, rows = zip(*sorted(groups, key=lambda row: _place(row[1].truth, never)), strict=True)
    each = min(_ROW, _MOST_ROWS_HEIGHT / len(rows))
    x, y = Axis(0, 2 * never - rounds, "The last round before the change"), Axis(len(rows), 0)
    left, letters = (62, 11) if figure.narrow else (100, 19)
    panel = Panel(figure, x, y, _KEY, each * len(rows), left, figure.right)
    for row, said in enumerate(rows):
        _claims_row(panel, row + 0.5, each, said, never)
    divider = rounds * 1.03
    panel.strokes(divider, 0, divider, len(rows), Pen(PRIOR, 0.5, dashes=(1, 2)))

    ticks = whole_ticks(0, rounds, 3 if figure.narrow else 11) | {never: "none"}
    labels = {row + 0.5: _shortened(name, letters) for row, name in enumerate(names)}
    panel.frame("", ticks, labels if each >= _LEAST_NAMED_ROW else {})
    figure.text(left, _TITLE - 4, "When did play change?", "start", bold=True)
    guessed = any(said.observer for said in rows)
    key = {"Truth": _TRUTH, "Model": _MODEL, "90%": Pen(INTERVAL, 4)}
    figure.key(panel.right, _KEY - 4, key | {"Observer": _OBSERVER} if guessed else key)
    return (
        "A row for each group that has told, in the order of the true round, which is the black "
        "stroke. The dot is the model's guess, and the band its 90% interval if there was a change."
        f"{' The square is the observer’s guess.' if guessed else ''} “None” is no change."
    )


def _claims_row(panel: Panel, y: float, height: float, said: Claims, never: float) -> None:
    """Draw one group's marks, which shrink with the row's height."""
    scale = max(height / _ROW, 0.3)
    panel.horizontal_line(y, Pen(FAINT, 0.4 * scale))
    if said.interval:
        low, high = said.interval.low - 0.5, said.interval.high + 0.5
        panel.strokes(low, y, high, y, Pen(INTERVAL, 0.55 * height))
    apart = 0.18 if said.observer else 0  # So that neither guess hides the other.
    marks = (said.observer, _OBSERVER, apart), (said.model, _MODEL, -apart)
    for change, pen, shift in marks:
        if change:
            panel.dots(_place(change, never), y + shift, replace(pen, width=pen.width * scale))
    truth = _place(said.truth, never)
    panel.strokes(truth, y - 0.42, truth, y + 0.42, Pen(EXACT, 1.5))


def _place(change: Change | None, never: float) -> float:
    return change if isinstance(change, int) else never


def _shortened(name: str, cells: int) -> str:
    name = "".join(filter(str.isprintable, name))  # XML cannot hold every character.
    return name if cell_len(name) <= cells else set_cell_size(name, cells - 1).rstrip() + "…"


def _raw(raw: RawPicture, figure: Figure) -> str:
    caption = "The free players' wins less their losses so far, on average."
    if not sum(raw.before):
        _lead(raw, figure, figure.right)
        return caption
    _lead(raw, figure, figure.right if figure.narrow else 290)
    top, left = (figure.height, figure.left) if figure.narrow else (0, 340)
    x, y = Axis(-0.5, len(RESULTS) - 0.5), Axis(0, 1, "Share of rounds")
    _before_and_after(raw, Panel(figure, x, y, top + _KEY, 98, left, figure.right))
    before, after = (wording.count(sum(counts), "round") for counts in (raw.before, raw.after))
    return (
        f"{caption} Then their results in the {before} up to each group's true change, and the "
        f"{after} after it. A game with no change counts as before."
    )


def _lead(raw: RawPicture, figure: Figure, right: float) -> None:
    last = len(raw.lead) - 1
    rounds = np.unique(np.linspace(0, last, _MOST_POINTS).round().astype(int))
    low, high = int(np.floor(min(*raw.lead, -1))), int(np.ceil(max(*raw.lead, 1)))
    x, y = Axis(0, last, "Round"), Axis(low, high, "Wins less losses")
    panel = Panel(figure, x, y, _TITLE, 110, figure.left, right)
    panel.horizontal_line(0, Pen(PRIOR, 0.5, dashes=(5, 2.5)))
    panel.line(rounds, np.take(raw.lead, rounds), Pen(SAMPLES, 1.5))
    panel.frame("The free players' lead", whole_ticks(0, last, 6), whole_ticks(low, high, 6))


def _before_and_after(raw: RawPicture, panel: Panel) -> None:
    figure, places = panel.figure, np.arange(len(RESULTS))
    sides = {"Before": (raw.before, GREY, -0.22), "After": (raw.after, SAMPLES, 0.22)}
    shown = {label: side for label, side in sides.items() if sum(side[0])}
    top = max(max(counts) / sum(counts) for counts, _, _ in shown.values())
    panel = replace(panel, y=replace(panel.y, high=1.15 * top))
    for counts, colour, shift in shown.values():
        shares = np.divide(counts, sum(counts))
        panel.strokes(places + shift, 0, places + shift, shares, Pen(colour, 21))
        for x, y, share in zip(
            panel.across(places + shift), panel.down(shares), shares, strict=True
        ):
            figure.text(x, y - 2, f"{share:.0%}")
    labels = {float(place): result.capitalize() for place, result in enumerate(RESULTS)}
    panel.frame("", labels, percent_ticks(min(panel.y.high, 1)))
    figure.text(
        panel.left, panel.top - _KEY + _TITLE - 4, "The free players' results", "start", bold=True
    )
    figure.key(
        panel.right, panel.top - 4, {label: Pen(side[1], 5) for label, side in shown.items()}
    )
