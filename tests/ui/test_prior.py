import shutil

from rps_tui.storage import games
from tests.conftest import SAMPLES
from tests.ui.driver import running

CLEAR = SAMPLES / "clear-change.json"


async def test_the_prior_in_words_follows_the_keys(folder):
    async with running() as user:
        await user.press("f3")
        await user.sees("A wins 26% to 41%", "after round 30", "no change in 100 rounds) = 8%")
        await user.press("2 , 5 tab tab 2 0")
        await user.sees("after round 12", "v 160")
        assert (user.lesson.prior().d1, user.desk.prior().m) == (2.5, 20)
        await user.press("ctrl+d")
        await user.sees("A wins 26% to 41%", "v 1000")


async def test_an_invalid_prior_never_reaches_the_sampler(folder):
    async with running(CLEAR) as user:
        await user.press("f3 tab tab tab 9 9 9 9")
        await user.sees("with m = 50, v must be", "from 50 to 2550")
        await user.press("f4")
        await user.sees("Press F3 and mend v")
        assert "draws" not in user.text
        await user.press("f3 1 , 0 0 0 f4")
        await user.sees("1,000 could be 1000 or 1")
        await user.press("f3 5 0 f4")
        await user.sees("Strong evidence")


async def test_a_tried_prior_stays_in_memory_until_it_is_kept(folder):
    path = shutil.copy(CLEAR, folder / "game.json")
    async with running(path) as user:
        await user.press("f3 7 f4 t")
        assert path.read_bytes() == CLEAR.read_bytes()
        await user.press("ctrl+s")
        await user.sees("kept in game.json")
        assert games.open_file(path).games[0].prior == {"d1": 7}


async def test_a_game_that_outgrows_its_kmax_logs_on(folder):
    (folder / "g.json").write_text('{"version": 1, "outcomes": "AX", "prior": {"kmax": 2}}')
    async with running("g.json") as user:
        await user.press("b f4")
        await user.sees("3 rounds", "mend kmax")
        assert games.open_file(folder / "g.json").games[0].prior == {"kmax": 2}


async def test_the_samplers_settings(folder):
    async with running(CLEAR) as user:
        await user.press("f3", *["down"] * 5, "right down 2 down 3 0 f4 f")
        await user.sees("60 / 60 paper draws")
        assert user.lesson.settings.sampler == "paper"
