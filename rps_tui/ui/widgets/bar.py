"""A row of keys that can also be clicked: the screens, the views, the footer."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.message import Message

from rps_tui.charts.layout import Picture, spread
from rps_tui.ui.commands import Command
from rps_tui.ui.widgets.sketch import Sketch


class Bar(Sketch):
    class Clicked(Message):
        def __init__(self, command: Command) -> None:
            super().__init__()
            self.command = command

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._ends: list[tuple[int, Command]] = []
        self._content: object = None

    def offer(
        self, commands: Sequence[Command], current: str = "", aside: str = "", keep: int = 0
    ) -> None:
        """Short of room, a footer drops all but its last `keep`; tabs drop their labels."""
        labelled = [command for command in commands if command.label]
        content = [(c.keys, c.label) for c in labelled], current, aside
        if content == self._content:
            return
        self._content = content

        def item(command: Command, brief: bool) -> Text:
            key = command.names()[0].replace("ctrl+", "^")
            if command.label == current:
                return Text(f"{key} {command.label}", "chosen")
            return Text.assemble((key, "strong"), ("" if brief else f" {command.label}", "faint"))

        def paint(width: int, height: int) -> Picture:
            shown, gap, brief = list(labelled), 2, False
            while sum(len(item(command, brief)) + gap for command in shown) - gap > width:
                if keep and len(shown) > keep:
                    del shown[-keep - 1]
                elif gap == 2:
                    gap = 1
                elif not brief:
                    gap, brief = 2, True
                else:
                    break
            row, self._ends = Text(), []
            for command in shown:
                row.append(" " * gap * bool(row)).append(item(command, brief))
                self._ends.append((len(row), command))
            return [spread(row, aside, width)]

        self.show(paint)

    def on_click(self, event: events.Click) -> None:
        if hit := next((command for end, command in self._ends if event.x <= end), None):
            self.post_message(self.Clicked(hit))
