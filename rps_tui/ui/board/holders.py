"""View 3: the model guesses who held the free card, and the groups tell."""

from functools import partial

from rich.text import Text

from rps_tui.analysis import classroom
from rps_tui.analysis.classroom import Group
from rps_tui.charts import board
from rps_tui.charts.layout import Picture, centred_message, wrapped
from rps_tui.errors import UserError
from rps_tui.ui.board.room import Room, Row
from rps_tui.ui.board.table import Table
from rps_tui.ui.board.view import BoardView
from rps_tui.ui.commands import Command
from rps_tui.ui.page import Page
from rps_tui.ui.widgets.chart import TOO_SMALL


class HoldersView(BoardView):
    TAB = "Free card"

    def __init__(self, page: Page, room: Room, table: Table) -> None:
        super().__init__(page, room, table)
        self.told: dict[object, str | None] = {}  # By a row's key, which outlasts its group.

    def commands(self) -> list[Command]:
        return [
            Command("a", partial(self._tell, "A"), "who really held it", "Who held it", "a/b"),
            Command("b", partial(self._tell, "B")),
            Command("- backspace", partial(self._tell, None), "nobody has told"),
            Command("t", self._reveal, "reveal those that the files know", "Truth"),
        ]

    def holders(self) -> dict[Group, str | None]:
        """For each counted group, in the pooled answer's order."""
        return {r.group: self.told.get(r.key) for r in self.room.rows if r.group and r.counted}

    def headline(self, width: int, height: int) -> Picture:
        assert self.room.pooled
        score = classroom.score(list(self.room.pooled.group_p_a_free), [*self.holders().values()])
        ask = "Who held the free card? Ask each group, and press a or b."
        return wrapped(Text.assemble((score or ask, "strong"), "\n", classroom.WHO_IS_FREE), width)

    def paint(self, width: int, height: int) -> Picture:
        names, pooled = board.name_width(self.room.games, width), self.room.pooled
        places = {group: place for place, group in enumerate(self.holders())}

        def line(row: Row) -> Text:
            assert row.group and pooled
            told = self.told.get(row.key)
            return board.holder_row(row.group, pooled, places[row.group], told, names)

        if width < 70:
            return centred_message([TOO_SMALL], width, height)
        return self.table.picture(board.holders_heading(names), line, names, width, height)

    def _tell(self, holder: str | None) -> None:
        self.told[self.table.current_game()[0].key] = holder
        self.table.move(1)

    def _reveal(self) -> None:
        truths = {row.key: row.group.session.truth for row in self.room.rows if row.group}
        known = {key: t.free_player for key, t in truths.items() if t and t.free_player}
        if not known:
            raise UserError("no file says who held the free card. Press a or b for each group")
        showing = known.items() <= self.told.items()
        self.told |= dict.fromkeys(known) if showing else known
