"""Writes the class's report and CSV, as the class is at the moment of asking."""

from collections.abc import Iterable

from rps_tui.analysis.fitting import seeded
from rps_tui.classroom.answers.results import analyse_class
from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.documents.table import board_csv
from rps_tui.classroom.groups import ClassState
from rps_tui.errors import UserError
from rps_tui.inference.prior import Prior
from rps_tui.sheets.opening import BOARD_STEM
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.workers import checkpoint
from rps_tui.views.report.command import command


def write_report(app: LessonApp, classroom: Classroom) -> None:
    (state, prior), settings = _snapshot(classroom), seeded(app.lesson.settings)
    again = (
        None
        if classroom.problem
        else command(classroom.paths, None, prior, settings, classroom.run_flags())
    )

    def contents() -> list[bytes]:
        from rps_tui.classroom.documents.report import report_on

        return [report_on(state, prior, settings, again, checkpoint).encode()]

    app.write_file("the class's report", app.lesson.folder / "rps-class-report.html", contents)


def write_csv(app: LessonApp, classroom: Classroom) -> None:
    state, prior = _snapshot(classroom)

    def contents() -> Iterable[bytes]:
        return board_csv(analyse_class(state, prior, checkpoint))

    app.write_file("the table", app.lesson.folder / f"{BOARD_STEM}.csv", contents)


def _snapshot(classroom: Classroom) -> tuple[ClassState, Prior]:
    state, prior = classroom.snapshot()
    if not any(group.counted for group in state.groups):
        raise UserError("no group is counted yet")
    return state, prior
