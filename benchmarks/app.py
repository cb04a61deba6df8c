"""The real app in a pseudo-terminal: from a key going in to the bytes of its answer coming out."""

import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from tests.conftest import SAMPLES
from tests.terminal import APP, KEYS, Terminal

GAME = SAMPLES / "textbook-change.json"
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Press a, x or b")
Empty().run()
"""


def until(terminal: Terminal, *markers: str) -> list[float]:
    """When each marker arrived, in turn. The emulator is left out: it is slower than the app."""
    seen, times, deadline = b"", [], time.monotonic() + 60
    for marker in markers:
        while marker.encode() not in seen:
            seen += terminal.receive()
            assert time.monotonic() < deadline, marker
        seen = seen.split(marker.encode(), 1)[1]
        times.append(time.perf_counter())
    return times


def rest(terminal: Terminal, seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        terminal.receive(0.005)


def answer(terminal: Terminal, keys: str, *markers: str) -> list[float]:
    started = time.perf_counter()
    terminal.send(keys)
    return [1e3 * (moment - started) for moment in until(terminal, *markers)]


def start_up(folder: Path) -> str:
    def once(*command: str) -> float:
        started = time.perf_counter()
        with Terminal(*command, cwd=folder) as terminal:
            return until(terminal, "Press a, x or b")[0] - started

    pairs = [(once(*APP), once(sys.executable, "-c", EMPTY_APP)) for _ in range(31)]
    ours, empty = map(median, zip(*pairs, strict=True))
    ratio = median(one / other for one, other in pairs)  # The machine's speed drifts between pairs.
    return f"{ratio:.2f}x ({ours:.2f} s against {empty:.2f} s)"


def keys_while_sampling(folder: Path, size: tuple[int, int]) -> tuple[float, float]:
    """Switching between views 1 and 2: until the view's question shows, and until its plot does."""
    views = cycle([("2", "See if the hump", "Means"), ("1", "Tall bars", "Trace of k")])
    rng, times = np.random.default_rng(1), []
    with Terminal(*APP, GAME, "--draws", "1250000", cwd=folder, size=size) as terminal:
        rest(terminal, 5)
        answer(terminal, "f", "full speed")
        for key, *markers in islice(views, 100):
            rest(terminal, rng.uniform(0.3, 0.4))  # By now the sampler is at full speed again.
            times.append(answer(terminal, key, *markers))
        answer(terminal, " ", "paused")  # Which shows that it was still sampling.
    first, plot = np.percentile(times, 95, axis=0)
    return first, plot


def new_prior(folder: Path) -> tuple[float, float]:
    with Terminal(*APP, GAME, cwd=folder) as terminal:
        answer(terminal, "f", "done")
        answer(terminal, "6", "[d1 = 100]")
        nudges, edits = [], []
        for key, value in islice(cycle([("right", 200), ("left", 100)]), 40):
            rest(terminal, 0.3)
            nudges += answer(terminal, KEYS[key], f"[d1 = {value}]")
        terminal.send("1")
        for d1 in range(20, 40):
            answer(terminal, KEYS["f3"] + str(d1), "Simulated games")
            rest(terminal, 1)
            edits += answer(terminal, KEYS["f4"], " exact")
    return float(np.percentile(nudges, 95)), float(np.percentile(edits, 95))


def idle(folder: Path, keys: str, *words: object) -> float:
    with Terminal(*APP, *words, cwd=folder) as terminal:
        until(terminal, "Quit")
        terminal.send(keys)
        rest(terminal, 6)
        process = psutil.Process(terminal.process.pid)
        process.cpu_percent()
        rest(terminal, 10)
        return process.cpu_percent()


def forty_groups(folder: Path) -> float:
    simulate = "simulate", "--groups", "40", "--seed", "1", "--out", "forty/"
    subprocess.run([*APP, *simulate], cwd=folder, check=True)
    with Terminal(*APP, cwd=folder / "forty") as terminal:
        rest(terminal, 5)
        return answer(terminal, KEYS["f5"] + "2", " of 40 ")[0]


def main() -> None:
    print("| measure | target | measured |\n|---|--:|--:|")
    with TemporaryDirectory() as name:
        folder = Path(name)
        print(f"| start to first frame, against an empty Textual app | 1.3x | {start_up(folder)} |")
        for size, target in (((80, 24), 40), ((200, 50), 150)):
            first, plot = keys_while_sampling(folder, size)
            where = f"sampling at full speed at {size[0]}x{size[1]}"
            print(f"| key to screen, {where} | {target} ms | {first:.0f} ms |")
            print(f"| the same key to the new view's finished plot | | {plot:.0f} ms |")
        nudge, edit = new_prior(folder)
        print(f"| a nudged prior to its exact posterior | 100 ms | {nudge:.0f} ms |")
        print(f"| F4 after typing a prior to its exact posterior | 100 ms | {edit:.0f} ms |")
        for what, *how in (
            ("observer screen", ""),
            ("analysis, paused", " ", GAME),
            ("class board", "", SAMPLES / "class"),
        ):
            print(f"| idle: {what} | 2% of a core | {idle(folder, *how):.1f}% |")
        took = forty_groups(folder)
        print(f"| F5 to the pooled answer for 40 groups | 1,000 ms | {took:.0f} ms |")
