"""Text that is nothing but letters, as people type it and as we write it."""

import re
from collections import Counter
from dataclasses import dataclass, field

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.outcomes import LETTERS, MISSED
from rps_tui.storage.sheets import vocabulary
from rps_tui.storage.sheets.grid import Page, lines_of
from rps_tui.storage.sheets.messages import (
    Notes,
    names_the_loser,
    not_an_outcome,
    place,
    shown,
    title_or_rounds,
)
from rps_tui.storage.sheets.rounds import Game, check_rounds, letters_in
from rps_tui.storage.sheets.wrapping import ROW_WIDTHS, a_game_a_line

MOST_TITLES = 20
TO_SPLIT = "to make groups, put a line such as '# Table 1' above each"
TO_JOIN = "to make one game, put them on one line"

_COMMENT = re.compile(r"#(?!N/A|[,;\t])")
_NAMED = re.compile(r"(.{1,200}):([^:]*)")
_CODE = re.compile(
    r"(?:> ?)?(?!levels|labels)(?:[\w.]+ ?(?:<-|=) ?)?"
    r"(?:(?:as\.|np\.|pd\.)?(?:factor|array|Series)\()?(?:c\(|\[(?=[\"']))"
)
_CALL = re.compile(r"\b(?:c|rep|structure|array)\(")
_SEPARATOR = re.compile(r"[,;\t|]")
_CELL = re.compile(r"[^\s,;|]+")
_EMPTY_CELL = re.compile(r'(?:^|[,;\t])(?: |"")*[,;\t]')
_NAME_THEN_RUN = re.compile(r"[^,;\t]{1,4}[,;\t][ \"]*\w{5}")


@dataclass
class Block:
    """The lines under one name."""

    name: str = ""
    comment: bool = False  # A comment names a group only if every block has a name.
    whole: bool = False  # Known to be one game, however its lines are broken.
    spaced: bool = False  # Something stands between the letters of a line.
    runs: dict[int, str] = field(default_factory=dict)  # Line -> its letters.
    rounds: int = 0
    bullets: int = 0  # How many lines start with a dash.
    words: dict[int, str] = field(default_factory=dict)  # Lines that look like a word, as Abba.

    def add(self, number: int, text: str, notes: Notes) -> None:
        text = text.strip(' \t,;"').rstrip(".)]")
        if len(text) > 1 and not text.strip("- "):
            raise UserError(
                f"line {number}, {shown(text)}, could be a ruled line or missed rounds; "
                "delete it, or write ? for each missed round"
            )
        if run := letters_in(text, self.rounds + 1, number):
            self._refuse_doubled(number, text)
            self.runs[number] = run
            self.rounds += len(run)
            self.bullets += text.startswith("-")
            if len(run) > 1 and text.istitle() and text.isalpha():
                self.words[number] = text
            self.spaced |= len(run) < len(text)
            if "-" in text and run.count(MISSED) >= text.count("-"):
                notes.add("- read as missed")
        # More lines than there can be groups must be one game. R's heading may yet be dropped.
        if len(self.runs) > limits.GROUPS.most and self.rounds > limits.ROUNDS.most + 1:
            if a_game_a_line([len(run) for run in self.runs.values()], self.spaced):
                limits.GROUPS.check(len(self.runs))
            check_rounds(self.rounds, number)

    def refuse_lookalikes(self) -> None:
        """A phone capitalises rounds too, but then they are as long as the other lines."""
        lengths = Counter(map(len, self.runs.values()))
        for number, word in self.words.items():
            if len(self.words) < len(self.runs) and lengths[len(word)] == 1:
                raise title_or_rounds(word, number)
        if self.bullets == len(self.runs) > 1 and 1 not in lengths:
            raise UserError("each line starts with a dash; delete it, or write ? if it is missed")

    def _refuse_doubled(self, number: int, text: str) -> None:
        """Where each letter stands alone, two together are a slip that would shift all the rest."""
        cells = [vocabulary.strip_separators(cell) for cell in _CELL.findall(text[:2000])]
        doubled = [at for at, cell in enumerate(cells) if len(cell) > 1]
        if doubled and len(cells) >= 5 * len(doubled):
            raise not_an_outcome(cells[doubled[0]], place(self.rounds + doubled[0] + 1, number))

    @property
    def letters(self) -> str:
        return "".join(self.runs.values())


