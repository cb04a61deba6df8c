"""Keeps a class's results up to date with its files and decisions, off the UI thread."""

import time
from collections.abc import Mapping
from typing import Any

from textual import getters, work
from textual.message import Message
from textual.widget import Widget
from textual.worker import Worker, WorkerState

from rps_tui.analysis.verdict import caveats
from rps_tui.classroom.answers.results import ClassResult, GameResult, fit_class, pool_class
from rps_tui.classroom.classroom import Classroom
from rps_tui.errors import UserError
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.workers import checkpoint

_REST_SECONDS = 0.15  # Between scans, or 100 phones would leave no time for keys.
_POOLING_REST = 2  # While files change, pooling rests for so many times as long as it took.
_QUIET_SECONDS = 1.5  # Work that nobody is waiting for begins once files have been still so long.


class ClassWatcher(Widget):
    """A hidden widget that runs at most one worker of each kind, and posts Changed.

    A change of files cancels nothing: during play they never stop changing, and no answer would
    ever arrive. Each result stays until the next is ready.
    """

    app = getters.app(LessonApp)

    class Changed(Message):
        def can_replace(self, message: Message) -> bool:
            return isinstance(message, ClassWatcher.Changed)

    def __init__(self) -> None:
        super().__init__()
        self.classroom: Classroom | None = None
        self.fitted: ClassResult | None = None  # Each group by itself.
        self.pooled: ClassResult | None = None  # A recent `fitted`, with the pooled answer.
        self.has_caveat: Mapping[GameResult, bool] = {}
        self.error: UserError | None = None  # Why the class cannot be read or fitted.
        self.pooling_is_awaited = False
        self._running_workers: dict[str, Worker[Any]] = {}
        self._scan_again = self._resting = self._awaiting_fit = False
        self._changed_at = self._pooling_since = self._pool_again_at = 0.0

    def follow(self, classroom: Classroom) -> None:
        """Start afresh on another class."""
        self.drop_pooled()
        self.classroom, self.fitted, self.error = classroom, None, None

    def drop_pooled(self) -> None:
        """Forget the pooled answer at once, because a decision has made it wrong."""
        for worker in self._running_workers.values():
            worker.cancel()
        self._running_workers.clear()
        self.pooled, self._awaiting_fit, self._pool_again_at = None, True, 0.0

    def scan(self) -> None:
        """Look at the files now. If a scan is running or has just ended, look again soon."""
        self._scan_again = self._resting or "scan" in self._running_workers
        if self.classroom and not self._scan_again:
            self._running_workers["scan"] = self._scan(self.classroom, self.fitted)

    def catch_up(self) -> None:
        """Start any pooling or checking that is due."""
        fitted, now = self.fitted, time.monotonic()
        quiet = now - self._changed_at > _QUIET_SECONDS
        if fitted is None or self._awaiting_fit or "pool" in self._running_workers:
            return
        if not (self.pooled and _same(self.pooled, fitted)):
            on_phones = (group.revealed and group.session.game_id for group in fitted.state.groups)
            awaited = self.pooling_is_awaited or any(on_phones)
            if quiet or (awaited and now > self._pool_again_at):
                self._pooling_since = now
                self._running_workers["pool"] = self._pool(fitted, self.pooled)
        elif quiet and "caveats" not in self._running_workers:
            games = {result.own for result in fitted.counted}
            if games != self.has_caveat.keys():
                self._running_workers["caveats"] = self._check(games, self.has_caveat)

    # Without a description Textual makes one from the arguments' repr, which takes seconds.
    @work(thread=True, name="scan", description="scan", exit_on_error=False)
    def _scan(self, classroom: Classroom, earlier: ClassResult | None) -> ClassResult:
        classroom.scan()
        state, prior = classroom.snapshot()
        if earlier and earlier.state is state and earlier.prior == prior:
            return earlier
        return fit_class(state, prior, checkpoint, earlier)

    @work(thread=True, name="pool", description="pool", exit_on_error=False)
    def _pool(self, fitted: ClassResult, earlier: ClassResult | None) -> ClassResult:
        return pool_class(fitted, checkpoint, earlier)

    @work(thread=True, name="caveats", description="caveats", exit_on_error=False)
    def _check(
        self, games: set[GameResult], known: Mapping[GameResult, bool]
    ) -> dict[GameResult, bool]:
        return {g: known[g] if g in known else bool(caveats(g.model, checkpoint)) for g in games}

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        worker = event.worker
        if not worker.is_finished or self._running_workers.get(worker.name) is not worker:
            return
        del self._running_workers[worker.name]
        before = self.fitted, self.pooled, self.has_caveat, str(self.error)
        if isinstance(worker.error, UserError):
            self.fitted, self.pooled, self.error = None, None, worker.error
        elif worker.error:
            self.app.report_error(worker.error)
        elif worker.state is WorkerState.SUCCESS:
            self._take(worker.name, worker.result)
            self.catch_up()
        if (self.fitted, self.pooled, self.has_caveat, str(self.error)) != before:
            self.post_message(self.Changed())
        if worker.name == "scan":
            self._resting = True
            self.set_timer(_REST_SECONDS, self._end_rest)

    def _end_rest(self) -> None:
        self._resting = False
        if self._scan_again:
            self.scan()

    def _take(self, name: str, result: Any) -> None:
        if name == "pool":
            self.pooled, now = result, time.monotonic()
            self._pool_again_at = now + _POOLING_REST * (now - self._pooling_since)
        elif name == "caveats":
            self.has_caveat = result
        else:
            if self.fitted not in (None, result):
                self._changed_at = time.monotonic()
            self.fitted, self.error, self._awaiting_fit = result, None, False


def _same(one: ClassResult, other: ClassResult) -> bool:
    return one.state is other.state and one.prior == other.prior
