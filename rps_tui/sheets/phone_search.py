"""Finds the phones' lines in any text: alone, in a form's download, or in a copy of a chat.

The search starts from the id after a line's #, and works backwards to the rounds and the name.
So it needs to know nothing about a form's columns, and very little about a chat's layout.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from rps_tui import limits, wording
from rps_tui.files.cells import Sheet
from rps_tui.sheets import words
from rps_tui.sheets.answers import pairs_in, read_answers
from rps_tui.sheets.messages import Notes
from rps_tui.sheets.notation import many_rounds
from rps_tui.sheets.phone_lines import PhoneLine
from rps_tui.sheets.results import BadRow
from rps_tui.sheets.rounds import Fault, GroupCells, Part, assemble, group_name
from rps_tui.wording import shown

MOST_NAMED = 50  # So many skipped games are named in the note.
_MOST_HEADING_ROWS = 10  # With any titles above them.

_REMARK_WITH_ID = re.compile(
    r"#[^#\t]{0,300}?\bid=(?P<id>[a-z0-9]{1,40})\b(?:[^\S\t]+[a-z]+=[^\s,;\"<]*)*", re.I
)
_PAGES_ID = re.compile(r"[0-9a-f]{12,}")
_UP_TO_A_TIME = re.compile(
    r".*\d:\d\d(?:\.\d+)?(?:\s?[ap]\.?m\b\.?)?(?: (?:GMT|UTC)\S*?(?=[,;\s]))?"
    r"(?:[^\[\]]{0,14}\])?(?: -(?= ))?",
    re.I,
)
_ROW_WITH_A_TIME = re.compile(r"[^:\[]{0,60}\d:\d\d[^,;\t#]{0,20}[,;\t]")
_ROW_OF_CELLS = re.compile(r'"?[^\W\d][^:]{0,200}[,;\t]\S')  # The first one is a word.
_OPEN_QUOTED_CELL = re.compile(r'(?:^|[,;\t] ?)"((?:[^"]|"")*)$')
_DELIMITER = re.compile(r"[,;](?=\S)")  # People put a space after a comma, and programs do not.
# Slack copies 🦉 as :owl:, and 👍 as :+1:.
_EMOJI_CODE = re.compile(r"(?<![\d:]\d):([a-z][a-z0-9_+-]{0,40}|[+-]1|100):")
_SHORTENED_QUOTE = re.compile(r"\w+(?:\?+\w*)*(?:\.\.\.|…)")  # A chat's reply starts with one.


@dataclass
class PhoneGames:
    """The phones' lines in one file. `search` adds those of each of its sheets."""

    lines: dict[str, list[PhoneLine]] = field(default_factory=dict)  # By id.
    notes: Notes = field(default_factory=Notes)
    _unreadable: dict[tuple[str, int], BadRow] = field(default_factory=dict)  # By id and version.

    def search(self, sheet: Sheet) -> bool:
        """Take the phones' lines from a sheet, and say whether it has any."""
        if sheet.tab_rows is None and "id=" not in sheet.text.lower():
            return False
        if not any(next(_remarks(text), None) for _, text in sheet.lines()):
            return False
        headings = _heading_rows(sheet)
        delimiter, skipped, games = _heading_delimiter(sheet, headings), 0, []
        for number, text in sheet.lines():
            if number in headings and any(_remarks(text)):
                self.notes.add("skipped the example among the headings in line {}", number)
                continue
            start, other_text = 0, ""
            for remark in _remarks(text):
                before, _, rounds = text[start : remark.start()].rpartition(":")
                self._take(number, _name_at_end(before, delimiter), rounds, remark)
                start, other_text = remark.end(), f"{other_text}{before}\t"
            skipped += not (start or number in headings)
            if game := _game_without_id(other_text + text[start:], delimiter):
                games.append(f"{shown(game)} in line {number}")
        for note in [*sheet.notes, *_skipping_notes(skipped, games)]:
            self.notes.add_whole(f"tab {shown(sheet.tab)}: {note}" if games and sheet.tab else note)
        return True

    def bad_rows(self) -> list[BadRow]:
        """Return the lines whose rounds cannot be read, unless a later line replaces them."""
        return [
            row
            for row in self._unreadable.values()
            if all(line.version < row.version for line in self.lines.get(row.line_id, []))
        ]

    def _take(self, number: int, name: str, rounds: str, remark: re.Match[str]) -> None:
        game_id, version = remark["id"].lower(), self._version(remark[0], name)
        try:
            outcomes = _outcomes(number, name, rounds.strip(), self.notes)
        except Fault as fault:
            text = f"{rounds.strip()} {remark[0]}"
            row = BadRow(name, number, text, fault.message, 0, line_id=game_id, version=version)
            self._unreadable[game_id, version] = row
        else:
            answers = read_answers(remark[0], name, len(outcomes), self.notes)
            line = PhoneLine(game_id, version, name, outcomes, answers)
            self.lines.setdefault(game_id, []).append(line)
        limits.GROUPS.check(max(len(self.lines), len(self._unreadable)))

    def _version(self, remark: str, name: str) -> int:
        if version := re.search(r"\bv=(\d{1,15})\b", remark, re.I):
            return int(version[1])
        self.notes.add(
            "a line of {} has no number after v=, so it counts as its oldest", shown(name)
        )
        return 0


