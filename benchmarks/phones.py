"""100 phones at a tap a second, against the real app in an 80x24 pseudo-terminal on loopback.

The terminal's bytes are recorded with their times, and go through the emulator only afterwards:
it is slower than the app.
"""

import argparse
import asyncio
import json
import os
import random
import re
import time
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import pyte

from benchmarks.machine import hardware
from tests.phones.clients import HOST, Phone, saved_games
from tests.terminal import APP, Terminal

PHONES = 100
FIRST_ROUNDS = 50  # The class is half way through its games.
KEY_EVERY_SECONDS = 0.37
NOISY_CONNECTIONS = 50
NOISY_REQUESTS = 1_000  # At most, on each.


@dataclass
class Record:
    """What happened, and when."""

    taps: dict[tuple[str, int], float] = field(default_factory=dict)  # By group and round.
    acknowledged: list[float] = field(default_factory=list)  # Seconds after each tap.
    keys: list[tuple[float, str]] = field(default_factory=list)  # With the group it should reach.
    output: list[tuple[float, bytes]] = field(default_factory=list)
    cpu_share: float = 0  # Of one core, during play.


class Connection:
    """One phone's kept-alive connection, lighter than a thread with http.client."""

    def __init__(self, phone: Phone) -> None:
        self.phone, self.streams = phone, None

    async def send(self) -> dict:
        self.streams = self.streams or await asyncio.open_connection(HOST, self.phone.port)
        reader, writer = self.streams
        body = json.dumps(self.phone.message)
        head = f"POST /sync HTTP/1.1\r\nHost: {HOST}\r\nContent-Type: application/json\r\n"
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        return json.loads(await reader.readexactly(int(re.search(rb"length: (\d+)", head)[1])))


async def observe(phone: Phone, seconds: int, record: Record) -> None:
    """Tap once a second. Like the page, keep one request under way, with all the taps so far."""
    message, connection = phone.message, Connection(phone)
    rng, saved = random.Random(message["name"]), len(message["taps"])
    start = time.perf_counter() + rng.random()
    due = [start + second for second in range(seconds)]
    while due and time.perf_counter() < start + seconds + 30:
        await asyncio.sleep(due[0] - time.perf_counter())
        while due and due[0] <= time.perf_counter():
            message["taps"] += rng.choice("AXB")
            record.taps[message["name"], len(message["taps"])] = due.pop(0)
        counted = (await connection.send()).get("taps", saved)
        for n in range(saved + 1, counted + 1):
            record.acknowledged.append(time.perf_counter() - record.taps[message["name"], n])
        saved = counted


async def repeat_request(phone: Phone, seconds: int) -> None:
    """Be a page that has gone wrong, and calls again as soon as it is answered."""
    connection, end = Connection(phone), time.perf_counter() + seconds
    for _ in range(NOISY_REQUESTS):
        if time.perf_counter() < end:
            await connection.send()


async def press_keys(terminal: Terminal, seconds: int, record: Record) -> None:
    """Walk the cursor down and up the first ten groups."""
    row = 0
    for press in range(int(seconds / KEY_EVERY_SECONDS)):
        await asyncio.sleep(KEY_EVERY_SECONDS)
        step = -1 if press // 9 % 2 else 1
        row += step
        record.keys.append((time.perf_counter(), f"g{row:03}"))
        terminal.send("\x1b[B" if step > 0 else "\x1b[A")


async def play(terminal: Terminal, phones: list[Phone], seconds: int, noisy: bool) -> Record:
    record = Record()

    def listen(until: float) -> None:
        while time.perf_counter() < until:
            if data := terminal.receive():
                record.output.append((time.perf_counter(), data))

    async def time_the_app() -> None:
        app = psutil.Process(terminal.process.pid)
        before = sum(app.cpu_times()[:2])
        await asyncio.sleep(seconds)
        record.cpu_share = (sum(app.cpu_times()[:2]) - before) / seconds

    terminal.send("p")
    await asyncio.to_thread(listen, time.perf_counter() + 5)
    await asyncio.gather(
        asyncio.to_thread(listen, time.perf_counter() + seconds + 5),
        time_the_app(),
        press_keys(terminal, seconds, record),
        *(observe(phone, seconds, record) for phone in phones),
        *(repeat_request(phones[-1], seconds) for _ in range(NOISY_CONNECTIONS if noisy else 0)),
    )
    return record


def delays_on_screen(record: Record) -> tuple[list[float], list[float]]:
    """Return the seconds from each tap to its group's row, for rows in view, and from each key."""
    screen = pyte.Screen(80, 24)
    stream = pyte.ByteStream(screen)
    taps, keys, waiting, shown = [], [], list(record.keys), {}
    for moment, data in record.output:
        stream.feed(data)
        rows = re.findall(r"^([▶ ])(g\d{3}) +(\d+) ", "\n".join(screen.display), re.MULTILINE)
        for cursor, name, rounds in rows:
            before = shown.get(name, FIRST_ROUNDS)
            taps += [moment - record.taps[name, n + 1] for n in range(before, int(rounds))]
            shown[name] = max(before, int(rounds))
            pressed = [target for when, target in waiting if when < moment]
            if cursor == "▶" and name in pressed:
                answered = pressed.index(name) + 1
                keys += [moment - when for when, _ in waiting[:answered]]
                del waiting[:answered]
    assert not waiting and set(shown.values()) == {max(n for _, n in record.taps)}, shown
    return taps, keys


def measure(seconds: int, noisy: bool) -> str:
    with TemporaryDirectory() as place:
        os.environ["RPS_TUI_STATE"] = place
        folder, rng = Path(place, "class"), random.Random(1)
        command = (*APP, "class", folder, "--phones", "--host", HOST, "--port", "0")
        with Terminal(*command, cwd=place) as terminal:
            terminal.wait_for("Observers")
            port, code = re.search(r":(\d+)/(\w+)", terminal.text).groups()
            phones = [Phone(int(port), code, f"g{i:03}") for i in range(PHONES)]
            for phone in phones:
                phone.send("".join(rng.choices("AXB", k=FIRST_ROUNDS)))
                terminal.receive(0)
            record = asyncio.run(play(terminal, phones, seconds, noisy))
            if noisy:
                time.sleep(1)
                phones[-1].send()  # Its last tap may have been refused with the rest.
        saved = {game.name: game.outcomes for game in saved_games(folder)}
        wrong = sum(saved[phone.message["name"]] != phone.message["taps"] for phone in phones)
    delays = record.acknowledged, *delays_on_screen(record)
    cells = [
        f"{1e3 * np.median(each):.0f} / {1e3 * np.quantile(each, 0.95):.0f}" for each in delays
    ]
    return f"{len(record.taps):,} | {wrong} | {' | '.join(cells)} | {record.cpu_share:.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=50, choices=range(1, 301), metavar="N")
    seconds = parser.parse_args().seconds
    print(f"{hardware('textual', 'uvicorn')}. Times are in ms: median / 95th percentile.\n")
    print("| | taps | wrong games | tap to saved | tap to board | key to board | app's CPU |")
    print("|---" * 7 + "|")
    print(f"| {PHONES} phones | {measure(seconds, noisy=False)} |", flush=True)
    print(f"| one of them calling flat out | {measure(seconds, noisy=True)} |")


if __name__ == "__main__":
    main()
