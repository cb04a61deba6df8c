"""The list of groups on the joining screen: names and progress, and no outcome."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import getters
from textual.widgets import DataTable

from rps_tui.drawing.layout import fit_width
from rps_tui.files import phone_games
from rps_tui.phones.joining import HandOverRequest
from rps_tui.phones.store import PhoneGroup
from rps_tui.ui.base_app import LessonApp

_ROUNDS_WIDTH, _PHONE_WIDTH = 9, 10
_LONGEST_NAME = 44


@dataclass(frozen=True)
class PhoneRow:
    """A group or, with a `request`, another phone that asks for its game."""

    group: PhoneGroup
    request: HandOverRequest | None = None

    @property
    def key(self) -> str:
        return self.request.phone if self.request else self.group.id


class PhoneTable(DataTable[Text]):
    app = getters.app(LessonApp)

    def __init__(self) -> None:
        super().__init__(cursor_type="row", cell_padding=0)
        self._shown: dict[str, PhoneRow] = {}
        self._cells: dict[str, list[Text]] = {}
        self._drawn_for: object = None

    @property
    def chosen(self) -> PhoneRow | None:
        rows = list(self._shown.values())
        return rows[self.cursor_row] if 0 <= self.cursor_row < len(rows) else None

    def show(self, rows: Sequence[PhoneRow]) -> None:
        """Bring the rows up to date, redrawing only what has changed."""
        name_width = min(max(self.size.width - _ROUNDS_WIDTH - _PHONE_WIDTH - 1, 6), _LONGEST_NAME)
        chosen, self._shown = self.chosen, {row.key: row for row in rows}
        cells = {row.key: self._cells_of(row, name_width) for row in rows}
        layout = list(cells), name_width, self.app.chart_style
        if layout != self._drawn_for:
            self._drawn_for = layout
            # When a request goes, the cursor moves to its group, and never to another request.
            keys = [key for key in (chosen.key, chosen.group.id) if key in cells] if chosen else []
            at = list(cells).index(keys[0]) if keys else self.cursor_row
            self._rebuild(cells, name_width)
            self.move_cursor(row=at)
        else:
            for key, row in cells.items():
                for column, old, new in zip(self.columns, self._cells[key], row, strict=True):
                    if new != old:
                        self.update_cell(key, column, new)
        self._cells = cells

    def on_resize(self) -> None:
        self.show(list(self._shown.values()))

    def _rebuild(self, cells: dict[str, list[Text]], name_width: int) -> None:
        self.clear(columns=True)
        self.add_column(" Group", width=name_width)
        self.add_column("Rounds".rjust(_ROUNDS_WIDTH), width=_ROUNDS_WIDTH)
        self.add_column(" Phone", width=_PHONE_WIDTH)
        for key, row in cells.items():
            self.add_row(*row, key=key)

    def _cells_of(self, row: PhoneRow, name_width: int) -> list[Text]:
        session = row.group.session
        mark = "!" if session.set_aside else "=" if row.group.copy else " "
        middle, (words, style) = f"{session.n}/{session.planned}", _phone_status(row.group)
        if row.request:
            mark, middle, words, style = "?", "asks", f"phone {row.request.number}", "strong"
        segments = self.app.chart_style.segments(Text(f" {words}", style))
        return [
            fit_width(mark + row.group.name, name_width),
            Text(middle.rjust(_ROUNDS_WIDTH)),
            Text.assemble(*((part.text, part.style or "") for part in segments)),
        ]


def _phone_status(group: PhoneGroup) -> tuple[str, str]:
    """Return a word or two on a group's phone, and their style. It never says what was answered."""
    session = group.session
    statuses = (
        (group.problem, "NOT SAVED", "bad"),
        (group.left_out, "left out", "faint"),
        (session.has_told, "told", "strong"),
        (session.guess, "guessed", "strong"),
        (not phone_games.phone_owns(session), "on laptop", ""),
        (not group.in_touch, "silent", "faint" if session.finished else "bad"),
        (group.copy, "a copy", ""),
        (session.finished, "finished", ""),
    )
    return next(((words, style) for holds, words, style in statuses if holds), ("in touch", ""))
