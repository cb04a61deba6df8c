"""The class as it stands in its files, kept up to date off the UI thread."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from textual.widget import Widget

from rps_tui.analysis import classroom
from rps_tui.analysis.classroom import Classroom, Group
from rps_tui.analysis.verdict import caveats
from rps_tui.errors import UserError
from rps_tui.game.session import Session
from rps_tui.inference.pooled import Pooled
from rps_tui.storage.games import FolderScanner, GameFile
from rps_tui.ui.desk import Lesson
from rps_tui.ui.jobs import Job, checkpoint


@dataclass(frozen=True, eq=False)
class Row:
    """A group, or a file that gave none."""

    source: GameFile
    group: Group | None = None

    @property
    def key(self) -> tuple[object, str]:
        """What stays the same while its file grows."""
        return self.source.path, self.group.session.name if self.group else ""

    @property
    def counted(self) -> bool:
        return self.group is not None and self.group.copy_of is None


class Room:
    """Files lead to groups, and groups to the pooled answer. `changed` is called after each."""

    def __init__(self, owner: Widget, desk: Lesson, changed: Callable[[], None]) -> None:
        self.sources: tuple[GameFile, ...] | None = None  # None until they have been read.
        self.rows: list[Row] = []
        self.classroom: Classroom | None = None
        self.pooled: Pooled | None = None
        self.doubtful: list[Group] = []  # Those with a caveat.
        self.obstacle = self.pooling_obstacle = ""
        self.scanner = FolderScanner(desk.class_paths)
        self._desk, self.changed = desk, changed
        self._reading = Job(owner, self._read, self._refused)
        self._gathering = Job(owner, self._gathered, self._refused)
        self._pooling = Job(owner, self._pooled, self._not_pooled)
        self._checking = Job(owner, self._checked)

    @property
    def games(self) -> list[Session]:
        return [game for source in self.sources or () for game in source.games]

    def whole_class(self) -> Classroom:
        if not (self.classroom and self.classroom.counted):
            raise UserError("there are no groups yet")
        return self.classroom

    def watch_too(self, path: Path) -> None:
        self._desk.class_paths += (path,)
        self.scanner = FolderScanner(self._desk.class_paths)

    def look(self) -> None:
        self._reading.submit(self.scanner.read)

    def reconsider(self) -> None:
        """The games or the prior may be new."""
        sources, games = self.sources, self.games
        if sources is None:
            return
        try:
            prior = self._desk.prior(classroom.longest(games))
        except UserError as error:
            self._refused(UserError(f"{error}. Press F3 and mend {error.field}"), keep_files=True)
            return
        known = self.classroom
        if known and known.prior == prior and [g.session for g in known.groups] == games:
            self._gathering.cancel()
            self._gathered((sources, known))
        else:
            self._gathering.restart(lambda: (sources, classroom.gather(games, prior, checkpoint)))

    def close(self) -> None:
        for job in (self._reading, self._gathering, self._pooling, self._checking):
            job.cancel()

    def _read(self, sources: tuple[GameFile, ...]) -> None:
        if sources != self.sources:
            self.sources = sources
            self.reconsider()

    def _gathered(self, result: tuple[tuple[GameFile, ...], Classroom]) -> None:
        sources, room = result
        groups = iter(room.groups)
        self.rows = [Row(source) for source in sources if source.error]
        self.rows += [Row(source, next(groups)) for source in sources for _ in source.games]
        if room is not self.classroom:
            self.classroom, self.pooled, self.doubtful = room, None, []
            self._checking.cancel()
            self.obstacle = self.pooling_obstacle = ""
            self._pooling.cancel()
            if room.counted:
                self._pooling.submit(partial(room.pooled, checkpoint=checkpoint))
        self.changed()

    def _pooled(self, pooled: Pooled) -> None:
        self.pooled = pooled
        self.changed()
        groups = self.classroom.counted if self.classroom else ()
        self._checking.restart(lambda: [g for g in groups if caveats(g.model, checkpoint)])

    def _checked(self, doubtful: list[Group]) -> None:
        self.doubtful = doubtful
        self.changed()

    def _not_pooled(self, error: UserError) -> None:
        self.pooling_obstacle = str(error)
        self.changed()

    def _refused(self, error: UserError, keep_files: bool = False) -> None:
        self._gathering.cancel()
        self._pooling.cancel()
        self._checking.cancel()
        self.doubtful = []
        self.rows, self.classroom, self.pooled, self.obstacle = [], None, None, str(error)
        if not keep_files:
            self.sources = None
        self.changed()
