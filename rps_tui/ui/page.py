"""The frame of every screen: the bar of screens above, and notices and keys below."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from rps_tui import wording
from rps_tui.charts.layout import Picture, fit_width, wrapped
from rps_tui.ui.commands import Command
from rps_tui.ui.surface import Surface
from rps_tui.ui.widgets.bar import Bar
from rps_tui.ui.widgets.text_panel import TextPanel

_NOTICE_ROWS = 4


class Page(Surface):
    LABEL = ""
    ABOUT = ""  # The first paragraph of its help.

    def __init__(self) -> None:
        super().__init__()
        self._screens, self._footer = Bar("screens"), Bar("footer")
        self._notices = TextPanel("notices", "fit")
        self.message = Text()  # Until the next key.

    def compose(self) -> ComposeResult:
        yield self._screens
        with Vertical():
            yield from self.body()
        yield self._notices
        yield self._footer

    def body(self) -> ComposeResult:
        yield from ()

    def urgent_commands(self) -> list[Command]:
        """Those that must work even while the help is open."""
        return []

    def leave(self) -> None:
        """Another screen is about to take its place."""

    def caption(self) -> str:
        game = self.desk.game
        rounds = wording.count(game.n, "round")
        name = fit_width(game.name, max(self.size.width - 55 - len(rounds), 15)).plain.rstrip()
        return f"{name} · {rounds}" if name else rounds

    def say(self, message: str, style: str = "strong") -> None:
        self.message = Text(message, style)
        self.redraw_frame()

    def notices(self) -> list[Text]:
        found = [self.message] if self.message else []
        if pending := self.host.writer.pending:
            then = " Then it quits; F10 again drops it." * self.host.quitting
            found.append(Text(f"Writing {' and '.join(pending)}…{then}", "chosen"))
        if problem := self.desk.autosaver.problem:
            warning = f"NOT SAVED: {problem}. Logging goes on; ctrl+s chooses another place."
            found.insert(0, Text(warning, "chosen_bad"))
        return found

    def redraw_frame(self) -> None:
        self._screens.offer(self.host.screen_commands(), self.LABEL, self.caption())
        self._footer.offer(self.commands() + self.host.footer_commands(), keep=2)
        notices = self.notices()

        def paint(width: int, height: int) -> Picture:
            return [row for text in notices for row in wrapped(text, width)][:_NOTICE_ROWS]

        self._notices.show(paint)

    def on_resize(self) -> None:
        self.redraw_frame()
