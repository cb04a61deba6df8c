"""Time and peak memory of reading large sheets and draws, and of refusing ones past a limit.

Run it as: python benchmarks/reading.py
"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

RNG = random.Random(1)
PROGRAM = """
import sys, time
from pathlib import Path
from rps_tui.errors import UserError
from rps_tui.homework.draws.reader import read_draws
from rps_tui.sheets import opening
path, start = Path(sys.argv[1]), time.process_time()
try:
    for _ in range(int(sys.argv[3])):
        read_draws(path.read_bytes()) if sys.argv[2] == "draws" else opening.open_file(path)
    result = "read"
except UserError as error:
    result = str(error).rpartition(": ")[2][:50]
print(f"{time.process_time() - start:5.1f} s  {result}")
"""


def game(rounds: int) -> str:
    return "".join(RNG.choices("AXB", k=rounds))


def long_table(groups: int, rounds: int) -> str:
    rows = (f"g{g},{at},{o}\n" for g in range(groups) for at, o in enumerate(game(rounds), 1))
    return "group,round,outcome\n" + "".join(rows)


def full_draws() -> str:
    thetas = ",".join(f"theta{side}_{outcome}" for side in "12" for outcome in "AXB")
    rows = ([RNG.randint(1, 99), *(RNG.random() for _ in range(6))] for _ in range(20_000))
    return f"k,{thetas}\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


# What it is -> its text, its reader, and how many times it is read.
CASES: dict[str, tuple[Callable[[], str], str, int]] = {
    "36 files of 20,000 draws, 7 columns": (full_draws, "draws", 36),
    "5,000,001 draws": (lambda: "k\n" + "12\n" * 5_000_001, "draws", 1),
    "1,000 groups of 100, a row a round": (lambda: long_table(1000, 100), "sheet", 1),
    "1,000 groups of 1,000, a row a round": (lambda: long_table(1000, 1000), "sheet", 1),
    "400 lines of 100,000": (lambda: f"One: {game(100_000)}\n" * 400, "sheet", 1),
    "30,000 groups of 100, a row a round": (lambda: long_table(30_000, 100), "sheet", 1),
    "one game of 3,000,000 rows": (lambda: long_table(1, 3_000_000), "sheet", 1),
    "9,000,000 lines of one letter": (lambda: "A\n" * 9_000_000, "sheet", 1),
    "9,000,000 lines of one word": (lambda: "Win\n" * 9_000_000, "sheet", 1),
    "400,000 lines of 100": (lambda: f"{game(100)}\n" * 400_000, "sheet", 1),
    "400,000 rows of a form": (lambda: "team,result\n" + f"g,{game(100)}\n" * 400_000, "sheet", 1),
    "one line of 20,000,000": (lambda: "A," * 20_000_000, "sheet", 1),
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "input.csv"
        for name, (make, reader, times) in CASES.items():
            path.write_text(make(), encoding="utf-8")
            command = [sys.executable, "-c", PROGRAM, str(path), reader, str(times)]
            process, peak = psutil.Popen(command, stdout=subprocess.PIPE, text=True), 0
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, process.memory_info().rss)
                time.sleep(0.02)
            print(f"{name:40}{peak / 1e6:6.0f} MB {process.stdout.read()}", end="", flush=True)


if __name__ == "__main__":
    main()
