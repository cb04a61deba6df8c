"""The app: its five screens, and the keys that work on all of them."""

import os
import signal
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from textual import work
from textual.binding import Binding

from rps_tui import parsing
from rps_tui.drawing.style import ChartStyle
from rps_tui.files import disk
from rps_tui.sheets.opening import NO_OPTIONS, AmbiguousSheet, ReadOptions
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.lesson.state import Lesson
from rps_tui.ui.observer import ObserverScreen
from rps_tui.ui.screen import SCREEN_KEYS, LessonScreen
from rps_tui.ui.themes import THEMES, theme_for
from rps_tui.ui.workers import checkpoint

# These screens need NumPy, so they are imported after the observer screen has been drawn.
_LAZY_SCREENS = {
    "prior": ("rps_tui.ui.prior", "PriorScreen"),
    "analyse": ("rps_tui.ui.analysis.screen", "AnalysisScreen"),
    "class": ("rps_tui.ui.board.screen", "BoardScreen"),
    "play": ("rps_tui.ui.play", "PlayScreen"),
}
_IMPORTING = threading.Lock()  # Two threads that import NumPy at once can each see half of it.
_SECONDS_TO_EXIT = 3
_SYNCHRONISE_SECONDS = 0.5


def _import(module: str) -> ModuleType:
    with _IMPORTING:
        return import_module(module)


def _lazy_screen(module: str, name: str) -> LessonScreen:
    return getattr(_import(module), name)()


def _everywhere(keys: str, action: str, tooltip: str) -> Binding:
    return Binding(keys, action, tooltip=tooltip, show=False, priority=True)


