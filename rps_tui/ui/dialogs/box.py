"""A framed dialog: some text, perhaps some fields, and its keys."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import VerticalScroll

from rps_tui.charts.layout import Picture, wrapped
from rps_tui.errors import UserError
from rps_tui.ui.commands import Command
from rps_tui.ui.surface import Surface
from rps_tui.ui.widgets.bar import Bar
from rps_tui.ui.widgets.form import Field, Form
from rps_tui.ui.widgets.text_panel import TextPanel


class Box(Surface):
    def __init__(self, heading: str) -> None:
        super().__init__()
        self._text, self._keys = TextPanel("text", "fit"), Bar("keys")
        self.frame = VerticalScroll(id="box", can_focus=False)
        self.frame.border_title = heading

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.fields()
            yield self._text
            yield self._keys

    def fields(self) -> ComposeResult:
        yield from ()

    def paint(self, width: int, height: int) -> Picture:
        return []

    def redraw(self) -> None:
        self._text.show(self.paint)
        self._keys.offer(self.commands(), keep=2)

    def cancel(self) -> Command:
        return Command("escape", self.host.close_dialogs, label="Cancel")


class Question(Box):
    """`accept` gets the fields' text. If it raises, the error stands by its field."""

    def __init__(
        self, heading: str, about: str, accept: Callable[[dict[str, str]], object], *fields: Field
    ) -> None:
        super().__init__(heading)
        self.form, self._about, self._accept = Form(*fields), about, accept

    def fields(self) -> ComposeResult:
        yield from self.form.fields.values()

    def enter(self) -> None:
        self.form.focus(next(iter(self.form.fields)))

    def paint(self, width: int, height: int) -> Picture:
        return wrapped(f"\n{self._about}", width)

    def commands(self) -> list[Command]:
        return [*self.form.commands(), Command("enter", self._finish, label="OK"), self.cancel()]

    async def _finish(self) -> None:
        try:
            self._accept(self.form.values())
        except UserError as error:
            self.form.complain([error])
        else:
            await self.host.close_dialogs()
