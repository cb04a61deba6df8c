"""Typing a round into a cell of the board's table."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.events import Resize
from textual.geometry import Offset

from rps_tui import parsing, wording
from rps_tui.errors import UserError
from rps_tui.game.session import Change
from rps_tui.ui.dialogs.dialog import Dialog
from rps_tui.ui.widgets.fields import TextField, focus_field
from rps_tui.ui.widgets.key_tabs import KeyFooter
from rps_tui.ui.widgets.text_panel import TextPanel


@dataclass(frozen=True)
class Typed:
    change: Change | None
    go_on: bool = False  # Whether to ask for the same in the next row.


class CellDialog(Dialog[Typed]):
    """A text field on top of one cell of the table, with its question at the foot of the screen."""

    DEFAULT_CLASSES = "in-a-cell"
    BINDINGS = [
        Binding("enter", "save(False)", "Save", priority=True),
        Binding("down", "save(True)", "Save, and the next group", priority=True),
    ]

    def __init__(
        self, question: str, known: Change | None, n: int, place: Callable[[], Offset]
    ) -> None:
        super().__init__(question)
        # A group may have handed in a round past its last one, and keeping that is no mistake.
        self._known, self._n, self._place = known, n, place
        self._field = TextField("round", "", str(known or ""))
        self._question = TextPanel(id="question")

    def compose(self) -> ComposeResult:
        yield from (self._field, self._question, KeyFooter())

    def on_mount(self) -> None:
        focus_field(self._field)
        self._question.show_text(Text(self._heading, "strong"))

    def on_resize(self, event: Resize) -> None:
        self.call_after_refresh(self._lie_over_cell)

    def _lie_over_cell(self) -> None:
        self._field.styles.offset = self._place()

    def result_if_interrupted(self) -> Typed | None:
        if self._field.value == str(self._known):
            return Typed(self._known)
        try:
            return Typed(parsing.change(self._field.value, self._n))
        except UserError as error:
            self._question.show_text(Text(wording.sentence(str(error)), "bad"))
            return None

    def action_save(self, go_on: bool) -> None:
        if typed := self.result_if_interrupted():
            self.dismiss(Typed(typed.change, go_on))
