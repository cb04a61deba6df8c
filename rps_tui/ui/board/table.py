"""The board's rows in their order, with a cursor that stays on its group."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text

from rps_tui import wording
from rps_tui.analysis.classroom import Group
from rps_tui.charts.layout import Picture, fit_width
from rps_tui.errors import UserError
from rps_tui.game.session import Session
from rps_tui.ui.board.room import Row
from rps_tui.ui.commands import Command, following

ORDERS: dict[str, Callable[[Group], Any]] = {
    "file": lambda group: 0,
    "evidence": lambda group: -(group.model.log10_bayes_factor or 0),
    "name": lambda group: wording.natural_order(group.session.name),
    "rounds": lambda group: -group.session.n,
}


class Table:
    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.order = next(iter(ORDERS))
        self.awaited: Path | None = None  # The cursor goes to this file's row when it arrives.
        self._at = self._top = 0

    @property
    def current(self) -> Row | None:
        return self.rows[self._at] if self.rows else None

    def current_game(self) -> tuple[Row, Session]:
        if self.current is None or self.current.group is None:
            raise UserError("there is no game in this row")
        return self.current, self.current.group.session

    def fill(self, rows: Sequence[Row]) -> None:
        """Bad files come first, where they will be seen."""
        before, rank = self.current, ORDERS[self.order]
        self.rows = sorted(rows, key=lambda row: (1, rank(row.group)) if row.group else (0, 0))
        same = (i for i, row in enumerate(self.rows) if before and row.key == before.key)
        self._at = next(same, self._at)
        for i, row in enumerate(self.rows):
            if self.awaited and row.source.path and row.source.path.name == self.awaited.name:
                self._at, self.awaited = i, None
        self.move(0)

    def move(self, by: int) -> None:
        self._at = max(min(self._at + by, len(self.rows) - 1), 0)

    def commands(self) -> list[Command]:
        jumps = {"up": -1, "pageup": -12, "pagedown": 12, "home": -10_000, "end": 10_000}
        return [
            Command("down", partial(self.move, 1), "pick a group", shown="↑/↓"),
            *(Command(key, partial(self.move, by)) for key, by in jumps.items()),
        ]

    def next_order(self) -> None:
        self.order = following(list(ORDERS), self.order)

    def picture(
        self, heading: Text, line: Callable[[Row], Text], names: int, width: int, height: int
    ) -> Picture:
        scrolls = len(self.rows) > height - 1
        room = max(height - 1 - scrolls, 1)
        self._top = max(min(self._top, self._at, len(self.rows) - room), self._at - room + 1, 0)
        picture = [fit_width(Text.assemble(" ", heading), width)]
        for i, row in enumerate(self.rows[self._top : self._top + room], self._top):
            text = fit_width(Text.assemble("▶" if i == self._at else " ", line(row)), width)
            if i == self._at:
                text.stylize("chosen", 0, names)
            picture.append(text)
        if scrolls:
            shown = f" Rows {self._top + 1} to {self._top + room} of {len(self.rows):,}"
            picture.append(Text(shown, "faint"))
        return picture
