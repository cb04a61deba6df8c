"""The frame of the main screens: their tabs above, and notices and keys below."""

from functools import partial

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, Vertical
from textual.screen import Screen
from textual.worker import Worker

from rps_tui import wording
from rps_tui.drawing.layout import Picture, fit_width, wrapped
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.lesson.state import Lesson
from rps_tui.ui.resizing import IgnoresStaleSizes
from rps_tui.ui.widgets.key_tabs import KeyFooter, KeyTabs
from rps_tui.ui.widgets.text_panel import TextPanel

SCREEN_KEYS = {"observe": "f2", "prior": "f3", "analyse": "f4", "class": "f5", "play": "f6"}


def unlisted(keys: str, action: str, tooltip: str = "") -> Binding:
    """A binding that is left out of the footer. With a tooltip, it is in the help and the menu."""
    return Binding(keys, action, tooltip=tooltip, show=False)


class LessonScreen(IgnoresStaleSizes, Screen[None], inherit_bindings=False):
    """A main screen. The footer shows its bindings' descriptions, and the menu their tooltips."""

    MODE = ""  # One of SCREEN_KEYS.
    KEYS_THROUGH_HELP: tuple[str, ...] = ()  # Keys that close the help or the menu, and still act.
    AUTO_FOCUS = ""

    app = getters.app(LessonApp)

    @property
    def lesson(self) -> Lesson:
        return self.app.lesson

    def compose(self) -> ComposeResult:
        with HorizontalGroup(id="top"):
            tabs = {key: mode.capitalize() for mode, key in SCREEN_KEYS.items()}
            yield KeyTabs(tabs, SCREEN_KEYS[self.MODE], id="screens")
            yield TextPanel(id="caption")
        with Vertical(id="body"):
            yield from self.compose_body()
        yield TextPanel(id="notices", classes="fit")
        yield KeyFooter(with_app_keys=True)

    def compose_body(self) -> ComposeResult:
        yield from ()

    # ScreenResume and ScreenSuspend are queued, so in a burst they come after the next key.
    def enter(self) -> None:
        """Called as this screen comes to the front, before any key reaches it."""

    def leave(self) -> None:
        """Called before another main screen takes its place, and before quitting."""

    def help_text(self) -> str:
        """What F1 says above the keys."""
        raise NotImplementedError

    def caption(self) -> str:
        """Return the text at the top right. If it is too long, only its last part is shown."""
        game = self.lesson.viewed.session
        rounds = wording.count(game.n, "round")
        name = fit_width(game.name, max(self.size.width - 55 - len(rounds), 15)).plain.rstrip()
        return f"{name} · {rounds}" if name else rounds

    def own_notices(self) -> list[Text]:
        """Lines for the foot of this screen, under the app's."""
        return []

    def draw_frame(self) -> None:
        """Draw the caption and the notices. The app has this done after every key."""
        notices = [*self.app.notices, *(self.app.guide() or self.own_notices())]
        most = max(self.app.size.height // 4, 4)
        self.query_one("#caption", TextPanel).show(partial(_right_aligned, self.caption()))
        self.query_one("#notices", TextPanel).show(partial(_first_rows, notices, most))

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        """Report what a worker raised. Start workers with `exit_on_error=False`."""
        if event.worker.is_finished and event.worker.error:
            self.app.report_error(event.worker.error)


def _right_aligned(text: str, width: int, height: int) -> Picture:
    line = Text(text)
    if line.cell_len > width:
        line = Text(text.rpartition(" · ")[2])
    line.align("right", width)
    return [line if len(line.plain.lstrip()) > 5 else Text()]


def _first_rows(notices: list[Text], most: int, width: int, height: int) -> Picture:
    return [row for text in notices for row in wrapped(text, width)][:most]
