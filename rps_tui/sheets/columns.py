"""Which columns hold the outcomes and the groups: as `--columns` says, or as headings show."""

import re
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from rps_tui.errors import UserError
from rps_tui.sheets import words
from rps_tui.sheets.results import ReadOptions
from rps_tui.sheets.rounds import NoRounds, shown
from rps_tui.sheets.table import Column, Table, numbered, tick_columns

ROLES = ("outcome", "group", "round", "a", "b")
_ROLE = re.compile(rf"(?:^|,)\s*({'|'.join(ROLES)})\s*=", re.I)


@dataclass(frozen=True)
class Roles:
    """The columns of a table that are read."""

    table: Table
    outcome: list[Column]
    group: list[Column]
    round: list[Column]
    a: list[Column]
    b: list[Column]
    lines: str | None  # As `--lines` says.
    given: bool = False  # By the user, so that the other columns are ignored.
    ticks: bool = False  # The three columns of outcomes are headed A, X and B, and hold marks.

    @property
    def runs(self) -> bool:
        """Whether a cell holds many rounds."""
        return any(column.holds == "runs" for column in self.outcome[:3])

    @property
    def wide(self) -> bool:
        """Whether a row holds many rounds, other than in blocks with their own round numbers."""
        blocks = len(self.outcome) in (1, len(self.round))
        return not (self.a or self.ticks) and (self.runs or not blocks)

    @property
    def spare(self) -> list[Column]:
        """The columns that hold something and have no role, unless the user chose the roles."""
        used = {*self.outcome, *self.group, *self.round, *self.a, *self.b}
        return [c for c in self.table.columns if c.values and c not in used and not self.given]

    def flag(self) -> str:
        """The `--columns` that gives these roles."""
        headings = [heading.casefold() for heading in self.table.header]

        def name(column: Column) -> str:
            plain = re.fullmatch(r"(?!\d+$)[\w .()/-]{1,30}", column.heading)
            unique = plain and headings.count(column.heading.casefold()) == 1
            return column.heading if unique else str(column.at + 1)

        return ",".join(f"{role}={name(c)}" for role in ROLES for c in getattr(self, role))


def find_roles(table: Table, options: ReadOptions) -> Roles:
    """The roles that `--columns` gives, with the outcomes or moves found if it names none."""
    roles = _given_roles(table, options)
    ticks = _ticks(table)
    if ticks and roles.outcome in ([], ticks) and not roles.a:
        return replace(roles, outcome=ticks, ticks=True)
    if roles.outcome or roles.a:
        return roles
    free = [c for c in table.columns if c not in roles.group + roles.round]
    if roles.given and not roles.round:
        roles = replace(roles, round=[c for c in free if c.role == "round" and c.values])
    a, b = _moves([c for c in free if c.holds == "moves" and c.role != "group"])
    outcome = [table.columns[at] for at in numbered(table.header)]
    if a and not outcome:
        roles = replace(roles, outcome=table.headed("outcome"), a=a, b=b)
    elif outcome := outcome or _outcomes(free):
        roles = replace(roles, outcome=_extended(outcome, free))
    else:
        raise NoRounds([column.cells[0] for column in table.columns], table.lines[0])
    return replace(roles, round=roles.round or _block_numbers(roles))


def group_column(roles: Roles) -> list[Column]:
    """The column, if any, whose heading says that it names the groups, perhaps in a question."""
    spare = roles.spare
    asked = [c for c in spare if words.mentions(c.heading, "group") and c.holds != "runs"]
    asked = [c for c in asked if not re.search(r"\d", c.heading) or "?" in c.heading]
    asked.sort(key=lambda column: -len(set(column.values)))
    names = [c for c in spare if c.role == "name"]
    names += [c for c in spare if words.mentions(c.heading, "name") and c.holds != "numbers"]
    # Microsoft Forms adds ID, Email and Name, which are the sender's.
    if "id" in map(str.lower, roles.table.header) and roles.table.headed("email"):
        names = [c for c in spare if c.holds == "text" and not c.role] + names
    return (roles.group + [c for c in spare if c.role == "group"] + asked + names)[:1]


