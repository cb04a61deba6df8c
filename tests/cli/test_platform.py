"""What every command needs from the system: wildcards, pipes, the console, and the samples."""

import argparse
import subprocess
import sys

import pytest
from rich.text import Text

from rps_tui.cli.output import Printer
from rps_tui.files import samples
from tests.conftest import SAMPLES

EXACT = "--json", "--draws", 0
GAME = SAMPLES / "clear-change.json"


def test_wildcards_are_expanded_in_natural_order(rps, folder):
    (folder / "class [2]").mkdir()
    for name in ("g10.txt", "g2.txt", ".hidden.txt", "other.csv"):
        (folder / "class [2]" / name).write_text("AXB")
    groups = rps("analyze", folder / "class [2]" / "*.txt", *EXACT).json["groups"]
    assert [group["name"] for group in groups] == ["g2", "g10"]
    assert rps("analyze", "*.json") == (2, "", "rps-tui: no file matches *.json\n")


@pytest.mark.parametrize("words", [("{}.csv",), (GAME, "--{}"), (GAME, "--sampler", "{}")])
def test_messages_carry_no_invisible_controls(rps, words):
    result = rps("analyze", *(str(w).format("a\u202eb\u2066c\x9b\x1b") for w in words))
    assert result.code == 2
    assert all(line.isprintable() for line in result.err.split("\n"))


@pytest.mark.parametrize("form", [(), ("--json",)])
def test_a_pipe_closed_before_the_first_byte_ends_quietly(form):
    command = [sys.executable, "-m", "rps_tui", "analyze", GAME, "--draws", "0", *form]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"rps-tui:" not in process.stderr.read()
    assert process.returncode == 0


def test_the_classic_console_gets_calls_and_no_escape_codes(monkeypatch, capfd):
    """Rich's two modules for that console load only on Windows, so these stand in for them."""
    drawn = []
    stand_in = argparse.Namespace(
        LegacyWindowsTerm=lambda file: None,
        legacy_windows_render=lambda segments, terminal: drawn.extend(segments),
    )
    for module in ("rich._win32_console", "rich._windows_renderer"):
        monkeypatch.setitem(sys.modules, module, stand_in)
    monkeypatch.setattr("rich.console.WINDOWS", True)
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: True)
    monkeypatch.setattr("rich.console.get_fileno", lambda file: 1)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLORTERM", "truecolor")
    Printer(argparse.Namespace(light=False, plain=False)).say(Text("A wins", "A"))
    assert capfd.readouterr().out == ""
    assert (drawn[0].text, drawn[0].style.bold) == ("A wins", True)


@pytest.mark.parametrize(
    ("words", "unused"),
    [
        (EXACT, {"scipy", "rich", "plotext", "arviz_stats"}),
        (("--draws", 0), {"scipy.stats", "plotext", "arviz_stats"}),
    ],
)
def test_analyze_imports_only_what_it_uses(words, unused):
    code = "import sys; from rps_tui.cli.main import main; main(); print(*sys.modules)"
    out = subprocess.check_output([sys.executable, "-c", code, "analyze", GAME, *map(str, words)])
    loaded = set(out.splitlines()[-1].decode().split())
    assert "numpy" in loaded
    others = {"textual", "jinja2", "starlette", "rapidfuzz", "python_calamine"}
    assert loaded & (unused | others) == set()


def test_the_samples_are_copied_and_a_changed_copy_is_kept(rps, folder):
    assert "rps-tui class sample_data" in rps("samples").out
    assert len(rps("analyze", "sample_data/class", *EXACT).json["groups"]) == 12
    assert rps("samples").code == 0
    copy = folder / "sample_data" / GAME.name
    copy.write_text("mine")
    assert (rps("samples").code, copy.read_text()) == (2, "mine")
    assert (rps("samples", "--force").code, copy.read_bytes()) == (0, GAME.read_bytes())


def test_what_the_app_left_among_the_samples_is_not_copied(rps, folder, monkeypatch):
    monkeypatch.setattr(samples, "FOLDER", folder / "checkout")
    samples.FOLDER.mkdir()
    for name in ("game.json", "rps-class.json"):
        (samples.FOLDER / name).write_text("{}")
    assert rps("samples", "--out", "new/place").code == 0
    assert [path.name for path in (folder / "new/place").iterdir()] == ["game.json"]
