"""Which column holds what: as `--columns` says, or as headings and cells show beyond doubt."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from rps_tui.errors import UserError
from rps_tui.game.session import one_line
from rps_tui.storage.sheets import words
from rps_tui.storage.sheets.results import ReadOptions
from rps_tui.storage.sheets.rounds import Doubt, NoRounds, shown
from rps_tui.storage.sheets.table import Column, Table, numbered, tick_columns

ROLES = ("outcome", "group", "round", "a", "b")
MOST_SPARE = 30  # Columns that are tried as names of groups.
_ROLE = re.compile(rf"(?:^|,)\s*({'|'.join(ROLES)})\s*=", re.I)
_TIME = re.compile(r"\d:\d\d|\d[-/.]\d\d?[-/.]\d")
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")  # As our own export puts it before a name.


@dataclass(frozen=True)
class Roles:
    """The columns that are read. Several of one role are blocks side by side, or groups."""

    outcome: list[Column] = field(default_factory=list)
    group: list[Column] = field(default_factory=list)
    round: list[Column] = field(default_factory=list)
    a: list[Column] = field(default_factory=list)
    b: list[Column] = field(default_factory=list)
    ticks: list[Column] = field(default_factory=list)
    given: bool = False  # By the user, so that the other columns are ignored.

    def spare(self, table: Table) -> list[Column]:
        """The columns that hold something and have no role."""
        used = {*self.outcome, *self.group, *self.round, *self.a, *self.b, *self.ticks}
        return [column for column in table.columns if column.values and column not in used]

    def options(self, table: Table) -> ReadOptions:
        """The `--columns` that gives these roles."""

        def name(column: Column) -> str:
            plain = re.fullmatch(r"(?!\d+$)[\w .()/-]{1,30}", column.heading)
            unique = [h.casefold() for h in table.header].count(column.heading.casefold()) == 1
            return column.heading if plain and unique else str(column.at + 1)

        pairs = [f"{role}={name(column)}" for role in ROLES for column in getattr(self, role)]
        return ReadOptions(columns=",".join(pairs + [f"outcome={name(c)}" for c in self.ticks]))


def ask(table: Table, text: str, choices: Iterable[tuple[Roles, str]]) -> Doubt:
    return Doubt(text, {roles.options(table): meaning for roles, meaning in choices})


def find_roles(table: Table, columns: str | None) -> Roles:
    """The roles that `--columns` gives, with the outcomes or moves found if it names none."""
    given = _given_roles(table, columns) if columns else Roles()
    ticks = _ticks(table)
    if ticks and given.outcome in ([], ticks) and not (given.a or table.headed("outcome")):
        return replace(given, outcome=[], ticks=ticks)
    if given.outcome or given.a:
        return given
    free = [c for c in table.columns if c not in given.group + given.round]
    if given.given and not given.round:
        given = replace(given, round=[c for c in free if c.role == "round" and c.values])
    if rounds := numbered(table.header):
        return replace(given, outcome=[table.columns[at] for at in rounds])
    a, b = _moves(table, [c for c in free if c.holds == "moves" and c.role != "group"])
    free = [column for column in free if column not in a + b]
    outcome = _outcomes(free, bool(a)) if table.header or a else _unheaded_outcomes(free)
    if not (outcome or a):
        raise NoRounds([column.cells[0] for column in table.columns], table.lines[0])
    return replace(given, outcome=outcome, a=a, b=b)


def _given_roles(table: Table, text: str) -> Roles:
    before, *pairs = _ROLE.split(text)
    roles: dict[str, list[Column]] = {role: [] for role in ROLES}
    for role, name in zip(pairs[::2], map(str.strip, pairs[1::2]), strict=True):
        found = [c for c in table.columns if name and c.heading.casefold() == name.casefold()]
        found = [c for c in table.columns if str(c.at + 1) == name] or found
        if len(found) != 1:
            headings = ", ".join(shown(heading) for heading in table.header[:8]) or "none"
            raise UserError(
                f"--columns needs one column headed {shown(name)}, or its number from 1 to "
                f"{len(table.columns)}; the headings are {headings}"
            )
        roles[role.lower()] += found
    if before or len(roles["a"]) != len(roles["b"]) or roles["group"][1:]:
        raise UserError("--columns takes outcome=H,group=H,round=H, or a=H,b=H for the two moves")
    return Roles(**roles, given=True)


def _ticks(table: Table) -> list[Column]:
    """The three columns headed A, X and B, if they hold marks."""
    ticks = [table.columns[at] for at in tick_columns(table.header)]
    marks = {cell for column in ticks for cell in column.values}
    if marks - {"0", "1"} and all(map(str.isdecimal, marks)) and not table.headed("outcome"):
        raise NoRounds  # They are totals.
    ticked = all(c.mostly(lambda v: words.meaning("tick", v)) for c in ticks if c.values)
    return ticks if ticked else []


def _moves(table: Table, moves: list[Column]) -> tuple[list[Column], list[Column]]:
    """A's and B's columns of moves. Where no heading names a side, A's is the first."""
    a, b = ([c for c in moves if words.sides(c.heading) == {side}] for side in "AB")
    if a and len(a) == len(b):
        return a, b
    if len(moves) != 2:
        return [], []
    one, other = moves[:1], moves[1:]
    if len(a + b) == 2:
        choices = [(Roles(a=x, b=y), f"A in {x[0].label}") for x, y in [(one, other), (other, one)]]
        raise ask(table, "both columns of moves name the same player", choices)
    return (other, one) if a == other or b == one else (one, other)


