"""A widget that shows a picture which is quick to paint."""

from rich.style import Style
from rich.text import Text
from textual import getters
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from rps_tui.drawing.layout import Painter, Picture, wrapped
from rps_tui.drawing.style import ChartStyle
from rps_tui.ui.base_app import LessonApp


def blank(width: int, height: int) -> Picture:
    return []


def to_strips(picture: Picture, style: ChartStyle) -> list[Strip]:
    return [Strip(style.segments(row)) for row in picture]


class TextPanel(Widget):
    """Paints for its own size. With the class "fit", it is as tall as its picture."""

    app = getters.app(LessonApp)

    def __init__(
        self, painter: Painter = blank, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._painter = painter
        self._strips: list[Strip] = []
        self._painted_for: object = None
        self._background = Style()

    def show(self, painter: Painter) -> None:
        self._painter, self._painted_for = painter, None
        resized = self.has_class("fit") and len(painter(self.size.width, 0)) != self.size.height
        self.refresh(layout=resized)

    def show_text(self, text: Text | str) -> None:
        """Show wrapped text, which is never read as markup."""
        self.show(lambda width, _: wrapped(text, width) if text else [])

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._painter(width, 0))

    def strips(self) -> list[Strip]:
        if self._painted_for != (self.size, self.app.chart_style):
            self._strips = to_strips(self._painter(*self.size), self.app.chart_style)
            self._painted_for = self.size, self.app.chart_style
        return self._strips

    def on_mount(self) -> None:
        self.watch(self.app, "chart_style", lambda: self.show(self._painter), init=False)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._background = self.rich_style  # Too slow to work out again for every row.
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        strips = self.strips()
        strip = strips[y] if y < len(strips) else Strip([])
        return strip.adjust_cell_length(self.size.width).apply_style(self._background)
