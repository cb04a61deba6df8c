"""A row of keys that can also be clicked: the screens, the views, the footer."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.message import Message

from rps_tui.charts.layout import Picture, left_and_right
from rps_tui.ui.commands import Command
from rps_tui.ui.widgets.text_panel import TextPanel


class Bar(TextPanel):
    class Clicked(Message):
        def __init__(self, command: Command) -> None:
            super().__init__()
            self.command = command

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._commands: list[Command] = []
        self._ends: list[tuple[int, int]] = []  # The column where each ends, and its index.
        self._content: object = None

    def offer(
        self, commands: Sequence[Command], current: str = "", aside: str = "", keep: int = 0
    ) -> None:
        """Short of room, a footer drops all but its last `keep`; tabs drop their labels."""
        labelled = [command for command in commands if command.label]
        self._commands = labelled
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
            room = width - min(len(aside) + bool(aside), 28, width // 3)
            shown, gap, brief = list(labelled), 2, False
            while sum(len(item(command, brief)) + gap for command in shown) - gap > room:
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
                self._ends.append((len(row), labelled.index(command)))
            return [left_and_right(row, aside, width)]

        self.show(paint)

    def on_click(self, event: events.Click) -> None:
        hits = [index for end, index in self._ends if event.x <= end]
        if hits and hits[0] < len(self._commands):
            self.post_message(self.Clicked(self._commands[hits[0]]))
