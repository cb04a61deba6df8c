"""The class board: the frame around its three views."""

from dataclasses import replace
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from rps_tui import wording
from rps_tui.analysis import classroom
from rps_tui.charts.layout import Picture, centred_message, wrapped
from rps_tui.game.session import one_line
from rps_tui.ui import reports
from rps_tui.ui.board.groups import GroupsView
from rps_tui.ui.board.holders import HoldersView
from rps_tui.ui.board.pooled import PooledView
from rps_tui.ui.board.room import Room
from rps_tui.ui.board.table import Table
from rps_tui.ui.commands import Command, view_commands
from rps_tui.ui.desk import ViewedGame
from rps_tui.ui.page import Page
from rps_tui.ui.widgets.bar import Bar
from rps_tui.ui.widgets.chart import Chart
from rps_tui.ui.widgets.text_panel import TextPanel, blank

_LOOK_SECONDS = 1.0
AnyView = GroupsView | PooledView | HoldersView


class BoardPage(Page):
    LABEL = "Class"
    ABOUT = (
        "One row a group, under one prior. Files that arrive or grow appear by themselves, and "
        "are only read. View 2 pools the class, assuming that those who catch on all play alike "
        "afterwards. View 3 guesses who held the free card in each group."
    )

    def __init__(self) -> None:
        super().__init__()
        self._tabs, self._headline = Bar("tabs"), TextPanel("headline", "fit")
        self._list, self._chart = TextPanel("list"), Chart((76, 12))
        self._footnote = TextPanel("footnote", "fit")
        self._in_front = False

    def body(self) -> ComposeResult:
        yield from (self._tabs, self._headline, self._list, self._chart, self._footnote)

    def on_mount(self) -> None:
        self._open_room()
        self._watch = self.set_interval(_LOOK_SECONDS, lambda: self._room.look(), pause=True)

    def _open_room(self) -> None:
        self._room, self._table = Room(self, self.desk, self._changed), Table()
        parts = self, self._room, self._table
        self._groups, self._pooled = GroupsView(*parts), PooledView(*parts)
        self._holders = HoldersView(*parts)
        self._view: AnyView = self._groups

    def enter(self) -> None:
        if self._room.scanner.paths != self.desk.class_paths:
            self._pooled.stop()
            self._room.close()
            self._open_room()
        row, visit = self._table.current, self.desk.visit
        truth = visit.game.truth if visit and visit.back == "class" else None
        if truth and row and row.group and truth != row.group.session.truth:
            self._holders.told[row.key] = truth.free_player  # It was told on the analysis screen.
        self._in_front = True
        self._room.reconsider()
        self._room.look()
        self._watch.resume()

    def leave(self) -> None:
        self._in_front = False
        self._watch.pause()

    def caption(self) -> str:
        return wording.count(len(self._room.games), "group")

    # Keys

    def commands(self) -> list[Command]:
        on_a_row = [
            *self._table.commands(),
            Command("enter", self._analyse, "analyse this group", "Open"),
            Command("o", self._table.next_order, "sort by evidence, name, rounds or file", "Order"),
        ]
        return [
            *self._view.commands(),
            *([] if self._view is self._pooled else on_a_row),
            *(replace(command, label="") for command in self._view_commands()),
            Command("w", self._write_report, "write the class's report", "Report"),
            Command("c", self._export, "write the table as CSV", "CSV"),
        ]

    async def pasted(self, text: str) -> None:
        self._view = self._groups
        self.desk.draft.clear()
        (await self._groups.add()).pasted(text)

    def _view_commands(self) -> list[Command]:
        views: tuple[AnyView, ...] = self._groups, self._pooled, self._holders
        return view_commands({view.TAB: view for view in views}, self._switch)

    def _switch(self, view: AnyView) -> None:
        if view is self._holders and not self._holders.told:
            self._table.move(-len(self._table.rows))  # The groups are asked from the top.
        self._view = view

    async def _analyse(self) -> None:
        self._table.current_game()
        await self.host.go("analyse")

    def _write_report(self) -> None:
        room = classroom.with_holders(self._room.whole_class(), self._holders.holders())
        unread = [row.source.error for row in self._room.rows if row.source.error]
        work = reports.whole_class(self.desk, room, unread)
        self.host.writer.write(self, "the class's report", work)

    def _export(self) -> None:
        work = reports.table(self.desk, self._room.whole_class(), self._room.pooled)
        self.host.writer.write(self, "the table", work)

    # Drawing

    def _changed(self) -> None:
        self.redraw()
        self.redraw_frame()

    def redraw(self) -> None:
        view, longest = self._view, classroom.longest(self._room.games)
        self._table.fill(
            [row for row in self._room.rows if row.counted or view is not self._holders]
        )
        if self._in_front:
            # The prior screen and the analysis take up the group under the cursor.
            row = self._table.current
            game, path = (
                (row.group.session, row.source.path) if row and row.group else (longest, None)
            )
            self.desk.visit = ViewedGame(game, "class", longest, path) if self._room.games else None

        order = f"ordered by {self._table.order}" * (view is not self._pooled)
        self._tabs.offer(self._view_commands(), view.TAB, self.desk.prior_note(longest) or order)
        self._list.display, self._chart.display = view is not self._pooled, view is self._pooled
        waiting, footnote = self._waiting_for(), view.footnote()
        self._footnote.show(partial(_at_most_three_rows, footnote))
        self._headline.show(blank if waiting else view.headline)
        if isinstance(view, PooledView):
            self._list.show(blank)
            if waiting:
                self._chart.show_words(waiting)
            else:
                self._chart.show(view.painter())
        else:
            self._list.show(partial(centred_message, waiting) if waiting else view.paint)

    def _waiting_for(self) -> list[str]:
        room = self._room
        if room.classroom is None:
            return [wording.sentence(room.obstacle) if room.obstacle else "Reading…"]
        if not (room.rows if self._view is self._groups else room.classroom.counted):
            where = ", ".join(str(path.absolute()) for path in self.desk.class_paths)
            how = "Put their files there, press a in view 1 to type one in, or ctrl+o to open some."
            return [f"No groups yet in {one_line(where)}", how]
        return [why] if (why := self._view.waiting_for()) else []


def _at_most_three_rows(text: Text, width: int, height: int) -> Picture:
    return wrapped(text, width)[:3] if text else []
