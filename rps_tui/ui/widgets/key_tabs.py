"""Rows of keys that can be clicked: tabs, and the footer.

Textual's Tabs and Footer mount or restyle a widget for each key, and lay the screen out again at
every change. With them a change of view took about 40 ms of CPU time, and with these 12.
"""

from collections.abc import Mapping, Sequence

from rich.text import Text
from textual import events
from textual.geometry import Size

from rps_tui.drawing.layout import Picture
from rps_tui.ui.widgets.text_panel import TextPanel

Item = tuple[str | None, Text]  # The key that a click presses, and what is shown.


class KeyRow(TextPanel):
    """A row of labelled keys. A click acts as a key press, so clicks and keys stay in order."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(self._paint, id)

    def items(self, width: int) -> list[Item]:
        raise NotImplementedError

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for key, text in self.items(self.size.width):
            if key and 0 <= x < text.cell_len:
                self.app.simulate_key(key)
            x -= text.cell_len

    def _paint(self, width: int, height: int) -> Picture:
        return [Text.assemble(*(text for _, text in self.items(width)))]


class KeyTabs(KeyRow):
    """Tabs, given as {key: label}. In a narrow window, only the active one has its label."""

    def __init__(self, labels: Mapping[str, str], active: str, id: str | None = None) -> None:
        super().__init__(id)
        self._labels, self._active = labels, active

    def activate(self, key: str) -> None:
        if key != self._active:
            self._active = key
            self.show(self._paint)

    def get_content_width(self, container: Size, viewport: Size, /) -> int:
        return _width(self.items(container.width))

    def items(self, width: int) -> list[Item]:
        for gap, labelled in ((2, True), (1, True), (1, False)):
            tabs: list[Item] = []
            for key, label in self._labels.items():
                active = key == self._active
                tab = f"{key.upper()} {label}" if labelled or active else key.upper()
                tabs.append((key, Text(tab, "chosen" if active else "")))
            if _width(spaced := _spaced(tabs, gap)) <= width:
                break
        return spaced


class KeyFooter(KeyRow):
    """The footer: as many of the screen's keys as fit, then the app's own on a main screen."""

    def __init__(self, with_app_keys: bool = False) -> None:
        super().__init__("footer")
        self._with_app_keys = with_app_keys

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.show(self._paint))

    def items(self, width: int) -> list[Item]:
        by_action: dict[str, Item] = {}
        # The tour's key belongs to the app. It goes first, since the last keys may not fit.
        live = sorted(self.screen.active_bindings.items(), key=lambda b: b[1].node is not self.app)
        for key, (_, binding, *_) in live:
            if binding.show:
                shown = _labelled(self.app.get_key_display(binding), binding.description)
                by_action.setdefault(binding.action, (key, shown))
        right = self._app_keys() if self._with_app_keys else []
        keys, room = list(by_action.values()), width - _width(right)
        while keys and _width(_spaced(keys, 2)) > room - (2 if right else 0):
            keys.pop()
        left = _spaced(keys, 2)
        return [*left, (None, Text(" " * (room - _width(left)))), *right]

    def _app_keys(self) -> list[Item]:
        escape = self.screen.active_bindings.get("escape")
        menu_key = "Esc" if escape and escape.binding.action == "menu" else ":"
        keys = ("menu", menu_key, "Menu"), ("f1", "F1", "Help"), ("f10", "F10", "Quit")
        return _spaced([(key, _labelled(name, label)) for key, name, label in keys], 2)


def _labelled(name: str, label: str) -> Text:
    return Text.assemble((name, "strong"), f" {label}")


def _spaced(items: Sequence[Item], gap: int) -> list[Item]:
    return [each for item in items for each in (item, (None, Text(" " * gap)))][:-1]


def _width(items: Sequence[Item]) -> int:
    return sum(text.cell_len for _, text in items)
