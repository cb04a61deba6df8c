"""The rows of the class board, one for each group."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rich.cells import cell_len
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import evidence
from rps_tui.classroom.answers.results import GameResult
from rps_tui.classroom.groups import Group
from rps_tui.drawing.gauges import strip
from rps_tui.drawing.layout import fit_width
from rps_tui.game.outcomes import OUTCOMES, tallies

CAVEAT, LONG_RUN = "†", "‡"

_NARROW = 60  # Columns. Under this, a row has only its name, its rounds and its verdict.


@dataclass(frozen=True)
class Widths:
    """The widths that a table's heading and rows share."""

    width: int
    names: int
    longest_game: int

    @classmethod
    def of(cls, groups: Sequence[Group], width: int) -> "Widths":
        longest_name = max((cell_len(_marked_name(group)) for group in groups), default=0)
        names = min(max(longest_name, 5), max(width - 63, 10), 40) + 1
        return cls(width, names, max((g.session.n for g in groups if g.counted), default=0))

    @property
    def tally(self) -> int:
        return max(len(str(self.longest_game)), 3) + 1

    @property
    def strip(self) -> int:
        return max(self.width - self.names - 3 * self.tally - 30, 0)

    def name(self, name: str) -> Text:
        return fit_width(fit_width(name, self.names - 1), self.names)


def groups_heading(widths: Widths) -> Text:
    start = Text.assemble(widths.name("Group"), "Rounds", style="strong")
    if widths.width < _NARROW:
        return start.append("  Evidence")
    when = f"When it changed (1 to {widths.longest_game:,})"
    if len(when) >= widths.strip:
        when = when.replace(" it changed", "")
    return Text.assemble(
        start,
        *((letter.rjust(widths.tally), letter) for letter in OUTCOMES),
        "  ",
        fit_width(when if len(when) < widths.strip else "When", widths.strip),
        " Evidence Bayes factor",
        style="strong",
    )


def group_row(group: Group, own: GameResult | None, has_caveat: bool, widths: Widths) -> Text:
    """Draw a row of view 1. Without the game's `own` result, it has only the counts."""
    game = group.session
    name = widths.name(_marked_name(group))
    row = Text.assemble((name.plain, "bad" if game.late_turns else ""), f"{game.n:6}")
    if widths.width < _NARROW:
        verdict = evidence.LABELS[own.level] if own else ""
        return row.append(f"  {verdict if group.counted else 'not counted'}")
    if group.copy_of and not group.left_out:
        why = _as_a_copy(group, group.copy_of, widths.width - row.cell_len - 2)
        return row.append(f"  {why}", "bad")
    for letter, count in zip(OUTCOMES, tallies(game.outcomes), strict=True):
        row.append(f"{count:{widths.tally}}", letter if group.counted else "faint")
    if group.left_out:
        return row.append("  not counted: left out", "bad")
    if own is None:
        return row
    length = min(round(widths.strip * own.model.n / max(widths.longest_game, 1)), widths.strip)
    style = "draws" if own.level in evidence.REVEALED else ""
    factor = wording.bayes_factor(own.model.log10_bayes_factor) if own.model.n > 1 else ""
    marks = (LONG_RUN if own.long_run else "") + (CAVEAT if has_caveat else "")
    return Text.assemble(
        row,
        "  ",
        fit_width(_when(own, length).copy(), widths.strip),
        (f" {evidence.LABELS[own.level]:<11}", style),
        (f"{marks:>2}", "bad"),
        (f"{factor:>8}", style),
    )


def _marked_name(group: Group) -> str:
    return f"! {group.name}" if group.session.late_turns else group.name


@lru_cache(maxsize=64)  # Enough for a screen of rows, all of which every decision draws again.
def _when(own: GameResult, length: int) -> Text:
    return strip(own.model.k_pmf[:-1], length)[0]


def _as_a_copy(copy: Group, original: Group, width: int) -> str:
    """Say that a row is a copy and name both files, in fewer words if there is little room."""
    one, other = copy.source, original.source
    if copy.file == original.file:
        other = other.rpartition(", ")[2]
    for words_first in (f"not counted: a copy of {original.name}", "not counted: a copy", "a copy"):
        room = width - cell_len(words_first) - len(" ( = )")
        if len(one) + len(other) <= room:
            break
    other = _end_of(other, max(room // 2, room - len(one)))
    return f"{words_first} ({_end_of(one, room - len(other))} = {other})"


def _end_of(text: str, width: int) -> str:
    return text if len(text) <= width else f"…{text[1 - width :]}"
