"""100 phones at a tap a second, against the real app in an 80x24 pseudo-terminal on loopback.

Then the reveal begins, all of them tell within a second, and each waits for its picture.
With --nginx, the app is given --url, and every phone goes through a real nginx with TLS.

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
from collections.abc import Awaitable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import pyte

from benchmarks.machine import hardware
from tests.phones.clients import HOST, Phone, class_id_at, saved_games
from tests.phones.proxy import PREFIX, ProxiedPhone, Proxy
from tests.terminal import APP, Terminal

PHONES = 100
FIRST_ROUNDS = 50  # The class is half way through its games.
KEY_EVERY_SECONDS = 0.37
AWAIT_PICTURE_SECONDS = 0.7  # As on the page.
TELLING_SECONDS = 8
NOISY_CONNECTIONS = 50
NOISY_REQUESTS = 1_000  # At most, on each.


@dataclass
class Record:
    """What happened, and when."""

    taps: dict[tuple[str, int], float] = field(default_factory=dict)  # By group and round.
    acknowledged: list[float] = field(default_factory=list)  # Seconds after each tap.
    pictures: list[float] = field(default_factory=list)  # Seconds after each group told.
    keys: list[tuple[float, str]] = field(default_factory=list)  # With the group it should reach.
    output: list[tuple[float, bytes]] = field(default_factory=list)
    cpu_share: float = 0  # Of one core, during play.


class Connection:
    """One phone's kept-alive connection, lighter than a thread with http.client."""

    def __init__(self, phone: Phone) -> None:
        self.phone, self.streams = phone, None
        self.tls, path, origin = None, "/sync", f"http://{HOST}"
        if isinstance(phone, ProxiedPhone):
            self.tls, path, origin = phone.proxy.tls, f"{PREFIX}sync", phone.proxy.origin
        self.head = f"POST {path} HTTP/1.1\r\nHost: {HOST}\r\nOrigin: {origin}\r\n"
        self.head += "Content-Type: application/json\r\n"

    async def send(self) -> dict:
        if self.streams is None:
            self.streams = await asyncio.open_connection(HOST, self.phone.port, ssl=self.tls)
        reader, writer = self.streams
        body = json.dumps(self.phone.message)
        writer.write(f"{self.head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        return json.loads(await reader.readexactly(int(re.search(rb"length: (\d+)", head)[1])))


async def observe(phone: Phone, seconds: int, record: Record) -> None:
    """Tap once a second. Like the page, keep one request under way, with the whole game."""
    message, connection = phone.message, Connection(phone)
    rng, saved = random.Random(message["name"]), len(message["rounds"])
    start = time.perf_counter() + rng.random()
    due = [start + second for second in range(seconds)]
    while due and time.perf_counter() < start + seconds + 30:
        await asyncio.sleep(due[0] - time.perf_counter())
        while due and due[0] <= time.perf_counter():
            phone.tap(rng.choice("AXB"))
            record.taps[message["name"], len(message["rounds"])] = due.pop(0)
        counted = (await connection.send()).get("sequence", saved)
        for n in range(saved + 1, counted + 1):
            record.acknowledged.append(time.perf_counter() - record.taps[message["name"], n])
        saved, message["saved"] = counted, message["rounds"][:counted]


async def tell(phone: Phone, record: Record) -> None:
    """Tell what happened, and call as the page does: often until the picture comes, then less."""
    connection, rng = Connection(phone), random.Random(phone.message["name"])
    await asyncio.sleep(rng.random())
    phone.message |= {"guess": 30, "told": {"sequence": 1, "cards": "I1,I2", "change": 40}}
    told = time.perf_counter()
    while not (picture := (await connection.send()).get("picture")):
        assert time.perf_counter() < told + 60, "no picture came"
        await asyncio.sleep(AWAIT_PICTURE_SECONDS)
    record.pictures.append(time.perf_counter() - told)
    phone.message["picture"] = picture["tag"]
    while time.perf_counter() < told + TELLING_SECONDS - 2:
        await asyncio.sleep(2)
        await connection.send()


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


def listen(terminal: Terminal, record: Record, seconds: float) -> None:
    until = time.perf_counter() + seconds
    while time.perf_counter() < until:
        if data := terminal.receive():
            record.output.append((time.perf_counter(), data))


async def while_listening(terminal: Terminal, record: Record, *jobs: Awaitable[None]) -> None:
    """Record the terminal until the jobs are done, and then until it has had time to catch up."""
    running = asyncio.gather(*jobs)
    while not running.done():
        await asyncio.to_thread(listen, terminal, record, 1)
    await running
    await asyncio.to_thread(listen, terminal, record, 5)


async def play(terminal: Terminal, phones: list[Phone], seconds: int, noisy: bool) -> Record:
    record = Record()

    async def time_the_app() -> None:
        app = psutil.Process(terminal.process.pid)
        before = sum(app.cpu_times()[:2])
        await asyncio.sleep(seconds)
        record.cpu_share = (sum(app.cpu_times()[:2]) - before) / seconds

    terminal.send("p")
    await asyncio.to_thread(listen, terminal, record, 5)
    await while_listening(
        terminal,
        record,
        time_the_app(),
        press_keys(terminal, seconds, record),
        *(observe(phone, seconds, record) for phone in phones),
        *(repeat_request(phones[-1], seconds) for _ in range(NOISY_CONNECTIONS if noisy else 0)),
    )
    return record


async def reveal(terminal: Terminal, phones: list[Phone], record: Record) -> None:
    """Begin the reveal on the board, and walk its cursor while every group tells."""
    for keys in ("\x1b[H", "e", "\r", "1"):
        terminal.send(keys)
        await asyncio.to_thread(listen, terminal, record, 0.7)
    await while_listening(
        terminal,
        record,
        press_keys(terminal, TELLING_SECONDS, record),
        *(tell(phone, record) for phone in phones),
    )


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


def in_ms(delays: list[float]) -> str:
    return f"{1e3 * np.median(delays):.0f} / {1e3 * np.quantile(delays, 0.95):.0f}"


def start_class(place: Path, through_nginx: bool, stack: ExitStack) -> tuple[Terminal, list[Phone]]:
    """Start the app, and nginx if it is wanted. Return phones that have not joined yet."""
    proxy = Proxy(place) if through_nginx else None
    route = ("--url", proxy.url) if proxy else ("--host", HOST)
    command = (*APP, "class", "class", "--phones", "--port", "0", *route)
    terminal = stack.enter_context(Terminal(*command, cwd=place))
    terminal.wait_for("Camera app")
    terminal.wait_for(f"http://{HOST}:")
    port = int(re.search(rf"http://{HOST}:(\d+)", terminal.text)[1])
    code = re.search(r"/(\w{10})\s", terminal.text)[1]
    class_id, names = class_id_at(port, code), [f"g{i:03}" for i in range(PHONES)]
    if proxy is None:
        return terminal, [Phone(port, code, class_id, name) for name in names]
    stack.enter_context(proxy.passing_to(port))
    return terminal, [ProxiedPhone(proxy, code, class_id, name) for name in names]


def measure(seconds: int, noisy: bool, through_nginx: bool) -> tuple[str, str]:
    """Return the table's cells for play, and a sentence on the reveal if no phone is noisy."""
    with TemporaryDirectory() as place:
        os.environ["RPS_TUI_STATE"] = place
        folder, rng = Path(place, "class"), random.Random(1)
        with ExitStack() as stack:
            terminal, phones = start_class(Path(place), through_nginx, stack)
            for phone in phones:
                phone.send("".join(rng.choices("AXB", k=FIRST_ROUNDS)))
                terminal.receive(0)
            record = asyncio.run(play(terminal, phones, seconds, noisy))
            keys_in_play = len(record.keys)
            if noisy:
                time.sleep(1)
                phones[-1].send()  # Its last tap may have been refused with the rest.
            else:
                asyncio.run(reveal(terminal, phones, record))
        saved = {game.name: game.outcomes for game in saved_games(folder)}
        wrong = sum(saved[phone.message["name"]] != phone.message["rounds"] for phone in phones)
    taps, keys = delays_on_screen(record)
    cells = " | ".join(map(in_ms, (record.acknowledged, taps, keys[:keys_in_play])))
    row = f"{len(record.taps):,} | {wrong} | {cells} | {record.cpu_share:.0%}"
    if noisy:
        return row, ""
    return row, (
        f"Told to picture: {in_ms(record.pictures)}, and {1e3 * max(record.pictures):.0f} for the "
        f"last of {len(record.pictures)}. Key to board meanwhile: {in_ms(keys[keys_in_play:])}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=20, choices=range(1, 301), metavar="N")
    parser.add_argument("--nginx", action="store_true", help="go through nginx, on loopback")
    args = parser.parse_args()
    run = partial(measure, args.seconds, through_nginx=args.nginx)
    print(f"{hardware('textual', 'uvicorn')}. Times are in ms: median / 95th percentile.\n")
    print("| | taps | wrong games | tap to saved | tap to board | key to board | app's CPU |")
    print("|---" * 7 + "|")
    row, after_play = run(noisy=False)
    print(f"| {PHONES} phones{' through nginx' if args.nginx else ''} | {row} |", flush=True)
    print(f"| one of them calling without a pause | {run(noisy=True)[0]} |\n\n{after_play}")


if __name__ == "__main__":
    main()