def _outcomes(free: list[Column], beside_moves: bool) -> list[Column]:
    """The columns of outcomes under a header: those headed so, or else those that hold them."""
    named = [c for c in free if c.role == "outcome" or (c.role == "loser" and not beside_moves)]
    unknown = [c for c in free if c.role in (None, "player") or c in named]
    sizes = {c: max(map(len, c.values)) for c in unknown if c.holds == "runs"}
    longest = max(sizes.values(), default=0)
    if sizes and not beside_moves and not any(column in sizes for column in named):
        # Names and other answers may look like letters, but are much shorter than a game.
        named = [column for column, size in sizes.items() if 4 * size > longest]
    if named:
        for column in free[free.index(named[-1]) + 1 :]:  # One heading merged over many columns.
            full = 2 * len(column.values) >= len(named[0].values)
            if column.heading or not (full and column.mostly(words.is_value)):
                break
            named.append(column)
        return [column for column in named if column.values] or named
    found = [c for c in unknown if c.holds == "outcomes"]
    found = _without_labels([c for c in found if c.role is None] or found, beside_moves)
    if beside_moves or not found[1:]:
        return [] if found[1:] else found
    # A column that stands among outcomes is read too, however bad or few its cells.
    after = [c for c in unknown[unknown.index(found[0]) :] if c.heading and c.holds != "numbers"]
    among = [c for c in after if c.at < found[-1].at or not c.values]
    return sorted({*found, *among}, key=lambda column: column.at)


def _unheaded_outcomes(free: list[Column]) -> list[Column]:
    """The columns of outcomes without a header. A row of them goes on to its end."""
    full = [column for column in free if 2 * len(column.values) >= len(free[0].values)]
    found = _without_labels([column for column in full if column.holds == "outcomes"], False)
    if games := [column for column in full if column.holds == "runs"]:
        longest = max(games, key=lambda column: min(len(column.values[0]), 5))
        return free[free.index(longest) :]
    if not found[1:] or any(c.holds == "numbers" for c in full if c.at > found[0].at):
        return found
    slip = free[0].holds != "numbers" and max(map(len, free[0].cells)) == 1
    slip = slip or free[0].cells == [""]
    return free[0 if slip else free.index(found[0]) :]


def _without_labels(found: list[Column], beside_moves: bool) -> list[Column]:
    """Leave out a column whose letters are too regular for a game: they name groups A, B, C."""
    if len(found) + beside_moves != 2:
        return found
    games = [c for c in found if words.mentions(c.heading, "group") or not _is_regular(c.cells)]
    return games if games or beside_moves else found[-1:]


def _is_regular(cells: list[str]) -> bool:
    """Whether each value stands in one block, or the values take turns, over five rows or more."""
    blocks, kinds = sum(1 for _ in groupby(filter(None, cells))), len(set(cells) - {""})
    in_turn = len(cells) >= 3 * kinds and cells[kinds : 3 * kinds] == cells[: 2 * kinds]
    return len(cells) > 4 and (blocks == kinds or in_turn)


def group_column(table: Table, spare: list[Column]) -> Column | None:
    """The column whose heading says that it names the groups, if perhaps in a question."""
    # Microsoft Forms adds ID, Email and Name, which are the sender's.
    senders = "id" in map(str.lower, table.header) and table.headed("email")
    asked = [c for c in spare if words.mentions(c.heading, "group") and c.holds != "runs"]
    asked = [c for c in asked if not re.search(r"\d", c.heading) or "?" in c.heading]
    asked.sort(key=lambda column: -len(set(column.values)))
    names = [c for c in spare if words.mentions(c.heading, "name") and c.holds != "numbers"]
    names = [c for c in spare if c.role == "name"] + names
    if senders:
        names = [c for c in spare if c.holds == "text" and not c.role and not is_time(c)] + names
    return next(iter([c for c in spare if c.role == "group"] + asked + names), None)


