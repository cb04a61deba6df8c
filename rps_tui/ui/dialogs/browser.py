"""ctrl+o: a library's file browser, which here also takes a dropped path or a whole folder."""

from pathlib import Path

from textual import events, on
from textual.widgets import Button, Input
from textual_fspicker import FileOpen
from textual_fspicker.parts import DirectoryNavigation

from rps_tui import typed


class Browser(FileOpen):
    DEFAULT_CSS = "Browser Dialog { width: 100%; max-width: 100; height: 100%; max-height: 40; }"

    def __init__(self, folder: Path) -> None:
        title = "Open a file. With no name, Open takes this folder as a class"
        super().__init__(folder, title, suggest_completions=False)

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
        self.dismiss(typed.path(self.query_one(Input).value, folder))
