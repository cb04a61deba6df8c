"""The layouts of a table. Each says when a table fits it, and yields the ways to read it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.outcomes import MISSED
from rps_tui.sheets import words
from rps_tui.sheets.columns import Roles, find_roles, group_column
from rps_tui.sheets.entries import a_game_a_column, a_game_a_row, row_after_row
from rps_tui.sheets.lines import WHOLE_GAME, bare_lines
from rps_tui.sheets.results import ReadOptions
from rps_tui.sheets.rounds import (
    HOW_TO_WRITE,
    Candidate,
    Entry,
    NoRounds,
    refuse_loser,
    shown,
    title_or_rounds,
)
from rps_tui.sheets.spare import ways_to_read
from rps_tui.sheets.table import Column, Table, numbered

ROW_WIDTHS = (5, 10, 20, 25)  # The rows in which people write a game.


def table_candidates(table: Table, options: ReadOptions) -> list[Candidate]:
    """Every way to read a table."""
    _refuse_bare_pools(table)
    roles = find_roles(table, options)
    _refuse_the_other_side(roles)
    if not roles.wide:
        return list(a_round_a_row(roles))
    roles = replace(roles, group=group_column(roles))
    layouts = one_of_several_columns, a_column_a_group, a_game_in_columns, a_row_a_group
    return list(labelled_rows(roles)) or [way for layout in layouts for way in layout(roles)]


def a_round_a_row(roles: Roles) -> Iterator[Candidate]:
    """round,outcome, or two moves, or ticks; perhaps in blocks side by side."""
    notes = []
    if roles.ticks:
        notes.append("ticks read as the outcome at the top of their column")
    elif roles.a:
        notes.append(f"moves read with {roles.a[0].label} as A and {roles.b[0].label} as B")
    elif not roles.given:
        _refuse_totals(roles)
        if (first := roles.outcome[0]).heading and first.role != "outcome":
            notes.append(f"outcomes taken from {first.label}")
            start, *remark = first.heading.split()
            if words.outcome(start) and (start.isdecimal() or (remark and not roles.spare)):
                raise title_or_rounds(first.heading, roles.table.lines[0] - 1)
    if roles.round[1:]:
        notes.append(f"{len(roles.round)} blocks side by side read as one game")
    for way, meaning, doubt in ways_to_read(roles):
        gaps = [] if way.round else [b - 1 for a, b in pairwise(way.table.lines) if b > a + 1]
        skipped = [f"empty line {line} passed over; a missed round is ?" for line in gaps]
        yield _candidate(way, row_after_row(way), notes + skipped, meaning, doubt)


def labelled_rows(roles: Roles) -> Iterator[Candidate]:
    """The printed sheet: rows that are labelled 1-10, 11-20; or 1, 11; or 0, 10; or 10, 20."""
    if roles.group and not roles.group[0].repeats and roles.group[0].values[1:]:
        return  # Each row is another group.
    width = len(roles.outcome)
    if roles.runs:
        width = sum(len(words.strip_separators(column.cells[0])) for column in roles.outcome)
    for column in roles.round or roles.spare:
        numbers = sorted({n for cell in column.values if (n := words.number(cell)) is not None})
        in_step = all((b - a) % max(width, 1) == 0 for a, b in pairwise(numbers))
        counts = width > 1 and numbers[1:] and numbers[0] in (0, 1, width) and in_step
        spans = [span for cell in column.values if (span := words.span(cell))]
        follow = spans[1:] and spans[0][0] == 1 and spans[1][0] == spans[0][1] + 1
        sizes = {last - first + 1 for first, last in spans} & {width, *ROW_WIDTHS, 50}
        if column.role in (None, "round") and (counts or follow or max(sizes, default=-1) >= width):
            way = replace(roles, round=[column])
            notes = ["rows read as one game, left to right, following their labels"]
            meaning, doubt = f"rounds by {column.label}", f"{column.label} could label the rows"
            yield _candidate(way, row_after_row(way), notes, meaning, doubt)


def one_of_several_columns(roles: Roles) -> Iterator[Candidate]:
    """round,winner,result: only one of the columns can hold the outcomes."""
    for column in roles.outcome[:6] if _are_rivals(roles) else []:
        way = replace(roles, outcome=[column], round=roles.round or roles.table.headed("round")[:1])
        found = a_game_a_row(way) if way.runs else row_after_row(way)
        yield _candidate(way, found, [], column.label, "more than one column could be the outcomes")


def a_column_a_group(roles: Roles) -> Iterator[Candidate]:
    """round,Owls,Bats: each row holds one round of every group."""
    named = roles.table.header and not numbered(roles.table.header)
    unsaid = _is_tall(roles) and not roles.lines
    fits = roles.given or named or unsaid or _rows_are_rounds(roles)
    if not fits or roles.runs or roles.group or _are_rivals(roles) or _game_in_columns(roles):
        return
    if {cell.upper() for column in roles.outcome for cell in column.values} == {"X"}:
        raise UserError("its columns hold only ticks; head three columns A, X and B")
    limits.GROUPS.check(len(roles.outcome))
    for way, meaning, doubt in ways_to_read(roles):
        way = replace(way, outcome=way.outcome[:1]) if way.group else way
        meaning = meaning if doubt else f"{len(roles.outcome)} groups, one a column"
        yield _candidate(way, a_game_a_column(way), ["each column read as a group"], meaning, doubt)


def a_game_in_columns(roles: Roles) -> Iterator[Candidate]:
    """1-10,11-20, or R's matrix: one game runs down each column in turn."""
    if _game_in_columns(roles):
        game = Entry("", [part for entry in a_game_a_column(roles) for part in entry.parts])
        meaning, doubt = "one game, down each column", "a matrix may be filled either way"
        yield Candidate([game], [meaning], ReadOptions("rounds", roles.flag()), meaning, doubt)


