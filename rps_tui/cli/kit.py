"""Write the secret cards, score sheets and instructor's page as one HTML file to print."""

import argparse
from pathlib import Path

from rps_tui.cli import arguments
from rps_tui.game.session import PLANNED
from rps_tui.report.kit import kit
from rps_tui.storage import files


def add_arguments(parser: arguments.Parser) -> None:
    parser.add_argument("--groups", type=arguments.count, required=True, help="of three students")
    parser.add_argument(
        "--rounds", type=arguments.count, default=PLANNED, help=f"a sheet; default {PLANNED}"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.html")
    arguments.add_force(parser)


def run(args: argparse.Namespace) -> int:
    files.write_new(args.out, [kit(args.groups, args.rounds).encode()], args.force)
    print(f"Wrote {files.display_path(args.out)}. Open it in a browser, and print it single-sided.")
    return 0
