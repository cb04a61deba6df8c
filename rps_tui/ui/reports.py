"""Files that a key writes. Each function returns work for a job, which ends by saying where.

The report modules are imported inside that work, since matplotlib takes a second to load.
"""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from rps_tui.analysis import classroom
from rps_tui.analysis.classroom import Classroom
from rps_tui.analysis.fitting import seeded
from rps_tui.inference.pooled import Pooled
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.report.command import command
from rps_tui.storage import exports, files
from rps_tui.storage.games import BOARD_STEM
from rps_tui.ui.desk import Lesson
from rps_tui.ui.jobs import checkpoint


def game(desk: Lesson, prior: Prior, settings: Settings) -> Callable[[], str]:
    session, folder = desk.game, desk.folder
    path = desk.visit.path if desk.visit else desk.autosaver.origin
    group = session.name if path and path.suffix.lower() != ".json" else None
    again = command([path] if path else session, group, prior, settings)

    def work() -> str:
        from rps_tui.report.game import game_report

        page = game_report(session, prior, settings, again, checkpoint)
        return _write(folder, "rps-report", ".html", [page.encode()])

    return work


def whole_class(desk: Lesson, room: Classroom, unread: Sequence[str]) -> Callable[[], str]:
    folder, settings = desk.folder, seeded(desk.settings)
    again = command(desk.class_paths, None, room.prior, settings)

    def work() -> str:
        from rps_tui.report.classroom import class_report

        page = class_report(room, settings, again, checkpoint, unread)
        return _write(folder, "rps-class-report", ".html", [page.encode()])

    return work


def table(desk: Lesson, room: Classroom, pooled: Pooled | None) -> Callable[[], str]:
    def work() -> str:
        records = classroom.table(room, pooled or room.pooled(checkpoint=checkpoint))
        return _write(desk.folder, BOARD_STEM, ".csv", exports.board_csv(records))

    return work


def _write(folder: Path, stem: str, suffix: str, contents: Iterable[bytes]) -> str:
    with files.naming_errors(folder):
        path = next(files.unused_paths(folder, stem, suffix))
    files.write_new(path, contents)
    return f"Wrote {files.display_path(path)}"
