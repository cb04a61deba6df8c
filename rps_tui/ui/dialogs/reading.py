"""The dialog that asks how to read an ambiguous score sheet."""

from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from rps_tui import wording
from rps_tui.drawing.layout import Picture, fit_width, letters, wrapped
from rps_tui.sheets.opening import AmbiguousSheet, Reading, ReadOptions
from rps_tui.ui.dialogs.dialog import Dialog
from rps_tui.ui.widgets.text_panel import TextPanel

PREVIEW_ROWS = 10  # Shared among the readings, so that all of them fit 24 rows.
NAME_WIDTH = 18


class ReadingDialog(Dialog[ReadOptions]):
    """Previews the games that each reading gives, and dismisses with the chosen one's options."""

    BINDINGS = [
        Binding("enter", "confirm", "Read it this way"),
        Binding("down,tab", "move(1)", "Next", key_display="↓"),
        Binding("up,shift+tab", "move(-1)", "Previous", key_display="↑"),
        *(Binding(str(at + 1), f"choose({at})", show=False) for at in range(9)),
    ]
    DEFAULT_CSS = "ReadingDialog .reading { margin-bottom: 1; }"

    def __init__(self, question: AmbiguousSheet) -> None:
        super().__init__("How should this be read?")
        self._doubt, self._readings = question.doubt, question.readings
        self._panels = [TextPanel(classes="fit reading") for _ in self._readings]
        self._chosen = 0

    def compose_body(self) -> ComposeResult:
        # A doubt about a file starts with the file's name, whose case must stay.
        about = f"{self._doubt}." if ": " in self._doubt else wording.sentence(self._doubt)
        yield TextPanel(lambda width, _: wrapped(about, width), id="about", classes="fit")
        yield from self._panels

    def on_mount(self) -> None:
        self.action_choose(0)

    def on_click(self, event: events.Click) -> None:
        for at, panel in enumerate(self._panels):
            if panel.region.contains_point(event.screen_offset):
                self.action_choose(at)

    def action_move(self, step: int) -> None:
        self.action_choose((self._chosen + step) % len(self._readings))

    def action_choose(self, chosen: int) -> None:
        if chosen >= len(self._readings):
            return
        self._chosen, rows = chosen, max(PREVIEW_ROWS // len(self._readings), 2)
        for at, (panel, reading) in enumerate(zip(self._panels, self._readings, strict=True)):
            panel.show(partial(_preview, reading, at + 1, at == chosen, rows))
        self._panels[chosen].scroll_visible(animate=False)

    def action_confirm(self) -> None:
        self.dismiss(self._readings[self._chosen].options)


def _preview(reading: Reading, key: int, chosen: bool, rows: int, width: int, _: int) -> Picture:
    """A reading's description, above the name, length and first rounds of its first games."""
    heading = f"{'▶' if chosen else ' '} {key}) {wording.sentence(reading.description)[:-1]}"
    picture = [fit_width(Text(heading, "chosen" if chosen else "strong"), width)]
    games = reading.games if len(reading.games) <= rows else reading.games[: rows - 1]
    for game in games:
        size = f" {wording.count(game.n, 'round'):>10}  "
        start = Text.assemble("     ", fit_width(game.name, NAME_WIDTH), size)
        picture.append(fit_width(start + letters(game.outcomes[:width]), width))
    if more := len(reading.games) - len(games):
        picture.append(Text(f"     and {more:,} more", "faint"))
    if bad := reading.bad_rows:
        picture.append(Text(f"     ▲ {wording.count(len(bad), 'group')} cannot be read", "bad"))
    return picture
