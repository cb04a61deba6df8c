"""The flags that several commands share."""

import argparse
import glob
import os
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from rps_tui import parsing, wording
from rps_tui.errors import UserError
from rps_tui.inference.prior import FIELDS, MEANINGS, broken_rules
from rps_tui.inference.settings import SAMPLERS, Settings

T = TypeVar("T")


class Parser(argparse.ArgumentParser):
    """A parser that raises UserError for a bad command line."""

    def __init__(self, prog: str, description: str | None, epilog: str | None = None) -> None:
        super().__init__(
            prog,
            description=description,
            epilog=epilog,
            allow_abbrev=False,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )

    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}\nSee {self.prog} --help.")


def parsed_by(parse: Callable[[str], T]) -> Callable[[str], T]:
    """Make an argparse type from a parser, keeping the message of its UserError."""

    def convert(text: str) -> T:
        try:
            return parse(text)
        except UserError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


@parsed_by
def count(text: str) -> int:
    """Read a whole number that is 0 or more."""
    if (value := parsing.whole(text)) < 0:
        raise UserError(f"{text} must be 0 or more")
    return value


def add_prior(parser: Parser, otherwise: str = "the saved one") -> None:
    """Add the prior's flags. `otherwise` says where a value comes from if its flag is absent."""
    about = f"With no flag, a value is {otherwise}, or else the default."
    group = parser.add_argument_group("the prior", about)
    for name in FIELDS:
        parse = parsing.whole if name == "kmax" else parsing.number
        group.add_argument(f"--{name}", type=parsed_by(parse), help=MEANINGS[name])


def chosen_prior(args: argparse.Namespace) -> dict[str, float]:
    """The prior values that were given as flags, checked against each other."""
    chosen = {name: value for name in FIELDS if (value := getattr(args, name)) is not None}
    for fault in broken_rules(chosen):
        raise fault
    return chosen


def add_sampler(parser: Parser) -> None:
    group, usual = parser.add_argument_group("the sampler"), Settings()
    group.add_argument("--sampler", choices=SAMPLERS, help=f"default {usual.sampler}")
    group.add_argument("--chains", type=count, help=f"how many to run; default {usual.chains}")
    group.add_argument(
        "--draws",
        type=count,
        help=f"the draws kept from each chain; default {usual.draws}; 0 for no sampling",
    )
    group.add_argument(
        "--burn-in",
        type=count,
        help=f"the draws thrown away at a chain's start; default {usual.burn_in}",
    )
    add_seed(group)


def settings(args: argparse.Namespace) -> Settings:
    """Return the sampler's settings, with the default for each flag that is absent."""
    given = {field.name: getattr(args, field.name, None) for field in fields(Settings)}
    return Settings(**{name: value for name, value in given.items() if value is not None})


def add_seed(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--seed", type=count, help="makes the output repeatable")


def add_paths(parser: Parser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        action=_ExpandPaths,
        metavar="PATH",
        help="a file, a folder, a pattern such as *.csv, or - for stdin",
    )


class _ExpandPaths(argparse.Action):
    """Stores paths with their wildcards expanded, which no shell on Windows does for us."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, [path for word in values for path in _expand(word)])


def _expand(word: str) -> list[Path]:
    """Return the paths that match a pattern such as "*.csv". Only * and ? are wildcards."""
    if os.name == "nt":
        word = word.removesuffix('"')  # What is left of "my class\", as Tab completes it.
    if not {"*", "?"} & set(word) or os.path.lexists(word):
        return [Path(word)]
    matches = glob.glob(word.replace("[", "[[]"))  # noqa: PTH207 - Path.glob takes hidden files.
    if not matches:
        raise UserError(f"no file matches {word}")
    return [Path(match) for match in sorted(matches, key=wording.natural_order)]


def add_group(parser: Parser) -> None:
    parser.add_argument("--group", metavar="NAME", help="use only this group")


def add_force(parser: Parser) -> None:
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


def add_style(parser: Parser) -> None:
    parser.add_argument("--light", action="store_true", help="use colours for a light background")
    parser.add_argument(
        "--plain", action="store_true", help="draw with plain blocks, for older fonts"
    )
