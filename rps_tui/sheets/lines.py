"""Lines of letters, bare or after a name, as people type them and as we write them."""

import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.session import PLANNED
from rps_tui.sheets import names, words
from rps_tui.sheets.answers import answers_text
from rps_tui.sheets.header import round_headings
from rps_tui.sheets.messages import Doubt, Notes, refuse_loser, title_or_rounds
from rps_tui.sheets.notation import many_rounds, one_round
from rps_tui.sheets.results import Choice
from rps_tui.sheets.rounds import GroupCells, Part
from rps_tui.wording import shown

WHOLE_GAME = range(85, 131)  # About 100 rounds, and longer than an editor's line of 80.
LONGEST_JOINED = 1.1 * PLANNED  # Lines that hold more together may be several games.
MOST_TITLES = 20
LINES = limits.Limit(limits.ROUNDS.most, "rounds a game, and 1,000 groups")

SEPARATOR = re.compile(r"[,;\t|]")
# An empty cell is a missed round, and in "Max,AXBAB" the first may be a name.
_CELLS_MATTER = re.compile(r'(?:^|[,;\t])(?: |"")*[,;\t]|^[^,;\t]{1,4}[,;\t][ "]*[\w?]{5}')


class _IsTable(Exception):
    """The text is not lines of letters."""


def read_lines(lines: Iterable[tuple[int, str]], notes: Notes) -> list[GroupCells]:
    """The lines of letters under each name, or nothing if the text is a table."""
    scanner = _Scanner(notes)
    try:
        for number, line in lines:
            scanner.take(number, line)
    except _IsTable:
        return []
    groups = [group for group in scanner.groups if group.parts]
    # Above an only game, a remark is more likely a date than a name. "1-100" is no name either.
    if len(groups) == 1 and (groups[0].by_remark or _labels_rounds(groups[0])):
        groups[0].name = ""
    if not groups or _in_columns(groups, scanner.titles):
        return []
    for title in scanner.titles:
        _check_title(title, groups[0].parts[0].cell)
        notes.add("title in line {} passed over", title.line)
    return [_checked(group) for group in groups]


def names_number_rounds(groups: list[GroupCells]) -> bool:
    """Whether the names are numbers that keep step with the letters, which makes them a table."""
    labels = [group.name for group in groups]
    numbers = [number for number in map(words.first_round, labels) if number is not None]
    if len(numbers) < max(2, len(labels)) or labels == ["1", "2"]:
        return False
    lengths = list(map(_rounds, groups))
    steps = [b - a for a, b in pairwise(numbers)]
    in_step = 3 * sum(map(operator.eq, steps, lengths)) >= len(steps)
    rows = set(steps) == {1} and _reads_as_one_game(lengths)
    return max(lengths) == 1 or (numbers[0] <= 1 and (in_step or rows))


def games_in_lines(groups: list[GroupCells], lines: str | None, notes: Notes) -> list[GroupCells]:
    """A game for each name, or what the lengths of bare lines show. `lines` is `--lines`."""
    first, last = groups[0], groups[-1]
    if len(groups) == 1 and not first.name:
        return bare_rows(_a_game_a_line(first), _lengths(first), lines, notes)
    split = [game for group in groups for game in _whole_games(group)]
    if lines == "groups":
        return split
    total = sum(map(_rounds, groups))
    if len(groups) > 1 and total <= LONGEST_JOINED and any(map(lacks_colon, groups)):
        if not lines:  # As in "First half AXB..." and "Second half AXB...".
            raise _groups_or_rounds(len(groups))
        return [as_one_game(groups)]
    if set(map(_is_field, groups[:-1])) == {True} and words.role(last.name) == "outcome":
        games = [replace(last, name="")]
        doubt = Doubt(f"{shown(first.name)} does not seem to be a group", [Choice("rounds")])
    elif len(games := _without_remarks(groups)) < len(groups):
        why = "a line that starts with # could be a remark or a group's name"
        doubt = Doubt(why, [Choice("rounds"), Choice("groups")])
    else:
        doubt = _groups_or_rounds(len(split))
    if len(split) > len(games) and not lines:
        raise doubt
    return games