def is_regular(cells: list[str]) -> bool:
    """Whether each value stands in one block, or the values take turns."""
    blocks, kinds = sum(1 for _ in groupby(filter(None, cells))), len(set(cells) - {""})
    in_turn = len(cells) >= 3 * kinds and cells[kinds : 3 * kinds] == cells[: 2 * kinds]
    return blocks == kinds or in_turn


def _given_roles(table: Table, options: ReadOptions) -> Roles:
    before, *pairs = _ROLE.split(options.columns or "")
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
    return Roles(table, **roles, lines=options.lines, given=bool(pairs), ticks=False)


def _ticks(table: Table) -> list[Column]:
    """The three columns headed A, X and B, if they hold marks."""
    ticks = (
        [] if table.headed("outcome") else [table.columns[i] for i in tick_columns(table.header)]
    )
    marks = {cell for column in ticks for cell in column.values[:1]}
    if marks - {"0", "1"} and all(map(str.isdecimal, marks)):
        raise NoRounds  # They are totals.
    ticked = [words.meaning("tick", cell) for column in ticks for cell in column.values]
    return ticks if 2 * ticked.count(None) < len(ticked) else []


def _moves(moves: list[Column]) -> tuple[list[Column], list[Column]]:
    """A's and B's columns of moves. Where no heading names a side, A's is the first."""
    a, b = ([c for c in moves if words.sides(c.heading) == {side}] for side in "AB")
    if a and len(a) == len(b):
        return a, b
    if len(moves) != 2:
        return [], []
    if len(a + b) == 2:
        raise UserError("both columns of moves name the same player; add --columns a=H,b=H")
    one, other = moves[:1], moves[1:]
    return (other, one) if a == other or b == one else (one, other)


def _block_numbers(roles: Roles) -> list[Column]:
    """The columns of round numbers, if one stands before each of several blocks side by side."""
    blocks = zip(*filter(None, [roles.a, roles.b, roles.outcome]), strict=False)
    found = [roles.table.columns[min(c.at for c in block) - 1] for block in blocks]
    if found[1:] and all(c.holds == "numbers" or c.role == "round" for c in found):
        return [] if roles.runs else found
    if roles.a[1:]:
        raise UserError("blocks stand side by side; give each its own column headed round")
    return []


def _outcomes(free: list[Column]) -> list[Column]:
    """The columns of whole games, or else those headed as outcomes, or those that hold them."""
    unknown = [c for c in free if c.role in (None, "player", "outcome", "loser")]
    named = [c for c in unknown if c.role in ("outcome", "loser")]
    sizes = {c: max(map(len, c.values)) for c in unknown if c.holds == "runs"}
    # Names and other answers may look like letters, but are much shorter than a game.
    least = max(4, max(sizes.values(), default=0) // 4)
    if games := [c for c in sizes if c in named] or [c for c in sizes if sizes[c] > least]:
        return games
    if named:
        return [column for column in named if column.values] or named
    found = [c for c in unknown if c.holds == "outcomes" or not (c.holds or free[1:])] or [*sizes]
    found = [c for c in found if c.role is None] or found
    if len(found) == 2 and len(found[0].cells) > 4:  # One may name the groups A and B.
        games = [c for c in found if words.mentions(c.heading, "group") or not is_regular(c.cells)]
        found = games or found[1:]
    between = [c for c in unknown if found[1:] and found[0].at <= c.at <= found[-1].at]
    if not between or any(c.holds == "numbers" and c.values[1:] for c in between):
        return found
    # A column that stands among outcomes is read too, however bad or few its cells.
    first = free[0]
    slip = not first.heading and first.holds != "numbers" and max(map(len, first.cells)) <= 1
    before = [c for c in unknown if slip and c.at < found[0].at]
    return (
        before
        + between
        + [c for c in unknown if c.at > found[-1].at and c.heading and not c.values]
    )


def _extended(found: list[Column], free: list[Column]) -> list[Column]:
    """The columns of outcomes, and any after them that continue the rounds with no heading."""
    after = list(takewhile(lambda c: not c.heading, free[free.index(found[-1]) + 1 :]))
    rows = found[1:] or found[0].holds == "runs"
    in_a_row = rows and not found[0].heading and all(c.holds != "numbers" for c in after)
    if after and not rows and 2 * len(after[0].values) < len(found[0].values):
        return found  # They are remarks beside a single column.
    while after and not (in_a_row or any(map(words.is_value, after[-1].values))):
        after.pop()
    return found + after
