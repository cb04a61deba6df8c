"""Figures of a whole class: how many groups changed, who was closer, and the raw picture.

Each `draw_` function draws on a figure of any width, or on a slide, and returns the caption.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rps_tui import wording
from rps_tui.classroom.answers.claims import Claims
from rps_tui.classroom.answers.raw import RESULTS, RawPicture
from rps_tui.classroom.answers.three_answers import HowMany
from rps_tui.drawing.axis import Axis
from rps_tui.drawing.svg import (
    EXACT,
    FAINT,
    GREY,
    OBSERVER,
    PRIOR,
    SAMPLES,
    UNTOLD,
    Figure,
    Panel,
    Pen,
    percent_ticks,
    shortened,
    whole_ticks,
)
from rps_tui.inference.pooled import Pooled

_TITLE = 16  # The room for a panel's title.
_ROW, _LEAST_NAMED_ROW = 13, 8.5  # Heights of a group's row in "who was closer".
_MOST_ROWS_HEIGHT = 450  # With its heading, that figure then fits one printed page.
_MOST_POINTS = 500  # On the line of the lead.
_PLAYERS, _LEAD, _TIE = Pen(EXACT, 2), Pen(EXACT, 1.5), Pen(EXACT, 5, ends="round")


def draw_how_many(answer: HowMany, pooled: Pooled, figure: Figure) -> str:
    key = {"The games: 90% interval": Pen(SAMPLES, 6), "Less likely": Pen(GREY, 6)}
    could_rise = answer.could_rise()
    if answer.players is not None:
        key[f"The players say {answer.players:,}{' so far' if could_rise else ''}"] = _PLAYERS
    figure.key(key | {could_rise.capitalize(): Pen(UNTOLD, 6)} if could_rise else key)
    pmf, top = pooled.changed_pmf, figure.height + 6
    counts, highest = np.arange(len(pmf)), min(1.1 * pmf.max(), 1)
    inside = (counts >= answer.model.low) & (counts <= answer.model.high)
    x = Axis(-0.5, pooled.playing + 0.5, "Number of groups that changed")
    panel = figure.panel(x, Axis(0, highest, "Probability"), top, figure.room(top, 86))
    room = (panel.right - panel.left) / len(pmf)
    width = min(0.85 * room, 60) if room > 3 else room
    if could_rise:
        sides = np.repeat([answer.players or 0, answer.players_at_most], 2)
        panel.area(sides, [0, highest, highest, 0], UNTOLD)
    for chosen, colour in ((~inside, GREY), (inside, SAMPLES)):
        panel.strokes(counts[chosen], 0, counts[chosen], pmf[chosen], Pen(colour, width))
    if answer.players is not None:
        panel.strokes(answer.players, 0, answer.players, highest, _PLAYERS)
    ticks = whole_ticks(0, pooled.playing, 7 if figure.narrow else 16)
    panel.frame("", ticks, percent_ticks(highest))
    caption = "Each bar is the probability that exactly this many groups changed during their game."
    if could_rise:
        caption += " The shaded band shows what the groups that have not told could add."
    return caption


def draw_closer(groups: Sequence[Claims], figure: Figure) -> str:
    """Draw a bar for each group that has a winner, pointing to the side that was closer."""
    rows = sorted((each for each in groups if each.winner), key=_observers_lead)
    leads, places = np.array([_observers_lead(each) for each in rows]), np.arange(len(rows)) + 0.5
    key = {"The model was closer": Pen(SAMPLES, 6), "The observer was closer": Pen(OBSERVER, 6)}
    figure.key(key | {"A tie": _TIE} if 0 in leads else key)
    top = figure.height + 4
    height = figure.room(top, min(_ROW * len(rows), _MOST_ROWS_HEIGHT))
    each, most = height / len(rows), max(int(abs(leads).max()), 5)
    left = 72 if figure.narrow else 104
    named = each >= _LEAST_NAMED_ROW
    x = Axis(-1.04 * most, 1.04 * most, "Closer by this many rounds")
    y = Axis(len(rows), 0, "" if named else "One bar for each group")
    panel = Panel(figure, x, y, top, height, left if named else figure.left, figure.right)
    if named:
        panel.strokes(x.low, places, x.high, places, Pen(FAINT, 0.4))
    for won, colour in ((leads < 0, SAMPLES), (leads > 0, OBSERVER)):
        panel.strokes(0, places[won], leads[won], places[won], Pen(colour, min(0.78 * each, 20)))
    panel.strokes(0, 0, 0, len(rows), Pen(EXACT, 0.6))
    panel.dots(0, places[leads == 0], replace(_TIE, width=float(np.clip(each, 2.5, _TIE.width))))
    ticks = whole_ticks(-most, most, 5 if figure.narrow else 11)
    names = {at: shortened(row.name, left - 8) for at, row in zip(places, rows, strict=True)}
    panel.frame("", {at: text.lstrip("-") for at, text in ticks.items()}, names if named else {})
    return (
        "Each group has a bar, which shows how much closer the better guess was to the true round. "
        "“No change” counts as the game's last round."
    )


def _observers_lead(group: Claims) -> int:
    """By how many rounds the observer was closer. It is negative if the model was closer."""
    return (group.miss(group.model) or 0) - (group.miss(group.observer) or 0)


def draw_raw(raw: RawPicture, figure: Figure) -> str:
    caption = "The line is the free players' wins minus their losses so far, on average."
    key = {"The lead so far": _LEAD}
    if not sum(raw.before):
        figure.key(key)
        _lead(raw, figure, figure.height + _TITLE, figure.right)
        return caption
    key["Before the change"] = Pen(GREY, 6)
    figure.key(key | {"After it": Pen(SAMPLES, 6)} if sum(raw.after) else key)
    top = figure.height + _TITLE
    _lead(raw, figure, top, figure.right if figure.narrow else figure.right - 214)
    left = figure.right - 164
    if figure.narrow:
        top, left = figure.height + _TITLE, figure.left
    x, y = Axis(-0.5, len(RESULTS) - 0.5), Axis(0, 1, "Share of rounds")
    _before_and_after(raw, Panel(figure, x, y, top, figure.room(top, 100), left, figure.right))
    before, after = (wording.count(sum(counts), "round") for counts in (raw.before, raw.after))
    return (
        f"{caption} The bars are their results in the {before} up to each group's true change, and "
        f"in the {after} after it. A game with no change counts as before."
    )


def _lead(raw: RawPicture, figure: Figure, top: float, right: float) -> None:
    last = len(raw.lead) - 1
    rounds = np.unique(np.linspace(0, last, _MOST_POINTS).round().astype(int))
    low, high = int(np.floor(min(*raw.lead, -1))), int(np.ceil(max(*raw.lead, 1)))
    x, y = Axis(0, last, "Round"), Axis(low, high, "Wins minus losses")
    panel = Panel(figure, x, y, top, figure.room(top, 100), figure.left, right)
    panel.horizontal_line(0, Pen(PRIOR, 0.5, dashes=(5, 2.5)))
    panel.line(rounds, np.take(raw.lead, rounds), _LEAD)
    panel.frame("The free players' lead", whole_ticks(0, last, 6), whole_ticks(low, high, 6))


def _before_and_after(raw: RawPicture, panel: Panel) -> None:
    figure, places = panel.figure, np.arange(len(RESULTS))
    sides = (raw.before, GREY, -0.22), (raw.after, SAMPLES, 0.22)
    shown = [side for side in sides if sum(side[0])]
    top = max(max(counts) / sum(counts) for counts, _, _ in shown)
    panel = replace(panel, y=replace(panel.y, high=1.15 * top))
    for counts, colour, shift in shown:
        shares = np.divide(counts, sum(counts))
        panel.strokes(places + shift, 0, places + shift, shares, Pen(colour, 21))
        for x, y, share in zip(
            panel.across(places + shift), panel.down(shares), shares, strict=True
        ):
            figure.text(x, y - 2, f"{share:.0%}")
    labels = {float(place): result.capitalize() for place, result in enumerate(RESULTS)}
    panel.frame("The free players' results", labels, percent_ticks(min(panel.y.high, 1)))
