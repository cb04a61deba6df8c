"""What the class model finds in simulated classes, and how long it takes.

    python -m benchmarks.class_power [GAMES] [--classes 100] [--seed 0] [--only TABLE]

GAMES is a score sheet of several groups, to be timed as well.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from rps_tui.analysis import evidence
from rps_tui.analysis.fitting import fit
from rps_tui.classroom.answers.answer import changed_count
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference.exact import Posterior
from rps_tui.inference.pooled import pool
from rps_tui.inference.prior import Prior
from rps_tui.inference.several import several_changes
from rps_tui.sheets.opening import open_file

PAPER = Scenario(cards="random")
MIXED = Scenario(cards="random", change="random", strategy="mixed")
NEVER = Scenario(cards="random", change=None)
SHORT = Scenario(rounds=10, change=5, cards="random")
HELD_KEY = "A" * 40

Game = tuple[str, int | None]  # Its outcomes, and the round after which it changed.
Maker = Callable[[np.random.Generator], Game]


def changes(strategy: str = "textbook", first: int = 15, last: int = 69) -> Maker:
    """Make games that change to this strategy after a round from `first` to `last`."""

    def make(rng: np.random.Generator) -> Game:
        change = int(rng.integers(first, last, endpoint=True))
        return simulate(rng, Scenario(100, change, "random", strategy)).outcomes, change

    return make


def never(rng: np.random.Generator) -> Game:
    return simulate(rng, NEVER).outcomes, None


def no_rock(rng: np.random.Generator) -> Game:
    return simulate(rng, Scenario(cards="I2,I2")).outcomes, None


def no_rock_then_held_key(rng: np.random.Generator) -> Game:
    before = no_rock(rng)[0][: -len(HELD_KEY)]
    return before + HELD_KEY, len(before)


CLASSES: dict[str, list[Maker]] = {
    "9 drop Paper, 3 never change": [changes()] * 9 + [never] * 3,
    "8 drop Paper, 4 play only Scissors": [changes()] * 8 + [changes("best")] * 4,
    "12 drop Paper, after round 5 to 24": [changes(first=5, last=24)] * 12,
    "none change": [never] * 12,
    "nobody has Rock, so none change": [no_rock] * 12,
    "the same, but one ends in 40 A's": [no_rock] * 11 + [no_rock_then_held_key],
    "6 drop Paper, and 6 have no Rock": [changes()] * 6 + [no_rock] * 6,
}


# The number of groups, the rounds after which three in four drop Paper, and the class's prior.
TIMINGS: list[tuple[int, tuple[int, int] | None, dict[str, float]]] = [
    (12, (15, 69), {"m": 50}),
    (12, (3, 12), {"m": 50}),
    (12, (60, 90), {"m": 50}),
    (50, (60, 90), {"m": 50}),
    (12, (40, 70), {"m": 19, "v": 256}),
    (50, (40, 70), {"m": 19, "v": 256}),
    (50, (10, 30), {"m": 149, "v": 8_649}),
    (12, None, {"m": 50}),
]


def fitted(games: Sequence[str], chosen: dict[str, float] | None = None) -> list[Posterior]:
    prior = Prior.for_game(max(map(len, games)), chosen)
    return [fit(game, prior) for game in games]


def simulated(rng: np.random.Generator, scenario: Scenario, groups: int) -> list[Posterior]:
    return fitted([simulate(rng, scenario).outcomes for _ in range(groups)])


def judge_class(rng: np.random.Generator, makers: list[Maker]) -> tuple[float, bool, bool, bool]:
    """Pool one simulated class, and return its part of each column of the table."""
    games, rounds = zip(*(make(rng) for make in makers), strict=True)
    pooled = pool(fitted(games))
    count = changed_count(pooled)
    return (
        count.median,
        count.low <= len(rounds) - rounds.count(None) <= count.high,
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


def judge_timing(
    rng: np.random.Generator, makers: list[Maker], chosen: dict[str, float]
) -> list[float]:
    """Pool one simulated class, and compare its count and its rounds with the true ones."""
    games, rounds = zip(*(make(rng) for make in makers), strict=True)
    pooled = pool(fitted(games, chosen))
    count = changed_count(pooled)
    changed = [(group, k) for group, k in zip(pooled.groups, rounds, strict=True) if k]
    scores = [count.median, count.low <= len(changed) <= count.high]
    if not changed:
        return scores
    return [
        *scores,
        np.mean([abs(group.k_median - k) for group, k in changed]),
        np.mean([group.k_90[0] <= k <= group.k_90[1] for group, k in changed]),
        abs(pooled.typical_change - np.median([k for _, k in changed])),
    ]


def print_timings(rng: np.random.Generator, classes: int) -> None:
    print(
        "| groups | changes after round | the prior | groups found | the count's interval holds "
        "| a group's round is off by | its interval holds | `typical_change` is off by |"
    )
    print("|---" * 8 + "|")
    for groups, span, chosen in TIMINGS:
        changing = [changes("textbook", *span)] * round(0.75 * groups) if span else []
        makers = changing + [never] * (groups - len(changing))
        found, *scores = np.mean([judge_timing(rng, makers, chosen) for _ in range(classes)], 0)
        cells = [
            str(groups),
            f"{span[0]} to {span[1]}" if span else "never",
            ", ".join(f"{name} = {value:,}" for name, value in chosen.items()),
            f"{found:.1f} of {len(changing)}",
            *map(format, scores, (".0%", ".0f", ".0%", ".0f")),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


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


def print_costs(rng: np.random.Generator, sheet: Path | None) -> None:
    pool(simulated(rng, PAPER, 1))  # SciPy loads parts of itself at their first use.
    print("| work | processor time | longest wait to cancel | extra memory |\n|---|---|---|---|")
    kinds = {
        "all drop Paper": PAPER,
        "mixed": MIXED,
        "none change": NEVER,
        "10 rounds each": SHORT,  # They rule out no start and no timing.
    }
    for groups in (12, 50, 1_000):
        for what, scenario in kinds.items():
            models = simulated(rng, scenario, groups)
            print_cost(f"{groups:,} groups, {what}", partial(pool, models))
    for groups, rounds in ((1_000, 500), (5, 100_000)):  # The most rounds that can be pooled.
        models = simulated(rng, replace(MIXED, rounds=rounds), groups)
        print_cost(f"{groups:,} groups of {rounds:,} rounds, mixed", partial(pool, models))
    if sheet:
        games = fitted([game.outcomes for game in open_file(sheet).games])
        print_cost(f"the {len(games)} games of {sheet.name}", partial(pool, games))
    (long,) = simulated(rng, Scenario(rounds=5_000, change=2_500), 1)
    print_cost("several changes in one game of 5,000 rounds", partial(several_changes, long))
    print_report_cost()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="?", type=Path)
    parser.add_argument("--classes", type=int, default=100, help="simulated classes a row")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=("strategies", "timings", "costs"), help="one table")
    args = parser.parse_args()
    rngs = np.random.default_rng(args.seed).spawn(3)
    tables = {
        "strategies": partial(print_power, rngs[0], args.classes),
        "timings": partial(print_timings, rngs[2], args.classes),
        "costs": partial(print_costs, rngs[1], args.games),
    }
    for name in [args.only] if args.only else tables:
        tables[name]()
        print()


if __name__ == "__main__":
    main()
