"""Correcting, inserting and deleting earlier rounds."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rich.text import Text

from rps_tui import limits, wording
from rps_tui.charts.layout import Picture, side_by_side, wrapped
from rps_tui.charts.scoreboard import in_tens
from rps_tui.game.outcomes import MISSED, OUTCOMES
from rps_tui.game.session import Undone
from rps_tui.ui.commands import Command
from rps_tui.ui.dialogs.box import Box

_MOVES = {"left": -1, "right": 1, "up": -10, "down": 10, "pageup": -100, "pagedown": 100}


class Editor(Box):
    def __init__(self, outcomes: str, lost: Undone | None, keep: Callable[[str], None]) -> None:
        super().__init__("Edit earlier rounds")
        self._draft, self._lost, self._keep = outcomes, lost, keep
        self._at = max(len(outcomes) - 1, 0)

    def paint(self, width: int, height: int) -> Picture:
        rows = min(max(self.size.height - 4, 3), 12)
        grid = in_tens(self._draft, rows, " " * (width >= 60), self._at)
        left = len(grid[0]) + 1
        lines = [
            "Arrows move.",
            "a, x, b or - corrects this round.",
            "i inserts a round here.",
            "Del deletes this round.",
        ]
        if lost := self._lost:
            undone = wording.count(len(lost.outcomes), "round")
            lines.append(f"u puts back the {undone} undone after round {lost.after}.")
        title = Text(f"Round {self._at + 1} of {len(self._draft)}", "strong")
        keys = [row for line in lines for row in wrapped(line, width - left - 2)]
        return side_by_side((grid, left), ([title, *keys], width - left - 2))

    def commands(self) -> list[Command]:
        typing = {letter.lower(): letter for letter in OUTCOMES} | {"- ?": MISSED}
        return [
            *(Command(key, partial(self._move, by)) for key, by in _MOVES.items()),
            Command("home", lambda: self._move(-self._at)),
            Command("end", lambda: self._move(len(self._draft))),
            *(Command(keys, partial(self._splice, new, 1, 1)) for keys, new in typing.items()),
            Command("i insert", partial(self._splice, MISSED, 0, 0)),
            Command("delete backspace", partial(self._splice, "", 1, 0)),
            Command("u", self._put_back),
            Command("enter", self._finish, label="Keep"),
            self.cancel(),
        ]

    def _move(self, by: int) -> None:
        self._at = min(max(self._at + by, 0), len(self._draft))

    def _splice(self, new: str, removed: int, onward: int) -> None:
        draft = self._draft[: self._at] + new + self._draft[self._at + removed :]
        limits.ROUNDS.check(len(draft))
        if self._lost and self._at < self._lost.after:  # Its place moves with the rounds before it.
            self._lost = replace(self._lost, after=self._lost.after + len(draft) - len(self._draft))
        self._draft = draft
        self._move(onward)

    def _put_back(self) -> None:
        if lost := self._lost:
            self._move(lost.after - self._at)
            self._lost = None
            self._splice(lost.outcomes, 0, 0)

    async def _finish(self) -> None:
        self._keep(self._draft)
        await self.host.close_dialogs()
