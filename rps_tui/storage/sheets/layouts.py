"""The four layouts of a table, each of which gives an entry for every group."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise, repeat

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game import moves
from rps_tui.game.outcomes import MISSED
from rps_tui.storage.sheets import columns, words
from rps_tui.storage.sheets.columns import Roles
from rps_tui.storage.sheets.lines import (
    lines_are_groups,
    note_empty_lines,
    reads_as_groups,
    split_name,
)
from rps_tui.storage.sheets.results import ReadOptions
from rps_tui.storage.sheets.rounds import (
    BLANK,
    HOW_TO_WRITE,
    BadCell,
    Entry,
    NoRounds,
    Notes,
    Part,
    many_rounds,
    one_round,
    refuse_loser,
    shown,
)
from rps_tui.storage.sheets.table import Column, Table, numbered

ROW_WIDTHS = (5, 10, 20, 25)  # The rows in which people write a game.
JOIN = "\t"  # Between the cells that together tell one round.


def read_layout(table: Table, options: ReadOptions, notes: Notes) -> Iterable[Entry]:
    """The entries of a table, in the layout that its columns have."""
    _refuse_bare_pools(table)
    roles = columns.find_roles(table, options.columns)
    _refuse_the_other_side(table, roles)
    runs = any(column.holds == "runs" for column in roles.outcome[:3])
    if not (runs or roles.given):
        roles = replace(roles, round=_block_numbers(table, roles))
    blocks = len(roles.outcome) in (1, len(roles.round))
    if roles.a or roles.ticks or (blocks and not runs):
        return _a_round_a_row(table, roles, notes)
    if not roles.given and (group := columns.group_column(table, roles.spare(table))):
        roles = replace(roles, group=[group])
    if label := _round_labels(table, roles, runs):
        return _labelled_rows(table, roles, label, runs, notes)
    if not runs and _runs_down(table, roles):
        return _a_column_a_group(table, roles, notes)
    return _a_row_a_group(table, roles, runs, options, notes)


def _a_round_a_row(table: Table, roles: Roles, notes: Notes) -> Iterator[Entry]:
    """A row holds one round, or one for each of several blocks side by side."""
    if not roles.given:
        _refuse_totals(table, roles)
        roles = columns.account_for_spare_columns(table, roles)
    decode: Callable[[str], str] = one_round
    sources = [[column] for column in roles.outcome]
    if roles.ticks:
        notes.add("ticks read as the outcome at the top of their column")
        sources, decode = [roles.ticks], partial(_ticked, [c.heading for c in roles.ticks])
    elif roles.a:
        a, b = roles.a[0], roles.b[0]
        notes.add(f"moves read with {a.label} as A and {b.label} as B")
        beside = [roles.outcome] if len(roles.outcome) == len(roles.a) else []
        sources = list(map(list, zip(roles.a, roles.b, *beside, strict=True)))
        decode = partial(_played, a.heading, b.heading)
    elif (first := roles.outcome[0]).heading and first.role != "outcome" and not roles.given:
        if first.heading != "x" and words.outcome(first.heading.split()[0]) and not roles.round:
            raise UserError(
                f"{shown(first.heading)} could be a heading or the first round; head the column "
                "outcome, and put # before a remark"
            )
        notes.add(f"outcomes taken from {first.label}")
    if sources[1:]:
        if len(roles.round) != len(sources):
            raise UserError("blocks stand side by side; give each its own column headed round")
        notes.add(f"{len(sources)} blocks side by side read as one game")
    _note_spare(table, roles, notes)
    clock = next((c for c in roles.round if columns.is_clock(c)), None)
    labels = [None] if clock or not roles.round else roles.round
    if labels == [None]:
        note_empty_lines(table.lines, notes)
    cells = [list(map(JOIN.join, zip(*[c.cells for c in s], strict=True))) for s in sources]
    groups = columns.group_rows(table, roles.group)
    limits.GROUPS.check(len(groups))
    for name, rows in groups.items():
        rows = columns.in_time_order(clock, rows) if clock else rows
        parts = [
            Part(table.lines[at], label.cells[at] if label else None, block[at])
            for block, label in zip(cells, labels, strict=False)
            for at in rows
        ]
        yield Entry(name, parts, decode)


def _a_column_a_group(table: Table, roles: Roles, notes: Notes) -> Iterator[Entry]:
    """A row holds one round of every group."""
    if roles.group or len({c.heading for c in roles.outcome if c.role == "outcome"}) > 1:
        roles = roles if roles.given else replace(roles, round=table.headed("round"))
        choices = [(replace(roles, outcome=[c]), c.label) for c in roles.outcome[:6]]
        raise columns.ask(table, "more than one column could hold the outcomes", choices)
    if {cell.upper() for column in roles.outcome for cell in column.values} == {"X"}:
        raise UserError("its columns hold only ticks; head three columns A, X and B")
    if not roles.given:
        roles = columns.account_for_spare_columns(table, roles)
    limits.GROUPS.check(len(roles.outcome))
    notes.add("each column read as a group")
    _note_spare(table, roles, notes)
    rows = list(range(len(table.lines)))
    label = roles.round[0] if roles.round else None
    if label and columns.is_clock(label):
        rows, label = columns.in_time_order(label, rows), None
    labels = label.cells if label else [None] * len(rows)
    for column in roles.outcome:
        parts = [Part(table.lines[at], labels[at], column.cells[at]) for at in rows]
        yield Entry("" if column.role else column.heading, parts)


def _labelled_rows(
    table: Table, roles: Roles, label: Column, runs: bool, notes: Notes
) -> Iterator[Entry]:
    """A game goes on from row to row, and each row's label says at which round it starts."""
    notes.add("rows read as one game, left to right, following their labels")
    _refuse_spare_outcomes(table, replace(roles, round=[label]), runs, notes)
    lowest = min((n for cell in label.values if (n := words.number(cell)) is not None), default=1)
    for name, rows in columns.group_rows(table, roles.group).items():
        entry = Entry(name, [], many_rounds if runs else one_round)
        for at in rows:
            # Spreadsheets turn 1-10 and 11-20 into dates. Such a row follows the one above.
            span, number = words.span(label.cells[at]), words.number(label.cells[at])
            first = str(span[0]) if span else None if number is None else str(number + 1 - lowest)
            cells = _row_cells(roles, at, runs)
            if not numbered(cells):
                entry.parts += map(
                    Part, repeat(table.lines[at]), chain([first], repeat(None)), cells
                )
        yield entry


