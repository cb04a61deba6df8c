"""The replay, which shows the pooled answer growing as the groups are added one at a time."""

from textual import work
from textual.message import Message
from textual.widget import Widget
from textual.worker import Worker

from rps_tui.classroom.answers.results import GroupResult
from rps_tui.inference.pooled import Pooled, pool
from rps_tui.ui.workers import checkpoint

_SECONDS_A_STAGE = 1.2
_MOST_STAGES = 40  # A larger class is added a few groups at a time.


class Replay(Widget):
    """A hidden widget that pools more and more of the games that it was started with."""

    class Advanced(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.groups: tuple[GroupResult, ...] = ()  # Empty unless a replay has been started.
        self.pooled: Pooled | None = None  # Of the first `shown` groups.
        self.climb: dict[int, float] = {}  # The log10 Bayes factor after so many groups.
        self.paused = False
        self._asked = 0
        self._pooling: Worker[Pooled] | None = None

    @property
    def shown(self) -> int:
        return max(self.climb, default=0)

    @property
    def under_way(self) -> bool:
        return self.shown < len(self.groups)

    def on_mount(self) -> None:
        self._timer = self.set_interval(_SECONDS_A_STAGE, self._tick, pause=True)

    def start(self, groups: tuple[GroupResult, ...]) -> None:
        self.stop()
        self.groups, self.paused = groups, False
        self._timer.reset()
        self.advance()

    def stop(self) -> None:
        self.workers.cancel_node(self)
        self._timer.pause()
        self.groups, self.pooled, self.climb, self._asked, self._pooling = (), None, {}, 0, None

    def advance(self) -> None:
        total = len(self.groups)
        if self._asked < total:
            self._asked = min(self._asked + -(-total // _MOST_STAGES), total)
            self._pooling = self._pool(self.groups[: self._asked])

    def _tick(self) -> None:
        if not self.paused and self._asked == self.shown:
            self.advance()

    @work(thread=True, name="replay", description="replay", exclusive=True, exit_on_error=False)
    def _pool(self, groups: tuple[GroupResult, ...]) -> Pooled:
        return pool([result.own.model for result in groups], checkpoint)

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        worker = event.worker
        if worker is not self._pooling or not worker.is_finished:
            return
        if worker.result is None:
            self.stop()
            self.screen.post_message(event)  # The screen reports its error.
        else:
            self.pooled = worker.result
            self.climb = {**self.climb, self._asked: worker.result.log10_bayes_factor or 0.0}
        self.post_message(self.Advanced())
