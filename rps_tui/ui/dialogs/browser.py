"""The file browser of textual-fspicker, extended to open a pasted path or a whole folder."""

from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Button, Input, Static
from textual_fspicker import FileOpen
from textual_fspicker.parts import DirectoryNavigation

from rps_tui import parsing
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.ui.resizing import IgnoresStaleSizes


class Browser(IgnoresStaleSizes, FileOpen):
    CSS_PATH = "browser.tcss"
    BINDINGS = [Binding("enter", "open", priority=True)]
    quick_keys = None  # Typing counts as pasting, so it goes to the name wherever the focus is.

    def __init__(self, folder: Path) -> None:
        title = "Open a file, or leave the name empty to open this folder as a class"
        super().__init__(folder, title, suggest_completions=False)
        self._error = Static(markup=False, id="error")
        self._error.display = False

    def _header_area(self) -> ComposeResult:
        yield from super()._header_area()
        yield self._error

    def on_mount(self) -> None:
        self.query_one(Input).compact = True
        self.query_one(Input).select_on_focus = False
        for button in self.query(Button):
            button.compact = True

    async def paste(self, text: str) -> None:
        name = self.query_one(Input)
        name.replace("".join(filter(str.isprintable, text)), *name.selection)
        self.set_focus(name)
        if text.endswith("\n"):
            self.action_open()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "open" or isinstance(self.focused, Input)

    @on(Button.Pressed, "#select")
    def _open_clicked(self, event: Button.Pressed) -> None:
        event.prevent_default()
        self.action_open()

    def action_open(self) -> None:
        path = parsing.path(
            self.query_one(Input).value, self.query_one(DirectoryNavigation).location
        )
        try:
            with disk.naming_errors(path):
                path.stat()  # Here a name that does not exist is a slip, not a new session.
        except UserError as error:
            self._error.update(str(error))
            self._error.display = True
        else:
            self.dismiss(path)
