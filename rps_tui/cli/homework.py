"""Set a game for each student, and mark the draws of their samplers.

  rps-tui homework set ROSTER --out FOLDER [--columns ...] [--renamed]
                       [--seed S] [prior flags]
  rps-tui homework mark FOLDER SUBMISSIONS --out MARKS [--json] [--force]

ROSTER has a student on each line, or is a table such as Moodle and Canvas
export. To add a late student, run `set` again: nobody else's game changes.
SUBMISSIONS is a folder or a zip.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from rich.cells import cell_len
from rich.console import Console
from rich.progress import track
from rich.text import Text

from rps_tui import wording
from rps_tui.cli import arguments
from rps_tui.cli.output import Printer, strict_json
from rps_tui.drawing.layout import wrapped
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.homework import homework_file, marking, results, setting
from rps_tui.homework.marking import Mark
from rps_tui.homework.roster.columns import parse_chosen
from rps_tui.homework.roster.lines import whole_line
from rps_tui.homework.roster.reader import Roster, read_roster
from rps_tui.homework.roster_changes import earlier_games, with_earlier_ids
from rps_tui.homework.submissions.listing import list_submissions
from rps_tui.homework.submissions.matching import SortedFiles, sort_files
from rps_tui.inference.prior import FIELDS

T = TypeVar("T")

_PATHS = {"set": ["ROSTER"], "mark": ["FOLDER", "SUBMISSIONS"]}
_FOREIGN_FLAGS = {"set": ("json", "force"), "mark": ("seed", "renamed", "columns", *FIELDS)}


def add_arguments(parser: arguments.Parser) -> None:
    parser.add_argument("action", choices=_PATHS)
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="for set, the roster; for mark, the homework folder and the submissions",
    )
    parser.add_argument("--out", type=Path, required=True, help="the folder to write")
    parser.add_argument(
        "--columns",
        metavar="ROLE=HEADING,...",
        help="set: which columns of the roster hold the id, name and email, by heading or number; "
        "other columns are not used",
    )
    parser.add_argument(
        "--renamed",
        action="store_true",
        help="set: if it asks whether a changed name is the same student, answer yes",
    )
    parser.add_argument("--json", action="store_true", help="mark: print the marks as JSON")
    parser.add_argument("--force", action="store_true", help="mark: replace earlier marks")
    arguments.add_seed(parser)
    arguments.add_style(parser)
    arguments.add_prior(parser)


def run(args: argparse.Namespace) -> int:
    command, wanted = f"homework {args.action}", _PATHS[args.action]
    if len(args.paths) != len(wanted):
        raise UserError(f"{command} takes {' and '.join(wanted)}. See rps-tui homework --help.")
    for flag in _FOREIGN_FLAGS[args.action]:
        if getattr(args, flag) is not None and getattr(args, flag) is not False:
            raise UserError(f"{command} takes no --{flag}. See rps-tui homework --help.")
    if args.out.exists() and not args.out.is_dir():
        raise UserError(f"{disk.display_path(args.out)} is a file. Give --out a folder.")
    (_set if args.action == "set" else _mark)(args, *args.paths)
    return 0


def _set(args: argparse.Namespace, *paths: Path) -> None:
    (source,) = paths
    before = setting.open_or_start(args.out, args.seed, arguments.chosen_prior(args))
    chosen = parse_chosen(args.columns or "")
    with disk.naming_errors(source):
        roster = with_earlier_ids(before, read_roster(disk.read(source), before.id_heading, chosen))
    progress = partial(_progress, "Choosing games")
    homework = setting.with_students(before, roster, progress, args.renamed)
    setting.write_folder(args.out, homework)

    out, new = Printer(args), homework.games[len(before.games) :]
    _show_reading(out, source, roster)
    listed = "; ".join(str(game.student) for game in new)
    out.say(f"Set {wording.count(len(new), 'new game')}{f': {listed}' if new else '.'}")
    if before.games:
        out.say(f"Kept the {wording.count(len(before.games), 'game')} set before.")
    for old, game in zip(before.games, homework.games, strict=False):
        if old.student.name not in ("", game.student.name):
            out.say(f"Corrected {old.student.name} to {game.student}, with the same game.")
    on_roster = {game.id for game in earlier_games(before, roster, args.renamed).values()}
    if absent := [str(game.student) for game in before.games if game.id not in on_roster]:
        out.say(f"These keep their games, but are no longer on the roster: {'; '.join(absent)}")
    out.say(f"Prior: {homework.prior}")
    out.say()
    for label, name, about in (
        ("Hand out", setting.CLASS_ZIP, "one file for everybody"),
        ("or", "students", "a folder for each student"),
        ("Keep", "instructor", "the answers, for you alone"),
    ):
        out.say(f"{label:<9}{disk.display_path(args.out / name)} ({about})")


def _show_reading(out: Printer, source: Path, roster: Roster) -> None:
    """Say what was read from a roster, and what was not."""
    column = f', with ids from the column "{roster.id_heading}"' if roster.id_heading else ""
    students = wording.count(len(roster.students), "student")
    out.say(f"Read {disk.display_path(source)}: {students}{column}.")
    if len(roster.header) > 1:
        used = (f"{_quoted(headings)} for the {role}" for role, headings in roster.used.items())
        out.say(f"Columns used: {'; '.join(used)}.")
        out.say(f"Columns not used: {_quoted(roster.unused) or 'none'}.")
        if roster.unused:
            out.say("To choose others, add --columns id=HEADING,name=HEADING,email=HEADING.")
    for row in roster.skipped:
        text = wording.shown(whole_line(row.cells))
        out.say(f"Skipped line {row.line}, which is not a student: {text}")


def _quoted(headings: Sequence[str]) -> str:
    return ", ".join(f'"{heading}"' for heading in headings)


def _mark(args: argparse.Namespace, *paths: Path) -> None:
    folder, source = paths
    homework = homework_file.load(folder)
    if args.out.is_dir():
        disk.check_new(args.out / results.MARKS_CSV, args.force)
    found = sort_files(homework.games, list_submissions(source, args.out))
    marker = marking.Marker(homework)
    marks = [
        marker.mark(game, found.by_student[game.id])
        for game in _progress("Marking", homework.games)
    ]
    written = results.write_results(args.out, homework, found, marks, marker.models)
    skipped = sorted(chain(found.skipped, *(mark.skipped for mark in marks)))
    if args.json:
        record = {
            "unmatched": list(found.unmatched),
            "why_unmatched": found.unmatched,
            "passed_over": skipped,
            "notes": found.notes,
        }
        print(strict_json({"students": [_record(mark) for mark in marks], **record}))
        return
    out = Printer(args)
    _show_table(out, marks)
    _show_doubts(out, marks, found)
    _show_totals(out, marks, len(skipped))
    out.say(f"Wrote {', '.join(map(disk.display_path, written))}")


def _progress(doing: str, items: Sequence[T]) -> Iterable[T]:
    """Go through the items with a bar on stderr, if that is a terminal."""
    quiet = not sys.stderr.isatty()
    return track(items, doing, console=Console(stderr=True), transient=True, disable=quiet)


def _record(mark: Mark) -> dict[str, object]:
    return {
        "id": mark.game.id,
        "roster_id": mark.game.student.roster_id,
        "name": mark.game.student.name or None,
        "file": mark.file,
        "result": mark.result,
        "mistake": mark.mistake.name if mark.mistake else None,
        "finding": mark.finding,
        "cure": mark.advice,
        "fits": mark.fits_game_of,
        "not_marked": mark.not_marked,
        "tied": {other.file: other.result for other in mark.tied},
        "passed_over": mark.skipped,
    }


def _show_table(out: Printer, marks: Sequence[Mark]) -> None:
    width = min(
        max(len("Student"), *(cell_len(str(mark.game.student)) for mark in marks)), out.width - 33
    )
    out.say(Text(f"{'Student':<{width}}  {'Result':<12}Mistake", "bold"))
    for mark in marks:
        who = Text(str(mark.game.student))
        who.truncate(width, overflow="ellipsis", pad=True)
        result = f"{mark.result:<12}", "draws" if mark.result == "agrees" else "bad"
        mistake = mark.mistake.name if mark.mistake else ""
        out.show([Text.assemble(who, "  ", result, mistake)])
    out.say()


def _show_doubts(out: Printer, marks: Sequence[Mark], found: SortedFiles) -> None:
    """Show all that the instructor may have to act on."""
    who = {mark.game.id: str(mark.game.student) for mark in marks}
    doubts = {str(mark.game.student): list(_doubts(mark, who)) for mark in marks}
    doubts["Check whose files these are"] = found.notes
    doubts["Not marked. To mark one, move it to the top folder as draws-ID.csv"] = [
        f"{path} {cause}." for path, cause in found.unmatched.items()
    ]
    for heading, lines in doubts.items():
        if lines:
            out.say(Text(heading, "bold"))
        for line in lines:
            out.show([Text("  ") + row for row in wrapped(line, out.width - 2)])
    if any(doubts.values()):
        out.say()


def _doubts(mark: Mark, who: dict[str, str]) -> Iterator[str]:
    """Yield a sentence for each thing about one student that the table does not show."""
    if mark.fits_game_of:
        yield f"These draws fit the game of {who[mark.fits_game_of]}."
    if mark.result == "unreadable":
        yield f"{_base_name(mark.file or '')}: {mark.finding}"
    if mark.not_marked and mark.file:
        yield f"Marked:     {mark.file}"
    yield from (f"Not marked: {path}" for path in mark.not_marked)
    if mark.tie:
        yield mark.tie
    if mark.result == "missing" and (own := [_base_name(path) for path in mark.skipped]):
        yield f"No draws were found. Skipped {', '.join(own[:4])}{', ...' if len(own) > 4 else '.'}"


def _base_name(path: str) -> str:
    return path.rpartition("/")[2]


def _show_totals(out: Printer, marks: Sequence[Mark], skipped: int) -> None:
    tally = [(result, sum(mark.result == result for mark in marks)) for result in marking.RESULTS]
    totals = ", ".join(f"{result} {number}" for result, number in tally if number)
    out.say(Text(f"{wording.count(len(marks), 'student')}: {totals}", "bold"))
    if commonest := marking.commonest_mistakes(marks):
        out.say("Commonest mistakes:")
        for mistake, number in commonest[:5]:
            out.say(f"{number:>4}  {mistake.name:<21}{mistake.what}")
    if skipped:
        passed = wording.count(skipped, "file")
        out.say(f"Skipped {passed} without draws, such as scripts, documents and receipts.")
