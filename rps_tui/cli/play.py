"""Play Rock-Paper-Scissors against Bayesian updating."""

import argparse

from rps_tui.cli import app, arguments
from rps_tui.game import opponents


def add_arguments(parser: arguments.Parser) -> None:
    first = opponents.NAMES[0]
    parser.add_argument("--bot", choices=opponents.NAMES, default=first, help=f"default {first}")
    arguments.add_seed(parser)
    arguments.add_look(parser)


def run(args: argparse.Namespace) -> int:
    desk = app.new_desk(args, {})
    desk.opponent = args.bot
    return app.launch(desk, "play", args)
