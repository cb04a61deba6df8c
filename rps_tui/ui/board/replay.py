"""The pooled answer again, a group at a time."""

from collections.abc import Callable

from textual.widget import Widget

from rps_tui.analysis.classroom import Classroom
from rps_tui.inference.pooled import Pooled
from rps_tui.ui.jobs import Job, checkpoint

_SECONDS = 1.2
_MOST_STAGES = 40  # A larger class is added a few groups at a time.


class Replay:
    def __init__(self, owner: Widget, room: Classroom, changed: Callable[[], None]) -> None:
        self.room, self.groups, self.paused = room, 0, False
        self.pooled: Pooled | None = None
        self.climb: dict[int, float] = {}
        self._asked, self._changed = 0, changed
        self._job = Job(owner, self._arrived)
        self._timer = owner.set_interval(_SECONDS, self._tick)
        self._add()

    @property
    def finished(self) -> bool:
        return self.groups == len(self.room.counted)

    def pause(self) -> None:
        self.paused = not self.paused

    def step(self) -> None:
        self.paused = True
        self._add()

    def stop(self) -> None:
        self._timer.stop()
        self._job.cancel()

    def _tick(self) -> None:
        if not self.paused and self._asked == self.groups:
            self._add()

    def _add(self) -> None:
        total = len(self.room.counted)
        if self._asked < total:
            first = self._asked = min(self._asked + -(-total // _MOST_STAGES), total)
            self._job.submit(lambda: (first, self.room.pooled(first, checkpoint)))

    def _arrived(self, result: tuple[int, Pooled]) -> None:
        self.groups, self.pooled = result
        self.climb = {**self.climb, self.groups: self.pooled.log10_bayes_factor or 0.0}
        if self.finished:
            self._timer.stop()
        self._changed()
