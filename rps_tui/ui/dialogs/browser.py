"""ctrl+o: a library's file browser, which here also takes a dropped path or a whole folder."""

from collections.abc import Callable
from pathlib import Path

from textual import events, on
from textual.app import ComposeResult
from textual.widgets import Button, Input, Static
from textual_fspicker import FileOpen
from textual_fspicker.parts import DirectoryNavigation

from rps_tui import parsing
from rps_tui.errors import UserError


class Browser(FileOpen):
    def __init__(self, folder: Path, open_it: Callable[[Path], None]) -> None:
        self._open_it = open_it
        title = "Open a file. With no name, Open takes this folder as a class"
        super().__init__(folder, title, suggest_completions=False)

    def _header_area(self) -> ComposeResult:
        self._complaint = Static(markup=False, id="complaint")
        self._complaint.display = False
        yield from super()._header_area()
        yield self._complaint

    def on_mount(self) -> None:
        self.query_one(Input).compact = True
        for button in self.query(Button):
            button.compact = True

    def on_key(self, event: events.Key) -> None:
        """Typing goes to the name, wherever the focus is."""
        if event.is_printable and event.character:
            event.stop()
            self._type(event.character)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self._type(" ".join(event.text.splitlines()))

    def _type(self, text: str) -> None:
        name = self.query_one(Input)
        name.select_on_focus = False
        name.insert_text_at_cursor(text)
        self.set_focus(name)

    @on(Input.Submitted)
    @on(Button.Pressed, "#select")
    def _choose(self, event: Input.Submitted | Button.Pressed) -> None:
        event.prevent_default()
        folder = self.query_one(DirectoryNavigation).location
        try:
            self._open_it(parsing.path(self.query_one(Input).value, folder))
        except UserError as error:
            self._complaint.update(str(error))
            self._complaint.display = True
