"""The dialog that asks how to read a score sheet: pick an answer, or say what each column is."""

from collections.abc import Sequence
from itertools import chain

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from rps_tui import wording
from rps_tui.drawing.layout import Picture, fit_width, letters, wrapped
from rps_tui.errors import UserError
from rps_tui.game.session import one_line
from rps_tui.sheets.opening import AmbiguousSheet, Choice, ColumnTop, Reading, ReadOptions
from rps_tui.ui.dialogs.dialog import Dialog
from rps_tui.ui.widgets.text_panel import TextPanel

# These fit 24 rows, with four answers and a question of two lines.
TABLE_ROWS = 3
PREVIEW_ROWS = 3
NAME_WIDTH = 18
WIDEST_COLUMN = 16
ROLE_NAMES = {
    "outcome": "outcome",
    "group": "group",
    "round": "round",
    "a": "A move",
    "b": "B move",
}
HOW_TO_MARK = "←/→ a column, then: o outcome, g group, r round, a/b move, - ignore"


class ReadingDialog(Dialog[ReadOptions]):
    """Previews the games that each answer gives, and dismisses with the chosen one's options."""

    BINDINGS = [
        Binding("enter", "confirm", "Read it this way"),
        Binding("down,tab", "move(1)", "Next", key_display="↓"),
        Binding("up,shift+tab", "move(-1)", "Previous", key_display="↑"),
        Binding("right", "column(1)", show=False),
        Binding("left", "column(-1)", show=False),
        Binding("minus,backspace", "mark('')", show=False),
        *(Binding(role[0], f"mark({role!r})", show=False) for role in ROLE_NAMES),
        *(Binding(str(at + 1), f"choose({at})", show=False) for at in range(9)),
    ]
    DEFAULT_CSS = "ReadingDialog #about, ReadingDialog #table { margin-bottom: 1; }"

    def __init__(self, question: AmbiguousSheet, one_game: bool = False) -> None:
        """With `one_game`, offer only the answers that give a single game, if there are any."""
        super().__init__("How should this be read?")
        single = [reading for reading in question.readings if one_game and len(reading.games) == 1]
        self._question, self._offered = question, single or question.readings
        # Each answer's choice and what comes of it. The user's own marks add a last one.
        self._answers: list[tuple[Choice, Reading | UserError]] = [
            (reading.choice, reading) for reading in self._offered
        ]
        self._chosen = self._column = 0
        self._table = TextPanel(id="table", classes="fit")
        self._list = TextPanel(classes="fit")

    def compose_body(self) -> ComposeResult:
        # A doubt about a file starts with the file's name, whose case must stay.
        doubt = self._question.doubt
        about = f"{doubt}." if self._question.where else wording.sentence(doubt)
        yield TextPanel(lambda width, _: wrapped(about, width), id="about", classes="fit")
        if self._question.columns:
            yield self._table
        yield self._list

    def on_mount(self) -> None:
        self._show()

    def on_click(self, event: events.Click) -> None:
        if self._list.region.contains_point(event.screen_offset):
            answers = self._painted_answers(self._list.size.width)
            owners = [at for at, picture in enumerate(answers) for _ in picture]
            self.action_choose(owners[event.screen_y - self._list.region.y])

    def action_move(self, step: int) -> None:
        self.action_choose((self._chosen + step) % len(self._answers))

    def action_choose(self, chosen: int) -> None:
        if chosen < len(self._answers):
            self._chosen = chosen
            self._show()

    def action_column(self, step: int) -> None:
        self._column = max(0, min(self._column + step, len(self._question.columns) - 1))
        self._show()

    def action_mark(self, role: str) -> None:
        """Give the selected column a role, or none, and preview what that reads."""
        if not self._question.columns:
            return
        roles = {n: r for n, r in self._roles().items() if not r == role == "group"}
        roles[self._question.columns[self._column].name] = role
        names = [column.name for column in self._question.columns if roles.get(column.name)]
        choice = Choice(columns=tuple((roles[name], name) for name in names))
        self._chosen = len(self._offered)
        self._answers[self._chosen :] = [(choice, self._try(choice))]
        self._show()

    def action_confirm(self) -> None:
        choice, result = self._answers[self._chosen]
        if isinstance(result, Reading | AmbiguousSheet):  # Whoever reads it asks what is left.
            self.dismiss(choice.options())
        else:
            self.app.bell()

    def _try(self, choice: Choice) -> Reading | UserError:
        if not choice.columns:
            return UserError("mark the column of outcomes with o, or the moves with a and b")
        try:
            return self._question.read(choice)
        except UserError as error:
            return error

    def _roles(self) -> dict[str, str]:
        """The chosen answer's role for each column that it names."""
        return {name: role for role, name in self._answers[self._chosen][0].columns}

    def _show(self) -> None:
        if columns := self._question.columns:
            self._table.show(lambda width, _: _table(columns, self._roles(), self._column, width))
        self._list.show(lambda width, _: list(chain(*self._painted_answers(width))))

    def _painted_answers(self, width: int) -> list[Picture]:
        """Draw each answer with its games. Under a table, only the chosen one's games fit."""
        pictures = []
        for at, (choice, result) in enumerate(self._answers):
            chosen = at == self._chosen
            what = result.description if isinstance(result, Reading) else "not yet readable"
            what = f"as you marked it: {what}" if at == len(self._offered) else what
            line = f"{'▶' if chosen else ' '} {at + 1}) {wording.sentence(what)[:-1]}"
            roles = one_line(choice.options().columns or "")
            text = Text.assemble((line, "chosen" if chosen else "strong"), "  ", (roles, "faint"))
            pictures.append([fit_width(text, width)])
            if chosen or not self._question.columns:
                pictures[-1] += _preview(result, width)
        return pictures


