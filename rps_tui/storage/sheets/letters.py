"""Text that is nothing but letters, as people type it, as we write it and as R prints it."""

import re
from dataclasses import dataclass, field

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.outcomes import LETTERS
from rps_tui.game.session import PLANNED
from rps_tui.storage.sheets import vocabulary
from rps_tui.storage.sheets.grid import Page, lines_of
from rps_tui.storage.sheets.messages import Notes, shown
from rps_tui.storage.sheets.rounds import Game, check_rounds, letters_in

SHORTEST_GAME = 30  # A shorter line is a row of ten or twenty.
WIDEST_WRAP = 80
MOST_TITLES = 20
TO_SPLIT = "to make groups, put a line such as '# Table 1' above each"
TO_JOIN = "to make one game, put them on one line"

_R_INDEX = re.compile(r"(?:## )?\s*\[(\d{1,9})\]\s")
_R_VECTOR = re.compile(r"^(?:> ?)?(?:[\w.]+ ?(?:<-|=) ?)?(?:(?:factor\()?c\(|\[(?=[\"']))|^\+ ")
_NAMED = re.compile(r"(.{1,200}):([^:]*)")
_SEPARATOR = re.compile(r"[,;\t|]")
_EMPTY_CELL = re.compile(r'(?:^|[,;\t])(?: |"")*[,;\t]')
_NAME_THEN_RUN = re.compile(r"[^,;\t]{1,4}[,;\t][ \"]*\w{5}")


@dataclass
class Block:
    """The lines under one name."""

    name: str = ""
    comment: bool = False  # A comment names a group only if every block has a name.
    runs: list[str] = field(default_factory=list)
    rounds: int = 0
    shortest: int = limits.ROUNDS.most


class NotLetters(Exception):
    """The page has columns that mean something, and is to be read as a table."""


def read_letters(page: Page, notes: Notes) -> list[Game]:
    """The games on a page of letters, or none if it is anything else."""
    reader = _Reader(printed="[1] " in page.text)
    try:
        for number, line in lines_of(page):
            reader.read(number, line)
        games = reader.games()
    except NotLetters:
        return []
    if games:
        notes.extend(reader.notes)
    return games


