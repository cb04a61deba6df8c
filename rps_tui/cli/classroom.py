"""Show every group, and the answer for the whole class. New files appear by themselves."""

import argparse
from typing import TYPE_CHECKING

from rps_tui.classroom.answers.results import analyse_class
from rps_tui.cli import app, arguments, class_inputs, class_json, inputs, phone_flags
from rps_tui.cli.output import strict_json
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.sheets import opening

if TYPE_CHECKING:
    from rps_tui.ui.app import RpsApp


def add_arguments(parser: arguments.Parser) -> None:
    arguments.add_paths(parser)
    parser.add_argument("--json", action="store_true", help="print JSON and exit")
    class_inputs.add_arguments(parser)
    phone_flags.add_arguments(parser)
    app.add_hide_verdict(parser)
    arguments.add_style(parser)
    arguments.add_prior(parser, "the one saved for the class")
    arguments.add_sampler(parser)


def run(args: argparse.Namespace) -> int:
    return _print_json(args) if args.json else _open_board(args)


def _open_board(args: argparse.Namespace) -> int:
    if inputs.STDIN in args.paths:
        raise UserError("the board watches files, not stdin. Add --json, or give a file.")
    first = args.paths[0]
    may_be_new = args.phones and not first.name.lower().endswith(opening.SUFFIXES)
    for path in args.paths[1:] if may_be_new else args.paths:
        with disk.naming_errors(path):
            path.stat()
    app.require_terminal("rps-tui class PATH --json")
    with disk.naming_errors(first):
        if may_be_new and not first.exists():
            first.mkdir(parents=True)
    classroom = class_inputs.open_class(args)
    phone_flags.check(args, next((path for path in args.paths if path.is_dir()), first))
    lesson = app.new_lesson(args, arguments.chosen_prior(args))
    lesson.use_class(classroom)
    lesson.phone_options = phone_flags.chosen(args)

    async def start(running: "RpsApp") -> None:
        from rps_tui.ui.board.screen import BoardScreen

        board = running.main_screen
        assert isinstance(board, BoardScreen)
        if args.phones:
            with running.reporting_errors():
                await board.action_phones(ask=False)

    return app.launch(lesson, "class", args, start)


def _print_json(args: argparse.Namespace) -> int:
    classroom = class_inputs.open_class(args)
    phone_flags.check(args, classroom.folder)
    exit_code = class_inputs.describe(classroom)
    print(strict_json(class_json.class_record(analyse_class(*classroom.snapshot()))))
    return exit_code
