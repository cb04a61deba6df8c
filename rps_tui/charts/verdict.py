"""The verdict as rows of text."""

from collections.abc import Sequence

from rich.text import Text

from rps_tui.analysis import evidence
from rps_tui.analysis.verdict import CAVEATS, Verdict
from rps_tui.charts.layout import Picture, left_and_right, wrapped
from rps_tui.game.session import Truth


def headline(words: str, level: evidence.Level, probability: str, width: int) -> Picture:
    text = Text(words, "draws" if level in evidence.REVEALED else "strong")
    if len(words) + len(probability) < width:
        return [left_and_right(text, Text(probability, "strong"), width)]
    return wrapped(Text.assemble(text, "  ", probability), width)


def verdict(found: Verdict, caveats: Sequence[str], aside: str | None, width: int) -> Picture:
    where = found.where if len(found.where) <= width else found.where.replace(" then", "\nthen")
    lines = [Text(where), *(Text(CAVEATS[caveat], "bad") for caveat in caveats)]
    lines += [] if aside is None else [Text(aside, "faint")]
    top = headline(found.headline, found.level, found.probability, width)
    return top + [row for line in lines for row in wrapped(line, width)]


def truth_line(truth: Truth) -> Text:
    parts = []
    if truth.change is not None:
        parts.append("no change" if truth.change == "none" else f"after round {truth.change:,}")
    if truth.free_player:
        parts.append(f"{truth.free_player} held the free card")
    elif truth.cards:
        parts.append("both held the same card")
    return Text(f"Truth: {'; '.join(parts) or 'marked on the plots'}", "truth")