class _Reader:
    def __init__(self, printed: bool) -> None:
        self.notes = Notes()
        self._printed = printed  # By R's console, whose prompts are then only an echo.
        self._blocks = [Block()]
        self._titles: list[str] = []
        self._first = ""  # The first line of letters,
        self._last = 0  # and the number of the latest.
        self._separators: set[int] = set()  # How many stand on a line.
        self._broken = False  # Whether anything stands between the letters of a line.

    def read(self, number: int, line: str) -> None:
        text = line.strip()
        if index := _R_INDEX.match(line):
            self._check_index(int(index[1]), number)
            self._add(number, line[index.end() :], continues=True)
        elif re.match(r"(## )?(\d+ )?Levels:", text) or (self._printed and text[0] == ">"):
            pass
        elif text[0] in "#$" and not re.match(r"#(N/A|[,;\t])", text):
            self._begin(text.strip("#$` \t,;"), comment=True)
        elif (bare := _R_VECTOR.sub("", text).rstrip(")]")) != text and self._fits(bare):
            if "(" in text or "[" in text:
                self._begin("")
            self._add(number, bare, continues=True)
        elif self._fits(text):
            if _EMPTY_CELL.search(line.rstrip(",;\t ")) or _NAME_THEN_RUN.match(text):
                raise NotLetters
            self._add_bare(number, line)
        elif (named := _NAMED.fullmatch(text)) and self._fits(named[2]):
            self._add_named(number, named[1].strip(), named[2])
        else:
            self._pass_over(number, text)

    def games(self) -> list[Game]:
        blocks = [block for block in self._blocks if block.runs]
        if not blocks:
            return []
        if len(blocks) > 1 and not blocks[0].name and all(block.comment for block in blocks[1:]):
            self.notes.add(f"comments between the rounds passed over; {TO_SPLIT}")
            blocks = [Block(runs=[run for block in blocks for run in block.runs])]
        if len(blocks) > 1:
            games = [Game(block.name, "".join(block.runs)) for block in blocks]
            self.notes.add(f"{len(games)} blocks of letters read as a group each")
        else:
            games = self._one_block(blocks[0])
        limits.GROUPS.check(len(games))
        limits.ROUNDS.check(max(len(game.outcomes) for game in games))
        return games

    @staticmethod
    def _fits(text: str) -> bool:
        """Whether a line is letters. A slip in it still fits, so that it will be reported."""
        if not vocabulary.squeezed(text).strip(LETTERS):
            return True
        words = re.findall(r"\w+", text[:200])
        if not words or any(word[0].isdigit() for word in words[:1]):
            return False
        return vocabulary.mostly_letters(text) and all(
            vocabulary.is_run(word)
            or not vocabulary.squeezed(word).strip(LETTERS)
            or (len(word) == 1 and not vocabulary.outcome(word))
            for word in words
        )

    def _begin(self, name: str, comment: bool = False) -> None:
        if self._blocks[-1].runs:
            limits.GROUPS.check(len(self._blocks))
            self._blocks.append(Block(name, comment))
        elif name:
            self._blocks[-1] = Block(name, comment)

    def _check_index(self, index: int, number: int) -> None:
        if index == 1:
            self._begin("")
        elif index != self._blocks[-1].rounds + 1:
            raise UserError(
                f"line {number} starts at [{index}], but {self._blocks[-1].rounds} rounds stand "
                "before it; copy all of R's output"
            )

    def _add_named(self, number: int, name: str, letters: str) -> None:
        if vocabulary.number(name) is not None or vocabulary.span(name):
            raise NotLetters  # 11-20: labels rounds, not a group.
        heading = vocabulary.meaning("heading", name)
        if heading not in (None, "outcome") and len(vocabulary.squeezed(letters)) < 5:
            self._pass_over(number, f"{name}:{letters}")  # "Group: A" is no game of one round.
        else:
            self._begin("" if heading == "outcome" else name)
            self._add(number, letters, continues=True)

    def _add_bare(self, number: int, line: str) -> None:
        runs = self._blocks[-1].runs
        if runs and len(runs[-1]) == 1 and number > self._last + 1:
            self.notes.add(f"empty line {number - 1} passed over; a missed round is ?", "empty")
        self._separators.add(len(_SEPARATOR.findall(line)))
        self._first = self._first or line
        self._add(number, line)

    def _add(self, number: int, text: str, continues: bool = False) -> None:
        block = self._blocks[-1]
        run = letters_in(text.strip().rstrip("."), block.rounds + 1, number)
        if not run:
            return
        self._broken |= continues or len(run) < len(text.strip(' \t,;"'))
        self._last = number
        block.runs.append(run)
        block.rounds += len(run)
        block.shortest = min(block.shortest, len(run))
        # Long lines may yet turn out to be a game each. R's heading may yet be dropped.
        if block.shortest < SHORTEST_GAME or len(block.runs) > limits.GROUPS.most:
            self._check_size(block, number)

    @staticmethod
    def _check_size(block: Block, number: int) -> None:
        if block.rounds > limits.ROUNDS.most + 1:
            if block.shortest >= SHORTEST_GAME and len(block.runs[0]) > WIDEST_WRAP:
                limits.GROUPS.check(len(block.runs))
            check_rounds(block.rounds, number)

    def _pass_over(self, number: int, text: str) -> None:
        """Titles may stand above the letters and totals below them. Nothing else is skipped."""
        cells = [cell.strip('" ') for cell in _SEPARATOR.split(text, maxsplit=100)]
        if self._last and vocabulary.TOTALS.match(text):
            self.notes.add(f"totals in line {number} passed over", "totals")
        elif self._last and self._blocks[-1].shortest >= 5 and not self._separators - {0}:
            raise UserError(
                f"line {number}, {shown(text)}, is not outcomes; start it with # if it is a "
                "remark or the name of the next group"
            )
        elif (
            self._last
            or len(self._titles) > MOST_TITLES
            or any(len(cell) == 1 or vocabulary.is_value(cell) for cell in cells)
            or (any(map(vocabulary.is_value, text.split()[1:])) and text[0].isdigit())
            or any(len(word) >= 5 and vocabulary.is_run(word) for word in text.split())
        ):
            raise NotLetters
        else:
            self._titles.append(text)
            if not vocabulary.meaning("heading", cells[0]):
                self.notes.add(f"title in line {number} passed over", "title")

    def _one_block(self, block: Block) -> list[Game]:
        runs = block.runs
        if self._is_grid(runs):
            raise NotLetters
        if self._has_r_heading(runs):
            self.notes.add("the x in the first line read as R's heading, not as a draw")
            runs = runs[1:]
        lengths = [len(run) for run in runs]
        if self._first and a_game_a_line(lengths, self._broken):
            self.notes.add(f"{len(runs)} lines read as a group each; {TO_JOIN}")
            return [Game("", run) for run in runs]
        if self._first and len(runs) > 1 and max(lengths) > 1:
            self.notes.add(f"{len(runs)} lines read as one game; {TO_SPLIT}")
        return [Game("" if block.comment else block.name, "".join(runs))]

    def _is_grid(self, runs: list[str]) -> bool:
        """Whether the letters stand in columns that could be groups, or have empty cells."""
        width = max(map(len, runs))
        if width == 1 or not self._broken or not self._first:
            return False
        headed = bool(self._titles) and bool(_SEPARATOR.search(self._titles[-1].strip(",;\t")))
        narrow = width < 10 and width != 5 and len(runs) > width
        ruled = len(self._separators) == 1 and self._separators != {0}
        even = len(set(map(len, runs[:-1]))) <= 1
        return (ruled and (headed or not even)) or (narrow and even)

    def _has_r_heading(self, runs: list[str]) -> bool:
        """write.csv heads a lone vector "x", and quotes it."""
        return self._first.strip() == '"x"' and len(runs) > 1 and not self._titles


def a_game_a_line(lengths: list[int], broken: bool) -> bool:
    """Whether lines with these numbers of letters are a game each, and not one wrapped game."""
    shortest, longest = min(lengths), max(lengths)
    if len(lengths) == 1 or shortest < SHORTEST_GAME or sum(lengths) == PLANNED:
        return False
    if longest <= WIDEST_WRAP:
        return shortest == longest and not broken
    return shortest >= 0.8 * longest
