"""A widget whose picture is painted off the UI thread."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.strip import Strip
from textual.timer import Timer

from rps_tui import wording
from rps_tui.charts.layout import Painter, Picture, centred_message
from rps_tui.errors import UserError
from rps_tui.ui.jobs import Job, checkpoint
from rps_tui.ui.widgets.text_panel import TextPanel, blank, strips

TOO_SMALL = "Too small: enlarge the window."


@dataclass(frozen=True)
class _Words:
    lines: Sequence[str]

    def __call__(self, width: int, height: int) -> Picture:
        return centred_message(self.lines, width, height)


class Chart(TextPanel):
    def __init__(self, least: tuple[int, int] = (0, 0)) -> None:
        super().__init__()
        self.least = least  # Columns and rows.
        self._job: Job[list[Strip]] = Job(self, self._painted, self._refused)
        self._patience: Timer | None = None

    def show(self, painter: Painter) -> None:
        """At once. The old picture stays until the new one is ready."""
        self._job.cancel()
        self.update(painter)

    def show_words(self, lines: Sequence[str]) -> None:
        """A notice in place of a picture. It fits any size."""
        self.show(_Words(lines))

    def update(self, painter: Painter) -> None:
        """In its turn, for pictures that come faster than they can be painted."""
        self._painter, (width, height), look = painter, self.size, self.look

        def paint() -> list[Strip]:
            checkpoint()
            return strips(painter(width, height), look)

        if isinstance(painter, _Words):
            self._tell(*painter.lines)
        elif painter is not blank and (width < self.least[0] or height < self.least[1]):
            self._tell(TOO_SMALL)
        else:
            self._job.submit(paint)

    def clear(self) -> None:
        """For a picture that must not be seen again."""
        self._job.cancel()
        self._painter = blank
        self._painted([])
        self._patience = self.set_timer(0.3, self._explain_wait)

    def _explain_wait(self) -> None:
        if self._job.busy:
            self._tell("Working…")

    def _tell(self, *lines: str) -> None:
        self._painted(strips(centred_message(lines, *self.size), self.look))

    def rows(self) -> list[Strip]:
        return self._strips

    def on_resize(self) -> None:
        self.show(self._painter)

    def _painted(self, rows: list[Strip]) -> None:
        if self._patience:
            self._patience.stop()
        self._strips, self._patience = rows, None
        self.refresh()

    def _refused(self, error: UserError) -> None:
        self._tell(wording.sentence(str(error)))
