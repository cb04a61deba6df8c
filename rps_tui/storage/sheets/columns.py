"""What each column of a table holds, judged from its heading and its first cells."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from rps_tui.game.outcomes import MISSED
from rps_tui.storage.sheets import vocabulary
from rps_tui.storage.sheets.grid import Row


@dataclass(frozen=True)
class Column:
    at: int
    heading: str
    role: str | None  # What the vocabulary makes of the heading.
    values: list[str]  # Without the empty ones.

    def mostly(self, test: Callable[[str], object]) -> bool:
        told = [cell for cell in self.values if vocabulary.meaning("neither side", cell) != MISSED]
        return bool(told) and 2 * sum(bool(test(cell)) for cell in told) >= len(told)

    def holds_moves(self) -> bool:
        return self.mostly(lambda cell: vocabulary.meaning("move", cell))

    def holds_outcomes(self) -> bool:
        pools = {cell.upper() for cell in self.values} - {"1", "2", MISSED} == {"X"}
        return pools or (self.mostly(vocabulary.is_value) and not self.holds_moves())

    def holds_numbers(self) -> bool:
        return self.mostly(lambda cell: vocabulary.number(cell) is not None)

    def numbers(self) -> set[int]:
        return {n for cell in self.values if (n := vocabulary.number(cell)) is not None}

    def repeats(self) -> bool:
        return len(set(self.values)) < len(self.values)

    def counts(self) -> bool:
        """Whether it numbers the rows, in any order and perhaps with gaps."""
        numbers = self.numbers()
        if not self.holds_numbers() or (len(numbers) < 5 and len(self.values) > 2 * len(numbers)):
            return False
        dense = max(numbers) - min(numbers) < 2 * len(numbers)
        return dense or (not self.heading and min(numbers) <= 1)


def hold_runs(columns: list[Column]) -> bool:
    """Whether cells hold many rounds each. One AB among single letters is only a slip."""
    cells = [cell for column in columns for cell in column.values]
    return Column(0, "", None, cells).mostly(lambda v: len(v) > 2 and vocabulary.is_run(v))


class Columns:
    """The top of a table. In its methods, `taken` are the columns that already have a use."""

    def __init__(self, header: list[str], rows: list[Row]) -> None:
        self.header = header
        self.rows = rows
        width = max(len(header), *(len(row.cells) for row in rows))
        self.all = [
            Column(at, heading, vocabulary.meaning("heading", heading), [])
            for at, heading in enumerate(header + [""] * (width - len(header)))
        ]
        for row in rows:
            for column, cell in zip(self.all, row.cells, strict=False):
                if cell:
                    column.values.append(cell)

    def headed(self, role: str) -> list[Column]:
        return [column for column in self.all if column.role == role]

    def spare(self, taken: Collection[int]) -> list[Column]:
        return [c for c in self.all if c.at not in taken and c.role is None and c.values]

    def outcomes(self) -> list[Column]:
        named = self.headed("outcome")
        if not named:
            found = [column for column in self.spare(()) if column.holds_outcomes()]
            # Before a whole game in one cell, A or Max is a name.
            games = [c.at for c in found if c.mostly(lambda v: len(v) > 4 and vocabulary.is_run(v))]
            return [column for column in found if column.at >= min(games, default=0)]
        # One heading may have been merged over several columns.
        for column in self.all[named[-1].at + 1 :]:
            full = 2 * len(column.values) >= len(named[-1].values)
            if column.heading or not (full and column.holds_outcomes()):
                break
            named.append(column)
        return named

    def moves(self, required: bool) -> list[tuple[int, int]]:
        """Pairs of columns, A's first. Unless moves are `required`, Player A may hold a name."""
        a, b = (
            [column.at for column in self.headed(role) if required or column.holds_moves()]
            for role in ("move A", "move B")
        )
        if a and len(a) == len(b):
            return list(zip(a, b, strict=True))
        found = [c for c in self.all if c.role not in ("group", "name") and c.holds_moves()]
        if len(found) != 2 or any(column.role == "outcome" for column in found):
            return []
        if found[0].role == "move B" or re.search(r"(?<![a-z])b$", found[0].heading, re.I):
            found.reverse()
        return [(found[0].at, found[1].at)]

    def rounds(self, taken: Collection[int]) -> list[Column]:
        """Those headed so, or else those that count: an index, or a heading that we do not know."""
        named = [column for column in self.headed("round") if column.values]
        return named or [column for column in self.spare(taken) if column.counts()]

    def group(self, taken: Collection[int]) -> Column | None:
        asked = [column for column in self.all if vocabulary.GROUP_QUESTION.search(column.heading)]
        asked.sort(key=lambda column: "group" not in column.heading.lower())
        found = self.headed("group") + asked + self.headed("name")
        return next((column for column in found if column.at not in taken and column.values), None)
