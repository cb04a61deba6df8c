"""A tour of about 20 minutes, for a student alone. It spoils the class's game, and warns first."""

import argparse

from rps_tui.cli import app, arguments
from rps_tui.drawing.style import ChartStyle
from rps_tui.files import user_state


def add_arguments(parser: arguments.Parser) -> None:
    arguments.add_seed(parser)
    arguments.add_style(parser)


def run(args: argparse.Namespace) -> int:
    app.require_terminal()
    from rps_tui.ui.tour.panel import TourApp
    from rps_tui.ui.tour.tour import Tour

    lesson = app.new_lesson(args, {})
    tour = Tour(lesson, user_state.folder() / "tour")
    return app.run_app(TourApp(lesson, tour, ChartStyle(args.light, args.plain)))
