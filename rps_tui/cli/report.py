"""Write one self-contained HTML report: on a game, or on a class if there are several."""

import argparse
from pathlib import Path

from rps_tui.analysis import classroom
from rps_tui.analysis.fitting import seeded
from rps_tui.cli import arguments, inputs
from rps_tui.cli.output import note
from rps_tui.report.classroom import class_report
from rps_tui.report.command import command
from rps_tui.report.game import game_report
from rps_tui.storage import files


def add_arguments(parser: arguments.Parser) -> None:
    arguments.add_paths(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.html")
    arguments.add_force(parser)
    arguments.add_group(parser)
    arguments.add_prior(parser)
    arguments.add_sampler(parser)


def run(args: argparse.Namespace) -> int:
    chosen, settings = arguments.chosen_prior(args), seeded(arguments.settings(args))
    given = inputs.load(args.paths, args.group)
    given.check_output(args.out, args.force)
    for line in given.read:
        note(line)
    prior = classroom.class_prior(given.games, chosen)
    if len(given.games) == 1:
        game = given.games[0]
        again = command(args.paths if given.paths else game, args.group, prior, settings)
        page = game_report(game, prior, settings, again)
    else:
        again = command(args.paths, None, prior, settings)
        page = class_report(
            classroom.gather(given.games, prior), settings, again, unread=given.errors
        )
    files.write_new(args.out, [page.encode()], args.force)
    print(f"Wrote {files.display_path(args.out)}")
    return given.exit_code
