"""Gives each column of a table a role, as `--columns` says or else as its heading does."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse, pairwise

from rps_tui.errors import UserError
from rps_tui.sheets import words
from rps_tui.sheets.header import round_headings, tick_headings
from rps_tui.sheets.messages import NoRounds
from rps_tui.sheets.results import ROLES, Choice
from rps_tui.sheets.table import Column, Table, headings, holding, without
from rps_tui.wording import shown

ROW_WIDTHS = (5, 10, 20, 25, 50)  # The rows in which people write a game.
# The topics of columns that hold no rounds.
OTHER_TOPICS = ("notes", "time", "email", "name", "index", "count", "total")
PRINTED_ROW = 10  # Rounds in a row of the printed sheet.
LONG_ROW = 5  # With more columns of outcomes, a flag that lists them is too long to type.


@dataclass(frozen=True)
class Plan:
    """How a table is to be read: which of its columns has which role."""

    table: Table
    outcome: Sequence[Column] = ()
    group: Sequence[Column] = ()
    round: Sequence[Column] = ()
    a: Sequence[Column] = ()  # Moves.
    b: Sequence[Column] = ()
    across: bool = False  # The columns of outcomes are rounds, and not groups.
    ticks: bool = False  # They are headed A, X and B, and hold marks.

    @cached_property
    def runs(self) -> bool:
        """Whether each cell of outcomes holds many rounds, such as `AXBAB`."""
        return bool(holding(self.outcome[:3], "runs"))

    @property
    def has_rounds(self) -> bool:
        """Whether some column is read as outcomes or moves."""
        return bool(self.outcome or self.a)

    @property
    def a_row_a_round(self) -> bool:
        """Whether each row holds one round, as under `round,outcome`.

        It also does under `round,outcome,round,outcome`, where blocks stand side by side.
        """
        one = len(self.outcome) in (1, len(self.round)) and not self.runs
        return one or self.ticks or bool(self.a)

    @property
    def runs_down(self) -> bool:
        """Whether the rounds run down the table, and not along its rows."""
        return self.a_row_a_round or not (self.runs or self.across)

    @property
    def in_labelled_rows(self) -> bool:
        """Whether each row holds several rounds and has a label such as `11-20`."""
        return any(map(self.labels_rows, self.round))

    @cached_property
    def round_numbers(self) -> Sequence[str | None]:
        """The headings of the outcomes if they are round numbers, and otherwise None for each."""
        tops = headings(self.outcome)
        return [None] * len(tops) if None in map(words.number, tops) else tops

    @property
    def unused(self) -> list[Column]:
        """The columns that hold something and have no role."""
        used = [*self.outcome, *self.group, *self.round, *self.a, *self.b]
        return [column for column in without(self.table.columns, used) if column.values]

    def choice(self, lines: str | None = None) -> Choice:
        """Return the flags that give this plan.

        If each group has a long row, only the group's column is named, to keep the flag short.
        """
        roles = ["group"] if self.group and len(self.outcome) > LONG_ROW else ROLES
        pairs = [(role, self.table.flag_name(c)) for role in roles for c in getattr(self, role)]
        return Choice(lines, tuple(pairs))

    def labels_rows(self, column: Column) -> bool:
        """Say whether a column labels the rows of one game: `1-10`, `11-20`, or `1`, `11`."""
        width = len(self.outcome)
        if self.runs:
            width = sum(len(words.strip_separators(c.cells[0])) for c in self.outcome)
        sizes = {last - first + 1 for first, last in filter(None, map(words.span, column.values))}
        if sizes:
            fits = max(sizes & {width, *ROW_WIDTHS}, default=-1) >= width
            return fits or bool(round_headings(column.values))
        numbers = sorted(set(words.numbers(column.values)))
        steps = {(b - a) % max(width, 1) for a, b in pairwise(numbers)}
        return width > 1 and steps == {0} and numbers[0] in (0, 1, width)


def chosen_plan(table: Table, choice: Choice) -> Plan:
    """Return the plan that `--columns` gives. If it names no outcomes, the headings do."""
    roles: dict[str, list[Column]] = defaultdict(list)
    for role, name in choice.columns:
        roles[role].append(_find_column(table, name))
    plan = Plan(table, roles["outcome"], roles["group"], roles["round"], roles["a"], roles["b"])
    if len(plan.a) != len(plan.b) or len(plan.group) > 1:
        raise UserError("--columns takes at most one group, and the moves a and b together")
    if plan.has_rounds:
        return replace(plan, ticks=not plan.a and plan.outcome == _ticks(table))
    found = headed_plan(table, {*plan.group, *plan.round})
    outcome = without(
        found.outcome, [] if found.ticks else holding(table.columns, "text", "numbers")
    )
    if not (outcome or found.a):
        raise UserError("no column is headed as the outcomes; give --columns an outcome=H too")
    return replace(found, outcome=outcome, group=plan.group, round=plan.round or found.round)


def headed_plan(table: Table, taken: set[Column]) -> Plan:
    """Return the plan that the headings give, leaving out the columns that are `taken`."""
    free = without(_without_empty_margin(table), taken)
    across = [table.columns[at] for at in round_headings(table.header)]
    ticks = _ticks(table)
    a, b = _moves(without(table.holding("moves"), headed(table.columns, "group")))
    # Beside a form's whole games, a column headed Winner is about the match.
    whole = holding(mentioning(free, "outcome"), "runs")
    plan = Plan(
        table,
        outcome=across or ticks or whole or headed(free, "outcome"),
        group=headed(free, "group"),
        round=headed(free, "round") or headed(free, "index"),
        a=a,
        b=b,
        across=bool(across) or not table.header,
        ticks=bool(ticks),
    )
    if across and not plan.group and _names_the_rows(plan.round):
        one_game = words.topic(plan.round[0].values[0]) == "outcome"
        return replace(plan, group=[] if one_game else plan.round, round=[])
    return _with_round_labels(_with_looser_headings(plan, free))


def headed(columns: Sequence[Column], *topics: str | None) -> list[Column]:
    """Return the columns whose heading has one of these topics. None means an unknown one."""
    return [column for column in columns if column.topic in topics]


def mentioning(columns: Sequence[Column], what: str) -> list[Column]:
    """Return the columns with a word for this topic anywhere in their heading."""
    return [column for column in columns if words.mentions(column.heading, what)]


def counts_rows(column: Column) -> bool:
    """Say whether a column is 1, 2, 3 or 0, 1, 2 all the way down."""
    numbers = words.numbers(column.cells)
    counted = column.holds == "numbers" and numbers[0] <= 1
    return counted and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _find_column(table: Table, name: str) -> Column:
    """Return the column that `--columns` means by a heading or a number, or raise a UserError."""
    if re.fullmatch(r"[0-9]{1,9}", name) and 0 < int(name) <= len(table.columns):
        return table.columns[int(name) - 1]
    found = [c for c in table.columns if name and c.heading.casefold() == name.casefold()]
    if len(found) != 1:
        known = ", ".join(map(shown, table.header[:8])) or "none"
        raise UserError(
            f"--columns needs one column headed {shown(name)}, or its number from 1 to "
            f"{len(table.columns)}; the headings are {known}"
        )
    return found[0]


def _names_the_rows(columns: Sequence[Column]) -> bool:
    """Say whether `Round` in `Round,1,2,3` labels the header, and has groups' names below it.

    An only game may have `Winner` in place of a name.
    """
    if len(columns) != 1 or columns[0].holds in ("", "numbers", "spans", "times"):
        return False
    names = [name for name in columns[0].values if name != columns[0].heading]
    if set(map(words.topic, names)) == {"outcome"}:
        return True
    return not any(words.first_round(name) or words.topic(name) for name in names)


def _without_empty_margin(table: Table) -> list[Column]:
    """Return the table's columns without the empty ones at its left."""
    written = (column.at for column in table.columns if column.heading or column.values)
    return table.columns[next(written, 0) :]


