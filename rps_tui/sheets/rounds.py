"""Puts one group's cells together as its rounds, or says which cell is wrong."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.outcomes import MISSED
from rps_tui.game.session import one_line
from rps_tui.sheets import words
from rps_tui.sheets.messages import HOW_TO_WRITE, Notes
from rps_tui.sheets.notation import (
    BLANK,
    BadCell,
    many_rounds,
    numbers_refused,
    one_round,
    refuse_leading_dash,
)
from rps_tui.wording import shown

ABSENT = "\0"  # A round that the sheet does not mention.
LONG_GAP = 10  # After a gap of so many rows, the last row probably has a mistyped number.
LONGEST_NAME = 200

_FORMULA_GUARD = re.compile(r"^'(?='*[=+@-])")  # Exports put this before a name such as =Owls.


class Part(NamedTuple):
    """A cell that holds one round, or a run of rounds."""

    line: int
    label: str | None  # The number of its first round, as written. None: it follows the last.
    cell: str
    answers: str = ""  # What follows its #, such as "guess=45 free=B".
    after_name: bool = False  # Whether the group's name stands just before it, on the same line.


class Fault(Exception):
    """One group's rounds cannot be read. The other groups are not affected."""

    def __init__(self, line: int, message: str) -> None:
        self.line, self.message = line, message


@dataclass
class GroupCells:
    """One group's cells, before they are turned into letters."""

    name: str
    parts: list[Part] = field(default_factory=list)
    decode: Callable[[str], str] = one_round
    time_order: int = 0  # Its place in time, where a form's rows are not oldest first.
    divider: str = ""  # In lines of text, what marked its name: "#", ":", "-", a space and so on.
    heading: str = ""  # In lines of text, a name on the line just above, or a chat's sender.

    @property
    def by_remark(self) -> bool:
        """Whether its name came from a line such as "# Table 1"."""
        return self.divider == "#"

    @property
    def of_group(self) -> str:
        """The words that follow `round 7` in a message, such as ` of 'Owls'`."""
        return f" of {shown(self.name)}" if self.name else ""

    @property
    def answers(self) -> str:
        """The answers after all its lines, such as "guess=45 free=B"."""
        return " ".join(part.answers.strip() for part in self.parts if part.answers)

    def lengths(self) -> list[int]:
        """Return the number of rounds on each of its lines of letters."""
        return [len(words.strip_separators(part.cell)) for part in self.parts]

    def text(self) -> str:
        """Return the rounds on one line. What is not an outcome stays as it was typed."""
        if self.decode is many_rounds:
            return " ".join(part.cell for part in self.parts)
        pieces = []
        for part in self.parts:
            try:
                pieces.append(self.decode(part.cell).replace(BLANK, MISSED))
            except BadCell:
                pieces.append(f"({part.cell})")
        return "".join(pieces)


def group_name(cell: str) -> str:
    """Return a name on one line, without the ' that keeps a spreadsheet from running it."""
    return _FORMULA_GUARD.sub("", one_line(cell[:1000]))[:LONGEST_NAME]


def assemble(group: GroupCells, notes: Notes) -> str:
    """Return a group's letters with each at its round, or raise a Fault.

    For example, A at round 1 and B at round 3 give `A?B`.
    """
    rounds = bytearray(1)  # Indexed by round, with a place for those who count from 0.
    placed: list[tuple[int, int, int]] = []  # Each part's first round, end and line.
    decoded: dict[str, bytes] = {}
    first_met: dict[str, tuple[int, int]] = {}  # Each different cell's round and line.
    end = 1
    for line, label, cell, _, after_name in group.parts:
        first = end if label is None else words.number(label)
        if first is None:
            _refuse_unnumbered(group, line, str(label), cell)
            continue
        if cell not in decoded:
            try:
                if after_name:
                    refuse_leading_dash(cell)
                decoded[cell], first_met[cell] = group.decode(cell).encode(), (first, line)
            except BadCell as bad:
                raise _fault(group, bad, first, line) from None
        if end > 1 and first > end:
            _refuse_short_row(placed[-1], first)
        end = first + len(decoded[cell])
        if end > limits.ROUNDS.most:
            _check_length(end - 1, line)
        if first > len(rounds):
            rounds += bytes(first - len(rounds))
        elif taken := rounds[first:end].lstrip(b"\0"):
            raise Fault(
                line,
                f"round {min(end, len(rounds)) - len(taken)}{group.of_group} appears twice, "
                f"the second time in line {line}; correct its number, or add a column headed group",
            )
        rounds[first:end] = decoded[cell]
        placed.append((first, end, line))
    text = rounds.decode()
    if group.decode is one_round:
        _check_outcome_words(group, first_met, "X" in text, notes)
    elif _has_missed_dash(decoded):
        notes.add("read each dash as a missed round")
    if ABSENT in text[1:]:
        _refuse_stray_number(group, text, placed)
    return _fill_gaps(text, group.of_group, notes)


