import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rps_tui.files import disk
from rps_tui.game.session import Session
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.views.report.command import command, join_words

SETTINGS = Settings(seed=1)
FLAGS = "--sampler gibbs --chains 4 --draws 5000 --burn-in 20 --seed 1 --out report.html"


def test_this_systems_shell_gives_the_words_back():
    words = ["my class\\", "R&D", "Ann's (2)", '--group=The "A" & B team', "a,b;c", "x^y|z", ""]
    show = "import json, sys; print(json.dumps(sys.argv[1:]))"
    line = join_words([sys.executable, "-c", show, *words])
    done = subprocess.run(line, shell=True, stdin=subprocess.DEVNULL, capture_output=True)
    assert json.loads(done.stdout) == words


@pytest.mark.parametrize(("windows", "quote"), [(True, '"'), (False, "'")])
def test_extra_flags_are_quoted_and_the_prior_can_be_left_out(folder, monkeypatch, windows, quote):
    monkeypatch.setattr(disk, "WINDOWS", windows)
    line = command([folder / "my  class"], None, None, SETTINGS, ["--leave-out=Table 3"])
    assert line == f"rps-tui report 'my  class' '--leave-out=Table 3' {FLAGS}".replace("'", quote)


@pytest.mark.parametrize(("windows", "echo"), [(True, "AX?B"), (False, "'AX?B'")])
def test_a_game_in_no_file_is_piped_in(monkeypatch, windows, echo):
    monkeypatch.setattr(disk, "WINDOWS", windows)
    line = command(Session(outcomes="AX?B"), None, Prior.for_game(4), SETTINGS)
    prior = "--d1 100 --d2 3 --m 50 --v 1000 --kmax 200"
    assert line == f"echo {echo} | rps-tui report - {prior} {FLAGS}"


def test_a_path_does_not_look_like_a_flag(folder):
    assert f" .{os.sep}-a.csv - " in command([Path("-a.csv"), Path("-")], None, None, SETTINGS)
