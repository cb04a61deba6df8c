import random
import re
import signal
import socket
import time

import pytest

from rps_tui.sheets import opening
from tests.conftest import SAMPLES
from tests.terminal import APP, KEYS, Terminal

pytestmark = pytest.mark.posix


@pytest.mark.parametrize("seed", range(4))
def test_a_kill_at_any_moment_loses_no_round_that_was_shown(tmp_path, seed):
    rng = random.Random(seed)
    letters = "".join(rng.choices("AXB", k=400))
    with Terminal(*APP, "game.json", cwd=tmp_path) as terminal:
        terminal.wait_for("0 / 100")
        terminal.send(letters[0])
        terminal.wait_for("1 / 100")
        for start in range(1, rng.randrange(10, 300), 7):
            terminal.send(letters[start : start + 7])
            terminal.read(rng.random() / 50)
            time.sleep(rng.choice([0, 0.03]))
        time.sleep(rng.random() / 20)
        terminal.process.kill()
        terminal.process.wait()
        while terminal.read():
            pass
        shown = int(re.search(r"(\d+) / 100", terminal.text)[1])
    saved = opening.open_file(tmp_path / "game.json").games[0].outcomes
    assert letters.startswith(saved)
    assert len(saved) >= shown


@pytest.mark.parametrize("how", ["SIGTERM", "SIGHUP", "f10"])
def test_any_exit_prints_the_path_and_the_outcomes(tmp_path, how):
    with Terminal(*APP, "game.json", cwd=tmp_path, size=(200, 24)) as terminal:
        terminal.wait_for("0 / 100")
        terminal.send("ab\x1bx")  # A slip onto Escape just before a key must not swallow it.
        terminal.wait_for("3 / 100")
        if how in KEYS:
            terminal.send(KEYS[how])
        else:
            terminal.process.send_signal(getattr(signal, how))
        terminal.wait_for(f"Saved in {tmp_path / 'game.json'}")
        terminal.wait_for("ABX")
        assert terminal.process.wait(60) == 0
    assert [path.name for path in tmp_path.iterdir()] == ["game.json"]


@pytest.mark.parametrize("last_key", ["", KEYS["f10"]], ids=["sampling", "quitting"])
def test_a_closed_terminal_ends_the_process_even_with_no_signal(tmp_path, last_key):
    with Terminal(*APP, "game.json", cwd=tmp_path) as terminal:
        terminal.wait_for("0 / 100")
        terminal.send("axb")
        terminal.wait_for("3 / 100")
        terminal.send(KEYS["f4"])
        terminal.wait_for("Trace of k")
        terminal.send(last_key)
        time.sleep(0.2)
        terminal.hang_up()
        terminal.process.wait(60)
    assert [path.name for path in tmp_path.iterdir()] == ["game.json"]  # The lock has gone too.
    assert opening.open_file(tmp_path / "game.json").games[0].outcomes == "AXB"


def test_quitting_in_the_middle_of_a_long_run(tmp_path):
    words = SAMPLES / "clear-change.json", "--draws", "1000000"
    with Terminal(*APP, *words, cwd=tmp_path) as terminal:
        terminal.wait_for("Strong evidence")
        terminal.send("f")
        terminal.wait_for("full speed")
        terminal.send(KEYS["f10"])
        terminal.wait_for("Unchanged in")
        assert terminal.process.wait(60) == 0


def test_quitting_waits_for_a_report(tmp_path):
    (tmp_path / "bad.json").write_text("{")
    (tmp_path / "one.txt").write_text("AXB")
    with Terminal(*APP, ".", "--draws", "50", cwd=tmp_path) as terminal:
        terminal.wait_for("cannot tell")
        terminal.send("w" + KEYS["f10"])
        terminal.wait_for("Wrote rps-class-report.html")
        while terminal.process.poll() is None:
            terminal.read()
    assert "Could not be read: bad.json" in (tmp_path / "rps-class-report.html").read_text("utf-8")


def test_resizing_while_dialogs_close_does_not_hang(tmp_path):
    rng = random.Random(1)
    (tmp_path / "game.txt").write_text("AXB" * 20)  # It has no truth, so t opens a dialog.
    with Terminal(*APP, "game.txt", cwd=tmp_path) as terminal:
        terminal.wait_for("Bayes factor")
        for _ in range(25):
            terminal.send(KEYS["f4"] + "".join(rng.choices("1235 ", k=2)) + "t")
            for _ in range(2):
                terminal.resize(rng.randrange(40, 160), rng.randrange(12, 50))
                terminal.read(0.02)
        terminal.resize(80, 24)
        terminal.send(KEYS["f2"] + "b")
        terminal.wait_for("61 / 100")


def test_a_paste_without_brackets_is_read_as_a_paste(tmp_path):
    with Terminal(*APP, "game.json", cwd=tmp_path) as terminal:
        terminal.wait_for("0 / 100")
        terminal.send("Table 1: XXB?XX")
        terminal.wait_for("Pasted 6 rounds")
        terminal.send("\x1bb")  # Alt+b, which reaches us as ctrl+left.
        terminal.wait_for("not logged")
    assert opening.open_file(tmp_path / "game.json").games[0].outcomes == "XXB?XX"


# What a terminal may send, and what the screen then says.
STRAY_BYTES = [
    (b"\x1b[MC\x84*", ""),  # A mouse report in the old form.
    (b"\x1b[Ma\xc3\x84", ""),  # The wheel, at a place whose two bytes look like one character.
    (b"\x1b[MBb\xe9", ""),  # One that ends in what looks like the start of a character.
    (b"\x1b[9999999u\x1b[99999999999u", ""),  # Key codes that Textual cannot parse.
    (b"\xe9", "UTF-8"),
    (b"\x1b[200~Zo\xeb: AXB\x1b[201~", "UTF-8"),  # A Latin-1 paste...
    (b"caf\xe9 ab", "UTF-8"),  # ...and one without brackets.
]


def test_stray_bytes_neither_end_the_app_nor_log_a_round(tmp_path):
    with Terminal(*APP, "game.json", cwd=tmp_path) as terminal:
        terminal.wait_for("0 / 100")
        for rounds, (stray, message) in enumerate(STRAY_BYTES, 1):
            terminal.send(stray)
            terminal.wait_for(message)
            terminal.send("x")
            terminal.wait_for(f"{rounds} / 100")
            while "UTF-8" in terminal.text:  # The rest of the frame.
                terminal.read()
        terminal.send("\x1b[200~Zoë: AB\x1b[201~")
        terminal.wait_for("Pasted 2 rounds")
    assert opening.open_file(tmp_path / "game.json").games[0].outcomes == "XXXXXXXAB"


@pytest.mark.parametrize(
    ("first", "rest", "text"),
    [(b"x\xc3", b"\xa9", "xé"), (b"x\x1b[", b"Ma\x84*b", "xb"), (b"\x1b[MC", b"ab", "")],
)
def test_a_character_or_a_mouse_report_may_come_in_two_parts(monkeypatch, first, rest, text):
    from rps_tui.ui import posix_driver

    monkeypatch.setattr(posix_driver, "_WAIT_SECONDS", 60)
    ours, theirs = socket.socketpair(type=socket.SOCK_DGRAM)  # Each part is read by itself.
    with ours, theirs:
        theirs.send(first)
        theirs.send(rest)
        assert posix_driver.read_text(ours.fileno()) == text


def test_the_app_starts_without_colour(tmp_path, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    with Terminal(*APP, "game.json", cwd=tmp_path) as terminal:
        terminal.wait_for("0 / 100")
        terminal.send("a")
        terminal.wait_for("1 / 100")
