"""Sorts lines of text into titles, groups' names and letters, or finds that they are a table."""

import re
from collections.abc import Iterable
from dataclasses import replace

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.sheets import names, words
from rps_tui.sheets.answers import answers_text
from rps_tui.sheets.header import round_headings
from rps_tui.sheets.messages import Notes, refuse_loser, title_or_rounds
from rps_tui.sheets.notation import many_rounds, one_round
from rps_tui.sheets.rounds import GroupCells, Part
from rps_tui.wording import shown

MOST_TITLES = 20
LINES = limits.Limit(limits.ROUNDS.most, "rounds a game, and 1,000 groups")

SEPARATOR = re.compile(r"[,;\t|]")
# An empty cell is a missed round, and in "Max,AXBAB" the first may be a name.
_CELLS_MATTER = re.compile(r'(?:^|[,;\t])(?: |"")*[,;\t]|^[^,;\t]{1,4}[,;\t][ "]*[\w?]{5}')
# In a chat, "here is ours: AXB..." names no group.
_CHATTER = re.compile(
    r"(?:\b(?:hi|ok|here|this|is|s|are|the|ours?|we|got|my|mine|game|results?)\b\W*)+", re.I
)
_BULLET = re.compile(r"[-*\u2022\u2013] +(?=\S)")


class _IsTable(Exception):
    """Stops the scan, because the text is a table and not lines of letters."""


def read_lines(lines: Iterable[tuple[int, str]], notes: Notes) -> list[GroupCells]:
    """Return each group's lines of letters, or [] if the text is a table.

    For example, `Owls: AXB` above `BBX` gives the group Owls with two lines.
    """
    scanner = _Scanner(notes)
    try:
        for number, line in lines:
            scanner.take(number, line)
    except _IsTable:
        return []
    groups = [group for group in scanner.groups if group.parts]
    _drop_false_name(groups, scanner.last_remark)
    if not groups or _in_columns(groups, scanner.titles):
        return []
    if all(_BULLET.match(group.name) for group in groups):
        groups = [replace(group, name=group.name[1:].lstrip()) for group in groups]
    for title in scanner.titles:
        _check_title(title, groups[0].parts[0].cell)
        notes.add("skipped the title in line {}", title.line)
    return [_checked(group) for group in groups]


def _drop_false_name(groups: list[GroupCells], last_remark: str) -> None:
    """Take from an only game a label such as `1-100`, or a remark, which is likelier a date."""
    if len(groups) == 1 and groups[0].by_remark:
        groups[0].name = ""
    elif len(groups) == 1 and _labels_rounds(groups[0]):
        name = names.without_label(groups[0].name)  # "Owls 1-50" has one, and "Results 1-50" not.
        groups[0].name = "" if name == groups[0].name or words.topic(name) else name
    elif groups and {group.heading for group in groups} <= {"", last_remark}:
        groups[0].heading = ""  # The same goes for an only game in parts.


