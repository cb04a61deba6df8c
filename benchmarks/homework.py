"""How long `homework set` and `homework mark` take for a class, from start to exit.

    python -m benchmarks.homework [--students 36]

Every student hands in 20,000 draws with all six thetas, in one zip. Marking is timed twice: with
every sampler right, and with every one wrong, the mistakes taken in turn.
"""

import argparse
import io
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from benchmarks.check_rates import WRONG, Sampler, run
from rps_tui.analysis.fitting import fit
from rps_tui.homework import homework_file

HEADINGS = "k,theta1_A,theta1_X,theta1_B,theta2_A,theta2_X,theta2_B"


def timed(label: str, *words: object) -> None:
    """Run a homework command and print its times."""
    began, cpu = time.perf_counter(), os.times()
    command = [sys.executable, "-m", "rps_tui", "homework", *map(str, words)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    used = sum(os.times()[2:4]) - sum(cpu[2:4])
    print(f"{label}: {time.perf_counter() - began:.1f} s ({used:.1f} s of CPU)")


def hand_in(path: Path, homework: homework_file.Homework, samplers: list[Sampler]) -> None:
    """Write a zip of the class's draws, with the samplers dealt out in turn."""
    rng = np.random.default_rng(0)
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for i, sampler in enumerate(samplers):
            if not (games := homework.games[i :: len(samplers)]):
                break
            k, theta = run(rng, [fit(game.outcomes, homework.prior) for game in games], [sampler])
            for game, own_k, own_theta in zip(games, k[:, 0], theta[:, 0], strict=True):
                text, table = io.StringIO(), np.c_[own_k, own_theta.reshape(-1, 6)]
                np.savetxt(text, table, "%.15g", ",", header=HEADINGS, comments="")
                archive.writestr(f"draws-{game.id}.csv", text.getvalue())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=36)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        roster, submissions = folder / "roster.txt", folder / "submissions.zip"
        roster.write_text("".join(f"s{i}\n" for i in range(args.students)), "utf-8")
        timed("set", "set", roster, "--out", folder, "--seed", 0)
        for label, samplers in (("right", [Sampler()]), ("wrong", list(WRONG.values()))):
            hand_in(submissions, homework_file.load(folder), samplers)
            timed(f"mark, all {label}", "mark", folder, submissions, "--out", folder / label)
            rows = (folder / label / "marks.csv").read_text("utf-8").splitlines()[1:]
            print(f"  {dict(Counter(row.split(',')[1] for row in rows))}")


if __name__ == "__main__":
    main()
