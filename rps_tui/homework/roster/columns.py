"""Finds a roster's row of headings, and chooses the columns that say who each student is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, permutations

from rps_tui.errors import UserError
from rps_tui.files.cells import Row
from rps_tui.homework.roster import headings
from rps_tui.homework.roster.headings import Role, heading_key
from rps_tui.homework.roster.lines import may_be_name
from rps_tui.homework.roster.spelling import match_key
from rps_tui.wording import shown

Chosen = Sequence[tuple[str, str]]  # From --columns: a role, and a column's heading or number.

_TITLE_ROWS = 10  # The headings are looked for in this many rows.
_CHOICE = re.compile(r"(?:^|,)\s*(id|name|email)\s*=", re.IGNORECASE)


@dataclass(frozen=True)
class Columns:
    """The places, counted from 0, of the columns that are read."""

    id: list[int]  # Several are joined, as a first and a last name are in a table without ids.
    other_ids: list[int]
    emails: list[int]
    name: list[int]  # The whole name, or its parts from the first to the last.

    def by_role(self) -> dict[str, list[int]]:
        """The columns under the words that `--columns` uses for them."""
        return {"id": self.id + self.other_ids, "name": self.name, "email": self.emails}


def parse_chosen(text: str) -> Chosen:
    """The value of `--columns`: "id=NetID,name=2" gives [("id", "NetID"), ("name", "2")]."""
    before, *parts = map(str.strip, _CHOICE.split(text))
    if before or not all(parts):
        raise UserError(
            "--columns takes id=H,name=H,email=H, where H is a column's heading or number. "
            "Leave out those that the roster does not have."
        )
    return list(zip(map(str.lower, parts[::2]), parts[1::2], strict=True))


def joined(cells: Sequence[str], places: Sequence[int]) -> str:
    """The cells at these places, with a space between those that are not empty."""
    return " ".join(filter(None, (cells[at] for at in places)))


def header_row(rows: Sequence[Row], expected: Sequence[str]) -> int | None:
    """The index of the row of headings, which may follow titles, or None if there is none.

    `expected` has headings that the instructor named, now or when the homework was first set.
    """
    expected_keys = set(map(match_key, expected)) - {""}
    best, most = None, 0
    width_of_name_above = 0
    for at, row in enumerate(rows[:_TITLE_ROWS]):
        if expected_keys.intersection(map(match_key, row.cells)) and len(row.cells) > 1:
            return at
        below = rows[at + 1].cells if at + 1 < len(rows) else []
        known = _known_headings(row.cells, below)
        # One known word may be a student's name, as in "Last, James" or "Nome, Anna".
        among_names = len(known) == 1 and 1 < len(row.cells) == width_of_name_above
        if len(known) > most and known not in (["first"], ["last"]) and not among_names:
            best, most = at, len(known)
        width_of_name_above = len(row.cells) if may_be_name("".join(row.cells)) else 0
    return best


def _known_headings(cells: list[str], below: list[str]) -> list[str]:
    """The keys of the cells that are headings.

    "Ida Mail" has a heading's word in it too, so such a cell needs an id or an address below it.
    """
    known = []
    for cell, under in zip(cells, chain(below, [""] * len(cells)), strict=False):
        above_id = may_be_name(cell) and re.search(r"[\d@]", under) and " " not in under
        if headings.is_usual(cell) or (
            headings.role_by_word(cell) and (above_id or headings.has_only_heading_words(cell))
        ):
            known.append(heading_key(cell))
    return known


def chosen_columns(header: list[str], chosen: Chosen) -> Columns:
    """The columns that `--columns` names. Without an id, the address or the name serves as one."""
    ids, emails, name = (
        [_place(header, heading) for role, heading in chosen if role == wanted]
        for wanted in ("id", "email", "name")
    )
    return Columns((ids + emails)[:1] or name, ids[1:], emails, name)


def _place(header: list[str], heading: str) -> int:
    if re.fullmatch(r"[0-9]{1,9}", heading) and 0 < int(heading) <= len(header):
        return int(heading) - 1
    for spelling in (str.casefold, match_key):
        places = [at for at, cell in enumerate(header) if spelling(cell) == spelling(heading)]
        if len(places) == 1:
            return places[0]
    raise UserError(
        f"--columns needs one column headed {shown(heading)}, or its number from 1 to "
        f"{len(header)}. The columns are {', '.join(map(shown, header[:12]))}."
    )


def headed_columns(header: list[str], table: Sequence[list[str]]) -> Columns:
    """The columns that the headings and cells point to. `table` has a row for each student.

    The id is the first id or address that everybody has, or else the name.
    """
    found = _by_role(header, table)
    ids, emails, name = found["id"], found["email"], _name_columns(found)
    filled = [at for at in ids + emails if all(cells[at] for cells in table)]
    # An unusual column of ids with gaps in it is no reason to refuse a table that has names.
    usual = [at for at in ids + emails if headings.is_usual(header[at])]
    id_at = (filled or usual)[:1] or name or (ids + emails)[:1]
    return Columns(id_at, [at for at in ids if at not in id_at], emails, name)


def _by_role(header: list[str], table: Sequence[list[str]]) -> dict[Role, list[int]]:
    """The columns of each role, best first: those with a usual heading, and then the others."""
    keys = list(map(heading_key, header))
    found = {
        role: [keys.index(key) for key in usual if key in keys]
        for role, usual in headings.USUAL_HEADINGS.items()
    }
    for at, heading in enumerate(header):
        role = None if headings.is_usual(heading) else headings.role_by_word(heading)
        if role and _cells_fit(role, [cells[at] for cells in table if cells[at]]):
            found[role].append(at)
    return found


def _cells_fit(role: Role, cells: list[str]) -> bool:
    """Whether a column holds what its heading suggests. "Email sent", with Yes and No, does not."""
    if role not in ("id", "email"):
        return 2 * sum(map(may_be_name, cells)) > len(cells)
    # A student who is listed twice must not hide the column, so only most need to differ.
    mostly_differ = 3 * len(set(cells)) > 2 * len(cells)
    return mostly_differ and (role == "id" or any("@" in cell for cell in cells))


def _name_columns(found: dict[Role, list[int]]) -> list[int]:
    """The columns of the first, middle and last name, or else the one that has the whole name."""
    first = found["first"][:1]
    last = [at for at in found["last"] if at not in first][:1]
    if not last and first and first[0] in found["last"]:  # "Name" beside "fname" is the surname.
        first, last = found["first"][1:2], first
    if first and last:
        return first + found["middle"][:1] + last
    return (found["name"] + first + last)[:1]


def with_id_heading(columns: Columns, header: list[str], id_heading: str) -> Columns:
    """Take the ids from the columns that gave them before, if the table still has those.

    `id_heading` may join several headings, as "First name Surname" does.
    """
    wanted = match_key(id_heading)
    parts = [at for at, cell in enumerate(header) if (key := match_key(cell)) and key in wanted]
    for places in chain.from_iterable(permutations(parts[:8], size) for size in (1, 2, 3)):
        if match_key(joined(header, places)) == wanted:
            taken = {*places, *columns.name, *columns.emails}
            others = [at for at in columns.id + columns.other_ids if at not in taken]
            return replace(columns, id=list(places), other_ids=others)
    return columns
