import re
import shutil

from rps_tui.inference.settings import Settings
from tests.conftest import ROOT, SAMPLES
from tests.ui.driver import running

KEYS = {"↓": "down", "→": "right", "Esc": "escape"}


def plan():
    """Each row's keys, and the words that it promises."""
    page = (ROOT / "docs" / "lesson.md").read_text("utf-8")
    for keys, words in re.findall(r'\| (`[^|]*`) \| "(.*)" \|', page):
        names = (KEYS.get(key, key.lower()) for key in re.findall("`(.*?)`", keys))
        yield [key for name in names for key in (name if name.isdigit() else [name])], words


async def test_the_plans_keys_show_what_it_promises(folder, monkeypatch):
    monkeypatch.setattr("rps_tui.ui.lesson.pace._SECONDS", {"normal": 1.0})
    monkeypatch.setattr("rps_tui.ui.board.replay._SECONDS_A_STAGE", 0.05)
    (folder / "results").mkdir()
    rows = list(plan())
    assert len(rows) == 17
    async with running("results", settings=Settings(draws=300, seed=1)) as user:
        user.lesson.verdict_hidden = True
        user.app.main_screen.phones_address = "127.0.0.1", None
        for keys, words in rows:
            await user.press(*keys)
            await user.sees(words)
            if words == "http://":  # The class plays.
                shutil.copytree(SAMPLES / "class", folder / "results", dirs_exist_ok=True)
            if not user.lesson.secret_shown and user.app.current_mode != "play":
                assert not re.search("Rock|Paper|Scissors", user.text)
    assert (folder / "rps-class-report.html").exists()
