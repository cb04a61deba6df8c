"""The fields of a form, and the keys that move between them."""

from collections.abc import Callable, Sequence

from textual import getters
from textual.binding import Binding
from textual.reactive import reactive
from textual.validation import ValidationResult, Validator
from textual.widgets import Input, Label

from rps_tui.errors import UserError
from rps_tui.ui.keyboard import KeyboardApp

FIELD_BINDINGS = [
    Binding("down,tab", "next_field(1)", "Field", key_display="↑/↓", tooltip="another field"),
    Binding("up,shift+tab", "next_field(-1)", show=False),
]


class Parses(Validator):
    """Passes empty text, and text for which `parse` raises no UserError."""

    def __init__(self, parse: Callable[[str], object]) -> None:
        super().__init__()
        self._parse = parse

    def validate(self, value: str) -> ValidationResult:
        try:
            if value.strip():
                self._parse(value)
        except UserError as error:
            return self.failure(str(error))
        return self.success()


class TextField(Input):
    """A one-row Input. Its id is its name in the form."""

    app = getters.app(KeyboardApp)

    def __init__(
        self,
        id: str,
        label: str,
        value: str = "",
        placeholder: str = "",
        parse: Callable[[str], object] | None = None,
    ) -> None:
        # Textual selects on focus some moments later, which would swallow keys typed in a burst.
        super().__init__(
            value,
            placeholder,
            validators=[Parses(parse)] if parse else None,
            select_on_focus=False,
            compact=True,
            id=id,
        )
        self.label, self.cursor_blink = label, False

    def check_consume_key(self, key: str, character: str | None) -> bool:
        is_text = super().check_consume_key(key, character)
        return is_text and str(character) not in self.app.KEYS_NOT_TYPED

    @property
    def error(self) -> UserError | None:
        """What the validator finds wrong with the text."""
        result = self.validate(self.value)
        if result is None or result.is_valid:
            return None
        return UserError(result.failure_descriptions[0], self.id)


class ChoiceField(Label, can_focus=True):
    """A field that holds one of a few options.

    Textual's Select and RadioSet change by a queued message, which a quick next key could overtake.
    """

    BINDINGS = [
        Binding("right,space", "turn(1)", "Choose", key_display="←/→"),
        Binding("left", "turn(-1)", show=False),
    ]
    value = reactive("", layout=True)
    error = None

    def __init__(self, id: str, label: str, options: Sequence[str], value: str = "") -> None:
        super().__init__(markup=False, id=id)
        self.label, self._options, self.value = label, options, value or options[0]

    def render(self) -> str:
        return f"< {self.value} >"

    def on_click(self) -> None:
        self.action_turn(1)

    def action_turn(self, step: int) -> None:
        at = self._options.index(self.value) + step
        self.value = self._options[at % len(self._options)]


Field = TextField | ChoiceField


def focus_field(field: Field) -> None:
    """Focus a field at once, with its text selected so that typing replaces it."""
    field.screen.set_focus(field)
    if isinstance(field, TextField):
        field.select_all()


def focus_next_field(fields: Sequence[Field], step: int) -> None:
    focused = fields[0].screen.focused
    at = next((i for i, field in enumerate(fields) if field is focused), -step)
    focus_field(fields[(at + step) % len(fields)])
