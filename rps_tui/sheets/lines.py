"""Lines of letters, bare or after a name, as people type them and as we write them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.files.cells import Sheet
from rps_tui.game.outcomes import LETTERS
from rps_tui.game.session import PLANNED
from rps_tui.sheets import words
from rps_tui.sheets.results import ReadOptions
from rps_tui.sheets.rounds import (
    Candidate,
    Entry,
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
_SPACED = re.compile(r"([^\W\d][^,;\t|]{0,199}?|\d+\.?(?= +\S{20})) +([AXB?]{5,}|[axb?]{5,})")
_SEPARATOR = re.compile(r"[,;\t|]")
_CELLS_MATTER = re.compile(r'(?:^|[,;\t])(?: |"")*[,;\t]|^[^,;\t]{1,4}[,;\t][ "]*[\w?]{5}')


def line_candidates(sheet: Sheet, choice: str | None) -> list[Candidate]:
    """The ways to read lines of letters, or none if the sheet is a table. `choice` is --lines."""
    games, titles, notes = _scan(sheet) or ([], [], [])
    if games and titles:
        _check_title(titles[-1], games[0].parts[0].cell)
    if not games or _in_columns(games, titles):
        return []
    notes += [f"title in line {title.line} passed over" for title in titles]
    for game in games:
        game.parts = [p._replace(cell=p.cell.strip(' \t,;"').rstrip(".")) for p in game.parts]
        _check_lines(game)
    if choice != "groups" and _names_number_rounds(games):
        return []
    if games[1:] or games[0].name or not games[0].parts[1:]:
        found = _named_lines(games, choice)
    else:
        found = bare_lines(_a_game_a_line(games[0]), _lengths(games[0]), choice)
    return [candidate._replace(notes=[*notes, *candidate.notes]) for candidate in found]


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


def bare_lines(
    rows: list[Entry], lengths: list[int], choice: str | None, numbered: bool = False
) -> list[Candidate]:
    """Unnamed lines as a group each and as one game, or only the one that their lengths show."""
    game = replace(rows[0], parts=[part._replace(label=None) for r in rows for part in r.parts])
    usual = "rounds" if reads_as_one_game(lengths) and not numbered else None
    return _either(rows, [game], choice or ("groups" if reads_as_groups(lengths) else usual))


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


def _named_lines(games: list[Entry], choice: str | None) -> list[Candidate]:
    """A game for each name, unless one name has several whole games, or is a sheet's field."""
    split = [e for g in games for e in (_a_game_a_line(g) if reads_as_groups(_lengths(g)) else [g])]
    if games[1:] and _is_field(games[0]) and words.role(games[-1].name) == "outcome":
        games = [replace(games[-1], name="")]
    return _either(split, games, choice) if len(split) > len(games) else [Candidate(games)]


def _either(groups: list[Entry], games: list[Entry], choice: str | None) -> list[Candidate]:
    """The candidates of `--lines groups` and `--lines rounds`, or only the chosen one."""
    doubt = f"its {len(groups):,} lines of letters could be groups or one game"
    rounds = len(words.strip_separators(games[0].text()))
    ways = {
        "groups": (groups, f"{len(groups):,} groups, one a line"),
        "rounds": (
            games,
            "a game for each name" if games[1:] else f"one game of {rounds:,} rounds",
        ),
    }
    return [
        Candidate(found, [f"{len(groups):,} lines read as {what}"], ReadOptions(way), what, doubt)
        for way, (found, what) in ways.items()
        if choice in (None, way)
    ]


def _scan(sheet: Sheet) -> tuple[list[Entry], list[Part], list[str]] | None:
    """The lines under each name, the titles above them, and notes; None if this is a table."""
    games, titles, notes = [Entry("", [], many_rounds)], list[Part](), []
    commented = False  # Whether the last name was a comment's, which counts only among others.
    for number, line in sheet.lines():
        text, name, letters = words.unremarked(line).strip(), None, ""
        begun = bool(games[0].parts or games[1:])
        if re.fullmatch(r"[AXB] +[AXB?]{5,}", text, re.I):  # The first letter may be a name.
            raise title_or_rounds(text, number)
        if text and _is_letters(text):
            if _CELLS_MATTER.search(line.rstrip(",;\t ")):
                return None
            games[-1], letters = (
                Entry("", [], many_rounds) if _is_field(games[-1]) else games[-1],
                text,
            )
        elif (named := split_name(line.strip())) and (text or not re.match(r" *#+ \D", line)):
            (name, letters), commented = named, False
        elif (spaced := _SPACED.fullmatch(text)) and not words.has_run(spaced[1]):
            name, letters = spaced.groups()
        elif not text and games[-1].parts and not games[-1].name:
            notes.append(f"comment in line {number} passed over")
        elif not text:
            name, commented = line.strip("# \t,;"), True
        elif not begun:
            if len(titles) > MOST_TITLES or _holds_rounds(text):
                return None
            titles.append(Part(number, None, text))
        elif words.is_totals(_SEPARATOR.split(text, 1)[0].strip('"')):
            notes.append(f"totals in line {number} passed over")
        elif games[-1].name and not commented and (slip := _NAMED.fullmatch(text)):
            name, letters = slip.groups()
        elif all(re.fullmatch(r'(?: *[^ ",;\t|]){5,}', part.cell) for part in games[0].parts):
            raise UserError(
                f"line {number}, {shown(text)}, is not outcomes; start it with # if it is a "
                "remark or the name of the next group"
            )
        else:
            return None
        if name is not None:
            games.append(
                Entry(name or ("" if games[-1].parts else games[-1].name), [], many_rounds)
            )
            games[-2:-1] = games[-2:-1] if games[-2].parts else []
        if letters.strip():
            games[-1].parts.append(Part(number, None, letters))
        limits.GROUPS.check(len(games))
        LINES.check(len(games[-1].parts) - 1)
    games = [game for game in games if game.parts]
    if commented and len(games) == 1:
        games[0].name = ""
    return games, titles, notes


