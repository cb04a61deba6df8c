"""Textual's footer, without the keys that would be cut off at its edge."""

from textual.app import ComposeResult
from textual.widgets import Footer


class FittedFooter(Footer):
    def __init__(self) -> None:
        super().__init__(show_command_palette=False, compact=True)

    def compose(self) -> ComposeResult:
        room = self.size.width
        for key in super().compose():
            room -= len(f"{getattr(key, 'key_display', '')} {getattr(key, 'description', '')}  ")
            if room >= 0:
                yield key

    def on_resize(self) -> None:
        self.bindings_changed(self.screen)
