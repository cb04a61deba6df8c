"""Cancellation for work in a thread."""

from textual.worker import WorkerCancelled, get_current_worker


def checkpoint() -> None:
    """Raise if the worker that is running this has been cancelled. Long work calls it often."""
    if get_current_worker().is_cancelled:
        raise WorkerCancelled
