import html
import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from statistics import median

import pytest

from rps_tui.cli.main import COMMANDS
from tests.conftest import ROOT, SAMPLES


@pytest.mark.parametrize("out", ["games.csv", "games.txt", "games/"])
def test_simulated_files_read_back(rps, out):
    words = "simulate", "--groups", 3, "--rounds", 30, "--change", 10, "--seed", 7
    lines = [line.split()[-1] for line in rps(*words).out.splitlines()]
    assert rps(*words, "--out", out).code == 0
    groups = rps("analyze", out, "--json", "--draws", 0).json["groups"]
    assert {g["name"]: g["outcomes"] for g in groups} == {
        f"Group {i}": line for i, line in enumerate(lines, 1)
    }


@pytest.mark.parametrize(
    "words",
    [
        ("simulate", "--out"),
        ("kit", "--groups", 1, "--out"),
        ("report", SAMPLES / "no-change.json", "--draws", 0, "--out"),
        ("analyze", SAMPLES / "no-change.json", "--json", "--draws", 5, "--draws-csv"),
    ],
)
def test_no_command_overwrites_unasked(rps, folder, words):
    name = "mine.html" if words[0] == "report" else "mine.txt"
    (folder / name).write_text("mine")
    assert (rps(*words, name).code, (folder / name).read_text()) == (2, "mine")
    assert rps(*words, name, "--force").code == 0
    assert (folder / name).stat().st_size > 99


def test_the_class_reveals_what_its_groups_do_not(rps):
    found = rps("class", SAMPLES / "class", "--json").json
    pooled = found["pooled"]
    assert sum(group["verdict"] in ("strong", "moderate") for group in found["groups"]) == 3
    assert pooled["log10_bayes_factor"] > 3
    fields = {"name", "p_change", "p_a_free", "strategy", "k_median", "k_90"}
    assert [set(group) for group in pooled["groups"]] == [fields] * 12
    assert all(g["k_90"][0] <= g["k_median"] <= g["k_90"][1] for g in pooled["groups"])
    truths = [group["truth"]["change"] for group in found["groups"]]
    assert abs(pooled["typical_change"] - median(k for k in truths if k != "none")) < 10
    winners = Counter()
    for own, group, truth in zip(found["groups"], pooled["groups"], truths, strict=True):
        said = group["k_median"] if group["p_change"] >= 0.5 else "none", own["guess"], truth
        model, observer, true = (100 if k == "none" else k for k in said)
        lead = abs(observer - true) - abs(model - true)
        winners["model" if lead > 0 else "observers" if lead else "tie"] += 1
    assert Counter(found["closer"]) == winners


def test_the_command_in_a_report_makes_it_again(rps, folder):
    rps("simulate", "--groups", 2, "--out", "two tables.csv")
    rps("report", "two tables.csv", "--group", "Group 2", "--draws", 50, "--out", "first.html")
    first = (folder / "first.html").read_text("utf-8")
    command = html.unescape(re.search(r"rps-tui (report .*? report\.html)", first)[1])
    assert rps(*shlex.split(command)).code == 0
    assert (folder / "report.html").read_text("utf-8") == first


def test_hmc(rps):
    found = rps("hmc", 5, 0, 0, "--seed", 1, "--json").json
    assert found["exact"]["mean"] == [0.75, 0.125, 0.125]
    assert found["exact"]["median"][0] == pytest.approx(0.7715, abs=5e-5)
    assert found["draws"]["median"] == pytest.approx(found["exact"]["median"], abs=0.015)
    assert found["draws"]["ess"] > 1000 > found["draws"]["accept_rate"] > 0.6
    assert "0.7715" in rps("hmc", 5, 0, 0).out


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_keeps_the_secret(rps, capsys, command):
    with pytest.raises(SystemExit):
        rps(*command.split(), "--help")
    text = capsys.readouterr().out
    assert "usage: rps-tui" in text
    if command != "hmc":
        assert "Rock" not in text.replace("Rock-Paper-Scissors", "")


def start(*words, **options):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONWARNDEFAULTENCODING": "1"}
    command = [sys.executable, *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=ROOT, env=environment, **pipes, **options)


def test_a_closed_pipe_ends_quietly():
    with start("-m", "rps_tui", "simulate", "--groups", 1000, "--rounds", 5000) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_plots_survive_a_legacy_encoding():
    words = "analyze", SAMPLES / "no-change.json", "--draws", 0
    out, err = start("-m", "rps_tui", *words).communicate()
    assert "█" in out.decode()
    assert b"rps_tui" not in err


def test_the_observer_screen_needs_no_numpy():
    code = "import rps_tui.cli.app, rps_tui.ui.app, rps_tui.ui.observer, sys; print(*sys.modules)"
    loaded = set(start("-c", code).communicate()[0].decode().split())
    assert "textual" in loaded
    assert not loaded & {"numpy", "scipy", "plotext", "jinja2", "starlette"}
