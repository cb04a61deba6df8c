"""The class that `class` or `report` was given."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from rps_tui.classroom.classroom import Classroom
from rps_tui.cli import arguments, inputs
from rps_tui.cli.output import note
from rps_tui.files import disk
from rps_tui.sheets import opening


def add_arguments(parser: arguments.Parser) -> None:
    """Add `--leave-out`, `--lines` and `--columns`."""
    parser.add_argument(
        "--leave-out",
        action="append",
        default=[],
        metavar="NAME",
        help="leave this group out, for this run only; may be given again",
    )
    inputs.add_reading(parser)


def add_writing_arguments(parser: arguments.Parser, out: str) -> None:
    """Add the arguments that `report` and `export` share. `out` says what `--out` names."""
    arguments.add_paths(parser)
    parser.add_argument("--out", type=Path, required=True, metavar=out)
    arguments.add_force(parser)
    arguments.add_group(parser)
    add_arguments(parser)
    arguments.add_prior(parser)
    arguments.add_sampler(parser)


def open_class(args: argparse.Namespace) -> Classroom:
    """Open and read the class. Raises a UserError for a damaged class file or a wrong name."""
    options, chosen = inputs.read_options(args), arguments.chosen_prior(args)
    paths = [path for path in args.paths if path != inputs.STDIN]
    stdin = opening.open_stream(sys.stdin.buffer, options) if inputs.STDIN in args.paths else None
    classroom = Classroom(paths, chosen, args.leave_out, options, stdin)
    classroom.scan()
    return classroom


def describe(classroom: Classroom) -> int:
    """Say on stderr what was read and what is not counted, and return the exit code.

    Raises a UserError if there is no group at all.
    """
    inputs.note_skipped(classroom.skipped)
    for warning in classroom.warnings:
        note(warning)
    for message in classroom.state.unread_left_out:
        note(f"Left out, unread: {message}")
    inputs.note_errors(classroom.state.unread, any_game=bool(classroom.state.groups))
    for file in classroom.files:
        if not file.error:
            summary = replace(file, origins=()).summary()  # The class settles repeated names.
            note(f"Read {disk.display_path(file.path) if file.path else 'stdin'}: {summary}")
    for group in classroom.state.groups:
        if not group.counted:
            note(f"{group.name} in {group.source} is not counted: {group.why_not_counted}")
        elif group.session.late_turns:
            note(
                f"{group.name} has late changes from a phone, which are not in its game yet. "
                "Press m on its row of the board."
            )
    note(f"Prior: {classroom.class_prior.origin()}")
    return 2 if classroom.state.unread else 0
