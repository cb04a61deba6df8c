"""Lines of letters, bare or after a name, as people type them and as we write them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.outcomes import LETTERS
from rps_tui.game.session import PLANNED
from rps_tui.storage.sheets import words
from rps_tui.storage.sheets.cells import Sheet
from rps_tui.storage.sheets.results import ReadOptions
from rps_tui.storage.sheets.rounds import (
    Doubt,
    Entry,
    Notes,
    Part,
    many_rounds,
    one_round,
    refuse_loser,
    shown,
    title_or_rounds,
)

WHOLE_GAME = range(85, 131)  # About 100 rounds, and longer than an editor's line of 80.
MOST_TITLES = 20
LINES = limits.Limit(limits.ROUNDS.most, "rounds a game, and 1,000 groups")

_NAMED = re.compile(r"(.{0,400}):([^:]*)")
_NAMED_BY_A_SPACE = re.compile(
    r"([^\W\d][^,;\t|]{0,199}?|\d+\.?(?= +\S{20})) +([AXB?]{5,}|[axb?]{5,})"
)
_LETTER_THEN_RUN = re.compile(r"[AXB] +[AXB?]{5}", re.I)
_CALL = re.compile(r"^(?!>).*\b(?:c|rep|structure|array)\(")
_SEPARATOR = re.compile(r"[,;\t|]")
_CELLS_MATTER = re.compile(r'(?:^|[,;\t])(?: |"")*[,;\t]|^[^,;\t]{1,4}[,;\t][ "]*[\w?]{5}')


def reads_as_groups(lengths: Sequence[int]) -> bool:
    """Whether unnamed lines of these lengths are read as a group each, with no question."""
    whole = sum(length in WHOLE_GAME for length in lengths)
    return len(lengths) == 1 or (whole >= 2 and 2 * whole >= len(lengths))


def reads_as_one_game(lengths: Sequence[int]) -> bool:
    """Whether unnamed lines of these lengths are one game of usual length, in rows."""
    width, *_, last = lengths
    in_rows = set(lengths[:-1]) == {width} and last <= width and sum(lengths) <= 1.1 * PLANNED
    unlike_groups = width in (5, 10) or last < width or sum(lengths) == PLANNED
    return in_rows and width in (5, 10, 20) and unlike_groups


def lines_are_groups(
    lengths: Sequence[int], options: ReadOptions, notes: Notes, always_ask: bool = False
) -> bool:
    """Whether each of several unnamed lines is a group. Raises Doubt if nothing tells."""
    if options.lines:
        return options.lines == "groups"
    groups = reads_as_groups(lengths)
    if (groups or reads_as_one_game(lengths)) and not always_ask:
        notes.add(f"{len(lengths)} lines read as {'a group each' if groups else 'one game'}")
        return groups
    choices = {
        ReadOptions(lines="groups"): f"{len(lengths):,} groups, one a line",
        ReadOptions(lines="rounds"): f"one game of {sum(lengths):,} rounds",
    }
    raise Doubt(f"its {len(lengths):,} lines of letters could be groups or one game", choices)


def split_name(text: str) -> tuple[str, str] | None:
    """The name and the letters in "Table 1: AXB", without a remark. The name may hold anything."""
    for candidate in words.unremarked(text), text:
        if named := _NAMED.fullmatch(candidate):
            first_word = named[2].split()[:1] if named[2].startswith(" ") else []
            if _is_letters(named[2]) or any(map(words.has_run, first_word)):
                return named[1].strip(), named[2]
        if words.has_run(candidate):
            break
    return None


@dataclass
class _Block:
    """The lines under one name."""

    name: str = ""
    comment: bool = False  # The name is a comment's, which counts only among other blocks.
    parts: list[Part] = field(default_factory=list)


def read_lines(sheet: Sheet, options: ReadOptions, notes: Notes) -> list[Entry]:
    """The entries on a sheet of letters, or none if its columns mean something."""
    found = _scan(sheet)
    if found is None:
        return []
    blocks, titles, totals = found
    filled = [block for block in blocks if block.parts]
    if not filled or _names_number_rounds(filled) or _in_columns(filled, titles):
        return []
    for number, text in titles:
        if not words.role(text):
            notes.add(f"title in line {number} passed over", "title")
    for number in totals:
        notes.add(f"totals in line {number} passed over", "totals")
    if titles:
        _check_title(*titles[-1], filled[0].parts[0].cell)
    if not (titles and words.role(titles[-1][1])) and _starts_with_r_heading(filled[0].parts):
        notes.add("the x in the first line read as R's heading, not as a draw")
        del filled[0].parts[0]
    if not filled[0].name and filled[1:] and all(block.comment for block in filled[1:]):
        notes.add("comments between the rounds passed over")
        filled = [_Block(parts=[part for block in filled for part in block.parts])]
    if len(filled) == 1 and filled[0].comment:
        filled[0].name = ""
    return [e for block in filled for e in _entries(block, len(filled) > 1, options, notes)]


def _scan(sheet: Sheet) -> tuple[list[_Block], list[tuple[int, str]], list[int]] | None:
    """The blocks, the titles above them and the lines of totals; None if anything else is there."""
    blocks, titles, totals = [_Block()], list[tuple[int, str]](), []

    def begin(block: _Block) -> None:
        if not blocks[-1].parts:
            block.name = block.name or blocks[-1].name
            blocks.pop()
        blocks.append(block)
        limits.GROUPS.check(len(blocks))

    for number, line in sheet.lines():
        text = words.unremarked(line).strip()
        begun = bool(blocks[0].parts or blocks[1:])
        if text == '""' and titles and not (begun or words.role(titles[-1][1])):
            continue  # The empty row under a title, as a CSV of one column writes it.
        if _is_letters(text) and text:
            if _CELLS_MATTER.search(line.rstrip(",;\t ")):
                return None
            if _LETTER_THEN_RUN.match(text):
                raise title_or_rounds(text, number)
            if _is_field(blocks[-1]):
                blocks[-1] = _Block()
            blocks[-1].parts.append(Part(number, None, text))
            LINES.check(len(blocks[-1].parts) - 1)
        elif (named := split_name(line.strip())) and (text or not re.match(r" *#+ \D", line)):
            name, letters = named
            if words.role(name) == "outcome" and _is_field(blocks[-1]):
                blocks[-1], name = _Block(), ""
            begin(_Block(name, parts=[Part(number, None, letters)] if letters.strip() else []))
        elif not text:
            begin(_Block(line.strip("# \t,;"), comment=True))
        elif (spaced := _NAMED_BY_A_SPACE.fullmatch(text)) and not words.has_run(spaced[1]):
            begin(_Block(spaced[1], parts=[Part(number, None, spaced[2])]))
        elif _CALL.match(text[:1000]):
            raise UserError(
                f"line {number}, {shown(text)}, is code that is not a plain list of A, X and B; "
                "print the outcomes and copy what is printed"
            )
        elif not begun:
            if len(titles) > MOST_TITLES or _holds_rounds(text):
                return None
            titles.append((number, text))
        elif words.is_totals(_SEPARATOR.split(text, 1)[0].strip('"')):
            totals.append(number)
        elif blocks[-1].name and not blocks[-1].comment and (slip := _NAMED.fullmatch(text)):
            begin(_Block(slip[1].strip(), parts=[Part(number, None, slip[2])]))
        elif all(re.fullmatch(r"(?: *[^ ,;\t|]){5,}", part.cell) for part in blocks[0].parts):
            raise UserError(
                f"line {number}, {shown(text)}, is not outcomes; start it with # if it is a "
                "remark or the name of the next group"
            )
        else:
            return None
    return blocks, titles, totals


def _entries(block: _Block, one_of_many: bool, options: ReadOptions, notes: Notes) -> list[Entry]:
    """One game from a block's lines, or a game from each."""
    if block.parts[1:] and not one_of_many:
        refuse_loser(block.name)
    parts = [part._replace(cell=part.cell.strip(' \t,;"').rstrip(".")) for part in block.parts]
    lengths = [len(words.strip_separators(part.cell)) for part in parts]
    if len(parts) > 1 and 2 * sum(length <= 1 for length in lengths) > len(parts):
        note_empty_lines([part.line for part in parts], notes)
        return [Entry(block.name, parts, one_round)]
    # A phone capitalises rounds too, but then they are as long as the other lines.
    worded = [part for part in parts if part.cell.istitle() and part.cell[1:].isalpha()]
    for part in worded[:20] if len(worded) < len(parts) else []:
        if lengths.count(len(part.cell)) == 1:
            raise title_or_rounds(part.cell, part.line)
    if parts[1:] and all(part.cell.startswith("-") for part in parts):
        raise UserError("each line starts with a dash; delete it, or write ? if it is missed")
    named = bool(block.name) or one_of_many
    if len(parts) == 1 or (named and not reads_as_groups(lengths)):
        return [Entry(block.name, parts, many_rounds)]
    if lines_are_groups(lengths, options, notes, always_ask=named):
        return [Entry(block.name, [part], many_rounds) for part in parts]
    return [Entry(block.name, parts, many_rounds)]


