"""The flags of `rps-tui class` that concern phones."""

import argparse
from ipaddress import ip_address
from pathlib import Path

from rps_tui import parsing
from rps_tui.cli.arguments import Parser, parsed_by
from rps_tui.errors import UserError
from rps_tui.phones import options


def add_arguments(parser: Parser) -> None:
    group = parser.add_argument_group("observers' phones")
    group.add_argument(
        "--phones", action="store_true", help="let phones join, and show the address to scan"
    )
    group.add_argument(
        "--url",
        type=parsed_by(options.public_url),
        help="the https:// address at which your own proxy or tunnel passes the phones' requests "
        "on to this app; default: phones connect to this computer directly",
    )
    group.add_argument(
        "--host",
        type=_host,
        metavar="ADDRESS",
        help="listen on this address only; default: all addresses, or 127.0.0.1 with --url",
    )
    group.add_argument(
        "--port", type=_port, help="default: the one that this class had before, or 8765"
    )
    group.add_argument(
        "--rounds",
        type=_rounds,
        metavar="N",
        help="the planned length of the phones' games; default: as before, or 100",
    )


def chosen(args: argparse.Namespace) -> options.PhoneOptions:
    return options.PhoneOptions(args.host, args.port, args.rounds, args.url)


def check(args: argparse.Namespace, folder: Path) -> None:
    """Refuse flags that cannot work together, or a place where phones' games cannot go."""
    if args.phones and args.json:
        raise UserError("--phones needs the board, and --json prints and exits. Leave one out.")
    if args.phones and not folder.is_dir():
        raise UserError("--phones needs a folder to keep the games in")


@parsed_by
def _rounds(text: str) -> int:
    return options.check_planned(parsing.whole(text))


@parsed_by
def _host(text: str) -> str:
    try:
        return str(ip_address("127.0.0.1" if text == "localhost" else text))
    except ValueError:
        raise UserError(f"{text!r} is not an address such as 192.168.1.20") from None


@parsed_by
def _port(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 5 and int(text) <= 65_535):
        raise UserError(f"{text!r} is not a port from 0 (any free one) to 65535")
    return int(text)
