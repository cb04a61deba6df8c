"""What a group's phone shows after the reveal: what the model thinks, beside the truth."""

import zlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TypedDict

import numpy as np

from rps_tui import wording
from rps_tui.classroom.answers.results import ClassResult
from rps_tui.classroom.answers.story import Story
from rps_tui.classroom.answers.three_answers import how_many
from rps_tui.classroom.groups import Group
from rps_tui.drawing import bins
from rps_tui.drawing.axis import Axis
from rps_tui.game.session import Change
from rps_tui.inference.arrays import run_means
from rps_tui.inference.pooled import PooledGroup

# Lengths are about a small phone's pixels. The page's style sheet has the colours.
_WIDTH = 300
_FIRST, _LAST, _NO_CHANGE = 8, 222, 272  # Where round 0, the last round and "no change" stand.
_GAUGE, _ROW, _BARS = 48, 48, 46  # Heights.
_MOST_BARS = 100


class Picture(TypedDict):
    svg: str
    story: str  # The main sentence: what the model thinks.
    details: list[str]
    headline: str  # The whole class's answer.
    tag: str  # It changes whenever any of the others does.


def group_picture(group: Group, result: ClassResult, named: bool) -> Picture | None:
    """Return what to show this group, or None until its game is pooled.

    Unless `named` is true, no sentence mentions a move.
    """
    found = result.by_id.get((group.copy_of or group).id)
    if not (found and found.pooled and result.pooled):
        return None
    story = Story(group, found.pooled, observer="you")
    svg = _svg(found.pooled, tuple(story.rows().items()))
    main, details = story.model_thinks(), story.details(named, not result.pooled.caveats)
    headline = how_many(result.pooled, []).games_say()
    tag = zlib.crc32(repr((svg, main, details, headline)).encode())
    return Picture(svg=svg, story=main, details=details, headline=headline, tag=f"{tag:08x}")


@lru_cache(maxsize=200)  # Every phone asks again every two seconds.
def _svg(group: PooledGroup, rows: tuple[tuple[str, tuple[str, Change]], ...]) -> str:
    """Draw the chance of a change, and under it a row for each side. It holds no user's text."""
    if group.k_90 is None:  # Too few rounds. The page takes "" to mean "the same as last time".
        return f'<svg viewBox="0 0 {_WIDTH} 1" aria-hidden="true"></svg>'
    rounds = Axis(0, len(group.k_pmf_given_change) + 1, whole=True)
    parts, y = [*_gauge(group.p_change)], _GAUGE
    places = {side: _across(rounds, change) for side, (_, change) in rows}
    for side, (label, change) in rows:
        parts.append(_text(0, y + 16, label, "start", "truth" if side == "truth" else "strong"))
        y += _ROW
        if side == "model" and change != "none":
            y += _BARS
            parts += _bars(group, group.k_90, rounds, y - 25)
        parts += _row(y - 17, side, places)
    parts += _axis(rounds, y)
    return (
        f'<svg viewBox="0 0 {_WIDTH} {y + 42}" role="img" aria-label="The chance of a change, and '
        f'the round that each side named">{"".join(parts)}</svg>'
    )


def _gauge(p_change: float) -> Iterator[str]:
    yield _text(0, 14, f"The model's chance of a change: {wording.percent(p_change)}", "start")
    yield f'<rect class="rest" y="22" width="{_WIDTH}" height="16"/>'
    yield f'<rect class="likely" y="22" width="{p_change * _WIDTH:.1f}" height="16"/>'


def _bars(group: PooledGroup, interval: tuple[int, int], rounds: Axis, y: float) -> Iterator[str]:
    """Draw how likely each round is. The bars of the 90% interval are drawn again, darker."""
    pmf = group.k_pmf_given_change
    size = bins.step(len(pmf), _MOST_BARS)
    heights = run_means(pmf, size)
    tops = y - _BARS * heights / heights.max()
    edges = _FIRST + rounds.place(bins.edges(len(pmf), size)) * (_LAST - _FIRST)
    low, high = (np.subtract(interval, 1) // size).tolist()
    for kind, bars in (("rest", range(len(tops))), ("likely", range(low, high + 1))):
        steps = "".join(f"V{tops[i]:.1f}H{edges[i + 1]:.1f}" for i in bars)
        yield f'<path class="{kind}" d="M{edges[bars[0]]:.1f} {y}{steps}V{y}z"/>'


def _row(y: float, side: str, places: Mapping[str, float]) -> Iterator[str]:
    """Draw a side's dot on its line, and a mark at the truth to measure it by."""
    yield f'<path class="axis" d="M{_FIRST} {y}H{_LAST}M{_NO_CHANGE - 20} {y}h40"/>'
    if "truth" in places:
        yield f'<path class="truth" d="M{places["truth"]:.1f} {y - 9}v18"/>'
    if side != "truth":
        yield f'<circle class="{side}" cx="{places[side]:.1f}" cy="{y}" r="6"/>'


def _axis(rounds: Axis, y: float) -> Iterator[str]:
    yield f'<path class="axis" d="M{_FIRST} {y}H{_LAST}"/>'
    for k in rounds.ticks(5 if rounds.high < 1_000 else 3):
        x = _FIRST + float(rounds.place(k)) * (_LAST - _FIRST)
        yield f'<path class="axis" d="M{x:.1f} {y}v4"/>'
        yield _text(x, y + 19, f"{k:,.0f}")
    yield _text((_FIRST + _LAST) / 2, y + 37, "round")
    yield _text(_NO_CHANGE, y + 19, "no")
    yield _text(_NO_CHANGE, y + 37, "change")


def _across(rounds: Axis, change: Change) -> float:
    """Where a round is drawn. One at or past the end of the game stands at "no change"."""
    if change == "none" or change >= rounds.high:
        return _NO_CHANGE
    return _FIRST + float(rounds.place(change)) * (_LAST - _FIRST)


def _text(x: float, y: float, words: str, anchor: str = "middle", kind: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" class="{kind}">{words}</text>'
