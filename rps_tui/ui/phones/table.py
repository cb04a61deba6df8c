"""The list of groups on the joining screen. It shows names and progress, and no outcome."""

import time
from collections.abc import Sequence

from rich.text import Text
from textual import getters
from textual.coordinate import Coordinate
from textual.widgets import DataTable

from rps_tui.drawing.layout import fit_width
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.phones import rows as phone_rows
from rps_tui.ui.phones.rows import PhoneRow

# The order stands still for this long after each sorting and each key, so that it can be read.
STILL_SECONDS = 3

_ROUNDS_WIDTH, _PHONE_WIDTH = 9, 10
_LONGEST_NAME = 44


class PhoneTable(DataTable[Text]):
    """Shows the groups that need attention first. The row under the cursor keeps its place."""

    app = getters.app(LessonApp)

    def __init__(self) -> None:
        super().__init__(cursor_type="row", cell_padding=0)
        self._shown: list[PhoneRow] = []
        self._cells: list[list[Text]] = []
        self._drawn_for: object = None
        self._sorted_at = 0.0

    @property
    def chosen(self) -> PhoneRow | None:
        return self._shown[self.cursor_row] if 0 <= self.cursor_row < len(self._shown) else None

    def choose_first_request(self) -> None:
        self.move_cursor(row=next((i for i, row in enumerate(self._shown) if row.request), None))

    def show(self, rows: Sequence[PhoneRow]) -> None:
        """Bring the rows up to date, redrawing only what has changed."""
        name_width = min(max(self.size.width - _ROUNDS_WIDTH - _PHONE_WIDTH - 1, 6), _LONGEST_NAME)
        self._shown = self._in_order(rows)
        cells = [self._cells_of(row, name_width) for row in self._shown]
        layout = len(cells), name_width, self.app.chart_style
        if layout != self._drawn_for:
            self._drawn_for = layout
            self._rebuild(cells, name_width)
        else:
            for y, (old_row, new_row) in enumerate(zip(self._cells, cells, strict=True)):
                for x, (old, new) in enumerate(zip(old_row, new_row, strict=True)):
                    if new != old:
                        self.update_cell_at(Coordinate(y, x), new)
        self._cells = cells

    def on_resize(self) -> None:
        self.show(self._shown)

    def _in_order(self, rows: Sequence[PhoneRow]) -> list[PhoneRow]:
        now = time.monotonic()
        if not self._shown or now - max(self._sorted_at, self.app.last_input_at) >= STILL_SECONDS:
            self._sorted_at, ordered = now, phone_rows.stragglers_first(rows)
        else:
            ordered = phone_rows.in_order_of([row.key for row in self._shown], rows)
        if self.chosen is None:
            return ordered
        return phone_rows.with_row_at(self.cursor_row, self.chosen, ordered)

    def _rebuild(self, cells: list[list[Text]], name_width: int) -> None:
        cursor, top = max(self.cursor_row, 0), self.scroll_y
        self.clear(columns=True)
        self.add_column(" Group", width=name_width)
        self.add_column("Rounds".rjust(_ROUNDS_WIDTH), width=_ROUNDS_WIDTH)
        self.add_column(" Phone", width=_PHONE_WIDTH)
        self.add_rows(cells)
        self.scroll_y = self.scroll_target_y = top
        self.move_cursor(row=cursor)

    def _cells_of(self, row: PhoneRow, name_width: int) -> list[Text]:
        session = row.group.session
        mark = "!" if session.late_turns else "=" if row.group.copy else " "
        middle, (words, style) = f"{session.n}/{session.planned}", phone_rows.status(row)
        if row.request:
            mark, middle, words, style = "?", "asks", f"phone {row.request.number}", "strong"
        segments = self.app.chart_style.segments(Text(f" {words}", style))
        return [
            fit_width(mark + row.group.name, name_width),
            Text(middle.rjust(_ROUNDS_WIDTH)),
            Text.assemble(*((part.text, part.style or "") for part in segments)),
        ]