def a_row_a_group(roles: Roles) -> Iterator[Candidate]:
    """group,1,2,3, or a form: each row holds a game. Rows without names may be one game instead."""
    notes, spare, header = [], roles.spare, roles.table.header
    if (names := _row_names(roles)) and not roles.group:
        roles = replace(roles, group=[max(names, key=lambda column: len(set(column.values)))])
        notes.append(f"{shown(roles.group[0].values[0])} read as the name of a group")
    fits = roles.group or (not roles.given and (numbered(header) or not header))
    if not (roles.runs or (fits and not _rows_are_rounds(roles))):
        return
    rows = a_game_a_row(roles)
    candidate = _candidate(roles, rows, notes, "a group a row", "")
    form = roles.runs and header and (spare or _are_rivals(roles)) and not roles.lines
    if form or any(row.name for row in rows) or not rows[1:]:
        yield candidate
        return
    lengths = [len(words.strip_separators(row.text())) for row in rows]
    lengths[-1] = len(words.strip_separators(rows[-1].text().rstrip(MISSED)))
    # Under a heading that we do not know, 1, 2, 3 may number groups as well as rows.
    maybe_named = any(c.heading and not c.role and c.holds == "numbers" for c in spare)
    for bare in bare_lines(rows, lengths, roles.lines, maybe_named):
        yield bare._replace(notes=[*candidate.notes, *bare.notes])


def _rows_are_rounds(roles: Roles) -> bool:
    """Whether a column numbers the rounds. Ten rows under 1 to 10 are the printed sheet, though."""
    printed = len(numbered(roles.table.header)) == 10 >= len(roles.table.lines)
    numbers = [c for c in roles.spare if c.holds == "numbers" and c.at < roles.outcome[0].at]
    counted = [c for c in numbers if c.role == "round" or (_is_tall(roles) and not roles.group)]
    return bool(roles.round or (counted and not printed))


def _is_tall(roles: Roles) -> bool:
    """Whether unnamed rows outnumber the columns, which are not a usual row of a game."""
    width = len(roles.outcome)
    return len(roles.table.lines) > width and width not in ROW_WIDTHS and not _row_names(roles)


def _game_in_columns(roles: Roles) -> bool:
    """Whether the flags, headings such as 11-20, or those of a small R matrix suggest one game."""
    if roles.given or roles.runs or roles.group:
        return roles.lines == "rounds" and not (roles.runs or roles.group)
    small = len(roles.outcome) * len(roles.table.lines) <= WHOLE_GAME[-1]
    matrix = small and roles.outcome[0].heading in ("V1", "[,1]") and not roles.lines
    return matrix or all(words.span(column.heading) for column in roles.outcome)


