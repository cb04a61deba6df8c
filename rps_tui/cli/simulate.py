"""Play games from the secret cards. Prints one line of letters a group, or writes a file."""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from rps_tui import limits
from rps_tui.cli import arguments
from rps_tui.cli.output import note
from rps_tui.errors import UserError
from rps_tui.files import disk, exports, sessions
from rps_tui.game.session import DEALS, Session
from rps_tui.game.simulator import STRATEGIES, Scenario, simulate, with_answers
from rps_tui.sheets.lines import reads_as_groups


def add_arguments(parser: arguments.Parser) -> None:
    parser.add_argument("--rounds", type=arguments.count, default=100, help="default 100")
    parser.add_argument(
        "--change",
        type=_change,
        default=argparse.SUPPRESS,
        metavar="ROUND|none|random",
        help="the last round of the old strategy; default 50",
    )
    parser.add_argument(
        "--cards",
        type=lambda text: "random" if text.lower() == "random" else text.upper().replace(" ", ""),
        choices=(*DEALS, "random"),
        metavar="|".join((*DEALS, "random")),
        help="A's card and B's: I1 allows every move, and I2 has the secret rule; "
        "default I1,I2, or random with --groups",
    )
    parser.add_argument(
        "--strategy",
        choices=(*STRATEGIES, "mixed"),
        default="textbook",
        help="what follows the change; mixed picks one for each group",
    )
    parser.add_argument(
        "--planned", type=arguments.count, help="more than --rounds makes an unfinished session"
    )
    parser.add_argument("--groups", type=arguments.count, help="default 1")
    parser.add_argument(
        "--answers",
        action="store_true",
        help="make up each group's prediction and guess too; only sessions hold them",
    )
    arguments.add_seed(parser)
    parser.add_argument(
        "--out",
        metavar="FILE",
        help="a .json, .csv or .txt file, or a folder/ for a session a group",
    )
    arguments.add_force(parser)


def run(args: argparse.Namespace) -> int:
    groups = 1 if args.groups is None else args.groups
    limits.GROUPS.check(groups)
    if groups < 1:
        raise UserError("--groups must be 1 or more")
    to_folder = args.out is not None and (args.out.endswith(("/", "\\")) or Path(args.out).is_dir())
    if args.answers and not (to_folder or str(args.out).lower().endswith(".json")):
        raise UserError("only sessions hold --answers. Give --out a .json name, or a folder/.")
    games = _games(args, _scenario(args))
    if args.out is None:
        bare = reads_as_groups([args.rounds] * groups)
        for game in games:
            print(game.outcomes if bare else f"{game.name}: {game.outcomes}")
    elif to_folder:
        _write_sessions(Path(args.out), games, groups, args.force)
    else:
        disk.write_new(Path(args.out), _contents(Path(args.out), games, groups), args.force)
    return 0


def _scenario(args: argparse.Namespace) -> Scenario:
    """Read the scenario from the flags, with a note if the change that it names cannot happen."""
    cards = args.cards or ("I1,I2" if args.groups is None else "random")
    scenario = Scenario(args.rounds, getattr(args, "change", 50), cards, args.strategy)
    if "change" in args and isinstance(args.change, int) and args.change > args.rounds:
        raise UserError(f"--change must be from 1 to {args.rounds:,}, none or random")
    if scenario.change and not scenario.changes:
        alike = replace(scenario, cards="random").changes
        why = "the cards are alike" if alike else "the game ends first"
        when = "" if scenario.change == "random" else f" after round {scenario.change:,}"
        note(f"There is no change{when}: {why}.")
    return scenario


def _games(args: argparse.Namespace, scenario: Scenario) -> Iterator[Session]:
    rng = np.random.default_rng(args.seed)
    (answers_rng,) = rng.spawn(1)  # A seed gives the same rounds with and without --answers.
    alone = Path(args.out or "simulated").stem
    names = [alone] if args.groups is None else [f"Group {i + 1}" for i in range(args.groups)]
    planned = args.rounds if args.planned is None else args.planned
    for name in names:
        game = replace(simulate(rng, scenario, name), planned=planned)
        yield with_answers(answers_rng, game) if args.answers else game


def _change(text: str) -> int | str | None:
    """The value of --change."""
    words = {"none": None, "random": "random"}
    return words[text.lower()] if text.lower() in words else arguments.count(text)


def _write_sessions(folder: Path, games: Iterable[Session], groups: int, force: bool) -> None:
    paths = [folder / f"group-{i + 1:0{len(str(groups))}}.json" for i in range(groups)]
    with disk.naming_errors(folder):
        folder.mkdir(exist_ok=True)
    for path in paths:
        disk.check_new(path, force)
    for path, game in zip(paths, games, strict=True):
        disk.write_new(path, [sessions.dumps(game)], force)


def _contents(path: Path, games: Iterator[Session], groups: int) -> Iterable[bytes]:
    match path.suffix.lower():
        case ".json" if groups > 1:
            raise UserError(
                "a .json session holds one group. Give a .csv or .txt name, or a folder/."
            )
        case ".json":
            return [sessions.dumps(next(games))]
        case ".csv":
            return exports.rounds_csv(games)
        case ".txt" if groups > 1:
            return (f"# {game.name}\n{game.outcomes}\n".encode() for game in games)
        case ".txt":
            return [f"{next(games).outcomes}\n".encode()]
    raise UserError("--out must end in .json, .csv or .txt, or in / for a folder")
