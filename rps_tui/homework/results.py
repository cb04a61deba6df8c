"""Writes what marking found: marks.csv, the feedback pages, and Moodle's zip of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rps_tui.homework import output
from rps_tui.homework.homework_file import Homework
from rps_tui.homework.marking import Mark
from rps_tui.homework.pages import feedback_page
from rps_tui.homework.submissions.labels import Labels
from rps_tui.homework.submissions.matching import SortedFiles
from rps_tui.inference.exact import Posterior

MARKS_CSV, FEEDBACK, MOODLE_ZIP = "marks.csv", "feedback", "moodle-feedback.zip"


def write_results(
    folder: Path,
    homework: Homework,
    found: SortedFiles,
    marks: Sequence[Mark],
    models: Mapping[str, Posterior],
) -> list[Path]:
    """Write the results, and return the paths to tell the instructor of."""
    labels, for_moodle = Labels(homework.games), {}
    for mark in marks:
        game = mark.game
        names = {
            file.path: labels.name_to_show(upload.own_path, game)
            for file, upload in found.by_student[game.id]
        }
        private = replace(
            mark,
            finding=labels.without_others(mark.finding, game),
            notes=tuple(labels.without_others(note, game) for note in mark.notes),
        )
        page = feedback_page(private, models[game.id], names)
        output.write(folder / FEEDBACK / f"{game.id}.html", page)
        if number := found.moodle_numbers.get(game.id):
            # Moodle splits this at its underscores, and goes by the number alone.
            for_moodle[f"Participant_{number}_assignsubmission_file_feedback.html"] = page
    written = [folder / MARKS_CSV, folder / FEEDBACK]
    if for_moodle:
        written.append(folder / MOODLE_ZIP)
        output.write(folder / MOODLE_ZIP, output.zipped(for_moodle))
    rows = [_row(homework, mark) for mark in marks]
    output.write(folder / MARKS_CSV, output.table(rows))
    return written


def _row(homework: Homework, mark: Mark) -> dict[str, object]:
    figures = mark.check.diagnostics if mark.check else None
    roster_ids: dict[str | None, str] = {g.id: g.student.roster_id for g in homework.games}
    return {
        **output.identity(homework, mark.game),
        "result": mark.result,
        "mistake": mark.mistake.name if mark.mistake else "",
        "fits the game of": roster_ids.get(mark.fits_game_of),
        "draws": figures.draws if figures else "",
        "ess": round(figures.ess) if figures and figures.ess is not None else "",
        "file": mark.file,
        "not marked": "; ".join(mark.not_marked),
        "tie": mark.tie,
        "skipped": "; ".join(mark.skipped),
        "feedback": f"{FEEDBACK}/{mark.game.id}.html",
        "finding": mark.finding,
        "what to do": mark.advice,
    }