def _table(
    columns: Sequence[ColumnTop], roles: dict[str, str], selected: int, width: int
) -> Picture:
    """Draw the first rows under each column's role, scrolled so that the selected one shows."""
    first = selected
    while first and sum(_width(c) + 2 for c in columns[first - 1 : selected + 1]) <= width:
        first -= 1
    rows = [Text() for _ in range(2 + min(TABLE_ROWS, len(columns[0].cells)))]
    for at, column in enumerate(columns[first : first + width], first):
        role = ROLE_NAMES.get(roles.get(column.name, ""), "·")
        cells = [
            Text(f"▶{role}", "chosen") if at == selected else Text(f" {role}", "strong"),
            Text(f" {one_line(column.heading) or f'({at + 1})'}", "faint"),
            *(Text(f" {one_line(cell[:100])}") for cell in column.cells),
        ]
        for row, cell in zip(rows, cells, strict=False):
            row.append(fit_width(cell, _width(column) + 1)).append(" ")
    for row in rows:
        row.rstrip()
    return [fit_width(row, width) for row in rows] + wrapped(Text(HOW_TO_MARK, "faint"), width)


def _width(column: ColumnTop) -> int:
    texts = ["outcome", column.heading, *column.cells[:TABLE_ROWS]]
    return min(WIDEST_COLUMN, max(cell_len(text[:100]) for text in texts))


def _preview(result: Reading | UserError, width: int) -> Picture:
    """Draw the name, length and first rounds of an answer's first games, or why it has none."""
    if isinstance(result, AmbiguousSheet):
        return _indented(Text(f"{wording.sentence(result.doubt)} Enter asks which."), width)
    if isinstance(result, UserError):
        return _indented(Text(f"▲ {wording.sentence(str(result))}", "bad"), width)
    games = result.games if len(result.games) <= PREVIEW_ROWS else result.games[: PREVIEW_ROWS - 1]
    picture = []
    for game in games:
        size = f" {wording.count(game.n, 'round'):>10}  "
        start = Text.assemble("     ", fit_width(game.name, NAME_WIDTH), size)
        picture.append(fit_width(start + letters(game.outcomes[:width]), width))
    if more := len(result.games) - len(games):
        picture.append(Text(f"     and {more:,} more", "faint"))
    if bad := result.bad_rows:
        picture.append(Text(f"     ▲ {wording.count(len(bad), 'group')} cannot be read", "bad"))
    return picture


def _indented(text: Text, width: int) -> Picture:
    return [Text("     ") + row for row in wrapped(text, max(width - 5, 1))]
