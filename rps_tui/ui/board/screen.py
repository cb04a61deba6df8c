"""The Class screen: what each of the board's keys does."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.reactive import var

from rps_tui import wording
from rps_tui.classroom.adding import save_lines_from_files
from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.groups import Group
from rps_tui.classroom.reading.records import Unread
from rps_tui.drawing.layout import fit_width
from rps_tui.errors import UserError
from rps_tui.sheets.opening import ReadOptions
from rps_tui.ui.board import keys, notes, writing
from rps_tui.ui.board.adding import Adding
from rps_tui.ui.board.answers import AnswerTyping, RoundAnswer
from rps_tui.ui.board.phones import phone_control, take_from_phone
from rps_tui.ui.board.replay import Replay
from rps_tui.ui.board.reveal import ask_to_reveal
from rps_tui.ui.board.views import (
    ANSWERS,
    CLOSER,
    GROUPS,
    HOW_MANY,
    NEED_POOLING,
    ORDERS,
    BoardViews,
)
from rps_tui.ui.board.watcher import ClassWatcher
from rps_tui.ui.dialogs.dialog import ConfirmDialog
from rps_tui.ui.dialogs.form import FormDialog
from rps_tui.ui.phones.control import PhoneControl
from rps_tui.ui.screen import LessonScreen
from rps_tui.ui.widgets.fields import TextField

_SCAN_SECONDS = 1.0


class BoardScreen(LessonScreen):
    MODE = "class"
    CSS_PATH = "board.tcss"
    BINDINGS = keys.BINDINGS

    view = var(GROUPS, init=False)

    def __init__(self) -> None:
        super().__init__()
        self._watcher, self._replay = ClassWatcher(), Replay()
        self._views = BoardViews(self._watcher, self._replay)
        self._table = self._views.table
        self._phones: PhoneControl | None = None
        self._assumed: object = None  # The decisions that the pooled answer depends on.

    def compose_body(self) -> ComposeResult:
        yield from (self._views, self._watcher, self._replay)

    def help_text(self) -> str:
        return keys.HELP[self.view]

    def caption(self) -> str:
        state = self.lesson.classroom.state
        groups = wording.count(sum(group.counted for group in state.groups), "group")
        on = "Phones on" if self._phones and self._phones.running else ""
        about = ", ".join(part for part in (on, state.title, state.date) if part)
        about = fit_width(about, self.size.width - 57 - len(groups)).plain.rstrip()
        return f"{about} · {groups}" if about else groups

    def own_notices(self) -> list[Text]:
        classroom = self.lesson.classroom
        warnings = [Text(f"{warning}.", "bad") for warning in classroom.warnings]
        return warnings + notes.about_late_changes(classroom.state.groups)

    # Following the class

    @property
    def _classroom(self) -> Classroom:
        return self._wait_for_rows()

    def _wait_for_rows(self) -> Classroom:
        """Return the class. If a key has come before the first scan ended, scan now."""
        classroom = self.lesson.classroom
        if not classroom.scanned:
            classroom.scan()
        if not self._table.items:
            self._views.draw()
        return classroom

    def on_mount(self) -> None:
        self._scanning = self.set_interval(_SCAN_SECONDS, self._tick, pause=True)

    def enter(self) -> None:
        if self._watcher.classroom is not self.lesson.classroom:
            if self._phones:
                self._phones.stop()
            self._phones, self.view = None, GROUPS
            self._replay.stop()
            self._watcher.follow(self.lesson.classroom)
        self._scanning.resume()
        self._after_decision()

    def leave(self) -> None:
        self._scanning.pause()
        try:
            self._wait_for_rows()  # The Prior screen needs the class file to have been read.
            row = self._table.current
            self.lesson.view_group(row.id if isinstance(row, Group) else None)
        except UserError:  # The class cannot be read, or that group's file has just gone.
            self.lesson.view_logged_game()

    def _tick(self) -> None:
        self._watcher.scan()
        if self.is_active:
            self.app.update_notices()  # A save that failed may since have worked.

    def _after_decision(self) -> None:
        classroom = self.lesson.classroom
        assumed = classroom.class_prior.chosen, classroom.countings
        if assumed != self._assumed:
            self._assumed = assumed
            self._watcher.drop_pooled()
            self._replay.stop()
        self._views.draw()
        self.call_after_refresh(self._watcher.scan)  # Or its thread would hold up the drawing.

    @on(ClassWatcher.Changed)
    @on(Replay.Advanced)
    def _show_progress(self) -> None:
        self._watcher.pooling_is_awaited = self.is_current and self.view in NEED_POOLING
        together = self._watcher.pooled
        if not self._replay.under_way and together and self._replay.groups:
            games = [[each.own for each in of] for of in (together.counted, self._replay.groups)]
            if games[0] != games[1]:
                self._replay.stop()  # It has ended, and the class has moved on.
        if self.is_current:  # The joining screen covers it, and needs the time.
            self._views.draw()
            self.app.update_notices()

    def on_screen_resume(self) -> None:
        self.watch_view(self.view)

    def watch_view(self, view: int) -> None:
        self._views.view, self._watcher.pooling_is_awaited = view, view in NEED_POOLING
        self.call_after_refresh(self._watcher.catch_up)
        self._views.draw()
        self.refresh_bindings()

    # Looking

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "name_moves" and self.lesson.secret_shown:
            return False
        return self.view in keys.VIEWS_OF_ACTIONS.get(action, keys.HELP)

    def action_view(self, view: int) -> None:
        self.view = view

    def action_open_answers(self) -> None:
        self.view = ANSWERS

    def action_close_answers(self) -> None:
        self.view = CLOSER

    def action_details(self) -> None:
        self._views.with_details ^= {self.view}
        self._views.draw()

    def action_move(self, by: int) -> None:
        self._wait_for_rows()
        self._table.cursor += by

    def action_order(self) -> None:
        orders = list(ORDERS)
        self._views.order = orders[(orders.index(self._views.order) + 1) % len(orders)]
        self._views.draw()
        self.app.say(f"Ordered by {self._views.order}")

    def action_hide_verdicts(self) -> None:
        self.lesson.verdict_hidden = not self.lesson.verdict_hidden
        self._views.draw()

    async def action_name_moves(self) -> None:
        def show(_: bool) -> None:
            self.lesson.secret_shown = True
            self._views.with_details.add(HOW_MANY)
            self.watch_view(self.view)

        about = "This gives away the secret of the cards. Press Enter once all have played."
        await self.app.ask(ConfirmDialog("Name the moves?", about), show)

    async def action_reveal(self) -> None:
        def show() -> None:
            if self.view == GROUPS:  # In the others, the reveal adds to what is there.
                self.view = CLOSER
            self._after_decision()

        await ask_to_reveal(self.app, self._classroom, show)

    async def action_open(self) -> None:
        row = self._row()
        if isinstance(row, Group):
            await self.app.go("analyse")
        elif row.row:
            await self._adding().correct(row)
        elif row.file.question:
            from rps_tui.ui.dialogs.reading import ReadingDialog

            await self.app.ask(ReadingDialog(row.file.question), partial(self._read_as, row))
        else:
            raise UserError(row.message)

    async def action_log(self) -> None:
        async def log() -> None:
            record = self._classroom.record(group.id)
            assert record.file.path
            options = self._classroom.options_for(record.file.path)
            self.lesson.log_to(record.file, record.game, options)
            await self.app.go("observe")

        group = self._group()
        await take_from_phone(self.app, self._classroom, group, log)

    def _row(self) -> Group | Unread:
        self._wait_for_rows()
        if self._table.current is None:
            raise UserError("there are no groups yet")
        return self._table.current

    def _group(self) -> Group:
        if isinstance(row := self._row(), Unread):
            raise UserError("there is no game in this row")
        return self._classroom.group(row.id)

    # The replay

    def action_replay(self) -> None:
        if not (self._watcher.fitted and self._watcher.fitted.counted):
            raise UserError("there are no groups yet")
        self._replay.start(self._watcher.fitted.counted)

    def action_pause(self) -> None:
        self._replay.paused = not self._replay.paused
        self._views.draw()

    def action_step(self) -> None:
        if self._replay.under_way:
            self._replay.advance()
        else:
            self.action_replay()
        self._replay.paused = True

    # Deciding

    def action_leave_out(self) -> None:
        if isinstance(row := self._row(), Unread):
            self._classroom.dismiss(row, None if row.left_out else "left out")
        else:
            self.app.say(self._classroom.toggle_left_out(self._group().id))
        self._after_decision()

    def action_count(self) -> None:
        counting = self._classroom.next_counting(self._group().id)
        if counting is None:
            raise UserError("this game has no copy")
        counting[1]()
        self._after_decision()

    async def action_late_changes(self) -> None:
        from rps_tui.ui.dialogs.late_changes import ask_about_late_changes

        group = save_lines_from_files(self._classroom, self._group())
        await ask_about_late_changes(self.app, group, self._after_decision)

    def _answer_typing(self) -> AnswerTyping:
        return AnswerTyping(self.app, self._classroom, self._table, self._after_decision)

    def action_tell(self, holder: str | None) -> None:
        self._answer_typing().set_holder(self._group(), holder)

    async def action_type_round(self, answer: RoundAnswer) -> None:
        await self._answer_typing().ask_for_round(self._group(), answer)

    def action_undo(self) -> None:
        self.app.say(f"Undid {self._classroom.undo()}.")
        self._after_decision()

    async def action_rename(self) -> None:
        group = self._group()
        about = f"{group.source} is not changed. An empty name brings back the one in it."
        await self._ask("Rename", about, partial(self._classroom.rename, group.id), name=group.name)

    async def action_heading(self) -> None:
        classroom, about = self._classroom, "These go at the top of its report."
        title, date = classroom.state.title, classroom.state.date
        await self._ask("The class", about, classroom.set_heading, title=title, date=date)

    async def _ask(self, heading: str, about: str, decide: Callable[..., None], **now: str) -> None:
        """Show a form with the texts in `now`, and call `decide` with their new values."""

        def read(values: dict[str, str]) -> bool:
            decide(**values)
            return True

        fields = [TextField(name, name.capitalize(), text) for name, text in now.items()]
        await self.app.ask(
            FormDialog(heading, about, fields, read), lambda _: self._after_decision()
        )

    def _read_as(self, sheet: Unread, options: ReadOptions) -> None:
        self._classroom.choose_reading(sheet, options)
        self._after_decision()

    # Adding groups

    def _adding(self) -> Adding:
        def show(group: Group) -> None:
            self.view = GROUPS
            self._after_decision()
            self._table.move_to(group.id)

        return Adding(self.app, self._classroom, show)

    async def action_add(self) -> None:
        await self._adding().type()

    @property
    def quick_keys(self) -> str:
        return "ab-" if self.view == ANSWERS else ""

    async def paste(self, text: str) -> None:
        await self._adding().paste(text)

    async def action_phones(self, ask: bool = True) -> None:
        self._phones = self._phones or phone_control(
            self.app,
            self._classroom,
            on_change=self._watcher.scan,
            after_decision=self._after_decision,
            pooled=lambda: self._watcher.pooled,
        )
        await self._phones.show(ask)

    # Writing

    def action_write_report(self) -> None:
        writing.write_report(self.app, self._classroom)

    def action_write_csv(self) -> None:
        writing.write_csv(self.app, self._classroom)
