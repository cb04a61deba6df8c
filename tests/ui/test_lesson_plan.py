"""Presses the keys of each plan in docs/lesson.md, in its order."""

import re
import shutil

import pytest

from rps_tui.inference.settings import Settings
from tests.conftest import ROOT, SAMPLES
from tests.ui.driver import running

KEYS = {"→": "right", "Esc": "escape"}
PLANS = {"Two hours": 120, "Fifty minutes": 50}


def section(heading):
    page = (ROOT / "docs" / "lesson.md").read_text("utf-8")
    return page.split(f"## {heading}\n")[1].split("\n## ")[0]


def plan(heading):
    """Each row's keys, and the words that it promises."""
    for keys, words in re.findall(r'\| (`[^|]*`) \| "(.*)" \|', section(heading)):
        yield [KEYS.get(key, key.lower()) for key in re.findall("`(.*?)`", keys)], words


@pytest.mark.parametrize("heading", PLANS)
def test_the_minutes_leave_no_gap(heading):
    starts, ends = zip(*re.findall(r"^\| (\d+)–(\d+) ", section(heading), re.M), strict=True)
    assert (*starts, str(PLANS[heading])) == ("0", *ends)


@pytest.mark.parametrize("heading", PLANS)
async def test_the_plans_keys_show_what_it_promises(folder, monkeypatch, heading):
    monkeypatch.setattr("rps_tui.ui.lesson.pace._SECONDS", {"normal": 1.0})
    monkeypatch.setattr("rps_tui.ui.board.replay._SECONDS_A_STAGE", 0.05)
    (folder / "results").mkdir()
    screens = set()
    async with running("results", settings=Settings(draws=300, seed=1)) as user:
        user.lesson.verdict_hidden = True
        user.app.main_screen.phones_address = "127.0.0.1", None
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
