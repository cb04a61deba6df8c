"""The board of all groups, and their pooled answer. New and growing files appear by themselves."""

import argparse

from rps_tui.analysis import classroom
from rps_tui.cli import app, arguments, inputs, records
from rps_tui.cli.output import note, strict_json
from rps_tui.errors import UserError


def add_arguments(parser: arguments.Parser) -> None:
    arguments.add_paths(parser)
    parser.add_argument("--json", action="store_true", help="print JSON and exit")
    arguments.add_look(parser)
    arguments.add_prior(parser)
    arguments.add_sampler(parser)


def run(args: argparse.Namespace) -> int:
    chosen = arguments.chosen_prior(args)
    if args.json:
        return _print_json(inputs.load(args.paths), chosen)
    if inputs.STDIN in args.paths:
        raise UserError("the board watches files, not stdin. Add --json, or give a file.")
    desk = app.new_desk(args, chosen)
    desk.open_class(args.paths)
    return app.launch(desk, "class", args, instead="rps-tui class PATH --json")


def _print_json(given: inputs.Inputs, chosen: dict[str, float]) -> int:
    for line in given.read:
        note(line)
    room = classroom.gather(given.games, classroom.class_prior(given.games, chosen))
    for group in room.groups:
        if group.copy_of is not None:
            note(f"{group.session.name} is the same game as {group.copy_of}: counted once")
    print(strict_json(records.classroom(room)))
    return given.exit_code