def _remarks(text: str) -> Iterator[re.Match[str]]:
    """Yield each remark that a phone's page wrote. Someone's own "# id=12" is not one."""
    for remark in _REMARK_WITH_ID.finditer(text):
        if _PAGES_ID.fullmatch(remark["id"]) or "v" in dict(pairs_in(remark[0])):
            yield remark


def _outcomes(number: int, name: str, rounds: str, notes: Notes) -> str:
    if not name:  # The line may have been broken in two, with more rounds in its first half.
        raise Fault(
            number,
            f"line {number} has no name before its rounds; copy the group's whole line again",
        )
    parts = [Part(number, None, rounds)] if rounds else []
    return assemble(GroupCells(name, parts, many_rounds), notes)


def _heading_rows(sheet: Sheet) -> list[int]:
    """Return the numbers of a form's rows of headings, whose question may show an example line.

    In any language, they are the rows of cells above the first row that has a cell with a time.
    """
    above: list[int] = []
    quotes = 0  # While their number is odd, a cell goes on to the next line.
    for number, text in islice(sheet.lines(), _MOST_HEADING_ROWS + 1):
        if _ROW_WITH_A_TIME.match(text):
            return above
        if quotes % 2 or _ROW_OF_CELLS.match(text):
            above.append(number)
            quotes += text.count('"')
    return []


def _heading_delimiter(sheet: Sheet, headings: list[int]) -> str:
    """Return what stands between a form's headings, such as "," or ", ", or "" if it has none."""
    for number, text in [] if sheet.tab_rows else sheet.lines():
        if number not in headings and any(_remarks(text)):
            break
        if marks := _DELIMITER.findall(text[:2000]):
            return str(max(";,", key=marks.count))
        for spaced in ("; ", ", "):
            if {"time", "email"} & set(map(words.topic, text[:2000].split(spaced)[:-1])):
                return spaced
    return ""


def _name_at_end(before: str, delimiter: str) -> str:
    """Return the group's name, given all that stands before its colon.

    A name holds no colon or tab, so it starts after the last one, or where its cell starts.
    Both `[10:40] Iris: Owls` and `10:40,iris@example.edu,"Owls` give Owls.
    """
    text = _EMOJI_CODE.sub(r" \1", before[-1000:]) if before.endswith(":") else before[-1000:]
    if cell := _OPEN_QUOTED_CELL.search(text):
        text, delimiter = cell[1].replace('""', '"'), ""
    if time := _UP_TO_A_TIME.match(text):
        text = text[time.end() :]
        if _DELIMITER.match(text):  # A form's row, copied without its headings.
            delimiter = text[0]
        text = text.removeprefix(", ")
    starts = rf"[:\t]|{delimiter}(?=\S)" if delimiter else r"[:\t]"
    return group_name(re.split(starts, text)[-1].strip().strip("`"))


def _game_without_id(text: str, delimiter: str) -> str:
    """Return the name, or else the rounds, of what looks like a game in a skipped text, or ""."""
    text = _SHORTENED_QUOTE.sub("", text[:2000])
    if not (run := words.ROUNDS_IN_TEXT.search(text)):
        return ""
    before = text[: run.start()].rstrip(' -"')
    return (_name_at_end(before.rstrip(":,;\t"), delimiter) if before else "") or run[0]


def _skipping_notes(skipped: int, games: list[str]) -> Iterator[str]:
    if skipped:
        yield f"took the lines from phones, and skipped {wording.count(skipped, 'other line')}"
    if games:
        more = f" and {len(games) - MOST_NAMED:,} more" if games[MOST_NAMED:] else ""
        yield (
            f"skipped what looks like a game but has no id: {', '.join(games[:MOST_NAMED])}{more}. "
            "If it is a phone's line that was cut short, ask for the whole line. If it is from "
            "paper, paste it or save it apart from the phones' lines"
        )