def group_rows(table: Table, group: Sequence[Column]) -> dict[str, list[int]]:
    """Each group's rows. An empty cell continues the group above; case and spacing do not count."""
    if not group:
        return {"": list(range(len(table.lines)))}
    rows: dict[str, list[int]] = defaultdict(list)
    first, names = dict[str, str](), {}
    for cell in dict.fromkeys(group[0].cells):
        name = group_name(cell)
        names[cell] = first.setdefault(unicodedata.normalize("NFC", name).casefold(), name)
    for at, cell in enumerate(_filled_down(group[0])):
        rows[names[cell]].append(at)
    return rows


def group_name(cell: str) -> str:
    return _FORMULA_GUARD.sub("", one_line(cell[:1000]))


def is_time(column: Column) -> bool:
    return column.mostly(lambda cell: _TIME.search(cell) or words.month(cell))


def is_clock(column: Column) -> bool:
    """Whether a column could put rounds in order without numbering them."""
    large = column.mostly(lambda cell: (words.number(cell) or 0) > 1000) and "1" not in column.cells
    return is_time(column) or column.role == "time" or (large and column.role != "round")


def in_time_order(column: Column, rows: list[int]) -> list[int]:
    """These rows, oldest first. Dates may have the day or the month first."""
    stamps = [_moment(cell) for cell in _filled_down(column, rows)]
    readings = [[stamp[way] for stamp in stamps] for way in (0, 1)]
    if any(times == sorted(times) for times in readings):
        return rows
    if any(times == sorted(times, reverse=True) for times in readings):
        return rows[::-1]
    times = readings[any(time[1:2] > [12] for time in readings[0])]
    return [rows[at] for at in sorted(range(len(rows)), key=times.__getitem__)]


def _filled_down(column: Column, rows: Iterable[int] | None = None) -> list[str]:
    """A column's cells, or those of some rows, with each empty one repeating the one above."""
    cells = column.cells if rows is None else [column.cells[at] for at in rows]
    above = ""
    return [above := cell or above for cell in cells]


def _moment(cell: str) -> tuple[list[int], list[int]]:
    """A time's numbers from the year down, read with the day first and with the month first."""
    if clock := re.search(r"(\d\d?)(:\d\d[:.\d]*)\s*([ap])\.?m", cell, re.I):
        cell = f"{cell[: clock.start()]}{int(clock[1]) % 12 + 12 * (clock[3] in 'pP')}{clock[2]}"
    numbers = [int(digits) for digits in re.findall(r"\d{1,18}", cell[:100])]
    if (month := words.month(cell)) and numbers[1:]:
        numbers = [max(numbers[:2]), month, min(numbers[:2]), *numbers[2:]]
    elif re.match(r"\d\d?[-/.]\d\d?[-/.]\d{2}", cell):
        first, second, year, *rest = numbers
        return [year, second, first, *rest], [year, first, second, *rest]
    return numbers, numbers


def account_for_spare_columns(table: Table, roles: Roles) -> Roles:
    """Add the group and round columns of a table whose rounds run down.

    Raises Doubt if a column that would be passed over could change the games.
    """
    headed = [c for c in roles.spare(table) if c.role == "round" and not is_time(c)]
    headed = [max(headed, key=_repeats)] if headed else []
    group = group_column(table, roles.spare(table))
    if group and headed and len(set(group.values)) > 1 and not _repeats(headed[0]):
        # No round stands twice: observers took turns, or "No." runs on through all the groups.
        if group.role == "name":
            group = None
        elif headed[0].cells == [str(at + 1) for at in range(len(table.lines))]:
            headed = []
    roles = replace(roles, group=[group] if group else [])
    roles = replace(roles, round=roles.round or headed or _counting(table, roles))
    spare = [c for c in roles.spare(table) if c.role not in ("notes", "email")]
    if roles.round and not roles.group and _repeats(roles.round[0]):
        roles = _tell_games_apart(table, roles, spare)
    elif not headed:
        _ask_about_blocks(table, roles, spare)
    if not roles.round:
        _ask_about_order(table, roles, spare)
    for column in spare if roles.outcome else []:
        outcomes = column.mostly(words.is_value) and all(map(words.outcome, column.values))
        if outcomes and column not in roles.group:
            others = [(replace(roles, outcome=[column]), column.label)]
            choices = [(roles, roles.outcome[0].label), *others]
            raise ask(table, f"{column.label} could hold the outcomes too", choices)
    return roles