def _are_rivals(roles: Roles) -> bool:
    """Whether the columns of outcomes are neither the parts of a game nor groups of their own."""
    headings = {c.heading for c in roles.outcome if c.heading and not words.span(c.heading)}
    if roles.runs:
        return len(headings) > 1 and not roles.given
    named = [heading for heading in headings if words.mentions(heading, "outcome")]
    rivals = 0 < len(named) < len(headings) or [*map(words.role, named)].count("outcome") > 1
    long = roles.group and 2 * len(set(roles.group[0].values)) <= len(roles.table.lines)
    long = long and len(headings) > 1 and not numbered(roles.table.header)
    return bool(((rivals or long) and not roles.given) or (roles.group and _rows_are_rounds(roles)))


def _row_names(roles: Roles) -> list[Column]:
    """The columns under unknown headings that could name each row's group."""
    unknown = [c for c in roles.spare if not c.role and c.holds not in ("numbers", "times")]
    if roles.table.header and not (roles.runs or numbered(roles.table.header)):
        unknown = [c for c in unknown if not c.repeats and len(c.cells) < len(roles.outcome)]
    return [c for c in unknown if c.at < roles.outcome[0].at or (roles.runs and c.holds == "text")]


def _candidate(
    roles: Roles, found: Iterable[Entry], notes: list[str], meaning: str, doubt: str
) -> Candidate:
    """A candidate that the `--columns` for these roles would choose. Spare columns are noted."""
    spare = [c for c in roles.spare if c.role not in ("notes", "time", "email")]
    notes = notes + [f"{c.label} passed over" for c in spare if c.at or c.heading]
    return Candidate(found, notes, ReadOptions(columns=roles.flag()), meaning, doubt)


def _refuse_totals(roles: Roles) -> None:
    """Refuse outcomes that are a table of totals, a key or a list of grades, and no rounds."""
    spare, values = roles.spare, [v for c in roles.outcome for v in c.values]
    if any(c.role == "round" or not c.heading for c in spare):
        return
    key = len(spare) == 1 and spare[0].holds == "text" and not spare[0].role
    totals = any(c.role in ("count", "total") for c in spare)
    names = [c for c in spare if c.role in ("name", "group")]
    a_row_each = any(len(set(c.values)) == len(c.cells) > 1 for c in names)
    if a_row_each or (len(set(values)) == len(values) and (key or totals)):
        raise NoRounds


def _refuse_bare_pools(table: Table) -> None:
    """In 1 X 2 2 1, with no headings to go by, a digit could also number a round or a group."""
    if len(table.columns) > 2 and not table.header:
        cells = {cell.upper() for column in table.columns for cell in column.values} - {MISSED, "-"}
        if {"X"} < cells <= {"1", "2", "X"}:
            raise UserError(
                f"1 and 2 in line {table.lines[0]} could be outcomes or round numbers; put them "
                f"one a line under the heading outcome, or {HOW_TO_WRITE}"
            )


def _refuse_the_other_side(roles: Roles) -> None:
    """Refuse a table that may name losers, or tell Win and Lose from B's side."""

    def winners(column: Column) -> list[str]:
        return [w[0] if w and w[1] == "win" else "" for w in map(words.outcome, column.values)]

    for column in roles.outcome[:100]:
        refuse_loser(column.heading)
    b_first = any(re.search(r"\bB\b.*\bA\b", title) for title in roles.table.titles)
    if b_first and roles.a and not (roles.given or words.sides(roles.a[0].heading)):
        raise UserError("a line above the headings names B first; add --columns a=H,b=H")
    wins = [column for column in roles.outcome if any(winners(column))]
    if not wins or roles.given or roles.a:
        return
    doubts = [title for title in roles.table.titles if words.sides(title) == {"B"}]
    doubts += [column.heading for column in wins if "B" in words.sides(column.heading)]
    if len(roles.outcome) == 1 and not (wins[0].role or words.sides(wins[0].heading)):
        doubts.append(wins[0].heading)
    if len(roles.outcome) == len(wins) == 2:
        pairs = zip(*map(winners, wins), strict=False)
        if all(a + b in ("AB", "BA", "") for a, b in pairs):  # Two players, not two groups.
            doubts.append(wins[1].heading or wins[1].values[0])
    for column in roles.spare:
        if words.mentions(column.heading, "player") and set(column.values) != {"A"}:
            doubts.append(column.heading)
    if doubt := next(filter(None, doubts), None):
        raise UserError(
            f"Win and Lose are read from A's side, but {shown(doubt)} may mean another's; "
            f"give A's results in one column headed result, or {HOW_TO_WRITE}"
        )
