"""What screens, dialogs and widgets may ask of the app."""

import inspect
import os
from asyncio import CancelledError
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.reactive import var
from textual.screen import Screen
from textual.worker import Worker, WorkerCancelled

from rps_tui import wording
from rps_tui.drawing.style import ChartStyle
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.ui.keyboard import KeyboardApp
from rps_tui.ui.lesson.state import Lesson

T = TypeVar("T")

_KEY_NAMES = {"enter": "Enter", "escape": "Esc", "backspace": "Bksp", "delete": "Del"}
_KEY_NAMES |= {"pagedown": "PgDn"}


class LessonApp(KeyboardApp):
    chart_style = var(ChartStyle(), init=False)
    notices: var[tuple[Text, ...]] = var((), always_update=True)  # For the foot of every screen.

    def __init__(self, lesson: Lesson) -> None:
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.lesson = lesson
        self.faults: list[BaseException] = []  # Our own errors, shown as a line and not a crash.
        self._message = Text()
        self._writing: dict[str, Worker[Path]] = {}
        self._quit_when_written = False

    async def go(self, mode: str) -> None:
        """Show one of the main screens: observe, prior, analyse, class or play."""
        raise NotImplementedError

    async def ask(
        self, dialog: Screen[T | None], then: Callable[[T], object] | None = None
    ) -> None:
        """Open a dialog. Unless it is cancelled, `then` gets its result, and may be async."""

        async def deliver(result: T | None) -> None:
            with self.reporting_errors():
                if then and result is not None and inspect.isawaitable(done := then(result)):
                    await done
            self.update_notices()

        if not self.is_quitting:
            await self.push_screen(dialog, deliver)

    def get_key_display(self, binding: Binding) -> str:
        """Return a key's name for the footer and the help, such as "Enter" and not a symbol."""
        key = binding.key
        name = key.upper() if key[1:].isdigit() else _KEY_NAMES.get(key)
        return binding.key_display or name or super().get_key_display(binding)

    # Messages

    def say(self, message: str, style: str = "strong") -> None:
        """Show a message at the foot of the screen, until the next key."""
        self._message = Text(message, style)
        self.update_notices()

    def update_notices(self) -> None:
        notices = [Text(warning, "chosen_bad") for warning in self.lesson.unsaved_warnings()]
        if self._message:
            notices.append(self._message)
        if self._writing:
            quitting = " The app quits when that is done. F10 again quits without it."
            then = quitting if self._quit_when_written else ""
            notices.append(Text(f"Writing {' and '.join(self._writing)}…{then}", "chosen"))
        self.notices = tuple(notices)

    def guide(self) -> list[Text]:
        """Return the tour's lines, which replace a screen's own notices. Otherwise, none."""
        return []

    def report_error(self, error: BaseException) -> None:
        """Turn an error into a message. This is the one place where the app does so."""
        if isinstance(error, UserError):
            self.say(wording.sentence(str(error)), "bad")
        elif not isinstance(error, WorkerCancelled | CancelledError):
            self.faults.append(error)
            self.say(f"A fault in the program: {error!r}", "bad")

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.report_error(error)

    async def handle_input(self, event: events.Key | events.Paste) -> None:
        self._message = Text()
        with self.reporting_errors():
            await super().handle_input(event)
        self.update_notices()

    # Writing reports and exports

    def write_file(self, what: str, name: Path, contents: Callable[[], Iterable[bytes]]) -> None:
        """Write a file in a worker, under `name` or the next free name like it, and say where.

        Asking for the same `what` again while it is being written changes nothing.
        """

        def write() -> Path:
            chunks = list(contents())
            with disk.naming_errors(name.parent):
                path = next(disk.unused_paths(name.parent, name.stem, name.suffix))
            disk.write_new(path, chunks)
            return path

        if what not in self._writing:
            self._writing[what] = self.run_worker(write, what, thread=True, exit_on_error=False)
            self.update_notices()

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        worker = event.worker
        if not worker.is_finished:
            return
        if self._writing.pop(worker.name, None) is None:
            if worker.error:
                self.report_error(worker.error)
            return
        if worker.result:
            line = f"Wrote {disk.display_path(worker.result)}"
        else:
            line = wording.sentence(f"{worker.name} was not written: {worker.error}")
        if worker.error and not isinstance(worker.error, UserError):
            self.report_error(worker.error)
        self.lesson.exit_lines.append(line)
        self.say(line, "strong" if worker.result else "bad")
        if self._quit_when_written and not self._writing:
            self.exit()

    def exit_when_written(self) -> None:
        """Quit when no file is being written. A second call quits without waiting."""
        if self._writing and not self._quit_when_written:
            self._quit_when_written = True
        else:
            self.exit()
