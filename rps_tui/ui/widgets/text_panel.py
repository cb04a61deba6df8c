"""A widget that shows a picture which is quick to paint."""

from rich.style import Style
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from rps_tui.charts.layout import Painter, Picture
from rps_tui.charts.style import ChartStyle


def blank(width: int, height: int) -> Picture:
    return []


def strips(picture: Picture, look: ChartStyle) -> list[Strip]:
    return [Strip(look.segments(row)) for row in picture]


class TextPanel(Widget):
    """With the class "fit", it is as tall as its picture."""

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._painter: Painter = blank
        self._strips: list[Strip] = []
        self._painted_for: object = None
        self._paper = Style()

    @property
    def look(self) -> ChartStyle:
        return self.app.look  # type: ignore[attr-defined]

    def show(self, painter: Painter) -> None:
        self._painter, self._painted_for = painter, None
        grows = self.has_class("fit") and len(painter(self.size.width, 0)) != self.size.height
        self.refresh(layout=grows)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._painter(width, 0))

    def rows(self) -> list[Strip]:
        if self._painted_for != (self.size, self.look):
            self._strips = strips(self._painter(*self.size), self.look)
            self._painted_for = self.size, self.look
        return self._strips

    def render_lines(self, crop: Region) -> list[Strip]:
        self._paper = self.rich_style  # Too slow to work out again for every row.
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        rows = self.rows()
        row = rows[y] if y < len(rows) else Strip([])
        return row.adjust_cell_length(self.size.width).apply_style(self._paper)
