"""Log a game of Rock-Paper-Scissors, set a prior, and watch a Gibbs sampler analyse it."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from rps_tui.charts.style import ChartStyle
from rps_tui.cli import arguments
from rps_tui.errors import UserError
from rps_tui.ui.desk import Lesson


def add_arguments(parser: arguments.Parser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a session, a score sheet or a folder to open, or a new name ending in .json",
    )
    arguments.add_group(parser)
    arguments.add_look(parser)
    arguments.add_prior(parser)
    arguments.add_sampler(parser)


def run(args: argparse.Namespace) -> int:
    desk = new_desk(args, arguments.chosen_prior(args))
    if args.file is not None:
        return launch(desk, desk.open(args.file, args.group), args)
    if args.group is not None:
        raise UserError("--group needs a FILE to find the group in")
    desk.look_for_unfinished()
    return launch(desk, "observe", args)


def new_desk(args: argparse.Namespace, chosen: dict[str, float]) -> Lesson:
    return Lesson(Path.cwd(), chosen, arguments.settings(args))


def launch(
    desk: Lesson, page: str, args: argparse.Namespace, instead: str = "rps-tui analyze FILE"
) -> int:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise UserError(f"the app needs a terminal. Without one, use: {instead}")
    from rps_tui.ui.app import RpsApp

    app = RpsApp(desk, page, ChartStyle(args.light, args.plain))
    try:
        app.run_in_terminal()
    finally:
        lines = app.writer.written + desk.close()
        with suppress(OSError):  # The terminal may be what went away.
            print(*lines, sep="\n", end="\n" * bool(lines), flush=True)
            for fault in app.faults:
                print(f"rps-tui: a fault in the program: {fault!r}", file=sys.stderr)
    return app.return_code or 0
