"""A widget whose picture is painted in a worker thread, so that no key waits for it."""

from collections.abc import Sequence

from textual import work
from textual.geometry import Size
from textual.strip import Strip
from textual.worker import Worker

from rps_tui import wording
from rps_tui.drawing.layout import Painter, centred_message
from rps_tui.drawing.style import ChartStyle
from rps_tui.errors import UserError
from rps_tui.ui.widgets.text_panel import TextPanel, blank, to_strips

TOO_SMALL = "Too small: enlarge the window."
_PATIENCE_SECONDS = 0.3


class Chart(TextPanel):
    def __init__(self, least: tuple[int, int] = (0, 0), id: str | None = None) -> None:
        super().__init__(id=id)
        self.least = least  # The columns and rows that its picture needs.
        self._words: Sequence[str] = ()
        self._painting: Worker[list[Strip]] | None = None
        self.outdated = False  # Whether there is a newer painter than the one last started.
        self.awaited = False  # Whether the picture last asked for by `show` is still to come.

    def show(self, painter: Painter) -> None:
        """Cancel any painting, and paint this. The old picture stays until the new one is ready."""
        self._restart(painter)
        self.awaited = self.outdated

    def _restart(self, painter: Painter) -> None:
        self._painter, self.outdated = painter, False
        if painter is not blank:
            self._words = ()
        if self._painting:
            self._painting.cancel()
            self._painting = None
        if painter is blank:
            self._show_message(*self._words)
        elif self.size.width < self.least[0] or self.size.height < self.least[1]:
            self._show_message(TOO_SMALL)
        else:
            # Threads take turns in Python, so the frame that answers a key is drawn first.
            self.outdated = True
            self.call_after_refresh(self._paint_latest)

    def show_next(self, painter: Painter) -> None:
        """Paint this when the present painting is done. If more come, only the last is painted."""
        if self._painting or self.outdated:
            self._painter, self.outdated = painter, True
        else:
            self._restart(painter)

    def _paint_latest(self) -> None:
        if self.outdated and not self._painting:
            self.outdated = False
            self._painting = self._paint(self._painter, self.size, self.app.chart_style)

    def show_words(self, lines: Sequence[str]) -> None:
        """Show a few lines in place of a picture, at any size."""
        self._words = lines
        self.show(blank)

    def clear(self) -> None:
        """Remove the picture at once, because it would be wrong to show it any longer."""
        self.show_words(())
        self.set_timer(_PATIENCE_SECONDS, self._explain_wait)

    def strips(self) -> list[Strip]:
        return self._strips

    def on_resize(self) -> None:
        self.show(self._painter)

    # With no description, Textual would make one by printing every array among the arguments.
    @work(thread=True, name="paint", description="paint", exit_on_error=False)
    def _paint(self, painter: Painter, size: Size, style: ChartStyle) -> list[Strip]:
        return to_strips(painter(*size), style)

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        worker = event.worker
        if worker is not self._painting or not worker.is_finished:
            return
        self._painting, self.awaited = None, False
        if isinstance(worker.error, UserError):
            self._show_message(wording.sentence(str(worker.error)))
        elif worker.error:
            self.app.report_error(worker.error)
        else:
            self._strips = worker.result or []
            self.refresh()
        if self.outdated:
            self._restart(self._painter)

    def _explain_wait(self) -> None:
        if self._painting and not self._strips:
            self._show_message("Working…")

    def _show_message(self, *lines: str) -> None:
        picture = centred_message(lines, *self.size) if lines else []
        self._strips = to_strips(picture, self.app.chart_style)
        self.refresh()
