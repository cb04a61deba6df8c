"""The app: its screens, and the one queue that every key goes through.

Textual hands a key to the focused widget, which handles it some time later. In a burst, keys for
different screens could then overtake each other. Here each is finished before the next is begun.
"""

import asyncio
import gc
import inspect
import os
import signal
import sys
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module

from rich.text import Text
from textual import events
from textual.app import App
from textual.widgets import Input

from rps_tui import wording
from rps_tui.charts.style import ChartStyle
from rps_tui.errors import UserError
from rps_tui.ui import saving
from rps_tui.ui.commands import Command
from rps_tui.ui.desk import Lesson
from rps_tui.ui.dialogs.help import Help
from rps_tui.ui.jobs import Failed
from rps_tui.ui.page import Page
from rps_tui.ui.surface import Surface
from rps_tui.ui.themes import THEMES, theme_for
from rps_tui.ui.widgets.bar import Bar
from rps_tui.ui.writer import Writer

# A screen's key, label, module and class. All but the first need NumPy, so they load behind it.
PAGES = {
    "observe": ("f2", "Observe", "observer", "ObserverPage"),
    "prior": ("f3", "Prior", "prior", "PriorPage"),
    "analyse": ("f4", "Analyse", "analysis.page", "AnalysisPage"),
    "class": ("f5", "Class", "board.page", "BoardPage"),
    "play": ("f6", "Play", "play", "PlayPage"),
}
_SECONDS_TO_EXIT = 3
_NEXT = {"observe": "prior", "prior": "analyse"}


