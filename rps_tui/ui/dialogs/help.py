"""F1: what this screen is for, and its keys."""

from dataclasses import replace
from functools import partial

from rich.text import Text

from rps_tui.charts.layout import Picture, side_by_side, wrapped
from rps_tui.ui.commands import Command
from rps_tui.ui.dialogs.box import Box
from rps_tui.ui.page import Page


class Help(Box):
    def __init__(self, page: Page) -> None:
        super().__init__(f"Help: {page.LABEL}")
        self._page = page

    def paint(self, width: int, height: int) -> Picture:
        own, everywhere = (
            _table(commands) for commands in (self._page.commands(), self.host.commands())
        )
        own.insert(0, Text("On this screen", "strong"))
        everywhere.insert(0, Text("Everywhere", "strong"))
        about = [*wrapped(self._page.ABOUT, width), Text()]
        if width < 70:
            return [*about, *own, Text(), *everywhere]
        return about + side_by_side((own, width - 28), (everywhere, 26))

    def commands(self) -> list[Command]:
        # The game does not wait for someone who is reading: a round's key still logs it.
        passed_on = [
            replace(command, run=partial(self._close_and, command), label="")
            for command in self._page.urgent_commands()
        ]
        return [
            *passed_on,
            Command(
                "pagedown down", self.frame.scroll_page_down, label="Scroll", shown="PgDn/PgUp"
            ),
            Command("pageup up", self.frame.scroll_page_up),
            Command("escape enter", self.host.close_dialogs, label="Close"),
        ]

    async def _close_and(self, command: Command) -> None:
        await self.host.close_dialogs()
        command.run()


def _table(commands: list[Command]) -> Picture:
    rows = [(" ".join(command.names()), command.help) for command in commands if command.help]
    pad = max((len(keys) for keys, _ in rows), default=0) + 1
    return [Text.assemble((keys.ljust(pad), "strong"), does) for keys, does in rows]
