"""A framed modal dialog. Open one with `app.ask`; it dismisses with None if it is cancelled."""

from typing import TypeVar

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen

from rps_tui.drawing.layout import wrapped
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.resizing import IgnoresStaleSizes
from rps_tui.ui.widgets.key_tabs import KeyFooter
from rps_tui.ui.widgets.text_panel import TextPanel

T = TypeVar("T")


class Dialog(IgnoresStaleSizes, ModalScreen[T | None], inherit_bindings=False):
    AUTO_FOCUS = ""
    BINDINGS = [Binding("escape", "cancel", "Cancel")]

    app = getters.app(LessonApp)

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def compose(self) -> ComposeResult:
        with VerticalGroup(id="dialog") as frame:
            frame.border_title = Content(self._heading)
            with VerticalScroll(id="content", can_focus=False):
                yield from self.compose_body()
            yield KeyFooter()

    def compose_body(self) -> ComposeResult:
        yield from ()

    def result_if_interrupted(self) -> T | None:
        """The result when the app closes this dialog, to show another screen or to quit."""
        return None

    def action_cancel(self) -> None:
        self.dismiss(None)

    def action_scroll_content(self, pages: int) -> None:
        content = self.query_one("#content")
        content.scroll_relative(y=pages * (content.size.height - 1), animate=False)


class ConfirmDialog(Dialog[bool]):
    """Asks a question. Its result is True if the user presses Enter."""

    BINDINGS = [Binding("enter", "confirm", "OK")]

    def __init__(self, heading: str, text: Text | str) -> None:
        super().__init__(heading)
        self._text = text

    def compose_body(self) -> ComposeResult:
        yield TextPanel(lambda width, _: wrapped(self._text, width), classes="fit")

    def action_confirm(self) -> None:
        self.dismiss(True)


class NoticeDialog(ConfirmDialog):
    """Says something that needs no answer, and keeps other keys from the screen behind it."""

    BINDINGS = [Binding("escape", "cancel", show=False)]
