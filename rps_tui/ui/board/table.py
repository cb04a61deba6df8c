"""The board's table, whose cursor stays on its group while rows come, go and change places."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual import events, getters
from textual.geometry import Offset, Region, Size
from textual.reactive import var
from textual.scroll_view import ScrollView
from textual.strip import Strip

from rps_tui.classroom.groups import Group, GroupId
from rps_tui.classroom.pictures.board import Widths
from rps_tui.classroom.reading.records import Place, Unread
from rps_tui.drawing.layout import Picture, fit_width
from rps_tui.ui.base_app import LessonApp

BoardRow = Group | Unread


class GroupTable(ScrollView, can_focus=False):
    """A heading, and rows that are drawn only when in view. A DataTable is twice as slow."""

    COMPONENT_CLASSES = {"table--cursor"}

    app = getters.app(LessonApp)
    cursor = var(0, init=False)

    def __init__(self) -> None:
        super().__init__()
        self.items: Sequence[BoardRow] = ()
        self._draw_heading: Callable[[Widths], Picture] = lambda widths: []
        self._heading: Picture = []
        self._draw_row: Callable[[BoardRow, Widths], Text] = lambda row, widths: Text()
        self.widths = Widths(0, 0, 0)

    @property
    def current(self) -> BoardRow | None:
        return self.items[self.cursor] if self.cursor < len(self.items) else None

    def show(
        self,
        items: Sequence[BoardRow],
        heading: Callable[[Widths], Picture],
        draw_row: Callable[[BoardRow, Widths], Text],
    ) -> None:
        current = self.current
        self.items, self._draw_heading, self._draw_row = items, heading, draw_row
        self._heading = heading(self.widths)
        self.virtual_size = Size(0, len(items) + len(self._heading))
        self._fit_widths()
        self.move_to(current.id if current else None, otherwise=self.cursor)

    def move_to(self, row_id: GroupId | Place | None, otherwise: int = 0) -> None:
        self.cursor = next((i for i, row in enumerate(self.items) if row.id == row_id), otherwise)

    def place_of(self, column: int) -> Offset:
        """Return where on the screen a column of the cursor's row is."""
        y = self.cursor + len(self._heading) - self.scroll_offset.y
        return self.region.offset + Offset(1 + column, y)

    def validate_cursor(self, cursor: int) -> int:
        return max(min(cursor, len(self.items) - 1), 0)

    def watch_cursor(self, old: int, new: int) -> None:
        self._scroll_to_cursor()
        self.refresh_line(old + len(self._heading))
        self.refresh_line(new + len(self._heading))

    def on_resize(self) -> None:
        self._fit_widths()
        self._scroll_to_cursor()

    def on_click(self, event: events.Click) -> None:
        if event.y < len(self._heading):
            return
        index = event.y - len(self._heading) + self.scroll_offset.y
        if index == self.cursor:
            self.app.simulate_key("enter")
        elif index < len(self.items):
            self.cursor = index

    def render_lines(self, crop: Region) -> list[Strip]:
        self._background = self.rich_style  # Too slow to work out again for every row.
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        widths, style, text = self.widths, self._background, Text()
        index = y - len(self._heading) + self.scroll_offset.y
        if y < len(self._heading):
            text = Text.assemble(" ", self._heading[y], style="bold")
        elif index < len(self.items):
            row = self._draw_row(self.items[index], widths)
            text = Text.assemble("▶" if index == self.cursor else " ", row)
            if index == self.cursor:
                text.stylize("chosen", 0, len(row.plain[: widths.names - 1].rstrip()) + 1)
                style = self.get_component_rich_style("table--cursor")
        segments = self.app.chart_style.segments(fit_width(text, widths.width + 1))
        return Strip(segments).apply_style(style)

    def _fit_widths(self) -> None:
        scrollbar = self.virtual_size.height > self.size.height
        width = max((self.size.width or self.screen.size.width) - scrollbar, 2)
        self.widths = Widths.of([row for row in self.items if isinstance(row, Group)], width - 1)
        self._heading = self._draw_heading(self.widths)
        self.refresh()

    def _scroll_to_cursor(self) -> None:
        with_heading = Region(0, self.cursor, 1, len(self._heading) + 1)  # Which covers those rows.
        if self.size.height >= with_heading.height:
            self.scroll_to_region(with_heading, animate=False, immediate=True)
