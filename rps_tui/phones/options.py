"""The flags of `rps-tui class` that concern phones."""

import argparse
from ipaddress import ip_address
from pathlib import Path

from rps_tui import limits, parsing
from rps_tui.errors import UserError

ROUNDS = limits.Limit(2_000, "rounds a game on a phone")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("observers' phones")
    group.add_argument(
        "--phones", action="store_true", help="let phones join, and show the address to scan"
    )
    group.add_argument(
        "--host", type=_host, metavar="ADDRESS", help="listen on this address only; default: all"
    )
    group.add_argument("--port", type=_port, help="default: the one that this class had before")
    group.add_argument(
        "--rounds",
        type=_rounds,
        metavar="N",
        help="the planned length of the phones' games; default: as before, or 100",
    )


def check(args: argparse.Namespace, folder: Path) -> None:
    """Refuse flags that cannot work together, or a place where phones' games cannot go."""
    if args.phones and args.json:
        raise UserError("--phones needs the board, and --json prints and exits. Leave one out.")
    if args.phones and not folder.is_dir():
        raise UserError("--phones needs a folder to keep the games in")


def check_planned(rounds: int) -> int:
    """Return a planned length if a phone can log so many rounds, or raise a UserError."""
    if rounds < 1:
        raise UserError("a game needs 1 round or more", "rounds")
    ROUNDS.check(rounds, "rounds")
    return rounds


def _rounds(text: str) -> int:
    try:
        return check_planned(parsing.whole(text))
    except UserError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _host(text: str) -> str:
    try:
        return str(ip_address("127.0.0.1" if text == "localhost" else text))
    except ValueError:
        message = f"{text!r} is not an address such as 192.168.1.20"
        raise argparse.ArgumentTypeError(message) from None


def _port(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 5 and int(text) <= 65_535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 (any free one) to 65535")
    return int(text)
