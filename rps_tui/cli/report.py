"""Write a report as one HTML file: on a game, or on a class if there are several games."""

import argparse

from rps_tui.analysis.fitting import prior_for, seeded
from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.documents.report import report_on
from rps_tui.classroom.storage import class_file
from rps_tui.cli import arguments, class_inputs, inputs, reported_class
from rps_tui.cli.output import note
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.session import Session
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.views.report.command import command
from rps_tui.views.report.game import game_report


def add_arguments(parser: arguments.Parser) -> None:
    reported_class.add_arguments(parser, "FILE.html")


def run(args: argparse.Namespace) -> int:
    if args.out.suffix.lower() not in ("", ".html", ".htm"):
        page_name = args.out.with_suffix(".html").name
        raise UserError(
            f"--out: a report is a web page, so name it {page_name}. "
            "For figures as SVG and PNG files, use rps-tui export."
        )
    settings = seeded(arguments.settings(args))
    one_session = len(args.paths) == 1 and args.paths[0].suffix.lower() == ".json"
    if args.group is None and not one_session:
        page, exit_code = _on_a_class(args, settings)
    else:
        page, exit_code = _on_one_game(args, settings)
    disk.write_new(args.out, [page.encode()], args.force)
    print(f"Wrote {disk.display_path(args.out)}")
    return exit_code


def _on_one_game(args: argparse.Namespace, settings: Settings) -> tuple[str, int]:
    """The report on one session, or on `--group`. Like `analyze`, it ignores the class file."""
    if args.leave_out:
        raise UserError("--leave-out is for a report on a class, and this is one game")
    options, chosen = inputs.read_options(args), arguments.chosen_prior(args)
    given = inputs.load(args.paths, args.group, options)
    given.check_output(args.out, args.force)
    for line in given.read:
        note(line)
    game = given.games[0]
    prior = prior_for(game, chosen)
    again = _game_command(args, game, prior, settings)
    return game_report(game, prior, settings, again, notes=given.notes), given.exit_code


def _on_a_class(args: argparse.Namespace, settings: Settings) -> tuple[str, int]:
    """The report on a class, which may have only one game."""
    classroom = class_inputs.open_class(args)
    _check_output(args, classroom)
    exit_code = class_inputs.describe(classroom)
    state, prior = reported_class.snapshot(classroom, args.reveal)
    if state.is_one_game:
        again = _game_command(args, state.groups[0].session, prior, settings)
    else:
        flags = [*classroom.run_flags(), *_reveal_flag(args)]
        again = command(args.paths, None, prior, settings, flags)
    return report_on(state, prior, settings, again), exit_code


def _check_output(args: argparse.Namespace, classroom: Classroom) -> None:
    read = tuple(file.path for file in classroom.files if file.path and not file.error)
    inputs.Inputs((), (), (*read, *classroom.folder.glob(class_file.PATTERN)), ()).check_output(
        args.out, args.force
    )


def _game_command(args: argparse.Namespace, game: Session, prior: Prior, settings: Settings) -> str:
    """The command that makes one game's report again."""
    if args.paths == [inputs.STDIN]:
        return command(game, args.group, prior, settings)
    flags = [*inputs.read_options(args).flags(), *_reveal_flag(args)]
    return command(args.paths, args.group, prior, settings, flags)


def _reveal_flag(args: argparse.Namespace) -> list[str]:
    return ["--reveal"] if args.reveal else []