def _has_missed_dash(decoded: dict[str, bytes]) -> bool:
    return any("-" in cell and b"?" in letters for cell, letters in decoded.items())


def _fault(group: GroupCells, bad: BadCell, first: int, line: int) -> Fault:
    where = f"round {first + bad.offset}{group.of_group} (line {line})"
    return Fault(line, f"{bad.what} in {where} {bad.why}")


def _check_length(rounds: int, line: int) -> None:
    try:
        limits.ROUNDS.check(rounds)
    except UserError as error:
        raise Fault(line, str(error)) from None


def _refuse_unnumbered(group: GroupCells, line: int, label: str, cell: str) -> None:
    """Refuse a row that has an outcome but no round number. A row with neither is skipped."""
    if cell.strip() or re.fullmatch(r"(?:\d+\W*)?[AXB]", label, re.I):
        what = f"{shown(label)} for its round" if label else f"{shown(cell)} but no round"
        raise Fault(
            line,
            f"line {line} has {what}; number the rounds{group.of_group} 1, 2, 3 down the "
            "column, or give each group a row under group,1,2,3",
        )


def _refuse_short_row(row: tuple[int, int, int], following: int) -> None:
    """Refuse a row with too few letters, such as nine after `41-50`.

    Any of the ten rounds could be the one that was left out.
    """
    first, end, line = row
    if following - end < end - first:
        raise Fault(
            line,
            f"line {line} has only {end - first} rounds, but the next part starts at round "
            f"{following}; correct that number, or write ? where a round was left out",
        )


def _check_outcome_words(
    group: GroupCells, first_met: dict[str, tuple[int, int]], has_draw: bool, notes: Notes
) -> None:
    """Add a note for each word that was read as a letter, and refuse a mix of styles.

    Among As and Bs, a single `W` or `2` is probably a typing error.
    """
    styles: dict[str, str] = {}  # A way of naming the winner -> its first cell.
    for cell in first_met:
        if found := words.outcome(cell):
            styles.setdefault(found.style, cell)
            if (word := words.without_remark(cell)).upper() != found.letter:
                meant = found.letter.replace(MISSED, "missed")
                notes.add(f"{{}} read as {meant}", shown(word.title())[1:-1])
    styles.pop("", None)
    if len(styles) > 1:
        one, other = list(styles.values())[:2]
        why = f"and {shown(one)} in line {first_met[one][1]} name the winner in different ways"
        raise _fault(group, BadCell(shown(other), f"{why}; {HOW_TO_WRITE}"), *first_met[other])
    if "pools" in styles and not has_draw:
        raise _fault(group, numbers_refused(styles["pools"]), *first_met[styles["pools"]])


def _refuse_stray_number(
    group: GroupCells, text: str, placed: Sequence[tuple[int, int, int]]
) -> None:
    """Refuse a mistyped number, as in 1, 2, 33, 4, which would add missed rounds."""
    neighbours = zip([(0, 1, 0), *placed], placed, placed[1:], strict=False)
    strays = [
        (first, line)
        for (_, due, _), (first, end, line), (after, _, _) in neighbours
        if first > due and after == due + end - first and text[due] == ABSENT
    ]
    first, end, line = max(placed)
    before = text[:first].rstrip(ABSENT)
    if (before or group.name) and end > first and first - len(before) >= LONG_GAP * (end - first):
        strays.append((first, line))
    if strays:
        first, line = strays[0]
        raise Fault(
            line,
            f"round {first}{group.of_group} (line {line}) does not follow on from the rounds "
            "around it; correct its number, or list the missed rounds with ?",
        )


def _fill_gaps(text: str, of: str, notes: Notes) -> str:
    """Return the letters with ? for each empty or unlisted round, and add notes about them."""
    if not text.startswith(ABSENT):
        notes.add("the sheet counts rounds from 0, so its round 0 is round 1 here")
    listed = text.removeprefix(ABSENT)
    # Sheets are numbered before the game, so empty rounds at the end were never played.
    text = listed.rstrip(BLANK + ABSENT)
    if 0 < len(text) < len(listed):
        notes.add("skipped the empty rounds after round {}{}", len(text), of)
    for mark, what in (BLANK, "empty"), (ABSENT, "not listed"):
        if count := text.count(mark):
            wording = f"round {{1}}{{2}} is {what}, so it counts as missed"
            if count > 1:
                wording = f"{{0:,}} rounds{{2}} are {what} and count as missed, from round {{1}}"
            notes.add(wording, count, text.index(mark) + 1, of)
            text = text.replace(mark, MISSED)
    if "X" not in text and text.count(MISSED) >= LONG_GAP:
        notes.add("no round{} is a draw; if the missed rounds were draws, write X", of)
    return text
