"""What the class model finds in simulated classes, and how long it takes.

    python -m benchmarks.class_power [GAMES] [--classes 200] [--seed 0]

GAMES is a score sheet of several groups, to be timed as well.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import tracemalloc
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
from rps_tui.sheets.opening import open_file

PAPER = Scenario(cards="random")
SCISSORS = Scenario(cards="random", strategy="best")
NEVER = Scenario(cards="random", change=None)
NO_ROCK = Scenario(cards="I2,I2")
HELD_KEY = "A" * 40


def varied(strategy: str) -> Scenario:
    return Scenario(cards="random", change="random", strategy=strategy)


# A class's scenarios, and whether its last game ends in a held key.
CLASSES = {
    "12 drop Paper": ([PAPER] * 12, False),
    "8 drop Paper, 4 never change": ([PAPER] * 8 + [NEVER] * 4, False),
    "8 drop Paper, 4 play only Scissors": ([PAPER] * 8 + [SCISSORS] * 4, False),
    "5 Paper, 2 Scissors, 1 equilibrium, 3 never, 1 ends in 40 A's; random rounds": (
        [varied("textbook")] * 5 + [varied("best")] * 2 + [varied("equilibrium")] + [NEVER] * 4,
        True,
    ),
    "none change": ([NEVER] * 12, False),
    "12 drop Paper after round 15": ([Scenario(cards="random", change=15)] * 12, False),
    "nobody has Rock, so none change": ([NO_ROCK] * 12, False),
    "the same, but 1 ends in 40 A's": ([NO_ROCK] * 12, True),
}


def fitted(games: list[str]) -> list[Posterior]:
    prior = Prior.for_game(max(map(len, games)))
    return [fit(game, prior) for game in games]


def classroom(
    rng: np.random.Generator, scenarios: list[Scenario], held_key: bool = False
) -> list[Posterior]:
    games = [simulate(rng, scenario).outcomes for scenario in scenarios]
    if held_key:
        games[-1] = games[-1][: -len(HELD_KEY)] + HELD_KEY
    return fitted(games)


def print_power(rng: np.random.Generator, classes: int) -> None:
    print("| the class | Bayes factor above 3 | groups found to change | caveat `never even` |")
    print("|---|---|---|---|")
    for name, recipe in CLASSES.items():
        answers = [pool(classroom(rng, *recipe)) for _ in range(classes)]
        revealed = np.mean([answer.log10_bayes_factor > np.log10(3) for answer in answers])
        found = np.mean([sum(group.p_change for group in answer.groups) for answer in answers])
        marked = np.mean([bool(answer.caveats) for answer in answers])
        print(f"| {name} | {revealed:.1%} | {found:.1f} | {marked:.1%} |", flush=True)


def print_cost(name: str, work: Callable[..., object]) -> None:
    """One run for processor time, which other work disturbs least, and another for memory."""
    marks = [time.process_time()]
    work(checkpoint=lambda: marks.append(time.process_time()))
    marks.append(time.process_time())
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    seconds, wait = marks[-1] - marks[0], np.diff(marks).max()
    print(f"| {name} | {seconds:.2f} s | {1000 * wait:.0f} ms | {peak / 1e6:.0f} MB |", flush=True)


def print_report_cost() -> None:
    """The whole command on the sample class, from start to exit."""
    with tempfile.TemporaryDirectory() as folder:
        out, start = Path(folder, "report.html"), time.perf_counter()
        samples = Path(__file__).parent.parent / "sample_data" / "class"
        command = [sys.executable, "-m", "rps_tui", "report", samples, "--out", out]
        subprocess.run(command, check=True, capture_output=True)
        seconds, size = time.perf_counter() - start, out.stat().st_size
    print(f"\nA report on the sample class takes {seconds:.1f} s, and is {size / 1e6:.2f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="?", type=Path)
    parser.add_argument("--classes", type=int, default=200, help="0 for the timings alone")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for_power, rng = np.random.default_rng(args.seed).spawn(2)
    if args.classes:
        print_power(for_power, args.classes)

    pool(classroom(rng, [PAPER]))  # SciPy loads parts of itself at their first use.
    print("\n| work | processor time | longest wait to cancel | extra memory |\n|---|---|---|---|")
    for groups, scenario, what in (
        (12, PAPER, "all drop Paper"),
        (40, PAPER, "all drop Paper"),
        (40, varied("mixed"), "mixed"),
        (1_000, PAPER, "all drop Paper"),
        (1_000, varied("mixed"), "mixed"),
        (1_000, NEVER, "none change"),
    ):
        print_cost(f"{groups:,} groups, {what}", partial(pool, classroom(rng, [scenario] * groups)))
    if args.games:
        games = fitted([game.outcomes for game in open_file(args.games).games])
        print_cost(f"the {len(games)} games of {args.games.name}", partial(pool, games))
    (long,) = classroom(rng, [Scenario(rounds=5_000, change=2_500)])
    print_cost("several changes in one game of 5,000 rounds", partial(several_changes, long))
    print_report_cost()


if __name__ == "__main__":
    main()
