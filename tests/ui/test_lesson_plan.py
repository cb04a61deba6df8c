"""Presses the keys of each plan in docs/lesson.md, in its order."""

import re
import shutil

import pytest

from tests.conftest import ROOT, SAMPLES
from tests.ui.driver import using

KEYS = {"→": "right", "Esc": "escape"}
PLANS = {"Two hours": 120, "Fifty minutes": 50}


def section(heading):
    page = (ROOT / "docs" / "lesson.md").read_text("utf-8")
    return page.split(f"## {heading}\n")[1].split("\n## ")[0]


def plan(heading):
    """Each row's keys, and the words that it promises."""
    for keys, words in re.findall(r'\|([^|]*)\| "(.*)" \|', section(heading)):
        yield [KEYS.get(key, key.lower()) for key in re.findall("`(.*?)`", keys)], words


@pytest.mark.parametrize("heading", PLANS)
def test_the_minutes_leave_no_gap(heading):
    starts, ends = zip(*re.findall(r"^\| (\d+)–(\d+) ", section(heading), re.M), strict=True)
    assert (*starts, str(PLANS[heading])) == ("0", *ends)


@pytest.mark.parametrize("heading", PLANS)
async def test_the_plans_keys_show_what_it_promises(rps, folder, monkeypatch, heading):
    monkeypatch.setattr("rps_tui.ui.lesson.pace._SECONDS", {"normal": 1.0})
    monkeypatch.setattr("rps_tui.ui.board.replay._SECONDS_A_STAGE", 0.05)
    apps, screens = [], set()
    monkeypatch.setattr("rps_tui.cli.app._in_terminal", lambda: True)
    monkeypatch.setattr("rps_tui.cli.app.run_app", apps.append)
    command = re.search("start with `rps-tui (.*?)`", section("Before the day"))[1]
    rps(*command.split(), "--host", "127.0.0.1", "--port", 0, "--draws", 300, "--seed", 1)
    async with using(*apps) as user:
        for keys, words in plan(heading):
            await user.press(*keys)
            await user.sees(words)
            screens.add(user.app.current_mode)
            if words == "http://":  # The class plays.
                shutil.copytree(SAMPLES / "class", folder / "results", dirs_exist_ok=True)
            if not user.lesson.secret_shown:
                assert not re.search("Rock|Paper|Scissors", user.text)
    assert ("analyse" in screens) == (heading == "Two hours")
    assert (folder / "rps-class-report.html").exists()