class RpsApp(LessonApp):
    TITLE = "rps-tui"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # Opened by a slip, it would swallow the observer's keys.
    ALLOW_SELECT = False
    DEFAULT_MODE = "observe"
    MODES = {"observe": ObserverScreen} | {
        mode: partial(_lazy_screen, *where) for mode, where in _LAZY_SCREENS.items()
    }
    BINDINGS = [
        *(_everywhere(key, f"go('{m}')", m.capitalize()) for m, key in SCREEN_KEYS.items()),
        _everywhere("ctrl+n", "next_screen", "next screen"),
        _everywhere("ctrl+o", "browse", "open a file"),
        _everywhere("ctrl+s", "save", "save the prior"),
        _everywhere("f7", "restyle('light')", "light or dark"),
        _everywhere("f8", "restyle('plain')", "plain blocks"),
        _everywhere("f1", "help", "help"),
        _everywhere("f10,ctrl+q", "quit", "quit"),
        # These give way to a screen's own use of the key.
        Binding("escape,colon,menu", "menu", show=False),
        Binding("question_mark", "help", show=False),
        Binding("ctrl+c", "explain_quitting", show=False),
    ]

    def __init__(
        self,
        lesson: Lesson,
        start: str = "observe",
        style: ChartStyle | None = None,
        on_start: Callable[["RpsApp"], object] | None = None,
    ) -> None:
        """`on_start` is called, and awaited if need be, once the first screen is showing."""
        super().__init__(lesson)
        self._start, self._on_start = start, on_start
        self._terminal_restored = False
        self.animation_level = "none"
        for theme in THEMES:
            self.register_theme(theme)
        # Assigning the usual theme would have the style sheets parsed again before the first frame.
        self.set_reactive(RpsApp.theme, theme_for(ChartStyle(), no_color=False))
        self.stylesheet.set_variables(self.get_css_variables())
        self.set_reactive(RpsApp.chart_style, style or ChartStyle())
        self.watch_chart_style()

    def run_in_terminal(self) -> None:
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: self._exit_from_signal())
        self.run()

    def _exit_from_signal(self) -> None:
        # Textual waits for ever on a terminal that has stopped reading, and we would keep our lock.
        last_resort = threading.Timer(_SECONDS_TO_EXIT, self._end_process_if_stuck)
        last_resort.daemon = True
        last_resort.start()
        if self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.call_later, self._exit_now)

    def _end_process_if_stuck(self) -> None:
        if not self._terminal_restored:
            os._exit(1)

    async def run_async(self, **options: Any) -> None:
        await super().run_async(**options)
        self._terminal_restored = True

    async def _exit_now(self) -> None:
        await self.release_held_keys()
        await self.close_dialogs()
        self.exit()

    async def on_mount(self) -> None:
        self.set_interval(_SYNCHRONISE_SECONDS, self._synchronise)
        self.call_after_refresh(self._import_the_rest)
        await self.go(self._start)
        if self._on_start:
            self.call_next(self._on_start, self)

    @work(thread=True, name="imports", exit_on_error=False)
    def _import_the_rest(self) -> None:
        for module, _ in _LAZY_SCREENS.values():
            checkpoint()
            _import(module)
        checkpoint()
        _import("rps_tui.inference.diagnostics").load_estimators()

    def _synchronise(self) -> None:
        # While a dialog is open, the editor may be working on the rounds, so they must not change.
        log = self.lesson.log
        if len(self.screen_stack) == 1:
            before = log.session, log.autosaver.problem
            log.synchronise()
            if (log.session, log.autosaver.problem) != before:
                self.update_notices()

    # Screens and dialogs

    @property
    def main_screen(self) -> LessonScreen:
        """The screen under any dialogs."""
        screen = self.screen_stack[0]
        assert isinstance(screen, LessonScreen)
        return screen

    @property
    def front_screen(self) -> LessonScreen:
        """The screen that shows behind any dialog: the main one, or the joining screen over it."""
        return [screen for screen in self.screen_stack if isinstance(screen, LessonScreen)][-1]

    async def go(self, mode: str) -> None:
        await self.close_dialogs()
        if self.is_quitting:
            return
        if mode != self.current_mode:
            self.main_screen.leave()
            await self.switch_mode(mode)
        self.main_screen.enter()
        self.update_notices()

    async def close_dialogs(self, down_to: LessonScreen | None = None) -> None:
        while self.screen is not (down_to or self.main_screen):
            from rps_tui.ui.dialogs.dialog import Dialog  # No dialog is needed for the first frame.

            dialog = self.screen
            dialog.dismiss(dialog.result_if_interrupted() if isinstance(dialog, Dialog) else None)
            await self.deliver_results()

    def watch_notices(self) -> None:
        if self.is_running and self.screen_stack and self.front_screen.is_mounted:
            self.front_screen.draw_frame()

    def watch_chart_style(self) -> None:
        self.theme = theme_for(self.chart_style, self.no_color)

    # Actions

    async def action_go(self, mode: str) -> None:
        await self.go(mode)

    async def action_next_screen(self) -> None:
        await self.go({"observe": "prior", "prior": "analyse"}.get(self.current_mode, "observe"))

    def action_restyle(self, option: str) -> None:
        changed = {option: not getattr(self.chart_style, option)}
        self.chart_style = replace(self.chart_style, **changed)

    async def action_help(self) -> None:
        from rps_tui.ui.dialogs.help import Help

        was_open = isinstance(self.screen, Help)
        await self.close_dialogs(self.front_screen)
        if not was_open:
            await self.ask(Help(self.front_screen), self.press_key)

    async def action_menu(self) -> None:
        from rps_tui.ui.dialogs.help import Menu

        await self.ask(Menu(self.front_screen), self.press_key)

    def action_explain_quitting(self) -> None:
        self.say("To quit, press F10.")

    async def action_quit(self) -> None:
        await self.close_dialogs()
        self.exit_when_written()

    async def action_browse(self) -> None:
        from rps_tui.ui.dialogs.browser import Browser

        await self.close_dialogs(self.front_screen)
        await self.ask(Browser(self.lesson.folder), self.open_path)

    async def open_path(
        self, path: Path, group: str | None = None, options: ReadOptions = NO_OPTIONS
    ) -> None:
        """Open a file or folder on the screen that suits it, asking first if it reads two ways."""
        try:
            mode, note = self.lesson.open(path, group, options)
        except AmbiguousSheet as question:
            from rps_tui.ui.dialogs.reading import ReadingDialog

            await self.ask(ReadingDialog(question), partial(self.open_path, path, group))
        else:
            await self.go(mode)
            self.say(note)

    async def action_save(self) -> None:
        lesson = self.lesson
        if lesson.log.autosaver.problem:
            await self._ask_where_to_save()
        elif self.current_mode == "observe":
            self.say("Every round is saved automatically.")
        elif self.current_mode == "class":
            self.say("Your decisions about the class, and its prior, are saved automatically.")
        else:
            lesson.prior()  # Raises while the form holds a mistake.
            path = lesson.viewed.keep_prior()
            if path is None:
                self.say("The prior is the default one, so there is nothing to save.")
            elif not lesson.unsaved_warnings():
                self.say(f"The prior is kept in {disk.display_path(path)}")

    async def _ask_where_to_save(self) -> None:
        from rps_tui.ui.dialogs.form import FormDialog
        from rps_tui.ui.widgets.fields import TextField

        def move(values: dict[str, str]) -> bool:
            self.lesson.move_log_to(parsing.path(values["place"], self.lesson.folder))
            return True

        about = "Type a folder, or a new file name that ends in .json. It can be on a memory stick."
        place = TextField("place", "Save in", str(Path.home()))
        await self.close_dialogs(self.front_screen)
        await self.ask(FormDialog("Save in another place", about, [place], move))
