"""Write the cards, score sheets and instructor's page to print, or a page for phones."""

import argparse
from pathlib import Path

from rps_tui.classroom.documents.kit import kit
from rps_tui.cli import arguments
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.session import PLANNED
from rps_tui.phones.page import observer_page


def add_arguments(parser: arguments.Parser) -> None:
    parser.add_argument("--groups", type=arguments.count, help="how many groups of three students")
    parser.add_argument(
        "--rounds",
        type=arguments.count,
        default=PLANNED,
        help=f"how many rounds a game has; default {PLANNED}",
    )
    parser.add_argument("--out", type=Path, metavar="FILE.html", help="write the kit to print")
    parser.add_argument(
        "--no-sheets", action="store_true", help="only the instructor's page and the cards"
    )
    parser.add_argument(
        "--page",
        type=Path,
        metavar="FILE.html",
        help="write a page for phones that needs no server. On it a group predicts, logs its "
        "rounds, guesses, and tells what happened",
    )
    arguments.add_force(parser)


def run(args: argparse.Namespace) -> int:
    if (args.groups is None) != (args.out is None) or not (args.out or args.page):
        raise UserError(
            "give --groups and --out for the kit to print, or --page for the page for phones."
            "\nSee rps-tui kit --help."
        )
    if args.out and args.page and args.out.resolve() == args.page.resolve():
        raise UserError("--out and --page need a file each")
    wanted = []
    if args.out:
        advice = "Open it in a browser, and print it single-sided."
        wanted.append((args.out, kit(args.groups, args.rounds, not args.no_sheets), advice))
    if args.page:
        advice = (
            "Put it on your course's site. It gives each group a line to hand in, with its "
            "prediction, rounds, guess and what happened. Paste those lines on the board."
        )
        wanted.append((args.page, observer_page(args.rounds), advice))
    for path, _, _ in wanted:
        disk.check_new(path, args.force)
    for path, text, advice in wanted:
        disk.write_new(path, [text.encode()], args.force)
        print(f"Wrote {disk.display_path(path)}. {advice}")
    return 0
