"""The board's table, whose cursor stays on its group while rows come, go and change places."""

from collections.abc import Callable, Sequence

from rich.console import Console, ConsoleOptions, RenderResult
from rich.measure import Measurement
from rich.text import Text
from textual import getters
from textual.coordinate import Coordinate
from textual.widgets import DataTable

from rps_tui.analysis.groups import Group, GroupId
from rps_tui.charts.board import Columns
from rps_tui.charts.layout import fit_width
from rps_tui.lesson.class_entries import Unread
from rps_tui.ui.base_app import LessonApp

Row = Group | Unread


class _Line:
    """A cell that is drawn only when it is on the screen, since a class may have 1,000 rows."""

    def __init__(self, table: "GroupTable", index: int) -> None:
        self._table, self._index = table, index

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from self._table.app.chart_style.segments(self._table.line(self._index))

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(1, 1)


class GroupTable(DataTable[_Line], can_focus=False):
    """A row is one cell, so that the reason why a group is not counted can span its columns."""

    app = getters.app(LessonApp)

    def __init__(self) -> None:
        super().__init__(cursor_type="row", cell_padding=0, cursor_foreground_priority="renderable")
        self.items: Sequence[Row] = ()
        self._draw_row: Callable[[Row, Columns], Text] = lambda row, columns: Text()
        self._layout_columns = Columns(0, 0, 0)

    @property
    def current(self) -> Row | None:
        return self.items[self.cursor_row] if self.items else None

    def show(
        self,
        items: Sequence[Row],
        heading: Callable[[Columns], Text],
        draw_row: Callable[[Row, Columns], Text],
    ) -> None:
        """Replace the rows. Only a change of width or fewer rows resets the scrolling."""
        current, at = self.current, self.cursor_row
        scrolls = len(items) >= self.size.height
        width = max((self.size.width or self.screen.size.width) - scrolls, 2)
        columns = Columns.of([item for item in items if isinstance(item, Group)], width - 1)
        if columns.width != self._layout_columns.width or len(items) < self.row_count:
            self.clear(columns=True).add_column("", width=width)
        self.items, self._draw_row, self._layout_columns = items, draw_row, columns
        segments = self.app.chart_style.segments(Text.assemble(" ", heading(columns)))
        self.ordered_columns[0].label = Text.assemble(*((s.text, s.style or "") for s in segments))
        for index in range(self.row_count, len(items)):
            self.add_row(_Line(self, index))
        if items:  # Updating any cell has them all drawn again.
            self.update_cell_at(Coordinate(0, 0), _Line(self, 0))
        self.move_to(current.id if current else None, otherwise=at)

    def move_to(self, row_id: GroupId | None, otherwise: int = 0) -> None:
        row = next((i for i, item in enumerate(self.items) if item.id == row_id), otherwise)
        if row != self.cursor_row:
            self.move_cursor(row=row)

    def line(self, index: int) -> Text:
        columns, is_current = self._layout_columns, index == self.cursor_row
        row = self._draw_row(self.items[index], columns)
        text = fit_width(Text.assemble("▶" if is_current else " ", row), columns.width + 1)
        if is_current:
            text.stylize("chosen", 0, len(row.plain[: columns.names - 1].rstrip()) + 1)
        return text