def _starts_with_r_heading(parts: list[Part]) -> bool:
    """Whether a column starts with write.csv's heading x: quoted, or alone in lower case."""
    first, *rest = [part.cell.rstrip(",;\t") for part in parts]
    capitals = len(rest) > 2 and all(len(cell) < 3 and not cell.islower() for cell in rest)
    return (first == "x" and capitals) or (first == '"x"' and bool(rest))


def note_empty_lines(lines: Sequence[int], notes: Notes) -> None:
    """Say so where a line was skipped between rounds that have no numbers."""
    for above, below in pairwise(lines):
        if below > above + 1:
            notes.add(f"empty line {below - 1} passed over; a missed round is ?", "empty line")


def _is_letters(text: str) -> bool:
    """Whether a line is letters. One with a slip in it still is, so that the slip is reported."""
    if not words.strip_separators(text).strip(LETTERS):
        return True
    pieces = re.findall(r"#?[\w/]+", text[:200])
    odd = [p for p in pieces if words.strip_separators(p).strip(LETTERS) and not words.is_run(p)]
    slips = all(p[0] == "#" or (len(p) == 1 and not words.outcome(p)) for p in odd)
    if (spaced := _NAMED_BY_A_SPACE.fullmatch(text)) and len(spaced[1]) == 1:
        return False
    return (
        bool(pieces) and slips and not (":" in text or pieces[0].isdecimal()) and words.is_run(text)
    )


