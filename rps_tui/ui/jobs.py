"""Work off the UI thread, of which only the latest result is wanted."""

import asyncio
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Generic, TypeVar

from textual.message import Message
from textual.widget import Widget
from textual.worker import Worker

from rps_tui.errors import UserError

T = TypeVar("T")

_unwanted: ContextVar[threading.Event] = ContextVar("unwanted")


class _CancelledError(Exception):
    pass


class Failed(Message):
    """Work raised an error that its owner has no place for."""

    def __init__(self, error: Exception) -> None:
        super().__init__()
        self.error = error


def checkpoint() -> None:
    """Work calls this now and then. It raises once the result is no longer wanted."""
    if _unwanted.get().is_set():
        raise _CancelledError


class Job(Generic[T]):
    def __init__(
        self,
        owner: Widget,
        deliver: Callable[[T], object],
        refuse: Callable[[UserError], object] | None = None,
    ) -> None:
        self._owner, self._deliver, self._refuse = owner, deliver, refuse
        self._waiting: Callable[[], T] | None = None
        self._worker: Worker[None] | None = None

    @property
    def busy(self) -> bool:
        return self._worker is not None

    def submit(self, work: Callable[[], T]) -> None:
        """After what is running, and in place of anything else that waits."""
        self._waiting = work
        self._worker = self._worker or self._owner.run_worker(self._drain)

    def restart(self, work: Callable[[], T]) -> None:
        self.cancel()
        self.submit(work)

    def cancel(self) -> None:
        if self._worker:
            self._worker.cancel()
        self._waiting = self._worker = None

    async def _drain(self) -> None:
        unwanted = threading.Event()
        _unwanted.set(unwanted)  # The thread gets a copy of this task's context.
        try:
            while work := self._waiting:
                self._waiting, started = None, time.monotonic()
                await self._do(work)
                # Resting as long as the work took leaves half the time for keys.
                await asyncio.sleep(min(time.monotonic() - started, 0.25))
            self._worker = None
        finally:
            unwanted.set()

    async def _do(self, work: Callable[[], T]) -> None:
        try:
            self._deliver(await asyncio.to_thread(work))
        except Exception as error:
            if self._refuse and isinstance(error, UserError):
                self._refuse(error)
            else:
                self._owner.app.post_message(Failed(error))
