"""How time and memory grow with the game, and what whole commands cost."""

import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from rps_tui.analysis.fitting import fit
from rps_tui.analysis.hmc_check import check_hmc
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference import k_prior
from rps_tui.inference.chains import sample
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.views.change import against_exact
from tests.terminal import APP

# A child's peak memory starts from its parent's, so the parent has to be a small one.
PEAK_OF_CHILD = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(work: Callable[[], object]) -> float:
    """The CPU time of some work, as the best of five."""
    times = []
    for _ in range(5):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def main() -> None:
    print("| rounds | kmax | exact posterior | a sweep of 4 chains | plot of k | peak memory |")
    print("|--:|--:|--:|--:|--:|--:|")
    rng, settings = np.random.default_rng(1), Settings(draws=1_000, burn_in=0)
    for n, chosen in ((100, {}), (100, {"kmax": 10_000_000}), (1_000, {}), (10_000, {})):
        outcomes, prior = simulate(rng, Scenario(n, n // 2)).outcomes, Prior.for_game(n, chosen)

        def exact(outcomes: str = outcomes, prior: Prior = prior) -> object:
            k_prior.log_h.cache_clear()
            return fit(outcomes, prior).theta_by_round_mean

        tracemalloc.start()
        model = fit(outcomes, prior)
        sample(rng, model, settings)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        sweep = seconds(partial(sample, rng, model, settings)) / settings.sweeps
        plot = seconds(partial(against_exact, model, None, None, 80, 10))
        times = f"{1e3 * seconds(exact):.1f} ms | {1e6 * sweep:.0f} µs | {1e3 * plot:.1f} ms"
        print(f"| {n:,} | {prior.kmax:,} | {times} | {peak / 1e6:.1f} MB |")

    hmc = seconds(partial(check_hmc, rng, (400, 350, 250)))
    print(f"\nHamiltonian Monte Carlo, with its ESS and the exact answer: {hmc:.2f} s")

    print("\n| whole command, start-up included | time | peak memory |\n|---|--:|--:|")
    with TemporaryDirectory() as folder:
        game = simulate(rng, Scenario(100_000, 50_000))
        (Path(folder) / "100000-rounds.txt").write_text(game.outcomes)
        for words in (
            "analyze 100000-rounds.txt --draws 0 --json",
            "hmc 400 350 250",
        ):
            started = time.perf_counter()
            command = [sys.executable, "-c", PEAK_OF_CHILD, *APP, *words.split()]
            kilobytes = int(subprocess.check_output(command, cwd=folder))
            took = time.perf_counter() - started
            print(f"| `{words}` | {took:.1f} s | {kilobytes / 1e3:.0f} MB |")