class _IsATable(Exception):
    """The page has columns that mean something."""


def read_letters(page: Page, notes: Notes) -> list[Game]:
    """The games on a page of letters, or none if it is anything else."""
    reader = _Reader()
    try:
        for number, line in lines_of(page):
            reader.read(number, line)
        games = reader.games()
    except _IsATable:
        return []
    if games:
        notes.extend(reader.notes)
    return games


class _Reader:
    def __init__(self) -> None:
        self.notes = Notes()
        self._blocks = [Block()]
        self._titles: list[str] = []
        self._title_line = 0  # That of the last title.
        self._first = ""  # The first line of bare letters.
        self._separators: set[int] = set()  # How many stand on each such line.
        self._in_lower_case = 0  # How many such lines are.

    def read(self, number: int, line: str) -> None:
        if "#" in line and _ends_in_letters(before := vocabulary.unremarked(line)):
            line = before
        text = line.strip()
        if _COMMENT.match(text):
            self._begin(Block(text.strip("# \t,;"), comment=True))
        elif (code := _CODE.match(text)) and _is_letters(text[code.end() :].rstrip(")]")):
            self._begin(Block(whole=True)).add(number, text[code.end() :], self.notes)
        elif (named := _NAMED.fullmatch(text)) and _starts_with_letters(named[2]):
            self._read_named(number, named[1].strip(), named[2])
        elif _is_letters(bare := text.removeprefix("+ ").rstrip(")]")):  # Code may go on.
            if _EMPTY_CELL.search(line.rstrip(",;\t ")) or _NAME_THEN_RUN.match(text):
                raise _IsATable
            self._first = self._first or text
            self._in_lower_case += text.islower()
            self._separators.add(len(_SEPARATOR.findall(line)))
            self._blocks[-1].add(number, bare, self.notes)
        elif _CALL.search(text) and not text.startswith(">"):
            raise UserError(
                f"line {number}, {shown(text)}, is code that is not a plain list of A, X and B; "
                "print the outcomes and copy what is printed"
            )
        else:
            self._pass_over(number, text)

    def games(self) -> list[Game]:
        blocks = [block for block in self._blocks if block.runs]
        for block in blocks:
            block.refuse_lookalikes()
            for label in block.name, *self._titles[-1:]:
                if vocabulary.LOSER.fullmatch(label.strip('"?,; ')):
                    raise names_the_loser(label)
        if len(blocks) == 1:
            return self._one_block(blocks[0])
        if blocks and not blocks[0].name and all(block.comment for block in blocks[1:]):
            self.notes.add(f"comments between the rounds passed over; {TO_SPLIT}")
            return [Game("", "".join(block.letters for block in blocks))]
        self.notes.add(f"{len(blocks)} blocks of letters read as a group each")
        return [Game(block.name, block.letters) for block in blocks]

    def _begin(self, block: Block) -> Block:
        if not self._blocks[-1].runs:
            before = self._blocks.pop()
            block.name = block.name or before.name
        limits.GROUPS.check(len(self._blocks))
        self._blocks.append(block)
        return block

    def _read_named(self, number: int, name: str, letters: str) -> None:
        if vocabulary.number(name) is not None or vocabulary.span(name):
            raise _IsATable  # 11-20: labels rounds, not a group.
        heading = vocabulary.meaning("heading", name)
        if heading not in (None, "outcome") and len(vocabulary.strip_separators(letters)) < 5:
            self._pass_over(number, f"{name}:{letters}")  # "Group: A" is no game of one round.
        else:
            block = Block("" if heading == "outcome" else name, whole=True)
            self._begin(block).add(number, letters, self.notes)

    def _pass_over(self, number: int, text: str) -> None:
        """Titles may stand above the letters and totals below them. Nothing else is skipped."""
        cells = [cell.strip('" ') for cell in _SEPARATOR.split(text, maxsplit=100)]
        if not (self._blocks[0].runs or len(self._blocks) > 1):
            if len(self._titles) > MOST_TITLES or _holds_rounds(text, cells):
                raise _IsATable
            self._titles.append(text)
            self._title_line = number
            if not vocabulary.meaning("heading", cells[0]):
                self.notes.add(f"title in line {number} passed over", "title")
        elif vocabulary.is_totals(cells[0]):
            self.notes.add(f"totals in line {number} passed over", "totals")
        elif self._separators <= {0} and self._blocks[0].rounds >= 5 * len(self._blocks[0].runs):
            raise UserError(
                f"line {number}, {shown(text)}, is not outcomes; start it with # if it is a "
                "remark or the name of the next group"
            )
        else:
            raise _IsATable

    def _one_block(self, block: Block) -> list[Game]:
        name = "" if block.comment else block.name
        lengths = [len(run) for run in block.runs.values()]
        if self._titles and _starts_like(self._titles[-1], lengths[0]):
            raise title_or_rounds(self._titles[-1], self._title_line)
        if block.whole or len(lengths) == 1:
            return [Game(name, block.letters)]
        if 2 * lengths.count(1) > len(lengths):
            return [Game(name, self._one_a_line(block.runs))]
        if block.spaced and self._in_columns(lengths):
            raise _IsATable
        if a_game_a_line(lengths, block.spaced):
            self.notes.add(f"{len(lengths)} lines read as a group each; {TO_JOIN}")
            return [Game("", run) for run in block.runs.values()]
        self.notes.add(f"{len(lengths)} lines read as one game; {TO_SPLIT}")
        return [Game(name, block.letters)]

    def _one_a_line(self, runs: dict[int, str]) -> str:
        lines = list(runs)
        # write.csv heads a lone vector "x". Saved again from Excel, only its case gives it away.
        odd_one_out = self._first == "x" and self._in_lower_case == 1 and len(lines) > 3
        if (self._first == '"x"' or odd_one_out) and not self._titles:
            self.notes.add("the x in the first line read as R's heading, not as a draw")
            del lines[0]
        for at, line in enumerate(lines):
            if len(runs[line]) > 1:
                raise not_an_outcome(runs[line], place(at + 1, line))
            if at and line > lines[at - 1] + 1:
                self.notes.empty_line(line - 1)
        return "".join(runs[line] for line in lines)

    def _in_columns(self, lengths: list[int]) -> bool:
        """Whether the letters stand in columns that could be groups, or that have empty cells."""
        headed = bool(self._titles) and bool(_SEPARATOR.search(self._titles[-1].strip(",;\t")))
        ruled = len(self._separators) == 1 and self._separators != {0}
        even = len(set(lengths[:-1])) == 1
        narrow = lengths[0] < min(10, len(lengths)) and lengths[0] not in ROW_WIDTHS
        return (ruled and (headed or not even)) or (narrow and even)


