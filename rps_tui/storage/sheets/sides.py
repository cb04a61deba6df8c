"""Whose side a table is told from. One that may not be A's is refused, as it would be reversed."""

import re

from rps_tui.errors import UserError
from rps_tui.storage.sheets import vocabulary
from rps_tui.storage.sheets.columns import Column, Columns
from rps_tui.storage.sheets.messages import HOW_TO_WRITE, names_the_loser, shown

_A = re.compile(r"(?<![a-z])(a|p(layer)?[ _]?1)(?![a-z\d])", re.I)
_B = re.compile(r"(?<![a-z])(?<!group )(?<!team )(?<!table )(b|p(layer)?[ _]?2)(?![a-z\d])", re.I)


def check_sides(columns: Columns, read: list[Column], titles: list[str]) -> None:
    """`read` are the columns that the outcomes come from."""
    for column in read:
        if vocabulary.LOSER.search(column.heading):
            raise names_the_loser(column.heading)
    wins = [c for c in read if any(_side(cell, "as A saw it") for cell in c.values)]
    if not wins:
        return
    doubts = [title for title in titles if _B.search(title) and not _A.search(title)]
    doubts += [column.heading for column in wins if _B.search(column.heading)]
    if len(read) == 1 and not (wins[0].role or _A.search(wins[0].heading)):
        doubts.append(wins[0].heading)
    if len(read) == len(wins) == 2 and _mirrored(*wins):
        doubts.append(wins[1].heading or wins[1].values[0])
    for column in columns.spare({column.at for column in read}):
        sides = {_side(cell, "sides") for cell in column.values}
        players = vocabulary.PLAYER.search(column.heading) or None not in sides
        if players and sides != {"A"}:
            doubts.append(column.heading or "B")
    if doubt := next(filter(None, doubts), None):
        raise UserError(
            f"Win and Lose are read from A's side, but {shown(doubt)} may mean another's; "
            f"give A's results in one column headed result, or {HOW_TO_WRITE}"
        )


def _side(cell: str, kind: str) -> str | None:
    return vocabulary.meaning(kind, cell)


def _mirrored(one: Column, other: Column) -> bool:
    """Whether each wins where the other loses: two players, and not two groups."""
    return all(
        {_side(a, "as A saw it"), _side(b, "as A saw it")} in ({"A", "B"}, {None})
        for a, b in zip(one.values, other.values, strict=False)
    )
