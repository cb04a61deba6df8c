"""What a group's phone shows after the reveal: its game's posterior, in the light of the class."""

import zlib
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from rps_tui import wording
from rps_tui.classroom import answer
from rps_tui.classroom.groups import Group
from rps_tui.classroom.results import ClassResult
from rps_tui.drawing.axis import Axis, share
from rps_tui.game.session import Change, Truth
from rps_tui.inference.pooled import PooledGroup

# The picture is 300 by 290, which is about a small phone's pixels. page.css has its colours.
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 286, 128, 244
_GAUGE_WIDTH = 300


def group_picture(group: Group, result: ClassResult, named: bool) -> dict[str, str] | None:
    """Return the SVG, its sentences and a tag for them all; None until the game is pooled."""
    found = result.by_id.get((group.copy_of or group).id)
    if not (found and found.pooled and result.pooled):
        return None
    guess, truth = group.session.guess, group.session.truth or Truth()
    picture = {
        "svg": posterior_svg(found.pooled, guess, truth.change),
        "story": answer.group_story(found.pooled, named, truth),
        "marks": f"Your guess: {_in_words(guess)}. The truth: {_in_words(truth.change)}.",
        "headline": f"{answer.headline(result.pooled)}.",
    }
    return picture | {"tag": f"{zlib.crc32(repr(picture).encode()):08x}"}


@lru_cache(maxsize=200)  # Every phone asks again every two seconds.
def posterior_svg(group: PooledGroup, guess: Change | None, truth: Change | None) -> str:
    """Draw whether play changed and, if it did, after which round. It holds no user's text."""
    marks = {"guess": guess, "truth": truth}
    parts = [*_gauge(group.p_change, [name for name, mark in marks.items() if mark == "none"])]
    if change := answer.change_round(group):
        rounds = {name: mark for name, mark in marks.items() if isinstance(mark, int)}
        parts += _rounds_chart(group, change, rounds)
    return (
        f'<svg viewBox="0 0 300 {290 if change else 70}" role="img" '
        f'aria-label="The chance that play changed, and when">{"".join(parts)}</svg>'
    )


def _gauge(p_change: float, said_none: list[str]) -> Iterator[str]:
    yield _text(0, 14, f"Changed: {wording.percent(p_change)}", "start", "strong")
    yield _text(_GAUGE_WIDTH, 14, f"Did not: {wording.percent(1 - p_change)}", "end")
    yield f'<rect class="rest" y="21" width="{_GAUGE_WIDTH}" height="18"/>'
    yield f'<rect class="likely" y="21" width="{p_change * _GAUGE_WIDTH:.1f}" height="18"/>'
    for i, name in enumerate(said_none):
        yield _text(_GAUGE_WIDTH - 70 * i, 56, f"{name} ▲", "end", name)


def _rounds_chart(
    group: PooledGroup, change: answer.PooledRound, marks: dict[str, int]
) -> Iterator[str]:
    pmf = group.k_pmf_given_change
    rounds = Axis(0, max([len(pmf) + 1, *marks.values()]), whole=True)
    chance = Axis(0, float(pmf.max()) * 1.05)

    def across(k: float) -> float:
        return _LEFT + float(rounds.place(k)) * (_RIGHT - _LEFT)

    def down(p: float) -> float:
        return _BOTTOM - float(chance.place(p)) * (_BOTTOM - _TOP)

    yield _text(0, 82, "If it changed (bold: 90% interval)", "start", "strong")
    edges = _LEFT + rounds.place(np.arange(len(pmf) + 1) + 0.5) * (_RIGHT - _LEFT)
    tops = _BOTTOM - chance.place(pmf) * (_BOTTOM - _TOP)
    for kind, low, high in (("rest", 1, len(pmf)), ("likely", change.low, change.high)):
        steps = "".join(f"V{tops[k - 1]:.1f}H{edges[k]:.1f}" for k in range(low, high + 1))
        yield f'<path class="{kind}" d="M{edges[low - 1]:.1f} {_BOTTOM}{steps}V{_BOTTOM}z"/>'
    yield f'<path class="axis" d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}"/>'
    for k in rounds.ticks(6):
        yield f'<path class="axis" d="M{across(k):.1f} {_BOTTOM}v4"/>'
        yield _text(across(k), _BOTTOM + 19, f"{k:.0f}")
    for p in chance.ticks(4):
        yield f'<path class="axis" d="M{_LEFT} {down(p):.1f}h-4"/>'
        yield _text(_LEFT - 6, down(p) + 5, share(p), "end")
    yield _text((_LEFT + _RIGHT) / 2, _BOTTOM + 39, "after round")
    yield f'<g transform="rotate(-90)">{_text(-(_TOP + _BOTTOM) / 2, 11, "chance")}</g>'
    yield from _marks({name: (k, across(k)) for name, k in marks.items()})


def _marks(places: dict[str, tuple[int, float]]) -> Iterator[str]:
    """Draw a labelled line at each round. Each label has a row of its own."""
    for row, (name, (k, x)) in enumerate(places.items()):
        y = _TOP - 24 + 17 * row
        other = sum(place for _, place in places.values()) - x if len(places) > 1 else x
        # A label leans away from the other line, unless that would take it off the picture.
        on_left = x > _RIGHT - 60 or (x < other and x > 80)
        yield f'<path class="{name}" d="M{x:.1f} {y - 11}V{_BOTTOM}"/>'
        yield _text(
            x - 4 if on_left else x + 4, y, f"{name} {k}", "end" if on_left else "start", name
        )


def _text(x: float, y: float, words: str, anchor: str = "middle", kind: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" class="{kind}">{words}</text>'


def _in_words(change: Change | None) -> str:
    if change is None:
        return "not known"
    return "no change" if change == "none" else f"after round {change:,}"
