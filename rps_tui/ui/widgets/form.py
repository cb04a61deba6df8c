"""Labelled fields, each with a place for its own error."""

from collections.abc import Iterable, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Input, Label

from rps_tui.charts.layout import wrapped
from rps_tui.errors import UserError
from rps_tui.ui.commands import Command, following
from rps_tui.ui.widgets.text_panel import TextPanel, blank


class Choice(Label, can_focus=True):
    def __init__(self, options: Sequence[str], value: str) -> None:
        super().__init__(markup=False)
        self.options, self.value = options, value or options[0]

    def render(self) -> str:
        return f"< {self.value} >"

    def turn(self, step: int) -> None:
        self.value = following(self.options, self.value, step)
        self.refresh()


class Field(VerticalGroup):
    def __init__(self, name: str, label: str, value: str = "", options: Sequence[str] = ()) -> None:
        super().__init__()
        self.key, self._label = name, label
        self.entry: Choice | Input = Choice(options, value) if options else _text_entry(value)
        self._error = TextPanel(classes="fit")

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(Label(self._label, markup=False, classes="name"), self.entry)
        yield self._error

    def fill(self, value: str, default: str = "") -> None:
        """An empty text field stands for its default, which shows faintly."""
        if isinstance(self.entry, Input):
            self.entry.value, self.entry.placeholder = value, default
        else:
            self.entry.value = value or default
            self.entry.refresh()

    def complain(self, error: UserError | None) -> None:
        text = Text(f"▲ {error}", "bad")
        self._error.show((lambda width, _: wrapped(text, width)) if error else blank)


def _text_entry(value: str) -> Input:
    # Textual selects on focus some moments later, which would swallow keys typed in a burst.
    entry = Input(value, compact=True, select_on_focus=False)
    entry.cursor_blink = False
    return entry


class Form:
    def __init__(self, *fields: Field) -> None:
        self.fields = {field.key: field for field in fields}

    def values(self) -> dict[str, str]:
        return {name: field.entry.value.strip() for name, field in self.fields.items()}

    @property
    def current(self) -> Field:
        fields = list(self.fields.values())
        return next((field for field in fields if field.entry is field.screen.focused), fields[0])

    def focus(self, name: str) -> None:
        entry = self.fields[name].entry
        entry.screen.set_focus(entry)
        if isinstance(entry, Input):
            entry.select_all()

    def step(self, by: int) -> None:
        self.focus(following(list(self.fields), self.current.key, by))

    def complain(self, errors: Iterable[UserError]) -> None:
        by_field = {error.field or self.current.key: error for error in reversed(list(errors))}
        for name, field in self.fields.items():
            field.complain(by_field.get(name))

    def commands(self) -> list[Command]:
        found = []
        if len(self.fields) > 1:
            found += [
                Command("down tab", lambda: self.step(1), "another field", "Field", "↑/↓"),
                Command("up shift+tab", lambda: self.step(-1)),
            ]
        if isinstance(entry := self.current.entry, Choice):
            found += [
                Command("right space", lambda: entry.turn(1), "another choice", "Choose", "←/→"),
                Command("left", lambda: entry.turn(-1)),
            ]
        return found
