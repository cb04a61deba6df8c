"""Sample the posterior of a player's move probabilities, and compare with the exact answer."""

import argparse

import numpy as np

from rps_tui.analysis.hmc_check import check_hmc
from rps_tui.cli import arguments
from rps_tui.cli.output import Printer, strict_json
from rps_tui.game.moves import MOVE_NAMES


def add_arguments(parser: arguments.Parser) -> None:
    for move, name in MOVE_NAMES.items():
        parser.add_argument(move, type=arguments.count, help=f"how often they played {name}")
    arguments.add_seed(parser)
    parser.add_argument("--json", action="store_true", help="print JSON instead")
    arguments.add_style(parser)


def run(args: argparse.Namespace) -> int:
    counts = [getattr(args, move) for move in MOVE_NAMES]
    found = check_hmc(np.random.default_rng(args.seed), counts)
    if args.json:
        exact = {"mean": found.exact_mean, "median": found.exact_median}
        draws = {name: getattr(found, name) for name in ("mean", "median", "ess", "accept_rate")}
        print(strict_json({"exact": exact, "draws": draws}))
    else:
        from rps_tui.views import moves

        out = Printer(args)
        exact_answer = ", ".join(str(count + 1) for count in counts)
        out.say(f"Hamiltonian Monte Carlo against the exact Dirichlet({exact_answer})")
        out.show(moves.hmc(found, out.width, 16))
    return 0
