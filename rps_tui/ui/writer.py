"""Files being written behind the screens, which quitting must not drop unasked."""

from collections.abc import Callable

from textual.widget import Widget

from rps_tui import wording
from rps_tui.errors import UserError
from rps_tui.ui.jobs import Job


class Writer:
    def __init__(self, finished: Callable[[str], None]) -> None:
        self.written: list[str] = []
        self.pending: list[str] = []
        self._finished = finished

    def write(self, owner: Widget, what: str, work: Callable[[], str]) -> None:
        """`work` ends by saying where it wrote. Asking again while it runs changes nothing."""

        def done(message: str) -> None:
            self.pending.remove(what)
            self.written.append(message)
            self._finished(message)

        def failed(error: UserError) -> None:
            done(wording.sentence(f"{what} was not written: {error}"))

        if what not in self.pending:
            self.pending.append(what)
            Job(owner, done, failed).submit(work)
