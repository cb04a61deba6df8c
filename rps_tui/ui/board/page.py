"""The class board: every group by itself, all of them pooled, and who held the free card."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from rps_tui import words
from rps_tui.analysis import classroom
from rps_tui.analysis.classroom import Classroom
from rps_tui.charts import board
from rps_tui.charts.layout import Picture, notice, wrapped
from rps_tui.charts.pooled import pooled as pooled_picture
from rps_tui.charts.pooled import pooled_headline
from rps_tui.errors import UserError
from rps_tui.game.session import Session, one_line
from rps_tui.inference.pooled import Pooled
from rps_tui.storage import files
from rps_tui.storage.games import Shelf
from rps_tui.storage.keeper import keep_at
from rps_tui.ui import reports
from rps_tui.ui.board.adding import AddGroup
from rps_tui.ui.board.replay import Replay
from rps_tui.ui.board.room import Room, Row
from rps_tui.ui.board.table import Table
from rps_tui.ui.commands import Command
from rps_tui.ui.desk import Visit
from rps_tui.ui.jobs import Job
from rps_tui.ui.page import Page
from rps_tui.ui.widgets.bar import Bar
from rps_tui.ui.widgets.chart import TOO_SMALL, Chart
from rps_tui.ui.widgets.sketch import Sketch

VIEWS = GROUPS, POOLED, HOLDERS = "Groups", "Pooled", "Free card"
_LOOK_SECONDS = 1.0


class BoardPage(Page):
    LABEL = "Class"
    ABOUT = (
        "One row a group, under one prior. Files that arrive or grow appear by themselves, and "
        "are only read. View 2 pools the class, assuming that those who catch on all play alike "
        "afterwards. View 3 guesses who held the free card in each group."
    )

    def __init__(self) -> None:
        super().__init__()
        self._tabs, self._headline = Bar("tabs"), Sketch("headline", "fit")
        self._list, self._chart = Sketch("list"), Chart((60, 12))
        self._detail = Sketch("detail", "fit")
        self._view, self._table = GROUPS, Table()
        self._replay: Replay | None = None
        self._told: dict[object, str | None] = {}  # Who held the free card, by row.
        self._writing: Job[str] = Job(self, self.say)

    def body(self) -> ComposeResult:
        yield from (self._tabs, self._headline, self._list, self._chart, self._detail)

    def on_mount(self) -> None:
        self._room = Room(self, self.desk, self._changed)
        self._watch = self.set_interval(_LOOK_SECONDS, lambda: self._room.look(), pause=True)

    def enter(self) -> None:
        if self._room.shelf.paths != self.desk.class_paths:
            self._room.close()
            self._room, self._view = Room(self, self.desk, self._changed), GROUPS
            self._table = Table()
        self._room.reconsider()
        self._room.look()
        self._watch.resume()

    def leave(self) -> None:
        self._watch.pause()
        if self._replay:
            self._replay.paused = True

    def _offer_group(self) -> None:
        """The prior screen and the analysis take up the group under the cursor."""
        row, longest = self._table.current, classroom.longest(self._room.games)
        if row and row.group:
            self.desk.visit = Visit(row.group.session, "class", longest, row.source.path)
        else:
            self.desk.visit = Visit(longest, "class") if longest.n else None

    def caption(self) -> str:
        return words.count(len(self._room.games), "group")

    # Keys

    def commands(self) -> list[Command]:
        rows = [
            *self._table.commands(),
            Command("enter", self._open, "analyse this group", "Open"),
            Command("o", self._table.next_order, "sort by evidence, name, rounds or file", "Order"),
        ]
        by_view = {
            GROUPS: [
                *rows,
                Command("a", self._add, "add a group from its paper sheet", "Add"),
                Command("l", self._log_on, "log more rounds for this group", "Log"),
            ],
            POOLED: [
                Command("r", self._start_replay, "replay it, a group at a time", "Replay"),
                Command("space", self._pause_replay, "pause", "Pause"),
                Command("s", self._step_replay, "add one group", "Step"),
            ],
            HOLDERS: [
                Command("a", partial(self._tell, "A"), "who really held it", "Who held it", "a/b"),
                Command("b", partial(self._tell, "B")),
                Command("- backspace", partial(self._tell, None), "nobody has told"),
                Command("t", self._reveal, "reveal those that the files know", "Truth"),
                *rows,
            ],
        }
        return [
            *by_view[self._view],
            *(replace(command, label="") for command in self._view_commands()),
            Command("w", self._write_report, "write the class's report", "Report"),
            Command("c", self._export, "write the table as CSV", "CSV"),
        ]

    def _view_commands(self) -> Iterator[Command]:
        for number, view in enumerate(VIEWS, 1):
            about = "the views are 1 to 3" * (number == 1)
            yield Command(str(number), partial(setattr, self, "_view", view), about, view)

    def _current_game(self) -> tuple[Row, Session]:
        row = self._table.current
        if row is None or row.group is None:
            raise UserError("there is no game in this row")
        return row, row.group.session

    def _whole_class(self) -> Classroom:
        if not (self._room.classroom and self._room.classroom.counted):
            raise UserError("there are no groups yet")
        return self._room.classroom

    async def _open(self) -> None:
        self._current_game()
        await self.host.go("analyse")

    async def _log_on(self) -> None:
        row, game = self._current_game()
        self.desk.adopt(row.source, game)
        await self.host.go("observe")

    async def _add(self) -> None:
        def keep(game: Session) -> None:
            paths = self.desk.class_paths
            folder = next((path for path in paths if path.is_dir()), paths[0].parent)
            stem = "-".join(["group", *re.findall(r"\w+", game.name.lower().removeprefix("group"))])
            keeper = keep_at(folder, game, stem[:50])
            keeper.close()
            assert keeper.path
            if folder not in paths:
                self.desk.class_paths += (keeper.path,)
                self._room.shelf = Shelf(self.desk.class_paths)
            self._room.look()
            self.say(f"Saved {game.name} in {files.shown(keeper.path)}")

        await self.host.ask(AddGroup(f"Group {len(self._room.games) + 1}", keep))

    def _start_replay(self) -> None:
        room = self._whole_class()
        if self._replay:
            self._replay.stop()
        self._replay = Replay(self, room, self._changed)

    def _pause_replay(self) -> None:
        if self._replay:
            self._replay.pause()

    def _step_replay(self) -> None:
        if self._replay and not self._replay.finished:
            self._replay.step()
        else:
            self._start_replay()
            self._pause_replay()

    def _tell(self, holder: str | None) -> None:
        self._told[self._current_game()[0].key] = holder
        self._table.move(1)

    def _reveal(self) -> None:
        truths = {row.key: row.group.session.truth for row in self._room.rows if row.group}
        known = {key: t.free_player for key, t in truths.items() if t and t.free_player}
        if not known:
            raise UserError("no file says who held the free card. Press a or b for each group")
        showing = known.items() <= self._told.items()
        self._told |= dict.fromkeys(known) if showing else known

    def _write_report(self) -> None:
        told = {row.group: self._told.get(row.key) for row in self._room.rows if row.group}
        room = classroom.with_holders(self._whole_class(), told)
        self._writing.restart(reports.whole_class(self.desk, room))
        self.say("Writing the report…")

    def _export(self) -> None:
        self._writing.submit(reports.table(self.desk, self._whole_class(), self._room.pooled))

    # Drawing

    def _changed(self) -> None:
        if self._replay and self._replay.room is not self._room.classroom:
            self._replay.stop()
            self._replay = None
        self.redraw()
        self.redraw_frame()

    def redraw(self) -> None:
        room = self._room
        self._table.fill(room.rows)
        if self.host.page is self:
            self._offer_group()
        self._tabs.offer(list(self._view_commands()), self._view, f"ordered by {self._table.order}")
        self._list.display, self._chart.display = self._view != POOLED, self._view == POOLED
        detail = self._about_row() if self._view == GROUPS else self._doubts()
        self._detail.show(lambda width, _: wrapped(detail, width)[:3] if detail else [])
        waiting = self._waiting_for()
        if waiting or room.classroom is None:
            self._headline.show(lambda *_: [])
            self._list.show(partial(notice, waiting))
            self._chart.show_words(waiting)
        elif self._view == GROUPS or room.pooled is None:
            summary = Text(room.classroom.summary(), "strong")
            self._headline.show(lambda width, _: wrapped(summary, width))
            self._list.show(self._paint_groups)
        elif self._view == POOLED:
            self._show_pooled(room.classroom, room.pooled)
        else:
            self._show_holders(room.classroom, room.pooled)

    def _waiting_for(self) -> list[str]:
        room = self._room
        if room.obstacle or room.classroom is None:
            return [words.sentence(room.obstacle) if room.obstacle else "Reading…"]
        if not (room.rows if self._view == GROUPS else room.classroom.counted):
            where = ", ".join(str(path.absolute()) for path in self.desk.class_paths)
            how = "Put their files there, press a in view 1 to type one in, or ctrl+o to open some."
            return [f"No groups yet in {one_line(where)}", how]
        if self._view != GROUPS and room.pooled is None:
            return [words.sentence(room.pooling_obstacle) if room.pooling_obstacle else "Pooling…"]
        return []

    def _doubts(self) -> Text:
        names = [group.session.name for group in self._room.doubtful]
        if not names:
            return Text()
        who = names[0] if len(names) == 1 else f"{len(names)} groups"
        return Text(f"† The model fits {who} badly, which can sway the pooled answer.", "bad")

    def _about_row(self) -> Text:
        row, passed_over = self._table.current, self._room.shelf.passed_over
        if row is None or row.source.path is None:
            return Text()
        if row.source.error:
            return Text(row.source.error, "bad")
        text = Text(f"{files.shown(row.source.path)}: {row.source.summary()}", "faint")
        if row.group in self._room.doubtful:
            text.append("\n† Its own analysis has a caveat. Enter shows it.", "bad")
        if passed_over:
            text.append(f"\nNot read: {one_line(', '.join(path.name for path in passed_over))}")
        return text

    def _names(self, width: int) -> int:
        return board.name_width(
            max((len(game.name) for game in self._room.games), default=0), width
        )

    def _paint_groups(self, width: int, height: int) -> Picture:
        if width < 60:
            return notice([TOO_SMALL], width, height)
        sizes = classroom.longest(self._room.games).n, self._names(width), width - 1

        def line(row: Row) -> Text:
            if row.group is None:
                return _bad_file(row)
            return board.group_row(row.group, row.group in self._room.doubtful, *sizes)

        return self._table.picture(board.groups_heading(*sizes), line, sizes[1], width, height)

    def _show_pooled(self, room: Classroom, pooled: Pooled) -> None:
        total, replay = len(room.counted), self._replay
        about, climb = f"All {words.count(total, 'group')} together", {}
        if replay and replay.pooled:
            pooled, climb = replay.pooled, replay.climb
            if not replay.finished:
                added = room.counted[replay.groups - 1].session.name
                about = f"{replay.groups} of {total} groups, up to {added}"
                about += " (paused)" * replay.paused
        title = Text(f"{about}: did any of them change?")
        self._headline.show(lambda width, _: [title, *pooled_headline(pooled, width)])
        self._chart.show(partial(pooled_picture, pooled, climb, total))

    def _show_holders(self, room: Classroom, pooled: Pooled) -> None:
        told = {row.group: self._told.get(row.key) for row in self._room.rows}
        places = {group: place for place, group in enumerate(room.counted)}
        score = classroom.score(list(pooled.group_p_a_free), [told[g] for g in room.counted])
        ask = "Who held the free card? Ask each group, and press a or b."
        text = Text.assemble((score or ask, "strong"), "\n", classroom.WHO_IS_FREE)
        self._headline.show(lambda width, _: wrapped(text, width))

        def paint(width: int, height: int) -> Picture:
            names = self._names(width)

            def line(row: Row) -> Text:
                if row.group is None:
                    return _bad_file(row)
                if row.group not in places:
                    return Text(f"{row.group.session.name}: counted once", "bad")
                return board.holder_row(
                    row.group, pooled, places[row.group], told[row.group], names
                )

            if width < 70:
                return notice([TOO_SMALL], width, height)
            return self._table.picture(board.holders_heading(names), line, names, width, height)

        self._list.show(paint)


def _bad_file(row: Row) -> Text:
    assert row.source.path and row.source.error
    why = row.source.error.removeprefix(files.shown(row.source.path))
    return Text(f"! {one_line(row.source.path.name)}{why}", "bad")