def lacks_colon(group: GroupCells) -> bool:
    """Say whether a group's name was followed by a dash, a space or a delimiter, and no colon."""
    return group.divider not in ("", "#", ":")


def bare_rows(
    rows: list[GroupCells],
    lengths: list[int],
    lines: str | None,
    notes: Notes,
    downwards: Sequence[Choice] = (),
) -> list[GroupCells]:
    """Unnamed rows as a group each, or as one game. With answers that read `downwards`, ask."""
    if len(rows) == 1:
        return rows
    usual = "groups" if reads_as_groups(lengths) else "rounds"
    if not lines and (downwards or (usual == "rounds" and not _reads_as_one_game(lengths))):
        raise _groups_or_rounds(len(rows), *downwards)
    if (lines or usual) == "groups":
        notes.add("{:,} lines read as a group each", len(rows))
        return rows
    notes.add("{:,} lines read as one game", len(rows))
    return [as_one_game(rows)]


def as_one_game(groups: list[GroupCells]) -> GroupCells:
    """The groups' rounds, one after another."""
    parts = [part._replace(label=None) for group in groups for part in group.parts]
    return GroupCells("", parts, groups[0].decode)


def reads_as_groups(lengths: Sequence[int]) -> bool:
    """Whether unnamed lines of these lengths are read as a group each, with no question."""
    whole = sum(length in WHOLE_GAME for length in lengths)
    return len(lengths) == 1 or 2 * whole >= max(len(lengths), 4)