def _a_row_a_group(
    table: Table, roles: Roles, runs: bool, options: ReadOptions, notes: Notes
) -> list[Entry]:
    """A row holds a whole game, as in a form. Rows without names may be one game instead."""
    texts = [
        c for c in roles.spare(table) if not (c.role or c.holds == "numbers" or columns.is_time(c))
    ]
    texts = [c for c in texts if c.at < roles.outcome[0].at or (runs and c.holds == "text")]
    if texts and not (roles.group or roles.given):
        roles = replace(roles, group=[max(texts, key=lambda column: len(set(column.values)))])
        notes.add(f"{shown(roles.group[0].values[0])} read as the name of a group")
    _refuse_spare_outcomes(table, roles, runs, notes)
    answers = {c.heading for c in roles.outcome if c.heading and not words.span(c.heading)}
    if runs and len(answers) > 1 and not roles.given:
        choices = [(replace(roles, outcome=[c]), c.label) for c in roles.outcome[:6]]
        choices.append((roles, "these columns one after the other"))
        raise columns.ask(table, "more than one column holds letters", choices)
    found, spare = _row_entries(table, roles, runs), roles.spare(table)
    form = runs and table.header and spare and not options.lines
    if form or any(entry.name for entry in found) or not found[1:]:
        return found
    lengths = [len(words.strip_separators(entry.text())) for entry in found]
    if not runs and not options.lines and len(found) > lengths[0] not in ROW_WIDTHS:
        raise UserError(
            "it is unclear whether the rounds run across or down; add a first line that names "
            "each column, such as round,Table 1,Table 2, or write a game on one line"
        )
    lengths[-1] = len(words.strip_separators(found[-1].text().rstrip(MISSED)))
    # Under a heading that we do not know, 1, 2, 3 may number groups as well as rows.
    numbered_rows = any(c.heading and not c.role and c.holds == "numbers" for c in spare)
    if lines_are_groups(lengths, options, notes, numbered_rows and not reads_as_groups(lengths)):
        return found
    return [Entry("", [p._replace(label=None) for e in found for p in e.parts], found[0].decode)]


