"""Copy the sample games and the sample class into a folder of your own."""

import argparse
from pathlib import Path

from rps_tui.cli import arguments
from rps_tui.files import disk, samples
from rps_tui.views.report.command import join_words


def add_arguments(parser: arguments.Parser) -> None:
    parser.add_argument(
        "--out", type=Path, default="sample_data", metavar="FOLDER", help="default sample_data"
    )
    parser.add_argument("--force", action="store_true", help="replace copies that have changed")


def run(args: argparse.Namespace) -> int:
    samples.copy_to(args.out, args.force)
    print(f"The samples are in {disk.display_path(args.out)}. To see a game, or a class:")
    print("  rps-tui", join_words([disk.display_path(args.out / "clear-change.json")]))
    print("  rps-tui class", join_words([disk.display_path(args.out / "class")]))
    return 0
