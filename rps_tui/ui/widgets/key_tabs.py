"""Labels that press their key when clicked, so that a click takes its turn among the keys."""

from collections.abc import Mapping

from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.markup import escape
from textual.widgets import Static

from rps_tui.charts.layout import Picture
from rps_tui.ui.widgets.text_panel import TextPanel


class KeyTabs(TextPanel):
    """One row of tabs, given as {key: label}. Short of room, only the active one has its label.

    Textual's Tabs restyles and lays out the screen at each change, which took 10 ms of a key's 40.
    """

    def __init__(self, labels: Mapping[str, str], active: str, id: str | None = None) -> None:
        super().__init__(self._paint, id)
        self._labels, self._active = labels, active

    def activate(self, key: str) -> None:
        if key != self._active:
            self._active = key
            self.show(self._paint)

    def get_content_width(self, container: Size, viewport: Size) -> int:
        return self._paint(container.width, 1)[0].cell_len

    def on_click(self, event: events.Click) -> None:
        row = self._paint(self.size.width, 1)[0]
        for key, span in zip(self._labels, row.spans, strict=True):
            if span.start <= event.x < span.end:
                self.app.simulate_key(key)

    def _paint(self, width: int, height: int) -> Picture:
        for gap, labelled in (("  ", True), (" ", True), (" ", False)):
            row = Text()
            for key, label in self._labels.items():
                active = key == self._active
                tab = f"{key.upper()} {label}" if labelled or active else key.upper()
                row.append(gap if row else "").append(tab, "chosen" if active else "none")
            if row.cell_len <= width:
                break
        return [row]


class KeyLinks(Static):
    """A row of keys, each given as (its name, its label, the key that a click presses)."""

    def __init__(self, *links: tuple[str, str, str]) -> None:
        parts = (
            f"[@click=app.simulate_key('{key}')][b]{escape(name)}[/b] {escape(label)}[/]"
            for name, label, key in links
        )
        super().__init__("  ".join(parts))
        self.auto_links = False