def _row_entries(table: Table, roles: Roles, runs: bool) -> list[Entry]:
    """An entry for each row. Under a second row of numbers, the same games go on."""
    rows = list(range(len(table.lines)))
    clock = next(filter(columns.is_time, table.columns[:50]), None)
    sent = {at: n for n, at in enumerate(columns.in_time_order(clock, rows) if clock else rows)}
    labels = [c.heading for c in roles.outcome] if numbered(table.header) and not runs else []
    entries: dict[tuple[str, int], Entry] = {}
    seen: Counter[str] = Counter()
    for at in rows:
        name = columns.group_name(roles.group[0].cells[at]) if roles.group else ""
        cells = _row_cells(roles, at, runs)
        if labels and numbered(cells):
            labels, seen = cells, Counter()
            continue
        if runs and (named := split_name(cells[0])):  # A phone's line, pasted into a form.
            name, cells = named[0] or name, [named[1]]
        name = "" if words.role(name) == "outcome" and labels else name
        seen[name] += 1
        entry = Entry(name, [], many_rounds if runs else one_round, sent[at])
        parts = map(Part, repeat(table.lines[at]), labels or repeat(None), cells)
        entries.setdefault((name, seen[name]), entry).parts += parts
    return list(entries.values())


def _row_cells(roles: Roles, at: int, runs: bool) -> list[str]:
    cells = [column.cells[at] for column in roles.outcome]
    return [" ".join(cells).strip()] if runs else cells


def _block_numbers(table: Table, roles: Roles) -> list[Column]:
    """The columns of round numbers, if one stands before each of several blocks side by side."""
    found = [
        table.columns[min(c.at for c in block) - 1]
        for block in zip(*filter(None, [roles.a, roles.b, roles.outcome]), strict=False)
    ]
    numbers = all(column.holds == "numbers" or column.role == "round" for column in found)
    return found if found[1:] and numbers else []


def _round_labels(table: Table, roles: Roles, runs: bool) -> Column | None:
    """The column that labels rows as 1-10, 11-20; or 1, 11; or 0, 10; or 10, 20."""
    if roles.group and len(set(roles.group[0].values)) == len(table.lines) > 1:
        return None  # Each row is another group.
    width = len(roles.outcome)
    if runs:
        width = sum(len(words.strip_separators(column.cells[0])) for column in roles.outcome)
    for column in roles.round if roles.given else roles.spare(table):
        if column.role not in (None, "round") or columns.is_time(column):
            continue
        numbers = sorted({n for cell in column.values if (n := words.number(cell)) is not None})
        in_step = all((b - a) % max(width, 1) == 0 for a, b in pairwise(numbers))
        counts = width > 1 and numbers[1:] and numbers[0] in (0, 1, width) and in_step
        spans = [span for cell in column.values if (span := words.span(cell))]
        follow = spans[1:] and spans[0][0] == 1 and spans[1][0] == spans[0][1] + 1
        sizes = {last - first + 1 for first, last in spans} & {width, *ROW_WIDTHS, 50}
        if counts or follow or max(sizes, default=-1) >= width:
            return column
    return None


def _runs_down(table: Table, roles: Roles) -> bool:
    """Whether several columns of single outcomes are a group each."""
    width, height = len(roles.outcome), len(table.lines)
    spare = [c for c in roles.spare(table) if c.at < roles.outcome[0].at]
    if roles.given:
        return not roles.group or bool(roles.round)
    if any(column.role == "round" and column.holds == "numbers" for column in spare):
        # Ten numbered rows under 1 to 10 are the printed sheet, whatever its corner says.
        return not (numbered(table.header) and width == 10 and height <= 10)
    if roles.group:
        return len(set(roles.group[0].values)) * 2 <= height and not numbered(table.header)
    if table.header and not numbered(table.header):
        named = any(c.holds != "numbers" and not c.role and not columns.is_time(c) for c in spare)
        return not (named and height < width)
    indexed = any(column.holds == "numbers" for column in spare)
    return indexed and height > width and width not in ROW_WIDTHS


