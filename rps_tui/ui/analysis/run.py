"""One run of the chains, in a worker thread that posts its draws in batches."""

import threading
import time

from textual.message import Message
from textual.message_pump import MessagePump
from textual.worker import get_current_worker

from rps_tui.analysis.fitting import start_chains
from rps_tui.inference.chains import Draws
from rps_tui.inference.exact import Posterior
from rps_tui.inference.gibbs import Sweep
from rps_tui.inference.settings import Settings
from rps_tui.ui.analysis.pace import sweeps_a_second

_BATCH_SECONDS = 0.08
_ASIDE_SECONDS = 0.12
_CELLS_BETWEEN_LOOKS = 20_000  # Chains times rounds times sweeps: some milliseconds' work.


class Batch(Message):
    """All of a run's sweeps so far. The arrays never change once they are posted."""

    def __init__(self, run: "Run", sweeps: Draws, last: Sweep | None) -> None:
        super().__init__()
        self.run, self.sweeps, self.last = run, sweeps, last


class Run:
    """The UI thread sets the public attributes and then calls `wake`. Only `work` samples."""

    def __init__(self, model: Posterior, settings: Settings, speed: int, paused: bool) -> None:
        self.settings, self.speed, self.paused = settings, speed, paused
        self.hidden = self.stopped = False
        self.steps_asked = self._steps_done = 0
        self._chains = start_chains(model, settings)
        self._at_once = max(_CELLS_BETWEEN_LOOKS // (settings.chains * max(model.n, 100)), 1)
        self._aside_until = 0.0
        self._woken = threading.Event()
        self.empty = self._chains.trace

    def wake(self) -> None:
        self._woken.set()

    def give_way(self) -> None:
        """Threads take turns in Python, so stand aside while a key gets its answer."""
        self._aside_until = time.monotonic() + _ASIDE_SECONDS
        self.wake()

    def work(self, listener: MessagePump) -> None:
        worker, chains = get_current_worker(), self._chains
        owed, then = 1.0, time.monotonic()
        while not (chains.finished or self.stopped or worker.is_cancelled):
            self._woken.clear()
            now, resting = time.monotonic(), self.paused or self.hidden
            rate = sweeps_a_second(self.speed, chains.done, self.settings.sweeps)
            owed = 0 if resting else min(owed + rate * (now - then), 1 + rate / 4)
            due = int(owed) if now >= self._aside_until else 0
            steps = self.steps_asked - self._steps_done
            done = self._advance(steps + due, now + _BATCH_SECONDS)
            self._steps_done += min(steps, done)
            owed, then = owed - max(done - steps, 0), now
            if done:
                listener.post_message(Batch(self, chains.trace, chains.last))
            if done >= steps and not chains.finished:
                self._woken.wait(0.5 if resting else now + _BATCH_SECONDS - time.monotonic())

    def _advance(self, sweeps: int, deadline: float) -> int:
        """Returns how many of them there was time for."""
        chains, first = self._chains, self._chains.done
        while not chains.finished and (left := first + sweeps - chains.done):
            chains.advance(min(left, self._at_once))
            if self._woken.is_set() or time.monotonic() > deadline:
                break
        return chains.done - first
