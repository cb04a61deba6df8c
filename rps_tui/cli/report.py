"""Write one self-contained HTML report: on a game, or on a class if there are several."""

import argparse
from collections.abc import Sequence

from rps_tui.analysis.fitting import prior_for, seeded
from rps_tui.classroom import class_file
from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.results import analyse_class
from rps_tui.cli import arguments, class_inputs, inputs
from rps_tui.cli.output import note
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.session import Session
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.views.report.command import command
from rps_tui.views.report.game import game_report


def add_arguments(parser: arguments.Parser) -> None:
    class_inputs.add_writing_arguments(parser, "FILE.html")


def run(args: argparse.Namespace) -> int:
    if args.out.suffix.lower() not in ("", ".html", ".htm"):
        page_name = args.out.with_suffix(".html").name
        raise UserError(
            f"--out: a report is a web page, so name it {page_name}. "
            "For figures as SVG files, use rps-tui export."
        )
    settings = seeded(arguments.settings(args))
    one_session = len(args.paths) == 1 and args.paths[0].suffix.lower() == ".json"
    if args.group is None and not one_session:
        page, exit_code = _on_whatever_is_there(args, settings)
    else:
        page, exit_code = _on_one_game(args, settings)
    disk.write_new(args.out, [page.encode()], args.force)
    print(f"Wrote {disk.display_path(args.out)}")
    return exit_code


def _on_one_game(args: argparse.Namespace, settings: Settings) -> tuple[str, int]:
    """The report on a game that was asked for by itself. Like `analyze`, it knows of no class."""
    if args.leave_out:
        raise UserError("--leave-out is for a report on a class, and this is one game")
    options, chosen = inputs.read_options(args), arguments.chosen_prior(args)
    given = inputs.load(args.paths, args.group, options)
    given.check_output(args.out, args.force)
    for line in given.read:
        note(line)
    game = given.games[0]
    page = _game_page(args, game, prior_for(game, chosen), settings, given.notes)
    return page, given.exit_code


def _on_whatever_is_there(args: argparse.Namespace, settings: Settings) -> tuple[str, int]:
    """The report on a class, or on its only game."""
    classroom = class_inputs.open_class(args)
    _check_output(args, classroom)
    exit_code = class_inputs.describe(classroom)
    state = classroom.state
    if not any(group.counted for group in state.groups):
        raise UserError("every group is left out, so there is nothing to report on")
    if state.is_one_game:
        (group,) = state.groups
        prior = prior_for(classroom.record(group.id).game, classroom.class_prior.chosen)
        return _game_page(args, group.session, prior, settings, group.notes), exit_code
    from rps_tui.classroom.report import class_report

    result = analyse_class(*classroom.snapshot())
    again = command(args.paths, None, result.prior, settings, classroom.run_flags())
    return class_report(result, settings, again), exit_code


def _check_output(args: argparse.Namespace, classroom: Classroom) -> None:
    read = tuple(file.path for file in classroom.files if file.path and not file.error)
    inputs.Inputs((), (), (*read, *classroom.folder.glob(class_file.PATTERN)), ()).check_output(
        args.out, args.force
    )


def _game_page(
    args: argparse.Namespace, game: Session, prior: Prior, settings: Settings, notes: Sequence[str]
) -> str:
    if args.paths == [inputs.STDIN]:
        again = command(game, args.group, prior, settings)
    else:
        again = command(args.paths, args.group, prior, settings, inputs.read_options(args).flags())
    return game_report(game, prior, settings, again, notes=notes)