def _is_field(block: _Block) -> bool:
    """Whether a block is only a line such as "Group: A", which is no game of one round."""
    if len(block.parts) != 1 or block.comment:
        return False
    asks = words.role(block.name) in ("group", "name") or words.mentions(block.name, "player")
    answer = block.parts[0].cell.strip()
    return asks and (len(answer) == 1 or (len(answer) < 5 and answer.istitle()))


def _holds_rounds(text: str) -> bool:
    """Whether a line that is not plain letters is a table's row rather than a title."""
    cells = [cell.strip('" ') for cell in _SEPARATOR.split(text, maxsplit=100)]
    pieces = text[:1000].split()
    values = [piece for piece in pieces if words.is_value(piece)]
    return not words.names_the_game(text) and (
        any(len(cell) == 1 or words.is_value(cell) for cell in cells)
        or bool(values and text[0].isdigit())
        or 2 * len(values) > len(pieces) > 2
        or any(len(value) >= 5 and words.is_run(value) for value in values)
    )


def _check_title(line: int, title: str, below: str) -> None:
    """Refuse a title that names the loser, or starts like a round, as "A close one" over B."""
    start = re.split(r"(?<![\w?])(?![AXBaxb?]+\b)(?=\w)", title[:1000], maxsplit=1)[0]
    if len(words.strip_separators(start)) >= min(len(words.strip_separators(below)), 3) > 0:
        raise title_or_rounds(title, line)
    refuse_loser(title)


def _names_number_rounds(blocks: list[_Block]) -> bool:
    """Whether the names are labels such as 11-20, or numbers that keep step with the letters."""
    firsts = [(words.span(b.name) or [words.number(b.name)])[0] for b in blocks if not b.comment]
    numbers = [number for number in firsts if number is not None]
    if len(numbers) < max(2, len(blocks)):
        return False
    lengths = [len(words.strip_separators(block.parts[0].cell)) for block in blocks]
    steps = [b - a for a, b in pairwise(numbers)]
    in_step = sum(step == length for step, length in zip(steps, lengths, strict=False))
    rows = set(steps) == {1} and len(blocks) > 2 and reads_as_one_game(lengths)
    worded = all(words.role(block.name.split()[0]) == "round" for block in blocks)
    return worded or max(lengths) == 1 or (numbers[0] <= 1 and (3 * in_step >= len(steps) or rows))


def _in_columns(blocks: list[_Block], titles: list[tuple[int, str]]) -> bool:
    """Whether the letters stand in columns, under headings or in ones that could be groups."""
    headings = len(_SEPARATOR.findall(titles[-1][1].rstrip(",;\t"))) if titles else 0
    if blocks[1:] or (blocks[0].name and not blocks[0].comment):
        return headings > 0 and all(_SEPARATOR.search(block.name) for block in blocks)
    lines = [part.cell for part in blocks[0].parts]
    separators = {len(_SEPARATOR.findall(line)) for line in lines}
    width, *lengths = [len(words.strip_separators(line)) for line in lines]
    even = set(lengths[:-1]) <= {width}
    narrow = even and width not in (1, 5, len(lines[0])) and width < min(10, len(lines))
    headed = headings >= max(separators) > 0
    return narrow or headed or (len(separators) == 1 and 0 not in separators and not even)
