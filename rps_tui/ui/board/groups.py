"""View 1: every group by itself."""

import re
from itertools import count

from rich.text import Text

from rps_tui.analysis import classroom
from rps_tui.charts import board
from rps_tui.charts.layout import Picture, fit_width, wrapped
from rps_tui.game.session import Session, one_line
from rps_tui.storage import files
from rps_tui.storage.autosave import start_saving_at
from rps_tui.ui.board.adding import AddGroup
from rps_tui.ui.board.room import Row
from rps_tui.ui.board.view import BoardView
from rps_tui.ui.commands import Command


class GroupsView(BoardView):
    TAB = "Groups"

    def commands(self) -> list[Command]:
        return [
            Command("a", self.add, "add a group from its paper sheet", "Add"),
            Command("l", self._log_on, "log more rounds for this group", "Log"),
        ]

    async def add(self) -> AddGroup:
        taken = {game.name for game in self.room.games}
        name = next(name for i in count(1) if (name := f"Group {i}") not in taken)
        dialog = AddGroup(name, self.page.desk.draft, self._save)
        await self.page.host.ask(dialog)
        return dialog

    def waiting_for(self) -> str:
        return ""

    def headline(self, width: int, height: int) -> Picture:
        assert self.room.classroom
        return wrapped(Text(self.room.classroom.summary(), "strong"), width)

    def footnote(self) -> Text:
        row, passed_over = self.table.current, self.room.scanner.passed_over
        if row is None or row.source.path is None:
            return Text()
        if row.source.error:
            return Text(row.source.error, "bad")
        text = Text(f"{files.display_path(row.source.path)}: {row.source.summary()}", "faint")
        if row.group in self.room.doubtful:
            text.append("\n† Its own analysis has a caveat. Enter shows it.", "bad")
        if passed_over:
            text.append(f"\nNot read: {one_line(', '.join(path.name for path in passed_over))}")
        return text

    def paint(self, width: int, height: int) -> Picture:
        names, narrow = board.name_width(self.room.games, width), width < 60
        sizes = classroom.longest(self.room.games).n, names, width - 1

        def line(row: Row) -> Text:
            if row.group is None:
                return _bad_file(row)
            if narrow:
                return board.brief_row(row.group, names)
            return board.group_row(row.group, row.group in self.room.doubtful, *sizes)

        brief = Text.assemble(fit_width("Group", names), "Rounds  Evidence", style="strong")
        heading = brief if narrow else board.groups_heading(*sizes)
        return self.table.picture(heading, line, names, width, height)

    async def _log_on(self) -> None:
        row, game = self.table.current_game()
        self.page.desk.adopt(row.source, game)
        await self.page.host.go("observe")

    def _save(self, game: Session) -> None:
        paths = self.room.scanner.paths
        folder = next((path for path in paths if path.is_dir()), paths[0].parent)
        stem = "-".join(["group", *re.findall(r"\w+", game.name.lower().removeprefix("group"))])
        autosaver = start_saving_at(folder, game, stem[:50])
        autosaver.close()
        assert autosaver.path
        if folder not in paths:
            self.room.watch_too(autosaver.path)
        self.table.awaited = autosaver.path
        self.room.look()
        self.page.say(f"Saved {game.name} in {files.display_path(autosaver.path)}")


def _bad_file(row: Row) -> Text:
    assert row.source.path and row.source.error
    why = row.source.error.removeprefix(files.display_path(row.source.path))
    return Text(f"! {one_line(row.source.path.name)}{why}", "bad")
