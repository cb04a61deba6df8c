from pathlib import Path

from rps_tui.files import user_state
from rps_tui.sheets import opening
from rps_tui.ui.lesson.state import Lesson
from rps_tui.ui.tour import progress
from rps_tui.ui.tour.panel import TourApp
from rps_tui.ui.tour.tour import Tour
from tests.ui.driver import QUICK, using


def touring():
    lesson = Lesson(Path.cwd(), {}, QUICK)
    return using(TourApp(lesson, Tour(lesson, user_state.folder() / "tour")))


async def test_the_warning_comes_first_and_escape_quits(folder):
    async with touring() as user:
        await user.sees("SPOILS the game")
        assert "forbids" not in user.text
        await user.press("escape")
        assert user.app.return_code == 0


async def test_the_whole_tour_with_a_break_in_the_middle(folder):
    async with touring() as user:
        await user.press("enter r >")
        await user.sees("Step 1 of 12", "Play at least 30 rounds")
        await user.press(*"psr" * 13, *"s" * 61)
        await user.sees("That was 100 rounds", "The game is over")
        assert set(user.app.tour.match.its) == {"P", "S"}
        await user.press("> > 4 0 0 enter")
        await user.sees("from 1 to 99, or never", "from round 81 SSSSSSSSSS")
        await user.press("backspace enter")
        await user.sees("forbids Rock")
        await user.press(">")
        await user.sees("Step 3", "100 / 100")
        await user.press("ctrl+n > down down down down down 4 0 down 2 0")
        await user.sees("That is a prior", "m 40", "v 400")
        await user.press("> > right right right enter")
        await user.sees('You guess "strong"')
        outcomes = user.lesson.log.session.outcomes

    async with touring() as user:
        await user.sees("go on from step 5")
        await user.press("enter >")
        await user.sees("Step 6", "Press s three times", "verdict is hidden", "m = 40, v = 400")
        assert user.lesson.viewed.session.outcomes == outcomes
        await user.press("s s s")
        await user.sees("That sweep made one sample", "gives k")
        await user.press(">")
        await user.sees("watch to the end", "paused")
        await user.press("r f")
        await user.sees("The bars met the dots")
        await user.press("> v")
        await user.sees("Strong evidence", "as you guessed")
        await user.press("> t")
        await user.sees("holds your round 40", "Truth: after round 40")
        await user.press(">")
        await user.sees("Step 10", "12 groups")
        await user.press("> 5 enter down enter f2 ctrl+t > 2")  # With a stroll off the path.
        await user.sees("of 12 changed", "Really 10 changed; you guessed 5")
        await user.press(">")
        await user.sees("Step 12 of 12", "Your game · 100 rounds", "Strong evidence")
    assert not list(folder.iterdir())

    async with touring() as user:
        await user.sees("go on from step 12")
        await user.press("right enter")
        await user.sees("Step 1 of 12", "0 rounds")
    earlier = opening.open_file(user_state.folder() / "tour" / "earlier-game.json")
    assert earlier.games[0].outcomes == outcomes


def test_saved_progress_of_version_1_and_a_damaged_file(tmp_path):
    path = tmp_path / "progress.json"
    path.write_text(
        '{"version": 1, "step": 2, "yours": "RS", "its": "PP", "answers": {"caught on": "1"},'
        ' "prior": {"m": 40}}'
    )
    assert progress.load(path) == progress.Progress(2, "RS", "PP", {"caught on": "1"}, {"m": 40})
    path.write_text('{"version": 1, "yours": "RS", "its": "P"')
    assert progress.load(path) == progress.Progress()
