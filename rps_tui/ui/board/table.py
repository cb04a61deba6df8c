"""The board's table, whose cursor stays on its group while rows come, go and change places."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual import events, getters
from textual.geometry import Region, Size
from textual.reactive import var
from textual.scroll_view import ScrollView
from textual.strip import Strip

from rps_tui.classroom.groups import Group, GroupId
from rps_tui.classroom.pictures.board import Columns
from rps_tui.classroom.records import Place, Unread
from rps_tui.drawing.layout import fit_width
from rps_tui.ui.base_app import LessonApp

Row = Group | Unread


class GroupTable(ScrollView, can_focus=False):
    """A heading, and rows that are drawn only when in view. A DataTable is twice as slow."""

    COMPONENT_CLASSES = {"table--cursor"}

    app = getters.app(LessonApp)
    cursor = var(0, init=False)

    def __init__(self) -> None:
        super().__init__()
        self.items: Sequence[Row] = ()
        self._heading: Callable[[Columns], Text] = lambda columns: Text()
        self._draw_row: Callable[[Row, Columns], Text] = lambda row, columns: Text()
        self._columns = Columns(0, 0, 0)

    @property
    def current(self) -> Row | None:
        return self.items[self.cursor] if self.cursor < len(self.items) else None

    def show(
        self,
        items: Sequence[Row],
        heading: Callable[[Columns], Text],
        draw_row: Callable[[Row, Columns], Text],
    ) -> None:
        current = self.current
        self.items, self._heading, self._draw_row = items, heading, draw_row
        self.virtual_size = Size(0, len(items) + 1)
        self._fit_columns()
        self.move_to(current.id if current else None, otherwise=self.cursor)

    def move_to(self, row_id: GroupId | Place | None, otherwise: int = 0) -> None:
        self.cursor = next((i for i, row in enumerate(self.items) if row.id == row_id), otherwise)

    def validate_cursor(self, cursor: int) -> int:
        return max(min(cursor, len(self.items) - 1), 0)

    def watch_cursor(self, old: int, new: int) -> None:
        self._scroll_to_cursor()
        self.refresh_line(old + 1)
        self.refresh_line(new + 1)

    def on_resize(self) -> None:
        self._fit_columns()
        self._scroll_to_cursor()

    def on_click(self, event: events.Click) -> None:
        index = event.y - 1 + self.scroll_offset.y
        if event.y > 0 and index == self.cursor:
            self.app.simulate_key("enter")
        elif event.y > 0 and index < len(self.items):
            self.cursor = index

    def render_lines(self, crop: Region) -> list[Strip]:
        self._background = self.rich_style  # Too slow to work out again for every row.
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        columns, index, style = self._columns, y - 1 + self.scroll_offset.y, self._background
        text = Text()
        if y == 0:
            text = Text.assemble(" ", self._heading(columns), style="bold")
        elif index < len(self.items):
            row = self._draw_row(self.items[index], columns)
            text = Text.assemble("▶" if index == self.cursor else " ", row)
            if index == self.cursor:
                text.stylize("chosen", 0, len(row.plain[: columns.names - 1].rstrip()) + 1)
                style = self.get_component_rich_style("table--cursor")
        segments = self.app.chart_style.segments(fit_width(text, columns.width + 1))
        return Strip(segments).apply_style(style)

    def _fit_columns(self) -> None:
        scrollbar = len(self.items) >= self.size.height
        width = max((self.size.width or self.screen.size.width) - scrollbar, 2)
        self._columns = Columns.of([row for row in self.items if isinstance(row, Group)], width - 1)
        self.refresh()

    def _scroll_to_cursor(self) -> None:
        if self.size.height > 1:  # The line above the row is kept in view, under the heading.
            self.scroll_to_region(Region(0, self.cursor, 1, 2), animate=False, immediate=True)
