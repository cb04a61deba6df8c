"""A dialog of labelled fields."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.widgets import Label

from rps_tui.drawing.layout import wrapped
from rps_tui.errors import UserError
from rps_tui.ui.dialogs.dialog import Dialog
from rps_tui.ui.widgets.fields import (
    FIELD_BINDINGS,
    Field,
    TextField,
    focus_field,
    focus_next_field,
)
from rps_tui.ui.widgets.text_panel import TextPanel

T = TypeVar("T")


class FormDialog(Dialog[T]):
    """A form whose result is `read(text of each field)`. If that raises, the form stays open."""

    BINDINGS = [*FIELD_BINDINGS, Binding("enter", "submit", "OK", priority=True)]

    def __init__(
        self, heading: str, about: str, fields: Sequence[Field], read: Callable[[dict[str, str]], T]
    ) -> None:
        super().__init__(heading)
        self.fields = {str(field.id): field for field in fields}
        self._about, self._read = about, read
        self._first_values = self.values()

    def compose_body(self) -> ComposeResult:
        yield TextPanel(lambda width, _: wrapped(self._about, width), id="about", classes="fit")
        for field in self.fields.values():
            yield HorizontalGroup(Label(field.label, markup=False), field, classes="field")
        yield TextPanel(id="error", classes="fit")

    def on_mount(self) -> None:
        focus_field(next(iter(self.fields.values())))

    def values(self) -> dict[str, str]:
        return {name: field.value.strip() for name, field in self.fields.items()}

    def result_if_interrupted(self) -> T | None:
        """Apply nothing, but show any text that was typed, both now and when the app quits."""
        typed = [
            f"{field.label}: {field.value}"
            for name, field in self.fields.items()
            if isinstance(field, TextField) and field.value.strip() != self._first_values[name]
        ]
        if typed:
            heading = "Typed, but not entered:"
            self.app.lesson.unsaved_text[heading] = "; ".join(typed)
            self.app.say(f"{heading} {'; '.join(typed)}", "bad")
        return None

    def show_error(self, error: UserError | None) -> None:
        self.query_one("#error", TextPanel).show_text(Text(f"▲ {error}", "bad") if error else "")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next_field" or len(self.fields) > 1

    def action_next_field(self, step: int) -> None:
        focus_next_field(list(self.fields.values()), step)

    def action_submit(self) -> None:
        try:
            for field in self.fields.values():
                if field.error:
                    raise field.error
            result = self._read(self.values())
        except UserError as error:
            self.show_error(error)
            if (wrong := self.fields.get(error.field or "")) and wrong is not self.focused:
                focus_field(wrong)
        else:
            self.dismiss(result)