class _Scanner:
    """Sorts lines into titles, names and letters."""

    def __init__(self, notes: Notes) -> None:
        self.groups = [GroupCells("", [], many_rounds)]
        self.titles: list[Part] = []
        self._notes, self._begun, self._in_chat = notes, False, False

    def take(self, number: int, line: str) -> None:
        """Take the next line, and keep any answers after its # with its rounds."""
        answers = answers_text(line)
        answers_alone = answers and re.match(r"\s*#\s*\w+\s*=", line) and self.groups[-1].parts
        if message := names.chat_message(line):
            self._in_chat = True
            self._take_message(number, message)
        elif self._in_chat:
            self._take_message(number, names.ChatMessage("", line))
        elif not answers_alone:
            self._take_text(number, line)
        if answers and (parts := self.groups[-1].parts):
            parts[-1] = parts[-1]._replace(answers=f"{parts[-1].answers} {answers}")
        elif answers:
            self._notes.add(
                "the answers in line {} were skipped; put them after the rounds", number
            )

    def _take_message(self, number: int, message: names.ChatMessage) -> None:
        """Take a line of a chat. A game without a name of its own is named after its sender."""
        if message.sender:
            self._start(message.sender, ":")
        text = words.without_remark(message.text).strip()
        named = names.split_at_colon(message.text)
        shortest = 1 if self.groups[-1].parts else 3  # A game's last line may be short.
        letters = len(text.strip("?")) >= shortest and words.only_letters(text)
        if (named and named.letters.strip(" ?")) or letters or words.ROUNDS_IN_TEXT.search(text):
            self._take_text(number, message.text.strip())
        elif text:
            self._notes.add("the message in line {} has no rounds and was skipped", number)

    def _take_text(self, number: int, line: str) -> None:
        if ":" not in line:  # Otherwise a full-width colon is part of a name.
            line = line.replace("\N{FULLWIDTH COLON}", ":")
        text, group = words.without_remark(line).strip(), self.groups[-1]
        has_colon = ":" in line and not re.match(r" *#+ \D", line)
        named = (has_colon and names.split_at_colon(line)) or names.split_without_colon(text)
        if named and named.divider not in ":-" and self._is_under_a_header(text):
            raise _IsTable
        if named:
            self._take_named(number, named)
        elif not text and group.parts and not group.name:
            self._notes.add("comment in line {} passed over", number)
        elif not text:
            self._start(line.strip("# \t,;"), "#")
        elif not names.is_letters(text):
            self._take_words(number, text)
        elif re.fullmatch(r"\w +[\w?]{5,}", text):  # The first letter may be a name.
            raise title_or_rounds(text, number)
        elif _CELLS_MATTER.search(line.rstrip(",;\t ")):
            raise _IsTable
        else:
            if _is_field(group):
                self.groups[-1] = GroupCells("", [], many_rounds)
            self._add(number, text)

    def _is_under_a_header(self, line: str) -> bool:
        """Say whether the last title looks like the header of a table with this line as a row."""
        title = self.titles[-1].cell.rstrip(",;\t") if self.titles else ""
        headings = re.split(r"[\s,;|]+", title[:200])
        same_delimiter = set(SEPARATOR.findall(title)) & set(SEPARATOR.findall(line))
        known = [heading for heading in headings if words.role(heading)]
        return bool(same_delimiter or len(known) > 1 or round_headings(headings))

    def _take_named(self, number: int, line: names.NamedLine) -> None:
        if words.meaning("match", line.name) and len(line.letters.strip()) == 1:
            self._notes.add("the overall winner in line {} passed over", number)
        else:
            self._start(line.name, line.divider)
            self._add(number, line.letters, after_name=bool(line.name))

    def _take_words(self, number: int, text: str) -> None:
        """Take a line that is not letters: a title, totals, or a named line gone wrong."""
        cells = [cell.strip('" ') for cell in SEPARATOR.split(text, maxsplit=100)]
        if (label := re.fullmatch(r"(.*):.{0,15}", text[:99])) and words.first_round(label[1]):
            raise _IsTable  # As in "Round 2: draw".
        group = self.groups[-1]
        after_a_name = group.name and not group.by_remark
        if not self._begun:
            lone_game = len(cells) == 1 and words.has_run(text)  # What follows may be no table.
            if len(self.titles) > MOST_TITLES or (_holds_rounds(text, cells) and not lone_game):
                raise _IsTable
            self.titles.append(Part(number, None, text))
        elif words.is_totals(cells[0]):
            self._notes.add("totals in line {} passed over", number)
        elif SEPARATOR.match(group.divider):
            raise _IsTable
        elif after_a_name and (slip := names.NAME_AND_COLON.fullmatch(text)):
            self._take_named(number, names.NamedLine(slip[1].strip(), slip[2]))
        elif after_a_name or (len(cells) == 1 and words.has_run(group.text())):
            remark = re.sub(r"(?i)^(?:[AXB?]{5,} +)+", "", text)
            raise UserError(
                f"{shown(remark)} in line {number} is not outcomes; put # just before a remark, "
                "and : after each group's name"
            )
        else:
            raise _IsTable

    def _start(self, name: str, divider: str) -> None:
        """Begin a group. A line of code has no name, and keeps the one above it."""
        unused = "" if self.groups[-1].parts else self.groups.pop().name
        self.groups.append(GroupCells(name or unused, [], many_rounds, divider=divider))
        limits.GROUPS.check(len(self.groups))

    def _add(self, number: int, letters: str, after_name: bool = False) -> None:
        parts = self.groups[-1].parts
        LINES.check(len(parts))
        if letters.strip():
            parts.append(Part(number, None, letters, after_name=after_name))
        self._begun |= not _is_field(self.groups[-1])


def _holds_rounds(text: str, cells: list[str]) -> bool:
    """Whether a line that is not plain letters is a table's row rather than a title."""
    pieces = text[:1000].split()
    values = sum(map(words.is_value, pieces))
    row = len(cells[0]) == 1 or any(map(words.is_value, cells)) or words.has_run(text)
    spaced = (values and text[0].isdigit()) or 2 * values > len(pieces) > 2
    return bool(row or spaced) and not words.explains_the_game(text)


def _labels_rounds(group: GroupCells) -> bool:
    """Say whether a group's name is the span of its rounds, as 1-100 is before 100 letters."""
    return words.span(group.name) == (1, _rounds(group))


def _is_field(group: GroupCells) -> bool:
    """Whether a named line is a sheet's field, such as "Group: A", and no game of one round."""
    if len(group.parts) != 1:
        return False
    answer = group.parts[0].cell.strip(' \t,;"')
    short = len(answer) == 1 or (len(answer) < 5 and answer.istitle())
    asks = words.role(group.name) in ("group", "name") or words.mentions(group.name, "player")
    return short and asks