class RpsApp(App[None], inherit_bindings=False):
    TITLE = "rps-tui"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(
        self, desk: Lesson, start: str = "observe", look: ChartStyle | None = None
    ) -> None:
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.desk, self.look, self.place = desk, look or ChartStyle(), start
        self.faults: list[Exception] = []  # Our own errors, shown as a line and not a traceback.
        self.animation_level = "none"
        self.writer, self.quitting = Writer(self._written), False
        self._pages: dict[str, Page] = {}
        self._loading: asyncio.Future[None] | None = None
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = theme_for(self.look, self.no_color)

    def run_in_terminal(self) -> None:
        # A busy thread hands the interpreter back after this long; a key needs it many times.
        sys.setswitchinterval(0.001)
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: self._exit_from_signal())
        self.run()

    def _exit_from_signal(self) -> None:
        # Textual waits for ever to write to a terminal that has gone, and we would keep our lock.
        last_resort = threading.Timer(_SECONDS_TO_EXIT, os._exit, [1])
        last_resort.daemon = True
        last_resort.start()
        if self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.exit)

    # Screens

    @property
    def page(self) -> Page:
        return self._pages[self.place]

    async def on_mount(self) -> None:
        await self.go(self.place)
        self.set_timer(0.2, self._start_loading)

    def _start_loading(self) -> None:
        self.run_worker(self._load_the_rest)  # type: ignore[arg-type]

    async def _load_the_rest(self) -> None:
        """Now, while nothing else is busy, and not when the sampler first wants its ESS."""
        await asyncio.shield(self._load_pages())
        await asyncio.to_thread(import_module("rps_tui.inference.diagnostics").estimators)
        gc.freeze()  # Or each full collection walks every imported object, and holds up a key.

    async def go(self, place: str) -> None:
        if place not in self._pages:
            if place != "observe":
                await self._load_pages()
            module, name = PAGES[place][2:]
            self._pages[place] = getattr(import_module(f"rps_tui.ui.{module}"), name)()
            self.install_screen(self._pages[place], place)
        with self.batch_update():
            await self._bring_forward(place)

    async def _bring_forward(self, place: str) -> None:
        if len(self.screen_stack) > 1:
            self.page.leave()
            await self.close_dialogs()
            self.place = place
            await self.switch_screen(place)
        else:
            await self.push_screen(place)
        self.page.enter()
        self.page.say(self.desk.news)
        self.desk.news = ""
        self._redraw()

    async def ask(self, dialog: Surface) -> None:
        await self.close_dialogs()
        await self.push_screen(dialog)
        dialog.enter()

    async def close_dialogs(self) -> None:
        while len(self.screen_stack) > 2:
            await self.pop_screen()

    def _load_pages(self) -> asyncio.Future[None]:
        def load() -> None:
            for _, _, module, _ in PAGES.values():
                import_module(f"rps_tui.ui.{module}")

        self._loading = self._loading or asyncio.ensure_future(asyncio.to_thread(load))
        return self._loading

    # Commands

    def screen_commands(self) -> list[Command]:
        return [
            Command(key, partial(self.go, place), label=label)
            for place, (key, label, _, _) in PAGES.items()
        ]

    def footer_commands(self) -> list[Command]:
        return [
            Command("f1", self._help, "this help", "Help"),
            Command("f10 ctrl+q", self._quit, "quit", "Quit"),
        ]

    def commands(self) -> list[Command]:
        """These work everywhere, even inside a text field."""
        return [
            *self.screen_commands(),
            Command("ctrl+n", lambda: self.go(_NEXT.get(self.place, "observe")), "next screen"),
            Command("ctrl+o", partial(saving.browse, self), "open a file"),
            Command("ctrl+s", partial(saving.save, self), "keep the prior"),
            Command("f7", lambda: self._restyle(light=not self.look.light), "light or dark"),
            Command("f8", lambda: self._restyle(plain=not self.look.plain), "plain blocks"),
            *self.footer_commands(),
        ]

    def _quit(self) -> None:
        if self.writer.pending and not self.quitting:
            self.quitting = True
        else:
            self.exit()

    def _written(self, message: str) -> None:
        self.page.say(message)
        if self.quitting and not self.writer.pending:
            self.exit()

    async def _help(self) -> None:
        await (self.close_dialogs() if isinstance(self.screen, Help) else self.ask(Help(self.page)))

    def _restyle(self, **changes: bool) -> None:
        self.look = replace(self.look, **changes)
        self.theme = theme_for(self.look, self.no_color)
        self.page.redraw()
        for widget in self.screen.query("*"):
            widget.refresh()

    # The queue

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        screen = self.screen
        ours = screen.commands() if isinstance(screen, Surface) else []
        ours.append(Command("ctrl+c", partial(self.page.say, "To quit, press F10.")))
        key = _name(event) if isinstance(event, events.Key) else ""
        if command := next((c for c in self.commands() + ours if c.answers(key)), None):
            await self.perform(command.run)
        elif not isinstance(screen, Surface):
            await super().on_event(event)  # The file browser is a library's.
        elif isinstance(event, events.Paste):
            await self.perform(partial(screen.pasted, event.text))
        elif isinstance(self.focused, Input):
            await self.perform(partial(self._type, self.focused, event))

    async def _type(self, field: Input, event: events.Key) -> None:
        if event.is_printable and event.character:
            field.replace(event.character, *field.selection)
        elif (bound := self.active_bindings.get(event.key)) and bound.node is field:
            await self.run_action(bound.binding.action, field)

    async def on_bar_clicked(self, message: Bar.Clicked) -> None:
        await self.perform(message.command.run)

    async def perform(self, action: Callable[[], object]) -> None:
        self.page.message = Text()
        try:
            if inspect.isawaitable(result := action()):
                await result
            self._redraw()
        except Exception as error:
            self.on_failed(Failed(error))

    def on_failed(self, message: Failed) -> None:
        """The one place where an error becomes a message."""
        if isinstance(message.error, UserError):
            self.page.say(wording.sentence(str(message.error)), "bad")
        else:
            self.faults.append(message.error)
            self.page.say(f"A fault in the program: {message.error!r}", "bad")

    def _redraw(self) -> None:
        if isinstance(self.screen, Surface):
            self.screen.redraw()
        self.page.redraw_frame()


def _name(event: events.Key) -> str:
    """The same with Caps Lock on or off."""
    if event.is_printable and event.character and event.key != "space":
        return event.character.lower()
    return event.key.lower()