def _is_letters(text: str) -> bool:
    """Whether a line is letters. One with a slip in it still is, so that the slip is reported."""
    if not words.strip_separators(text).strip(LETTERS):
        return True
    pieces = re.findall(r"#?[\w/]+", text[:200])
    odd = [p for p in pieces if words.strip_separators(p).strip(LETTERS) and not words.is_run(p)]
    slips = all(p[0] == "#" or (len(p) == 1 and not words.outcome(p)) for p in odd)
    labelled = ":" in text or re.match(r"\W*\d+\b|\w +\S{5}", text)
    return slips and not labelled and words.is_run(text)


def _is_field(game: Entry) -> bool:
    """Whether a named line is a sheet's field, such as "Group: A", and no game of one round."""
    asks = words.role(game.name) in ("group", "name") or words.mentions(game.name, "player")
    answer = game.parts[0].cell if asks and len(game.parts) == 1 else ""
    return len(answer) == 1 or (len(answer) < 5 and answer.istitle())


def _holds_rounds(text: str) -> bool:
    """Whether a line that is not plain letters is a table's row rather than a title."""
    cells = [cell.strip('" ') for cell in _SEPARATOR.split(text, maxsplit=100)]
    pieces = text[:1000].split()
    values = [piece for piece in pieces if words.is_value(piece)]
    return not words.names_the_game(text) and (
        len(cells[0]) == 1
        or any(map(words.is_value, cells))
        or bool(values and text[0].isdigit())
        or 2 * len(values) > len(pieces) > 2
        or any(len(value) >= 5 and words.is_run(value) for value in values)
    )


def _check_title(title: Part, below: str) -> None:
    """Refuse a title that names the loser, or starts like rounds, as "AXB at first" does."""
    start = re.split(r"(?<![\w?])(?![AXBaxb?]+\b)(?=\w)", title.cell[:1000], maxsplit=1)[0]
    if len(words.strip_separators(start)) >= min(len(words.strip_separators(below)), 3) > 0:
        raise title_or_rounds(title.cell, title.line)
    refuse_loser(title.cell)


def _check_lines(game: Entry) -> None:
    """Refuse lines that may be a list's dashes or a word, such as "Abba", rather than rounds."""
    if not game.parts[1:]:
        return
    refuse_loser(game.name)
    lengths = _lengths(game)
    if 2 * sum(length <= 1 for length in lengths) > len(lengths):
        game.decode = one_round
    elif all(part.cell.startswith("-") for part in game.parts):
        raise UserError("each line starts with a dash; delete it, or write ? if it is missed")
    # A phone capitalises rounds too, but then they are as long as the other lines.
    worded = [part for part in game.parts if part.cell.istitle() and part.cell[1:].isalpha()]
    for part in worded[:20] if len(worded) < len(lengths) else []:
        if lengths.count(len(part.cell)) == 1:
            raise title_or_rounds(part.cell, part.line)


def _names_number_rounds(games: list[Entry]) -> bool:
    """Whether the names are labels such as 11-20, or numbers that keep step with the letters."""
    firsts = [(words.span(game.name) or [words.number(game.name)])[0] for game in games]
    numbers = [number for number in firsts if number is not None]
    lengths = [sum(_lengths(game)) for game in games] if numbers else []
    if len(numbers) < max(2, len(games)) or [game.name for game in games] == ["1", "2"]:
        return False
    steps = [b - a for a, b in pairwise(numbers)]
    in_step = sum(step == length for step, length in zip(steps, lengths, strict=False))
    rows = set(steps) == {1} and reads_as_one_game(lengths)
    worded = all(words.role(game.name.split()[0]) == "round" for game in games)
    return worded or max(lengths) == 1 or (numbers[0] <= 1 and (3 * in_step >= len(steps) or rows))


def _in_columns(games: list[Entry], titles: list[Part]) -> bool:
    """Whether the letters stand in one column, under headings, or in a few that may be groups."""
    headings = len(_SEPARATOR.findall(titles[-1].cell.rstrip(",;\t"))) if titles else 0
    if games[1:] or games[0].name:
        return headings > 0 and all(_SEPARATOR.search(game.name) for game in games)
    separators = {len(_SEPARATOR.findall(part.cell)) for part in games[0].parts}
    width, *_ = lengths = _lengths(games[0])
    even = set(lengths[:-1]) <= {width}
    parted = width not in (5, len(games[0].parts[0].cell))
    narrow = even and parted and width < min(10, len(lengths))
    one_column = 2 * sum(length <= 1 for length in lengths) > len(lengths) > 1
    empty_at_the_end = len(separators) == 1 and 0 not in separators and not even
    return one_column or narrow or empty_at_the_end or headings >= max(separators) > 0


def _a_game_a_line(game: Entry) -> list[Entry]:
    return [replace(game, parts=[part]) for part in game.parts]


def _lengths(game: Entry) -> list[int]:
    return [len(words.strip_separators(part.cell)) for part in game.parts]