class _Scanner:
    """Takes a text line by line, and collects its titles and its groups."""

    def __init__(self, notes: Notes) -> None:
        self.groups = [GroupCells("", [], many_rounds)]
        self.titles: list[Part] = []
        self.last_remark = ""
        self._notes = notes
        self._begun = False  # Whether a line of rounds has been seen, after which none is a title.
        self._sender = ""  # In a chat, who sent the last message.

    def take(self, number: int, line: str) -> None:
        """Take the next line, and keep any answers after its # with its rounds."""
        answers = answers_text(line)
        answers_alone = answers and re.match(r"\s*#\s*\w+\s*=", line) and self.groups[-1].parts
        if message := names.chat_message(line):
            self._sender = message.sender
            self._take_message(number, message)
        elif self._sender:
            self._take_message(number, names.ChatMessage("", line))
        elif not answers_alone:
            self._take_text(number, line)
        if answers and (parts := self.groups[-1].parts):
            parts[-1] = parts[-1]._replace(answers=f"{parts[-1].answers} {answers}")
        elif answers:
            self._notes.add("skipped the answers in line {}; put them after the rounds", number)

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
            self._notes.add("skipped the message in line {}, which has no rounds", number)

    def _take_text(self, number: int, line: str) -> None:
        """Take a line as a named game, a remark, more letters, or other words."""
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
            self._notes.add("skipped the remark in line {}", number)
        elif not text:
            self.last_remark = line.strip("# \t,;")
            self._start(self.last_remark, "#")
        elif not names.is_letters(text):
            self._take_words(number, text)
        else:
            self._take_letters(number, line, text)

    def _take_letters(self, number: int, line: str, text: str) -> None:
        """Take a line of letters without a name. `text` is the line without its remark."""
        if re.fullmatch(r"\w +[\w?]{5,}", text):  # The first letter may be a name.
            raise title_or_rounds(text, number)
        if _CELLS_MATTER.search(line.rstrip(",;\t ")):
            raise _IsTable
        if is_field(self.groups[-1]):
            self.groups[-1] = GroupCells("", [], many_rounds)
        self._add(number, text)

    def _is_under_a_header(self, line: str) -> bool:
        """Say whether the last title looks like the header of a table with this line as a row."""
        title = self.titles[-1].cell.rstrip(",;\t") if self.titles else ""
        headings = re.split(r"[\s,;|]+", title[:200])
        same_delimiter = set(SEPARATOR.findall(title)) & set(SEPARATOR.findall(line))
        known = [heading for heading in headings if words.topic(heading)]
        return bool(same_delimiter or len(known) > 1 or round_headings(headings))

    def _take_named(self, number: int, line: names.NamedLine) -> None:
        if words.meaning("match", line.name) and len(line.letters.strip()) == 1:
            self._notes.add("skipped the overall winner in line {}", number)
        else:
            chatter = self._sender and _CHATTER.fullmatch(line.name)
            self._start(self._sender if chatter else line.name, line.divider)
            self._add(number, line.letters, after_name=bool(line.name))

    def _take_words(self, number: int, text: str) -> None:
        """Take a line that is not letters: a title, totals, or a named game with a mistake."""
        cells = [cell.strip('" ') for cell in SEPARATOR.split(text, maxsplit=100)]
        if (label := re.fullmatch(r"(.*):.{0,15}", text[:99])) and words.first_round(label[1]):
            raise _IsTable  # As in "Round 2: draw".
        group = self.groups[-1]
        after_a_name = group.name and not group.by_remark
        if not self._begun:
            self._take_title(number, text, cells)
        elif words.is_totals(cells[0]):
            self._notes.add("skipped the totals in line {}", number)
        elif SEPARATOR.match(group.divider):
            raise _IsTable
        elif after_a_name and (mistyped := names.NAME_AND_COLON.fullmatch(text)):
            self._take_named(number, names.NamedLine(mistyped[1].strip(), mistyped[2]))
        elif after_a_name or (len(cells) == 1 and words.has_run(group.text())):
            remark = re.sub(r"(?i)^(?:[AXB?]{5,} +)+", "", text)
            raise UserError(
                f"{shown(remark)} in line {number} is not outcomes; put # just before a remark, "
                "and : after each group's name"
            )
        else:
            raise _IsTable

    def _take_title(self, number: int, text: str, cells: list[str]) -> None:
        lone_game = len(cells) == 1 and words.has_run(text)  # It could be a mistyped game.
        if len(self.titles) > MOST_TITLES or (_holds_rounds(text, cells) and not lone_game):
            raise _IsTable
        self.titles.append(Part(number, None, text))

    def _start(self, name: str, divider: str) -> None:
        """Start a new group. One without a name takes that of an empty group just above it."""
        unused = "" if self.groups[-1].parts else self.groups.pop().name
        group = GroupCells(name or unused, [], many_rounds, divider=divider, heading=unused)
        self.groups.append(group)
        limits.GROUPS.check(len(self.groups))

    def _add(self, number: int, letters: str, after_name: bool = False) -> None:
        parts = self.groups[-1].parts
        LINES.check(len(parts))
        if letters.strip():
            parts.append(Part(number, None, letters, after_name=after_name))
        self._begun |= not is_field(self.groups[-1])