def _with_looser_headings(plan: Plan, free: list[Column]) -> Plan:
    """Fill the empty roles from longer headings: `Paste your results` gives the outcomes."""
    if not plan.has_rounds:
        plan = replace(plan, outcome=mentioning(free, "outcome"))
    named = plan.has_rounds
    # Beside round numbers and no outcomes, "Team Owls" is a group and not a column of groups.
    if not plan.group and (named or not headed(plan.round, "round")):
        unused = [c for c in plan.unused if named or "?" in c.heading or c.holds != "outcomes"]
        # A column that only counts its rows, as "Game" may, does not name groups.
        names = list(filterfalse(counts_rows, headed(unused, "name")))
        plan = replace(plan, group=mentioning(unused, "group") or names)
    return plan if named else replace(plan, outcome=_leftover_columns(plan, free))


def _leftover_columns(plan: Plan, free: list[Column]) -> list[Column]:
    """Return the columns with no other use, which hold the outcomes if no heading names them.

    Under `round,Owls,Wrens,notes`, they are Owls and Wrens.
    """
    dated = mentioning(free, "time") if len(free) > 1 else []  # Over one column, it is a title.
    asides = headed(free, *OTHER_TOPICS) + dated + mentioning(free, "guess")
    rest = without(free, [*plan.group, *plan.round, *asides, *filter(counts_rows, free[-1:])])
    if plan.table.header:
        rest = [column for column in rest if column.values or plan.round]
        rest = [column for column in rest if column.heading] or rest
    if len(rest) > 1 and not plan.round:
        rest = without(rest, holding(rest[:1], "numbers", "spans", "times"))  # The rows' labels.
    ends = rest[PRINTED_ROW:]  # After each ten there may be a count or a note.
    goes_on = holding(ends, *words.VALUES) or any(headings(ends)) or len(plan.table.lines) == 1
    return rest if goes_on else rest[:PRINTED_ROW]


