"""One run of the chains, in a worker thread that posts its samples in batches."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message
from textual.message_pump import MessagePump
from textual.worker import get_current_worker

from rps_tui.analysis.fitting import seeded, start_chains
from rps_tui.inference.chains import Draws
from rps_tui.inference.exact import Posterior
from rps_tui.inference.gibbs import Sweep
from rps_tui.inference.settings import Settings
from rps_tui.ui.lesson.pace import sweeps_a_second

_BATCH_SECONDS = 0.08
_CELLS_BETWEEN_CHECKS = 20_000  # Chains times rounds times sweeps: some milliseconds' work.


@dataclass(frozen=True, eq=False)
class SamplerSnapshot:
    """A run so far. It never changes, so a painter can take it to another thread."""

    model: Posterior
    settings: Settings  # With this run's seed.
    sweeps: Draws  # The burn-in included.
    last: Sweep | None

    @property
    def draws(self) -> Draws:
        return self.sweeps[self.settings.burn_in :]

    @property
    def finished(self) -> bool:
        return len(self.sweeps) == self.settings.sweeps


class SamplerRun:
    """The UI thread calls `steer`; only `work`, in the worker, touches the chains."""

    class Batch(Message):
        def __init__(self, run: "SamplerRun", snapshot: SamplerSnapshot) -> None:
            super().__init__()
            self.run, self.snapshot = run, snapshot

    def __init__(self, model: Posterior, settings: Settings) -> None:
        self._model, self._settings = model, seeded(settings)
        self._chains = start_chains(model, self._settings)
        self._at_once = max(_CELLS_BETWEEN_CHECKS // (settings.chains * max(model.n, 100)), 1)
        self._speed: int | None = None
        self._steps_asked = self._steps_done = 0
        self._steered = threading.Event()
        self._chains.advance(1)  # So that there is always a sweep to show.
        self.first = self._snapshot()

    def steer(self, speed: int | None, steps: int = 0) -> None:
        """Set the speed, or None to pause, and ask for `steps` single sweeps."""
        self._speed = speed
        self._steps_asked += steps
        self._steered.set()

    def work(self, listener: MessagePump, must_wait: Callable[[], bool]) -> None:
        """Sample until the run ends or is cancelled, and post each batch to `listener`.

        Threads take turns in Python, so this gives way to other work while `must_wait` is true.
        """
        worker, chains = get_current_worker(), self._chains
        owed, then = 0.0, time.monotonic()
        while not (chains.finished or worker.is_cancelled):
            self._steered.clear()
            now, speed, total = time.monotonic(), self._speed, self._settings.sweeps
            rate = 0 if speed is None else sweeps_a_second(speed, chains.done, total)
            owed = min(owed + rate * (now - then), 1 + rate / 4) if rate else 0
            steps = self._steps_asked - self._steps_done
            due = 0 if must_wait() else int(owed)
            first = chains.done
            while not chains.finished and (left := first + steps + due - chains.done):
                chains.advance(min(left, self._at_once))
                interrupted = self._steered.is_set() or must_wait()
                if interrupted or time.monotonic() > now + _BATCH_SECONDS:
                    break
            done = chains.done - first
            self._steps_done += min(steps, done)
            owed, then = owed - max(done - steps, 0), now
            if done:
                listener.post_message(self.Batch(self, self._snapshot()))
            if done >= steps and not chains.finished:
                self._steered.wait(now + _BATCH_SECONDS - time.monotonic() if rate else 0.5)

    def _snapshot(self) -> SamplerSnapshot:
        return SamplerSnapshot(self._model, self._settings, self._chains.trace, self._chains.last)
