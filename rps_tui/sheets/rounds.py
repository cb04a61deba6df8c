"""One group's cells to its letters. Each cell is understood or reported."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.outcomes import LETTERS, MISSED
from rps_tui.sheets import words
from rps_tui.sheets.results import NO_OPTIONS, ReadOptions

HOW_TO_WRITE = "write A (A wins), X (a draw), B (B wins) or ? (missed)"
BLANK = " "  # A round whose cell is empty.
ABSENT = "\0"  # A round that the sheet does not mention.
LONG_GAP = 10  # A last row after so many that are not listed has a mistyped number.


class NoRounds(UserError):
    """Nothing here looks like rounds, which is no fault in one tab of a workbook."""

    def __init__(self, cells: Sequence[str] = (), line: int = 0) -> None:
        unknown = [c for c in cells if c[:1].isalpha() and not (words.is_value(c) or words.role(c))]
        detail = f" ({shown(unknown[-1])} in line {line} is no known word)" if unknown else ""
        super().__init__(
            f"no sequence of outcomes was found{detail}; for each round in order, {HOW_TO_WRITE}"
        )


class BadCell(Exception):
    """A cell that gives no letters. Its message has {where} for the round and the line."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset  # How many good rounds stand before the fault.


class Part(NamedTuple):
    """One round, or a run of rounds."""

    line: int
    label: str | None  # The number of its first round, as written. None: it follows the last.
    cell: str


def shown(value: str) -> str:
    """A user's value, short and printable enough to stand in a message."""
    text = "".join(char if char.isprintable() else "\ufffd" for char in value[:30])
    return f"'{text}...'" if len(value) > 30 else f"'{text}'"


def not_an_outcome(value: str, offset: int = 0) -> BadCell:
    return BadCell(
        f"the value {shown(value)} in {{where}} is not an outcome; {HOW_TO_WRITE}", offset
    )


def one_round(cell: str) -> str:
    """The letter for a cell that holds one outcome."""
    if found := words.outcome(cell):
        return found[0]
    if cell in ("0", "0.0", "3", "-1"):
        raise BadCell(_numbers_refused(f"{shown(cell)} in {{where}}"))
    if cell:
        raise not_an_outcome(cell)
    return BLANK


def many_rounds(cell: str) -> str:
    """The letters of a cell that holds a run of them."""
    run = words.strip_separators(text := words.unremarked(cell))
    if stray := run.lstrip(LETTERS):
        error = re.match(r"#[^!?]{1,12}[!?]", stray)
        raise not_an_outcome(error[0] if error else stray[0], len(run) - len(stray))
    if "-" in text and run.count(MISSED) >= text.count("-") and _evenly_dashed(text):
        raise BadCell(
            f"the dashes in {shown(text)}, from {{where}}, could be a ruled line, part the letters "
            "or be missed rounds; write ? for a missed round, and leave out the dashes"
        )
    # Where each letter stands alone, two together are a slip that would shift all the rest.
    pieces = [words.strip_separators(piece) for piece in re.findall(r"[^\s,;|]+", text[:2000])]
    doubled = [at for at, piece in enumerate(pieces) if len(piece) > 1]
    if doubled and len(pieces) >= 5 * len(doubled):
        raise not_an_outcome(pieces[doubled[0]], doubled[0])
    return run


def _evenly_dashed(text: str) -> bool:
    *widths, last = map(len, re.split(r" ?-+ ?", text.strip("- ")))
    if not widths:
        return not last and len(text) > 1
    if len(widths) == 1:
        return last == widths[0] and last in (1, 5, 10)
    return len(set(widths)) == 1 and last <= widths[0] and not re.search(r"\w[ ,;]+\w|[,;]", text)


