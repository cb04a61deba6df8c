"""How often a class reveals the textbook change, and how long the exact answers take.

    python -m benchmarks.class_power [GAMES] [--classes 400] [--seed 0]

GAMES is a score sheet of several groups, to be timed as well.
"""

import argparse
import math
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from rps_tui.analysis.fitting import fit
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference.exact import Posterior
from rps_tui.inference.pooled import pool
from rps_tui.inference.prior import Prior
from rps_tui.inference.several import several_changes
from rps_tui.storage.games import open_file
from rps_tui.wording import bayes_factor

GROUPS = 12
CHANGING = (12, 8, 6, 0)


def fitted(games: list[str]) -> list[Posterior]:
    prior = Prior.for_game(max(map(len, games)))
    return [fit(game, prior) for game in games]


def classroom(rng: np.random.Generator, groups: int, changing: int) -> list[Posterior]:
    scenarios = (
        Scenario(change=50 if g < changing else None, cards="random") for g in range(groups)
    )
    return fitted([simulate(rng, scenario).outcomes for scenario in scenarios])


def print_power(rng: np.random.Generator, classes: int) -> None:
    print(
        f"| groups of {GROUPS} that change | Bayes factor above 3 | above 10 | below 1/3 | median |"
    )
    print("|---|---|---|---|---|")
    for changing in CHANGING:
        logs = [pool(classroom(rng, GROUPS, changing)).log10_bayes_factor for _ in range(classes)]
        factors = 10 ** np.array(logs)
        shares = (np.mean(hit) for hit in (factors > 3, factors > 10, factors < 1 / 3))
        cells = (f"{p:.1%} ± {100 * math.sqrt(p * (1 - p) / classes):.1f}" for p in shares)
        print(f"| {changing} | {' | '.join(cells)} | {bayes_factor(np.median(logs))} |", flush=True)


def print_time(name: str, work: Callable[..., object]) -> None:
    """The median of three runs, in processor time: other work on the machine matters less."""
    totals, waits = [], []
    for _ in range(3):
        marks = [time.process_time()]
        work(checkpoint=lambda marks=marks: marks.append(time.process_time()))
        marks.append(time.process_time())
        totals.append(marks[-1] - marks[0])
        waits.append(np.diff(marks).max())
    print(f"| {name} | {np.median(totals):.2f} s | {1000 * np.median(waits):.0f} ms |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="?", type=Path)
    parser.add_argument("--classes", type=int, default=400, help="0 for the timings alone")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for_power, rng = np.random.default_rng(args.seed).spawn(2)
    if args.classes:
        print_power(for_power, args.classes)

    print("\n| work | processor time | longest wait to cancel |\n|---|---|---|")
    for groups, changing in ((12, 12), (40, 40), (40, 0)):
        name = f"pool {groups} groups of 100 rounds, {changing} changing"
        print_time(name, partial(pool, classroom(rng, groups, changing)))
    if args.games:
        games = fitted([game.outcomes for game in open_file(args.games).games])
        print_time(f"pool the {len(games)} games of {args.games.name}", partial(pool, games))
    (long,) = fitted([simulate(rng, Scenario(rounds=5_000, change=2_500)).outcomes])
    print_time("several changes in 5,000 rounds", partial(several_changes, long))


if __name__ == "__main__":
    main()
