"""The class board in a pseudo-terminal, while each of 100 files gains a round every second."""

import random
import threading
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.app import answer, rest, until
from rps_tui.classroom.classroom import Classroom
from rps_tui.files import disk, sessions
from rps_tui.game.session import Session
from tests.terminal import APP, Terminal

GROUPS = 100
DOWN, UP = "\x1b[B", "\x1b[A"


def save(folder: Path, group: int, n: int) -> None:
    game = Session(f"Team {group}", "".join(random.Random(group).choices("AXB", k=n)))
    disk.write_whole(folder / f"{group}.json", [sessions.dumps(game)])


def play(folder: Path, stop: threading.Event) -> None:
    start = time.monotonic()
    for step in range(10**6):
        if stop.wait(start + step / GROUPS - time.monotonic()):
            return
        save(folder, step % GROUPS, 50 + step // GROUPS)


def p95(terminal: Terminal, *keys: tuple[str, str]) -> float:
    """The time from a key to the text that answers it, over 100 presses of these keys in turn."""
    times = []
    for key, marker in islice(cycle(keys), 100):
        rest(terminal, random.uniform(0.15, 0.3))
        times += answer(terminal, key, marker)
    return float(np.percentile(times, 95))


def keys(folder: Path) -> None:
    for group in range(GROUPS):
        save(folder, group, 50)
    stop = threading.Event()
    threading.Thread(target=play, args=(folder, stop), daemon=True).start()
    with Terminal(*APP, "class", ".", cwd=folder) as terminal:
        until(terminal, "Evidence of a change:")
        rest(terminal, 5)
        process = psutil.Process(terminal.process.pid)
        for what, view, presses in (
            ("an arrow in view 1", "1", [(DOWN, "▶Team 1"), (UP, "▶Team 0")]),
            ("x, saved and shown", "1", [("x", "left out"), ("x", "▶Team 0")]),
            (
                "an arrow in view 3's table, while pooling",
                "3\t",
                [(DOWN, "▶Team 1"), (UP, "▶Team 0")],
            ),
            ("between views 2 and 3", "3", [("2", "How many groups"), ("3", "Who was closer")]),
        ):
            terminal.send(view)
            rest(terminal, 3)
            process.cpu_percent()
            took = p95(terminal, *presses)
            print(f"| {what} | {took:.0f} ms | {process.cpu_percent():.0f}% |", flush=True)
    stop.set()


def opening(folder: Path) -> None:
    for group in range(1000):
        save(folder, group, 100)
    started = time.process_time()
    Classroom([folder], {}).scan()
    print(f"\nReading 1,000 sessions and finding copies: {time.process_time() - started:.1f} s")


def main() -> None:
    print("| key | to the screen, p95 | the app's share of a core |\n|---|--:|--:|")
    for measure in (keys, opening):
        with TemporaryDirectory() as name:
            measure(Path(name))


if __name__ == "__main__":
    main()
