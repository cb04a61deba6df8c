"""The observer's screen. Nothing here shows an inference, or hints at the secret."""

from contextlib import suppress
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.reactive import var
from textual.timer import Timer

from rps_tui import parsing, wording
from rps_tui.drawing.layout import Picture
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.history import Draft
from rps_tui.game.session import PLANNED, one_line
from rps_tui.sheets import opening
from rps_tui.sheets.opening import NO_OPTIONS, AmbiguousSheet, ReadOptions
from rps_tui.ui.lesson.pasting import ROUND_KEYS
from rps_tui.ui.screen import LessonScreen
from rps_tui.ui.widgets.text_panel import TextPanel
from rps_tui.views.scoreboard import scoreboard

_FLASH_SECONDS = 0.5
_NOT_LOGGED_SECONDS = 3


class ObserverScreen(LessonScreen):
    MODE = "observe"
    quick_keys = ROUND_KEYS
    KEYS_THROUGH_HELP = ("a", "left", "x", "down", "b", "right", "minus", "question_mark")
    BINDINGS = [
        Binding("a,left", "log('A')", tooltip="A wins", show=False),
        Binding("x,down", "log('X')", tooltip="a draw", show=False),
        Binding("b,right", "log('B')", tooltip="B wins", show=False),
        Binding("minus,question_mark", "log('?')", "Missed", tooltip="a round that you missed"),
        Binding("backspace", "undo", "Undo", tooltip="undo"),
        Binding("ctrl+y", "redo", "Redo", tooltip="redo"),
        Binding("ctrl+e", "edit", "Edit", tooltip="edit earlier rounds"),
        Binding("ctrl+g", "set_up", "Group", tooltip="name, planned length, bell"),
        Binding("ctrl+c", "copy", tooltip="copy the outcomes", show=False),
        Binding("ctrl+t", "new_game", tooltip="start a new game", show=False),
        Binding("ctrl+r", "resume", tooltip="resume an unfinished game", show=False),
    ]

    flashing = var(False, init=False)  # The latest round stands out for a moment.
    not_logged: var[tuple[str, ...]] = var((), init=False)  # Recent keys that did nothing.

    def __init__(self) -> None:
        super().__init__()
        self._scoreboard, self._file = TextPanel(id="scoreboard"), TextPanel(id="file")
        self._resets: dict[str, Timer] = {}
        self._bell_at_tens = True

    def compose_body(self) -> ComposeResult:
        yield self._scoreboard
        yield self._file

    def enter(self) -> None:
        self.lesson.view_logged_game()

    def help_text(self) -> str:
        return (
            "Two people play, and you record who wins each round. Press one key for each "
            "round, and keep your eyes on the hands. Every round is saved before it is shown. To "
            "add many rounds at once, paste their letters. ^ means the Ctrl key."
        )

    # Drawing

    def draw_frame(self) -> None:
        super().draw_frame()
        self._scoreboard.show(partial(scoreboard, self.lesson.log.session, self.flashing))
        self._file.show(self._paint_file)

    watch_flashing = watch_not_logged = draw_frame

    def own_notices(self) -> list[Text]:
        log, unfinished, notices = self.lesson.log, self.lesson.unfinished, []
        if self.not_logged:
            notices.append(Text(f"Key not logged: {' '.join(self.not_logged)}", "chosen_bad"))
        if unfinished and not log.changed:
            old = unfinished.games[0]
            offer = f"Unfinished game: {old.name}, {old.n} / {old.planned}. ctrl+r resumes it."
            notices.append(Text(offer, "chosen"))
        if old_file := log.autosaver.moved_from:
            moved = f"{old_file.name} is in use elsewhere, so this game has a new file."
            notices.append(Text(moved, "bad"))
        if log.session.phone_owns:
            shared = "A phone logs this game. If you change a round here, the phone must stop."
            notices.append(Text(shared, "bad"))
        if log.session.late_turns:
            late = "A phone has sent late changes. To see them, press m on the class's board."
            notices.append(Text(late, "bad"))
        if log.session.finished:
            done = f"All {log.session.planned:,} rounds are recorded. A key still adds another."
            notices.append(Text(done, "chosen"))
        if not (log.session.n or log.changed or unfinished):
            notices.append(Text("Learning alone? Quit, and run: rps-tui learn"))
        return notices

    def _paint_file(self, width: int, height: int) -> Picture:
        autosaver = self.lesson.log.autosaver
        if autosaver.problem:
            return []
        label = "File: " if autosaver.path else "The first round starts a file in "
        place, room = one_line(str(autosaver.path or autosaver.folder)), max(width - len(label), 2)
        return [Text(label + (place if len(place) <= room else "…" + place[1 - room :]), "faint")]

    def _reset_later(self, name: str, seconds: float, value: object) -> None:
        """Set a reactive after a delay, in place of any earlier such request."""
        if name in self._resets:
            self._resets[name].stop()
        self._resets[name] = self.set_timer(seconds, partial(setattr, self, name, value))

    # Logging

    def action_log(self, letters: str) -> None:
        log = self.lesson.log
        before = log.session.n
        log.log(letters)
        now, planned = log.session.n, log.session.planned
        if before < planned <= now or (self._bell_at_tens and now // 10 > before // 10):
            self.app.bell()
        self.flashing = True
        self._reset_later("flashing", _FLASH_SECONDS, False)

    def on_key(self, event: events.Key) -> None:
        """Report a key that has no binding. What was meant by it is never guessed."""
        name = event.character if event.is_printable and event.key != "space" else event.key
        self.not_logged = (*self.not_logged[-11:], one_line(name or ""))
        self._reset_later("not_logged", _NOT_LOGGED_SECONDS, ())
        self.app.bell()

    async def paste(self, text: str, options: ReadOptions = NO_OPTIONS) -> None:
        try:
            found = opening.open_text(text, "pasted", options)
            if found.bad_rows:
                raise UserError(found.bad_rows[0].message)
            if len(found.games) > 1:
                raise UserError(f"it holds {len(found.games)} games; paste one, as one line")
            self.action_log(found.games[0].outcomes)
        except AmbiguousSheet as question:
            from rps_tui.ui.dialogs.reading import ReadingDialog

            dialog = ReadingDialog(question, one_game=True)
            await self.app.ask(dialog, partial(self.paste, text))
        except UserError as error:
            self.app.bell()
            raise UserError(f"nothing was pasted: {error}") from None
        else:
            self.app.say(f"Pasted {found.summary()}. Backspace takes it back.")

    def action_undo(self) -> None:
        if self.lesson.log.undo():
            self.app.say("Undone. ctrl+y brings it back.")

    def action_redo(self) -> None:
        if not self.lesson.log.redo() and self.lesson.log.lost_run:
            self.app.say("Nothing to redo here. ctrl+e can put back rounds undone earlier.")

    async def action_edit(self) -> None:
        from rps_tui.ui.dialogs.editor import Editor

        log = self.lesson.log
        draft = Draft(log.session.outcomes, log.lost_run)

        def finish(keep: bool) -> None:
            if keep and log.edit(draft.outcomes, draft.deleted):
                self.app.say("Edited. Backspace takes the edit back.")
            elif not keep and log.offer_edit(draft.outcomes):
                self.app.say("The edit was dropped. ctrl+y applies it after all.")

        await self.app.ask(Editor(draft), finish)

    async def action_set_up(self) -> None:
        from rps_tui.ui.dialogs.form import FormDialog
        from rps_tui.ui.widgets.fields import ChoiceField, TextField

        log = self.lesson.log

        def apply(values: dict[str, str]) -> bool:
            log.amend(name=values["name"], planned=parsing.whole(values["planned"] or str(PLANNED)))
            self._bell_at_tens = values["bell"] == "on"
            return True

        fields = (
            TextField("name", "Name", log.session.name),
            TextField("planned", "Planned rounds", str(log.session.planned), parse=parsing.whole),
            ChoiceField("bell", "Bell", ("on", "off"), "on" if self._bell_at_tens else "off"),
        )
        about = "The bell rings every tenth round. At the planned length it always rings."
        await self.app.ask(FormDialog("This group", about, fields, apply))

    def action_copy(self) -> None:
        import pyperclip  # The screen starts sooner without it.

        line = self.lesson.log.session.outcomes
        if not line:
            raise UserError("there are no rounds to copy. To quit, press F10")

        def to_system_clipboard() -> None:
            with suppress(pyperclip.PyperclipException, OSError):
                pyperclip.copy(line)

        # The terminal's way works over SSH, and the system's in terminals that lack it.
        self.app.copy_to_clipboard(line)
        self.run_worker(to_system_clipboard, "copy", thread=True, exit_on_error=False)
        self.app.say(f"Copied {wording.count(len(line), 'round')}. Quitting (F10) prints them too.")

    def action_new_game(self) -> None:
        path = self.lesson.log.autosaver.origin
        self.lesson.new_game()
        if path and path.exists():
            self.app.say(f"A new game. The last one is in {disk.display_path(path)}")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "resume" or bool(self.lesson.unfinished and not self.lesson.log.changed)

    def action_resume(self) -> None:
        assert self.lesson.unfinished and self.lesson.unfinished.path
        self.lesson.open(self.lesson.unfinished.path)
