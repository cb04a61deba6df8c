"""The observer's screen. Nothing here shows an inference, or hints at the secret."""

from contextlib import suppress
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.timer import Timer

from rps_tui import parsing, wording
from rps_tui.charts.layout import Picture
from rps_tui.charts.scoreboard import scoreboard
from rps_tui.errors import UserError
from rps_tui.game.outcomes import MISSED
from rps_tui.game.session import PLANNED, one_line
from rps_tui.storage import files, games
from rps_tui.ui.commands import Command
from rps_tui.ui.dialogs.box import Question
from rps_tui.ui.dialogs.editor import Editor
from rps_tui.ui.page import Page
from rps_tui.ui.widgets.form import Field
from rps_tui.ui.widgets.text_panel import TextPanel

_FLASH_SECONDS = 0.5


class ObserverPage(Page):
    LABEL = "Observe"
    ABOUT = (
        "Press one key for each round, and keep your eyes on the hands. Every round is saved "
        "before it is shown. To add many rounds at once, paste their letters."
    )

    def __init__(self) -> None:
        super().__init__()
        self._board, self._file = TextPanel("scoreboard"), TextPanel("file")
        self._flash: Timer | None = None
        self._bell = True

    def body(self) -> ComposeResult:
        yield self._board
        yield self._file

    def enter(self) -> None:
        self.desk.visit = None

    def urgent_commands(self) -> list[Command]:
        return [
            Command("a left", partial(self._log, "A"), "A wins"),
            Command("x down", partial(self._log, "X"), "a draw"),
            Command("b right", partial(self._log, "B"), "B wins"),
            Command("-", partial(self._log, MISSED), "a round that you missed", "Missed"),
        ]

    def commands(self) -> list[Command]:
        return [
            *self.urgent_commands(),
            Command("backspace", self._undo, "undo", "Undo"),
            Command("ctrl+y", self._redo, "redo", "Redo"),
            Command("ctrl+e", self._edit, "edit earlier rounds", "Edit"),
            Command("ctrl+g", self._set_up, "group name, planned length, bell", "Group"),
            Command("ctrl+c", self._copy, "copy the outcomes as one line", "Copy"),
            Command("ctrl+t", self._new_game, "start a new game", "New"),
            Command("ctrl+r", self._resume, "resume an unfinished game"),
        ]

    def redraw(self) -> None:
        self._board.show(partial(scoreboard, self.desk.own, self._flash is not None))
        self._file.show(self._paint_file)

    def notices(self) -> list[Text]:
        game, autosaver, found = self.desk.own, self.desk.autosaver, super().notices()
        if (source := self.desk.unfinished) and source.path:
            old = source.games[0]
            offer = f"Unfinished game: {old.name}, {old.n} / {old.planned}. ctrl+r resumes it."
            found.append(Text(offer, "chosen"))
        if autosaver.moved_from:
            moved = f"{autosaver.moved_from.name} is in use elsewhere, so this game has a new file."
            found.append(Text(moved, "bad"))
        if game.finished:
            found.append(
                Text(f"All {game.planned:,} rounds are in. More keys still count.", "chosen")
            )
        return found

    def pasted(self, text: str) -> None:
        try:
            source = games.open_text(text, "pasted")
            if len(source.games) > 1:
                raise UserError(f"it holds {len(source.games)} games; paste one, as one line")
            self._log(source.games[0].outcomes)
        except UserError as error:
            raise UserError(f"nothing was pasted: {error}") from None
        self.say(f"Pasted {source.summary()}. Backspace takes it back.")

    def _paint_file(self, width: int, height: int) -> Picture:
        autosaver = self.desk.autosaver
        if autosaver.problem:
            return []
        if autosaver.path is None:
            label, place = "The first round starts a file in ", autosaver.folder
        else:
            label, place = "File: ", autosaver.path
        shown, room = one_line(str(place)), max(width - len(label), 2)
        return [Text(label + (shown if len(shown) <= room else "…" + shown[1 - room :]), "faint")]

    def _log(self, letters: str) -> None:
        before = self.desk.own.n
        self.desk.history.log(letters)
        self.desk.save()
        game = self.desk.own
        if before < game.planned <= game.n or (self._bell and game.n // 10 > before // 10):
            self.app.bell()
        if self._flash:
            self._flash.stop()
        self._flash = self.set_timer(_FLASH_SECONDS, self._end_flash)

    def _end_flash(self) -> None:
        self._flash = None
        self.redraw()

    def _undo(self) -> None:
        if self.desk.history.undo():
            self.desk.save()
            self.say("Undone. ctrl+y brings it back.")

    def _redo(self) -> None:
        if self.desk.history.redo():
            self.desk.save()
        elif self.desk.history.lost_run():
            self.say("Nothing to redo here. ctrl+e can put back rounds that were undone earlier.")

    async def _edit(self) -> None:
        def keep(outcomes: str) -> None:
            if outcomes != self.desk.own.outcomes:
                self.desk.history.edit(outcomes)
                self.desk.save()
                self.say("Edited. Backspace takes the edit back.")

        await self.host.ask(Editor(self.desk.own.outcomes, self.desk.history.lost_run(), keep))

    async def _set_up(self) -> None:
        def accept(values: dict[str, str]) -> None:
            with parsing.in_field("planned"):
                planned = parsing.whole(values["planned"] or str(PLANNED))
            self.desk.amend(name=values["name"], planned=planned)
            self._bell = values["bell"] == "on"

        game = self.desk.own
        question = Question(
            "This group",
            "The bell rings every tenth round. At the planned length it always rings.",
            accept,
            Field("name", "Name", game.name),
            Field("planned", "Planned rounds", str(game.planned)),
            Field("bell", "Bell", "on" if self._bell else "off", ("on", "off")),
        )
        await self.host.ask(question)

    def _copy(self) -> None:
        import pyperclip  # The screen starts sooner without it.

        line = self.desk.own.outcomes
        if not line:
            raise UserError("there are no rounds to copy. To quit, press F10")

        def to_system_clipboard() -> None:
            with suppress(pyperclip.PyperclipException, OSError):
                pyperclip.copy(line)

        # The terminal's way works over SSH, and the system's in terminals that lack it.
        self.app.copy_to_clipboard(line)
        self.run_worker(to_system_clipboard, thread=True)
        self.say(f"Copied {wording.count(len(line), 'round')}. Quitting (F10) prints them too.")

    def _new_game(self) -> None:
        path = self.desk.autosaver.origin
        self.desk.new_game()
        if path and path.exists():
            self.say(f"A new game. The last one is in {files.display_path(path)}")

    def _resume(self) -> None:
        if (source := self.desk.unfinished) and source.path:
            self.desk.open(source.path)