def _is_letters(text: str) -> bool:
    """Whether a line is letters. One with a slip in it still is, so that the slip is reported."""
    if not vocabulary.strip_separators(text).strip(LETTERS):
        return True
    words = re.findall(r"\w+", text[:200])
    if not words or words[0].isdecimal():
        return False
    return vocabulary.mostly_letters(text) and all(
        vocabulary.is_run(word)
        or not vocabulary.strip_separators(word).strip(LETTERS)
        or (len(word) == 1 and not vocabulary.outcome(word))
        for word in words
    )


def _starts_with_letters(text: str) -> bool:
    """Whatever follows them is then reported."""
    return _is_letters(text) or (text[0] == " " and vocabulary.has_run(text.split()[0]))


def _ends_in_letters(text: str) -> bool:
    """Whether a line holds letters, bare, after a name or in code."""
    code = _CODE.match(text := text.strip())
    letters = text[code.end() :] if code else text.rpartition(":")[2]
    return bool(text) and _is_letters(letters.rstrip(")]"))


def _starts_like(title: str, width: int) -> bool:
    """Whether a title starts with as many letters as the line below, as "A close one" over B."""
    start = re.match(r"(?:[AXBaxb?]+\b[ ,;]*)*", title[:1000])
    return start is not None and len(vocabulary.strip_separators(start[0])) >= min(width, 3)


def _holds_rounds(text: str, cells: list[str]) -> bool:
    """Whether a line that is not plain letters is a table's row rather than a title."""
    words = text[:1000].split()
    values = sum(map(vocabulary.is_value, words))
    return (
        any(len(cell) == 1 or vocabulary.is_value(cell) for cell in cells)
        or (values > 0 and text[0].isdigit())
        or 2 * values > len(words) > 2
        or vocabulary.has_run(text)
        or any(len(word) >= 5 and vocabulary.is_run(word) for word in words)
    )
