"""Play Rock-Paper-Scissors against Bayesian updating."""

import argparse

import numpy as np

from rps_tui.cli import app, arguments
from rps_tui.game import opponents
from rps_tui.game.match import Matches


def add_arguments(parser: arguments.Parser) -> None:
    first = opponents.NAMES[0]
    parser.add_argument("--bot", choices=opponents.NAMES, default=first, help=f"default {first}")
    arguments.add_seed(parser)
    arguments.add_style(parser)


def run(args: argparse.Namespace) -> int:
    lesson = app.new_lesson(args, {})
    lesson.matches = Matches(np.random.default_rng(args.seed), args.bot)
    return app.launch(lesson, "play", args)
