import asyncio
import os
import random
from itertools import pairwise
from pathlib import Path

import pytest
from textual import events
from textual.geometry import Size

from rps_tui.files import sessions
from rps_tui.game.session import Session
from rps_tui.inference.settings import Settings
from rps_tui.sheets import opening
from rps_tui.ui.observer import ObserverScreen
from tests.conftest import SAMPLES
from tests.ui.driver import running

EXTREME = {"d1": 1e-300, "d2": 1e300, "m": 1e-9, "kmax": 10_000_000}
OPPOSITE = {"d1": 1e300, "d2": 1e-300, "m": 1e300, "v": 1e300}


@pytest.mark.parametrize(
    ("outcomes", "prior", "size"),
    [
        ("", {}, (80, 24)),
        ("A", {}, (80, 24)),
        ("AB", {}, (300, 80)),
        ("X" * 60, {}, (60, 20)),
        ("?" * 30, {}, (80, 24)),
        ("AXB?" * 9, EXTREME, (80, 24)),
        ("AXB?" * 9, OPPOSITE, (80, 24)),
        ("AXB?" * 9, {}, (40, 12)),
    ],
    ids=["none", "one", "two", "draws", "missed", "extreme", "opposite", "tiny"],
)
async def test_every_view_of_an_odd_game(folder, outcomes, prior, size):
    (folder / "g.json").write_bytes(sessions.dumps(Session("g", outcomes, prior=prior)))
    async with running("g.json", size, Settings(draws=30, seed=1)) as user:
        for keys in ("f3", "f4 f", *"123456", "right down down left", *"79", "f5", *"23", "f6 m"):
            await user.press(keys)
            await user.settles()
            assert "F10" in user.text.splitlines()[-1]
            assert "nan" not in user.text
            assert not user.app.faults


async def test_random_keys_neither_crash_nor_lose_a_round(folder, monkeypatch):
    monkeypatch.setattr("pyperclip.copy", lambda text: None)
    rng = random.Random(7)
    common = [
        *"axbAXB-123456789 srptdeoulhmnfivk+,.[:?",
        "left",
        "right",
        "up",
        "down",
        "enter",
        "tab",
    ]
    rare = ["escape", "backspace", "delete", "home", *(f"f{i}" for i in range(1, 9)), "f2", "f4"]
    rare += [f"ctrl+{letter}" for letter in "nsyegcdrt"]
    logs = dict(zip(["a", "left", "x", "down", "b", "right", "-"], "AAXXBB?", strict=True))
    async with running(settings=Settings(draws=50, seed=1)) as user:
        for _ in range(150):
            await user.press(*rng.choices(common, k=7), *rng.choices(rare, k=rng.randrange(3)))
            if isinstance(user.app.screen, ObserverScreen):
                keys, before = rng.choices(list(logs), k=5), user.lesson.log.session.outcomes
                await user.press(*keys)
                saved = opening.open_file(user.lesson.log.autosaver.path).games[0]
                assert saved.outcomes == before + "".join(logs[key] for key in keys)
    pairs = [(at.split(" in ", 1), line) for at, line in pairwise(user.exit_lines)]
    final = {Path(at[1]): line for at, line in pairs if at[0] in ("Saved", "Unchanged")}
    assert len(final) > 1
    assert {path: opening.open_file(path).games[0].outcomes for path in final} == final


@pytest.mark.parametrize(
    ("name", "path", "keys"),
    [
        ("observer", "unfinished.json", "f2"),
        ("prior", "clear-change.json", "f3"),
        ("arrival", "clear-change.json", "f 7"),
        ("several", "sticky.json", "f 9"),
        ("board", "class", "1"),
        ("pooled", "class", "2"),
    ],
)
async def test_snapshots(folder, name, path, keys):
    """After a change that is meant, run with UPDATE_SNAPSHOTS=1 and read the difference."""
    snapshot = Path(__file__).parent / "snapshots" / f"{name}.txt"
    async with running(SAMPLES / path, settings=Settings(draws=0, burn_in=0)) as user:
        await user.press(keys)
        await user.settles()
        rows = user.text.splitlines()
    # That row names a file, and so this machine.
    text = "\n".join(rows[:-2] + rows[-1:] if name in ("observer", "board") else rows) + "\n"
    if "UPDATE_SNAPSHOTS" in os.environ:
        snapshot.write_text(text, "utf-8")
    assert text == snapshot.read_text("utf-8")


@pytest.mark.parametrize("keys", ["f2", "f4", "ctrl+g", "ctrl+o"])
async def test_two_resizes_inside_a_batch_do_not_chase_each_other(folder, keys):
    async with running() as user:
        await user.press(keys)
        screen, layouts = user.app.screen, []
        lay_out = screen._refresh_layout

        def counted(*arguments, **options):
            layouts.append(arguments)
            assert len(layouts) < 10  # Raised here, a failure ends the app and is not a hang.
            lay_out(*arguments, **options)

        screen._refresh_layout = counted
        with user.app.batch_update():  # As Textual has it while it switches modes.
            for size in (Size(100, 30), Size(60, 20)):
                screen.post_message(events.Resize(size, size))
                screen.call_later(lambda: None)
            await asyncio.sleep(0.05)
        await user.pilot.resize_terminal(90, 28)
        await user.until(lambda: screen.size == (90, 28))