def _played(a_heading: str, b_heading: str, cells: str) -> str:
    """The letter for two moves, which must agree with an outcome written beside them."""
    first, second, written = [*cells.split(JOIN), ""][:3]
    names = {a_heading.casefold(): "A", b_heading.casefold(): "B", "": BLANK}
    letter = names.get(written.casefold()) or one_round(written)
    a, b = (words.meaning("move", cell) for cell in (first, second))
    for cell, move in (first, a), (second, b):
        if cell and not move and words.outcome(cell) != (MISSED, ""):
            raise BadCell(
                f"the value {shown(cell)} in {{where}} is not a move; write Rock, Paper or "
                "Scissors, or R, P or S"
            )
    if not (a and b) or letter == MISSED:
        return MISSED if letter == BLANK and (first or second) else letter
    if letter not in (BLANK, moves.outcome(a, b)):
        raise BadCell(
            f"the moves in {{where}} contradict its outcome: {shown(first)} against "
            f"{shown(second)} gives {moves.outcome(a, b)}, not {letter}; correct one or the other"
        )
    return moves.outcome(a, b)


def _ticked(headings: list[str], cells: str) -> str:
    """The letter at the top of the one column that is marked."""
    marks = zip(headings, cells.split(JOIN), strict=False)
    marked = [(h, cell) for h, cell in marks if cell and words.meaning("tick", cell) != "no"]
    if marked[1:] or not all(words.meaning("tick", cell) for _, cell in marked):
        found = " and ".join(shown(cell) for _, cell in marked)
        raise BadCell(f"{{where}} has {found}; mark one of its three columns with x or 1")
    return one_round(marked[0][0]) if marked else BLANK


def _note_spare(table: Table, roles: Roles, notes: Notes) -> None:
    for column in roles.spare(table):
        index = column.at == 0 and not column.heading
        if not index and column.role not in ("notes", "time", "email"):
            notes.add(f"{column.label} passed over", "column")


def _refuse_spare_outcomes(table: Table, roles: Roles, runs: bool, notes: Notes) -> None:
    """Refuse an outcome beyond the last column of a grid. A form may ask other questions."""
    for column in [] if runs or roles.given else roles.spare(table):
        if not column.heading and column.at > roles.outcome[-1].at:
            for line, cell in zip(table.lines, column.cells, strict=True):
                if words.is_value(cell):
                    raise UserError(
                        f"line {line} has {shown(cell)} to the right of the last round; give its "
                        "column a number, or delete it"
                    )
    _note_spare(table, roles, notes)


def _refuse_totals(table: Table, roles: Roles) -> None:
    """Refuse outcomes that are a table of totals, a key or a list of grades, and no rounds."""
    spare, values = roles.spare(table), [v for c in roles.outcome for v in c.values]
    if roles.a or roles.ticks or any(c.role == "round" or not c.heading for c in spare):
        return
    explained = [c for c in spare if c.holds == "text" and not (c.role or columns.is_time(c))]
    key = explained and len(spare) == 1
    totals = table.headed("count") + table.headed("total")
    names = [c for c in spare if c.role in ("name", "group")]
    a_row_each = any(len(set(c.values)) == len(table.lines) > 1 for c in names)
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


def _refuse_the_other_side(table: Table, roles: Roles) -> None:
    """Refuse a table that may name losers, or tell Win and Lose from B's side."""

    def winners(column: Column) -> list[str]:
        return [w[0] if w and w[1] == "win" else "" for w in map(words.outcome, column.values)]

    for column in roles.outcome[:100]:
        refuse_loser(column.heading)
    wins = [column for column in roles.outcome if any(winners(column))]
    if not wins or roles.given or roles.a:
        return
    doubts = [title for title in table.titles if words.sides(title) == {"B"}]
    doubts += [column.heading for column in wins if "B" in words.sides(column.heading)]
    if len(roles.outcome) == 1 and not (wins[0].role or words.sides(wins[0].heading)):
        doubts.append(wins[0].heading)
    if len(roles.outcome) == len(wins) == 2:
        pairs = zip(*map(winners, wins), strict=False)
        if all(a + b in ("AB", "BA", "") for a, b in pairs):  # Two players, not two groups.
            doubts.append(wins[1].heading or wins[1].values[0])
    for column in roles.spare(table):
        if words.mentions(column.heading, "player") and set(column.values) != {"A"}:
            doubts.append(column.heading)
    if doubt := next(filter(None, doubts), None):
        raise UserError(
            f"Win and Lose are read from A's side, but {shown(doubt)} may mean another's; "
            f"give A's results in one column headed result, or {HOW_TO_WRITE}"
        )
