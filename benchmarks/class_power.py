"""What the class model finds in simulated classes, and how long it takes.

    python -m benchmarks.class_power [GAMES] [--classes 100] [--seed 0] [--all]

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

from rps_tui.analysis import evidence
from rps_tui.analysis.fitting import fit
from rps_tui.classroom.answer import changed_count
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference.exact import Posterior
from rps_tui.inference.pooled import pool
from rps_tui.inference.prior import Prior
from rps_tui.inference.several import several_changes
from rps_tui.sheets.opening import open_file

PAPER = Scenario(cards="random")
MIXED = Scenario(cards="random", change="random", strategy="mixed")
NEVER = Scenario(cards="random", change=None)
HELD_KEY = "A" * 40

Game = tuple[str, bool]  # Its outcomes, and whether it changed.
Maker = Callable[[np.random.Generator], Game]


def changes(strategy: str = "textbook", first: int = 15, last: int = 69) -> Maker:
    """Make games that change to this strategy after a round from `first` to `last`."""

    def make(rng: np.random.Generator) -> Game:
        change = int(rng.integers(first, last, endpoint=True))
        return simulate(rng, Scenario(100, change, "random", strategy)).outcomes, True

    return make


def never(rng: np.random.Generator) -> Game:
    return simulate(rng, NEVER).outcomes, False


def no_rock(rng: np.random.Generator) -> Game:
    return simulate(rng, Scenario(cards="I2,I2")).outcomes, False


def no_rock_then_held_key(rng: np.random.Generator) -> Game:
    return no_rock(rng)[0][: -len(HELD_KEY)] + HELD_KEY, True


CLASSES: dict[str, list[Maker]] = {
    "9 drop Paper, 3 never change": [changes()] * 9 + [never] * 3,
    "8 drop Paper, 4 play only Scissors": [changes()] * 8 + [changes("best")] * 4,
    "12 drop Paper, after round 5 to 24": [changes(first=5, last=24)] * 12,
    "none change": [never] * 12,
    "nobody has Rock, so none change": [no_rock] * 12,
    "the same, but one ends in 40 A's": [no_rock] * 11 + [no_rock_then_held_key],
    "6 drop Paper, and 6 have no Rock": [changes()] * 6 + [no_rock] * 6,
}


def fitted(games: list[str]) -> list[Posterior]:
    prior = Prior.for_game(max(map(len, games)))
    return [fit(game, prior) for game in games]


def simulated(rng: np.random.Generator, scenario: Scenario, groups: int) -> list[Posterior]:
    return fitted([simulate(rng, scenario).outcomes for _ in range(groups)])


def judge_class(rng: np.random.Generator, makers: list[Maker]) -> tuple[float, bool, bool, bool]:
    """Pool one simulated class, and return its part of each column of the table."""
    games, changed = zip(*(make(rng) for make in makers), strict=True)
    pooled = pool(fitted(list(games)))
    count = changed_count(pooled)
    return (
        count.median,
        count.low <= sum(changed) <= count.high,
        evidence.level(pooled.log10_bayes_factor) in evidence.REVEALED,
        pooled.p_no_rock > 0.5,
    )


def print_power(rng: np.random.Generator, classes: int) -> None:
    columns = "groups found | interval holds the truth | Bayes factor above 3 | no Rock is likelier"
    print(f"| the class | {columns} |\n|---|---|---|---|---|")
    for name, makers in CLASSES.items():
        found, *shares = np.mean([judge_class(rng, makers) for _ in range(classes)], axis=0)
        cells = " | ".join(f"{share:.0%}" for share in shares)
        print(f"| {name} | {found:.1f} | {cells} |", flush=True)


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
    parser.add_argument("--classes", type=int, default=100, help="0 for the timings alone")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--all", action="store_true", help="time two more classes of 1,000")
    args = parser.parse_args()
    for_power, rng = np.random.default_rng(args.seed).spawn(2)
    if args.classes:
        print_power(for_power, args.classes)

    pool(simulated(rng, PAPER, 1))  # SciPy loads parts of itself at their first use.
    print("\n| work | processor time | longest wait to cancel | extra memory |\n|---|---|---|---|")
    sizes = [
        (12, PAPER, "all drop Paper"),
        (40, PAPER, "all drop Paper"),
        (40, MIXED, "mixed"),
        (1_000, MIXED, "mixed"),
    ]
    if args.all:
        sizes += [(1_000, PAPER, "all drop Paper"), (1_000, NEVER, "none change")]
    for groups, scenario, what in sizes:
        print_cost(f"{groups:,} groups, {what}", partial(pool, simulated(rng, scenario, groups)))
    if args.games:
        games = fitted([game.outcomes for game in open_file(args.games).games])
        print_cost(f"the {len(games)} games of {args.games.name}", partial(pool, games))
    (long,) = simulated(rng, Scenario(rounds=5_000, change=2_500), 1)
    print_cost("several changes in one game of 5,000 rounds", partial(several_changes, long))
    print_report_cost()


if __name__ == "__main__":
    main()
