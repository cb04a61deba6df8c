"""Log a game of Rock-Paper-Scissors, set a prior, and watch a Gibbs sampler analyse it."""

import argparse
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from rps_tui.cli import arguments, inputs
from rps_tui.drawing.style import ChartStyle
from rps_tui.errors import UserError
from rps_tui.sheets.opening import AmbiguousSheet
from rps_tui.ui.lesson.state import Lesson

if TYPE_CHECKING:
    from rps_tui.ui.app import RpsApp


def add_arguments(parser: arguments.Parser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a session, a score sheet or a folder to open, or a new name ending in .json",
    )
    arguments.add_group(parser)
    inputs.add_reading(parser)
    add_hide_verdict(parser)
    arguments.add_style(parser)
    arguments.add_prior(parser)
    arguments.add_sampler(parser)


def add_hide_verdict(parser: arguments.Parser) -> None:
    about = "start with the verdict hidden, so that a class can guess; v shows it"
    parser.add_argument("--hide-verdict", action="store_true", help=about)


def run(args: argparse.Namespace) -> int:
    lesson = new_lesson(args, arguments.chosen_prior(args))
    if args.file is None:
        if args.group is not None:
            raise UserError("--group needs a FILE to find the group in")
        lesson.look_for_unfinished()
        return launch(lesson, "observe", args)
    what = args.file, args.group, inputs.read_options(args)
    try:
        mode, note = lesson.open(*what)
    except AmbiguousSheet:
        if not _in_terminal():
            raise
        return launch(lesson, "observe", args, on_start=lambda app: app.open_path(*what))
    return launch(lesson, mode, args, on_start=lambda app: app.say(note))


def new_lesson(args: argparse.Namespace, chosen_prior: dict[str, float]) -> Lesson:
    lesson = Lesson(Path.cwd(), chosen_prior, arguments.settings(args))
    lesson.verdict_hidden = getattr(args, "hide_verdict", False)
    return lesson


def require_terminal(instead: str = "rps-tui analyze FILE") -> None:
    if not _in_terminal():
        raise UserError(f"the app needs a terminal. Without one, use: {instead}")


def launch(
    lesson: Lesson,
    mode: str,
    args: argparse.Namespace,
    on_start: Callable[["RpsApp"], object] | None = None,
) -> int:
    """Run the app on one of its screens."""
    require_terminal()
    from rps_tui.ui.app import RpsApp

    return run_app(RpsApp(lesson, mode, ChartStyle(args.light, args.plain), on_start))


def run_app(app: "RpsApp") -> int:
    """Run the app. However it ends, print each game's outcomes and the file that has them."""
    try:
        app.run_in_terminal()
    finally:
        lines = app.lesson.close()
        with suppress(OSError):  # The terminal may be what went away.
            for line in lines:
                print(line, flush=True)
            for fault in app.faults:
                print(f"rps-tui: a fault in the program: {fault!r}", file=sys.stderr)
    return app.return_code or 0


def _in_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
