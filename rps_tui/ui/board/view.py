"""What a view of the board is."""

from rich.text import Text

from rps_tui import wording
from rps_tui.charts.layout import Picture
from rps_tui.ui.board.room import Room
from rps_tui.ui.board.table import Table
from rps_tui.ui.commands import Command
from rps_tui.ui.page import Page


class BoardView:
    TAB = ""

    def __init__(self, page: Page, room: Room, table: Table) -> None:
        self.page, self.room, self.table = page, room, table

    def commands(self) -> list[Command]:
        raise NotImplementedError

    def waiting_for(self) -> str:
        """Why there is nothing to show yet, if there is not."""
        if self.room.pooled is not None:
            return ""
        obstacle = self.room.pooling_obstacle
        return wording.sentence(obstacle) if obstacle else "Pooling…"

    def headline(self, width: int, height: int) -> Picture:
        raise NotImplementedError

    def footnote(self) -> Text:
        names = [group.session.name for group in self.room.doubtful]
        if not names:
            return Text()
        who = names[0] if len(names) == 1 else f"{len(names)} groups"
        return Text(f"† The model fits {who} badly, which can sway the pooled answer.", "bad")