def _in_columns(groups: list[GroupCells], titles: list[Part]) -> bool:
    """Whether the letters stand in a table after all: in one column, or in a spreadsheet's rows."""
    headings = len(SEPARATOR.findall(titles[-1].cell.rstrip(",;\t"))) if titles else 0
    if len(groups) > 1 or groups[0].name:
        return headings > 0 and all(SEPARATOR.search(group.name) for group in groups)
    separators = {len(SEPARATOR.findall(part.cell)) for part in groups[0].parts}
    lengths = _lengths(groups[0])
    grid = len(separators) == 1 < len(lengths) and separators != {0}
    return _one_a_line(lengths) or grid or headings >= max(separators) > 0


def _check_title(title: Part, below: str) -> None:
    """Refuse a title that names the loser, or starts like rounds, as "AXB at first" does."""
    start = re.split(r"(?<![\w?])(?![AXBaxb?]+\b)(?=\w)", title.cell[:1000], maxsplit=1)[0]
    enough = min(len(words.strip_separators(below)), 3)
    coded = words.is_coded(title.cell.rpartition(":")[2])
    game = words.has_run(title.cell) and not words.explains_the_game(title.cell)
    if coded or game or len(words.strip_separators(start)) >= enough > 0:
        raise title_or_rounds(title.cell, title.line)
    refuse_loser(title.cell)


def _checked(group: GroupCells) -> GroupCells:
    """The group, unless its lines may be a list's dashes or a word, such as "Abba"."""
    parts = [part._replace(cell=part.cell.strip(' \t,;"').rstrip(".")) for part in group.parts]
    group = replace(group, parts=parts)
    if len(parts) == 1:
        return group
    refuse_loser(group.name)
    lengths = _lengths(group)
    if _one_a_line(lengths):
        return replace(group, decode=one_round)
    if all(part.cell.startswith("-") for part in parts):
        raise UserError("each line starts with a dash; delete it, or write ? if it is missed")
    # A phone capitalises rounds too, but then on every line, or as long as the other lines.
    worded = [part for part in parts if re.fullmatch(r"[A-Z][a-z]+", part.cell)]
    for part in worded[:20]:
        if len(worded) < len(parts) and lengths.count(len(part.cell)) == 1:
            raise title_or_rounds(part.cell, part.line)
    return group


def _reads_as_one_game(lengths: Sequence[int]) -> bool:
    """Whether lines of these lengths are one game of usual length, in rows."""
    width, *_, last = lengths
    in_rows = set(lengths[:-1]) == {width} and last <= width and sum(lengths) <= LONGEST_JOINED
    short_games = width == 20 == last and sum(lengths) != PLANNED
    return in_rows and width in (5, 10, 20) and not short_games


def _groups_or_rounds(count: int, *others: Choice) -> Doubt:
    why = f"its {count:,} lines of letters could be groups or one game"
    return Doubt(why, [Choice("groups"), Choice("rounds"), *others])


def _without_remarks(groups: list[GroupCells]) -> list[GroupCells]:
    """The groups, joined across lines with # if that makes games of usual length."""
    games = groups[:1]
    for group in groups[1:]:
        joined = replace(games[-1], parts=games[-1].parts + group.parts)
        remark = group.by_remark and not words.mentions(group.name, "group")
        games[-1:] = (
            [joined] if remark and _rounds(joined) <= LONGEST_JOINED else [games[-1], group]
        )
    return games if max(map(_rounds, games)) >= WHOLE_GAME.start else groups


def _whole_games(group: GroupCells) -> list[GroupCells]:
    return _a_game_a_line(group) if reads_as_groups(_lengths(group)) else [group]


def _a_game_a_line(group: GroupCells) -> list[GroupCells]:
    return [replace(group, parts=[part]) for part in group.parts]


def _one_a_line(lengths: list[int]) -> bool:
    return 2 * sum(length <= 1 for length in lengths) > len(lengths) > 1


def _rounds(group: GroupCells) -> int:
    return sum(_lengths(group))


def _lengths(group: GroupCells) -> list[int]:
    return [len(words.strip_separators(part.cell)) for part in group.parts]