def _counting(table: Table, roles: Roles) -> list[Column]:
    """The columns under unknown headings that count the rounds up, from 0 or 1 in each group."""
    spare = [c for c in roles.spare(table) if c.holds == "numbers" and not c.role]
    groups, found = group_rows(table, roles.group).values(), []
    for column in spare:
        numbers = [words.number(cell) for cell in column.cells]
        series = [[n for at in rows if (n := numbers[at]) is not None] for rows in groups]
        steps = [(b - a, b) for counted in series for a, b in pairwise(counted)]
        ones = sum(step == 1 for step, _ in steps)
        restarts = sum(step < 1 and value <= 1 for step, value in steps) if not roles.group else 0
        rising = sum(step > 0 for step, _ in steps) + restarts >= len(steps) - len(steps) // 20
        if rising and 3 * ones >= 2 * len(steps) and all(s[:1] <= [1] for s in series):
            found.append(column)
    # An index that runs through several games stands beside their round numbers.
    return [max(reversed(found), key=_repeats)] if found else []


def _tell_games_apart(table: Table, roles: Roles, spare: list[Column]) -> Roles:
    """Take for the groups a column that differs between rows that have the same round."""
    rounds, choices = roles.round[0], []
    for column in spare:
        names = _filled_down(column)
        pairs = set(zip(names, rounds.cells, strict=True))
        if len(pairs) == len(names) > len(set(names)) and not is_time(column):
            choices.append(replace(roles, group=[column]))
            if column.holds == "numbers" and len(set(names)) > len(set(rounds.cells)):
                choices += [] if rounds.role else [replace(roles, group=[rounds], round=[column])]
    if choices[1:]:
        described = [(choice, f"groups by {choice.group[0].label}") for choice in choices]
        raise ask(table, "more than one column could name the groups", described)
    return choices[0] if choices else roles


def _ask_about_blocks(table: Table, roles: Roles, spare: list[Column]) -> None:
    """Ask about a column whose values stand in blocks or take turns, as groups' names would."""
    groups = group_rows(table, roles.group).values()
    for column in filter(_could_name_groups, spare[:MOST_SPARE]):
        by_column = replace(roles, group=[column], round=[])
        rounds = [] if roles.group else list(filter(_repeats, _counting(table, by_column)))
        if rounds or any(_in_blocks(column, rows) for rows in groups):
            choice = replace(by_column, round=rounds), f"groups by {column.label}"
            otherwise = f"groups by {roles.group[0].label}" if roles.group else "one game"
            raise ask(table, f"{column.label} could name groups", [choice, (roles, otherwise)])


def _could_name_groups(column: Column) -> bool:
    clock = is_time(column) and ":" in column.cells[0]
    return (
        bool(column.cells[0]) and not clock and 1 < len({*column.cells} - {""}) < len(column.cells)
    )


def _in_blocks(column: Column, rows: list[int]) -> bool:
    cells = _filled_down(column, rows)
    sizes, kinds = [len(list(block)) for _, block in groupby(cells)], len(set(cells))
    # A running score stands in blocks too, but in short ones of uneven size.
    names = column.holds != "numbers" or len(set(sizes)) == 1
    short = names and 2 * len(cells) >= 3 * kinds and (len(sizes) == kinds or _is_regular(cells))
    return kinds > 1 and (short or len(cells) >= 5 * len(sizes))


def _ask_about_order(table: Table, roles: Roles, spare: list[Column]) -> None:
    """Ask about times that do not run forwards, and numbers that could be those of the rounds."""
    groups = group_rows(table, roles.group).values()
    for column in spare:
        doubt = ""
        if is_time(column) or column.role == "time":
            if any(in_time_order(column, rows) != rows for rows in groups):
                doubt = "runs backwards"
        elif column.holds == "numbers":
            numbers = [words.number(cell) or 0 for cell in column.cells]
            index = bool(roles.group) and numbers == sorted(set(numbers))
            if not index and all(_could_count([numbers[at] for at in rows]) for rows in groups):
                doubt = "could number the rounds"
        if doubt:
            by_column = replace(roles, round=[column]), f"rounds in the order of {column.label}"
            choices = [by_column, (roles, "rounds in the order of the rows")]
            raise ask(table, f"{column.label} {doubt}", choices)


def _repeats(column: Column) -> bool:
    filled = list(filter(None, column.cells))
    return len(set(filled)) < len(filled)


def _could_count(numbers: list[int]) -> bool:
    """Whether numbers fall all the way, or are all different and fill most of their range."""
    filled = len(numbers) / (max(numbers) - min(numbers) + 1)
    if numbers == sorted(set(numbers)):
        return filled >= 0.6 and numbers[0] <= 100
    falling = len(numbers) > 4 and numbers[::-1] == sorted(set(numbers))
    return falling or (len(set(numbers)) == len(numbers) and min(numbers) <= 3 and filled >= 0.8)
