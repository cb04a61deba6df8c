"""Keeps Textual from hanging when the terminal is resized twice in quick succession."""

from textual import events
from textual.screen import Screen


class IgnoresStaleSizes:
    """Has a screen lay itself out only for the terminal's present size. Put it first in the bases.

    Each layout at a new size posts the screen another Resize. While updates are batched, as they
    are in a change of mode, two queued sizes post each other for ever and the app never answers.
    """

    def on_resize(self, event: events.Resize) -> None:
        if isinstance(self, Screen) and event.size != self.app.size:
            event.prevent_default()
