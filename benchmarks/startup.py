"""Whole commands from start to exit, side by side with a base R script that makes the draws."""

import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.samplers import USUAL, r_command
from rps_tui.analysis.fitting import fit, prior_for
from rps_tui.files import samples
from rps_tui.sheets import opening

RUNS = 15
GAME = samples.FOLDER / "clear-change.json"
ANALYZE = [sys.executable, "-m", "rps_tui", "analyze", str(GAME)]
IMPORT_ARVIZ = "import gc, os; gc.disable(); import arviz_stats.base; os._exit(0)"


def timed(command: list[str], folder: Path) -> tuple[float, float]:
    """The seconds that a command takes, by the clock and of CPU."""
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    clock = time.perf_counter() - started
    return clock, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu


def main() -> None:
    if not shutil.which("Rscript"):
        print("Start to exit is not measured: `Rscript` is not installed.")
        return
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Users compile our modules only once.
    (game,) = opening.open_file(GAME).games
    with TemporaryDirectory() as name:
        folder = Path(name)
        commands = {
            "base R, 4 x 5,000 draws": r_command(
                folder, USUAL, fit(game.outcomes, prior_for(game, {}))
            ),
            "`analyze --draws 0`": [*ANALYZE, "--draws", "0"],
            "`analyze --draws 0 --json`": [*ANALYZE, "--draws", "0", "--json"],
            "`analyze`": ANALYZE,
            "`analyze --json`": [*ANALYZE, "--json"],
            "importing ArviZ, and no more": [sys.executable, "-c", IMPORT_ARVIZ],
        }
        # In turns, so that a busy moment slows all alike. The first turn fills the caches.
        turns = [[timed(line, folder) for line in commands.values()] for _ in range(RUNS + 1)]
    times = np.array(turns[1:])  # [turn, command, clock or CPU]
    medians, ratios = np.median(times, axis=0), np.median(times / times[:, :1], axis=0)
    print("| start to exit, 100 rounds | time | against R | CPU time | against R |")
    print("|---|--:|--:|--:|--:|")
    for label, (clock, cpu), (by_clock, by_cpu) in zip(commands, medians, ratios, strict=True):
        print(f"| {label} | {clock:.2f} s | {by_clock:.2f}x | {cpu:.2f} s | {by_cpu:.2f}x |")