def _with_round_labels(plan: Plan) -> Plan:
    """Decide which column numbers the rounds.

    A column without such a heading counts only if it is plainly 1, 2, 3, or labels such as `1-10`.
    """
    unused = plan.unused
    if plan.a_row_a_round:
        lone_index = len(unused) == 1 and not (plan.round or plan.group) and counts_rows(unused[0])
        return replace(plan, round=unused) if lone_index else plan
    a_row_each = any(len(c.values) > 1 and not c.repeats for c in plan.group)
    labels = [] if a_row_each else list(filter(plan.labels_rows, [*plan.round, *unused]))
    # An ID or a row's number beside whole games numbers no rounds.
    rounds = plan.round if plan.runs_down else headed(plan.round, "round")
    return _with_row_labels(replace(plan, round=labels[:1] or rounds))


def _with_row_labels(plan: Plan) -> Plan:
    """Give a role to a first column without a heading, as R and pandas write one.

    It holds the rounds if they run down the table, and otherwise the groups' names.
    """
    corner = plan.table.columns[0]
    if plan.table.header[:1] != [""] or plan.round or plan.group:
        return plan
    if plan.runs_down:
        return replace(plan, round=list(filter(counts_rows, [corner])))
    return replace(plan, group=[corner]) if corner.holds == "text" else plan


def _ticks(table: Table) -> list[Column]:
    """Return the three columns headed A, X and B if they hold ticks, and otherwise []."""
    if headed(table.columns, "outcome"):
        return []
    ticks = [table.columns[at] for at in tick_headings(table.header)]
    marks = [words.meaning("tick", cell) for column in ticks for cell in column.values]
    if len(table.lines) == 1 and None in marks:
        raise NoRounds  # They are totals.
    return ticks if 2 * marks.count(None) < len(marks) else []


def _moves(moves: list[Column]) -> tuple[list[Column], list[Column]]:
    """Return A's and B's columns of moves. If no heading names a player, the first is A's."""
    a, b = ([c for c in moves if words.sides(c.heading) == {side}] for side in "AB")
    if a and len(a) == len(b):
        return a, b
    if len(moves) != 2:
        return [], []
    if len(a + b) == 2:
        raise UserError("both columns of moves name the same player; add --columns a=H,b=H")
    one, other = moves[:1], moves[1:]
    return (other, one) if a == other or b == one else (one, other)