def _holds_rounds(text: str, cells: list[str]) -> bool:
    """Say whether a line of words is a table's row, such as `1,A`, and not a title."""
    pieces = text[:1000].split()
    values = sum(map(words.is_value, pieces))
    row = len(cells[0]) == 1 or any(map(words.is_value, cells)) or words.has_run(text)
    spaced = (values and text[0].isdigit()) or (len(pieces) > 2 and 2 * values > len(pieces))
    return bool(row or spaced) and not words.explains_the_game(text)


def _labels_rounds(group: GroupCells) -> bool:
    """Say whether a group's name is the span of its rounds, as 1-100 is before 100 letters."""
    return words.span(group.name) == (1, sum(group.lengths()))


def is_field(group: GroupCells) -> bool:
    """Say whether a line such as `Group: A` fills in a field, and is not a game of one round."""
    if len(group.parts) != 1:
        return False
    answer = group.parts[0].cell.strip(' \t,;"')
    short = len(answer) == 1 or (len(answer) < 5 and answer.istitle())
    asks = words.topic(group.name) in ("group", "name") or words.mentions(group.name, "player")
    return short and asks


def _in_columns(groups: list[GroupCells], titles: list[Part]) -> bool:
    """Say whether the lines are a table after all: one letter each, or equal rows of cells."""
    headings = len(SEPARATOR.findall(titles[-1].cell.rstrip(",;\t"))) if titles else 0
    if len(groups) > 1 or groups[0].name:
        return headings > 0 and all(SEPARATOR.search(group.name) for group in groups)
    separators = {len(SEPARATOR.findall(part.cell)) for part in groups[0].parts}
    lengths = groups[0].lengths()
    grid = len(lengths) > 1 and len(separators) == 1 and separators != {0}
    return _one_a_line(lengths) or grid or 0 < max(separators) <= headings


def _check_title(title: Part, below: str) -> None:
    """Refuse a title that names the loser, or that could be rounds, such as `AXB at first`."""
    start = re.split(r"(?<![\w?])(?![AXBaxb?]+\b)(?=\w)", title.cell[:1000], maxsplit=1)[0]
    enough = min(len(words.strip_separators(below)), 3)
    coded = words.looks_like_other_notation(title.cell.rpartition(":")[2])
    game = words.has_run(title.cell) and not words.explains_the_game(title.cell)
    if coded or game or 0 < enough <= len(words.strip_separators(start)):
        raise title_or_rounds(title.cell, title.line)
    refuse_loser(title.cell)


def _checked(group: GroupCells) -> GroupCells:
    """Return the group with its lines trimmed, or refuse lines that may not be rounds.

    Those are lines that all start with a dash, as in a list, and a word such as `Abba`.
    """
    parts = [part._replace(cell=part.cell.strip(' \t,;"').rstrip(".")) for part in group.parts]
    group = replace(group, parts=parts)
    if len(parts) == 1:
        return group
    refuse_loser(group.name)
    lengths = group.lengths()
    if _one_a_line(lengths):
        return replace(group, decode=one_round)
    if all(part.cell.startswith("-") for part in parts):
        raise UserError("each line starts with a dash; delete it, or write ? for a missed round")
    # A phone also gives rounds a capital, as in "Axbba". Such a line is rounds if every line is
    # written so, or if another line has the same length.
    worded = [part for part in parts if re.fullmatch(r"[A-Z][a-z]+", part.cell)]
    for part in worded[:20]:
        if len(worded) < len(parts) and lengths.count(len(part.cell)) == 1:
            raise title_or_rounds(part.cell, part.line)
    return group


def _one_a_line(lengths: list[int]) -> bool:
    """Say whether most of the lines hold a single round."""
    return len(lengths) > 1 and 2 * sum(length <= 1 for length in lengths) > len(lengths)
