"""View 2: all the groups together."""

from functools import partial

from rps_tui import wording
from rps_tui.charts.layout import Painter, Picture, fit_width, wrapped
from rps_tui.charts.pooled import pooled, pooled_headline
from rps_tui.inference.pooled import Pooled
from rps_tui.ui.board.replay import Replay
from rps_tui.ui.board.view import BoardView
from rps_tui.ui.commands import Command


class PooledView(BoardView):
    TAB = "Pooled"
    _replay: Replay | None = None

    def commands(self) -> list[Command]:
        pause = "Go on" if self._replay and self._replay.paused else "Pause"
        return [
            Command("r", self._start, "replay it, a group at a time", "Replay"),
            Command("space", self._pause, "pause, or go on", pause),
            Command("s", self._step, "add one group", "Step"),
        ]

    def headline(self, width: int, height: int) -> Picture:
        counted, replay = self.room.whole_class().counted, self._running()
        about = f"All {wording.count(len(counted), 'group')} together"
        if replay and not replay.finished:
            added = fit_width(counted[replay.groups - 1].session.name, 24).plain.rstrip()
            about = f"{replay.groups} of {len(counted)} groups, up to {added}"
        question = wrapped(f"{about}: did any of them change?", width)
        return question + pooled_headline(self._shown(), width)

    def painter(self) -> Painter:
        replay, groups = self._running(), len(self.room.whole_class().counted)
        return partial(pooled, self._shown(), replay.climb if replay else {}, groups)

    def stop(self) -> None:
        if self._replay:
            self._replay.stop()
        self._replay = None

    def _running(self) -> Replay | None:
        """The replay, if it has begun and the class is still the one that it began with."""
        if self._replay and self._replay.room is not self.room.classroom:
            self.stop()
        return self._replay if self._replay and self._replay.pooled else None

    def _shown(self) -> Pooled:
        found = (self._running() or self.room).pooled
        assert found
        return found

    def _start(self) -> None:
        self.stop()
        self._replay = Replay(self.page, self.room.whole_class(), self.room.changed)

    def _pause(self) -> None:
        if self._replay:
            self._replay.pause()

    def _step(self) -> None:
        if self._replay and not self._replay.finished:
            self._replay.step()
        else:
            self._start()
            self._pause()
