"""Labels that press their key when clicked, so that a click takes its turn among the keys."""

from collections.abc import Mapping

from textual import events
from textual.content import Content
from textual.markup import escape
from textual.widgets import Static, Tab, Tabs


class KeyTab(Tab):
    def __init__(self, key: str, label: str) -> None:
        super().__init__(Content(f"{key.upper()} {label}"), id=f"key-{key}")
        self.key = key

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        self.app.simulate_key(self.key)


class KeyTabs(Tabs, can_focus=False):
    """One row of tabs, given as {key: label}. Its owner says which is active."""

    def __init__(self, labels: Mapping[str, str], active: str, id: str | None = None) -> None:
        tabs = (KeyTab(key, label) for key, label in labels.items())
        super().__init__(*tabs, active=f"key-{active}", id=id)

    def activate(self, key: str) -> None:
        self.active = f"key-{key}"


class KeyLinks(Static):
    """A row of keys, each given as (its name, its label, the key that a click presses)."""

    def __init__(self, *links: tuple[str, str, str]) -> None:
        parts = (
            f"[@click=app.simulate_key('{key}')][b]{escape(name)}[/b] {escape(label)}[/]"
            for name, label, key in links
        )
        super().__init__("  ".join(parts))
        self.auto_links = False