@dataclass
class Entry:
    """One group's rounds, as a layout found them."""

    name: str
    parts: list[Part] = field(default_factory=list)
    decode: Callable[[str], str] = one_round
    sent: int = 0  # Its place in time, where a form's rows are not oldest first.

    def text(self) -> str:
        """The rounds on one line, with whatever is no outcome left as it was typed."""
        if self.decode is many_rounds:
            return " ".join(part.cell for part in self.parts)
        pieces = []
        for part in self.parts:
            try:
                pieces.append(self.decode(part.cell).replace(BLANK, MISSED))
            except BadCell:
                pieces.append(f"({part.cell})")
        return "".join(pieces)

    def letters(self, notes: list[str]) -> str:
        """The game, or a UserError."""
        of = f" of {shown(self.name)}" if self.name else ""
        rounds = bytearray(1)  # Indexed by round, with a place for those who count from 0.
        placed: list[tuple[int, int, int]] = []  # Each part's first round, end and line.
        known: dict[str, bytes] = {}
        ways: dict[str, str] = {}  # Where each way of naming the winner was first met.
        end = 1
        for line, label, cell in self.parts:
            first = end if label is None else words.number(label)
            if first is None:
                if not cell.strip():
                    continue
                what = f"{shown(label)} for its round" if label else f"{shown(cell)} but no round"
                raise UserError(f"line {line} has {what}; number the rounds{of} 1, 2, 3")
            if cell not in known:
                try:
                    known[cell] = self.decode(cell).encode()
                except BadCell as bad:
                    where = f"round {first + bad.offset}{of} (line {line})"
                    raise UserError(str(bad).replace("{where}", where)) from None
                self._note(cell, f"round {first}{of} (line {line})", ways, notes)
            if placed and 0 < first - end < end - placed[-1][0]:
                raise UserError(
                    f"line {placed[-1][2]} has only {end - placed[-1][0]} rounds, so one is left "
                    "out somewhere in it; write ? in its place"
                )
            end = first + len(known[cell])
            if end > limits.ROUNDS.most:
                limits.ROUNDS.check(end - 1)
            if first > len(rounds):
                rounds += bytes(first - len(rounds))
            elif taken := rounds[first:end].lstrip(b"\0"):
                raise UserError(
                    f"round {min(end, len(rounds)) - len(taken)}{of} stands twice, the second time "
                    f"in line {line}; correct its number, or add a column headed group"
                )
            rounds[first:end] = known[cell]
            placed.append((first, end, line))
        if "pools" in ways and b"X" not in rounds:
            raise UserError(_numbers_refused(ways["pools"]))
        if rounds.find(0, 1) > 0:
            _refuse_stray_number(rounds.decode(), placed, of)
        return _fill_gaps(rounds.decode(), of, notes)

    def _note(self, cell: str, where: str, ways: dict[str, str], notes: list[str]) -> None:
        """Note a word that was read as a letter. Among As and Bs, a lone W or 2 is a slip."""
        if self.decode is many_rounds and "-" in cell and MISSED in many_rounds(cell):
            notes.append("- read as missed")
        if self.decode is not one_round or not (found := words.outcome(cell)):
            return
        if found[1]:
            ways.setdefault(found[1], f"{shown(cell)} in {where}")
        if len(ways) > 1:
            both = " and ".join(ways.values())
            raise UserError(f"{both} name the winner in different ways; {HOW_TO_WRITE}")
        if (word := words.unremarked(cell)).upper() != found[0]:
            word = shown(word.capitalize() if word.islower() else word)[1:-1]
            notes.append(f"{word} read as {'missed' if found[0] == MISSED else found[0]}")


class Candidate(NamedTuple):
    """One way to read a sheet. The last three fields matter only beside another candidate."""

    entries: Iterable[Entry]
    notes: Sequence[str] = ()
    options: ReadOptions = NO_OPTIONS  # What chooses this candidate.
    meaning: str = ""
    doubt: str = ""  # Why it is offered.


def _fill_gaps(text: str, of: str, notes: list[str]) -> str:
    if not text.startswith(ABSENT):
        notes.append("rounds numbered from 0 read as numbered from 1")
    listed = text.removeprefix(ABSENT)
    # Sheets are numbered before the game, so empty rounds at the end were never played.
    text = listed.rstrip(BLANK + ABSENT)
    if 0 < len(text) < len(listed):
        notes.append(f"empty rounds after {len(text)}{of} passed over")
    for mark, what in (BLANK, "is empty"), (ABSENT, "is not listed"):
        if count := text.count(mark):
            more = f" (and {count - 1:,} more)" if count > 1 else ""
            notes.append(f"round {text.index(mark) + 1}{of} {what}: read as missed{more}")
            text = text.replace(mark, MISSED)
    if "X" not in text and text.count(MISSED) >= LONG_GAP:
        notes.append(f"no round{of} is a draw; if the missed ones are, write X for them")
    return text


def _refuse_stray_number(text: str, placed: Sequence[tuple[int, int, int]], of: str) -> None:
    """Refuse a mistyped number, as in 1, 2, 33, 4, which would add missed rounds."""
    strays = [
        (first, line)
        for (_, due, _), (first, end, line), (after, _, _) in zip(
            [(0, 1, 0), *placed], placed, placed[1:], strict=False
        )
        if first > due and after == due + end - first and text[due] == ABSENT
    ]
    first, end, line = max(placed)
    before = text[:first].rstrip(ABSENT)
    if (before or of) and end > first and first - len(before) >= LONG_GAP * (end - first):
        strays.append((first, line))
    if strays:
        raise UserError(
            f"round {strays[0][0]}{of} (line {strays[0][1]}) is out of step with the rounds around "
            "it; correct its number, or list the missed rounds with ?"
        )


def _numbers_refused(example: str) -> str:
    return (
        f"the outcomes are numbers, such as {example}, and which of them is a draw is unknown; "
        f"{HOW_TO_WRITE}"
    )


def title_or_rounds(text: str, line: int) -> UserError:
    return UserError(
        f"line {line}, {shown(text)}, could be a title or rounds; put # before a title or a "
        "remark, : after a group's name, and write rounds like the others"
    )


def refuse_loser(heading: str) -> None:
    """Refuse a heading under which every winner would be read reversed."""
    if words.mentions(heading, "loser"):
        raise UserError(
            f"{shown(heading)} names the loser, but the winner is needed; {HOW_TO_WRITE}"
        )
