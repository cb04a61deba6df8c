import json
from pathlib import Path

import pytest

from rps_tui.files import user_state
from rps_tui.game.session import Truth
from rps_tui.sheets import opening
from rps_tui.ui.lesson.state import Lesson
from rps_tui.ui.tour import progress, responses
from rps_tui.ui.tour.panel import TourApp
from rps_tui.ui.tour.steps import STEP_NAMES
from rps_tui.ui.tour.tour import Tour
from tests.ui.driver import QUICK, using

VERSION_1 = Path(__file__).with_name("progress-v1.json")


def touring():
    lesson = Lesson(Path.cwd(), {}, QUICK)
    return using(TourApp(lesson, Tour(lesson, user_state.folder() / "tour")))


async def test_the_warning_comes_first_and_escape_quits(folder):
    async with touring() as user:
        await user.sees("SPOILS the game")
        await user.press("f5")
        assert "SPOILS" in user.text and "forbids" not in user.text
        await user.press("escape")
        assert user.app.return_code == 0


async def test_the_whole_tour_with_a_break_in_the_middle(folder):
    async with touring() as user:
        await user.press("enter r")
        await user.sees("Step 1 of 20", "The game starts in the next step", "0 rounds")
        assert "Press r" not in user.text
        await user.press("> 2 0 enter")
        await user.sees("You expect a change after round 20")
        await user.press("> r >")
        await user.sees("Step 2", "Play at least 30 rounds")
        await user.press(*"psr" * 13, *"s" * 61)
        await user.sees("That was 100 rounds", "The game is over")
        assert set(user.app.tour.match.its) == {"P", "S"}
        outcomes = user.lesson.log.session.outcomes
        await user.press("> > 4 0 0 enter")
        await user.sees("from 1 to 99, or never", f"from round 81 {outcomes[80:90]}")
        await user.press("backspace enter")
        await user.sees("You see a change after round 40", "100 / 100")
        await user.press(">")
        await user.sees("at most once", "the change point")
        await user.press("> > enter")
        await user.sees("No, the chances multiply", "likelihood")
        await user.press("> ctrl+f")
        await user.sees("That is a prior", "m 44", "●")
        await user.press(">")
        await user.sees("Dirichlet prior", "33.33 each")
        assert user.lesson.log.session.truth is None  # The prior owes nothing to the answer.

    async with touring() as user:
        await user.sees("go on from step 7")
        await user.press("enter >")
        await user.sees("Step 8", "Press s three times", "verdict is hidden", "m = 44")
        assert user.lesson.viewed.session.outcomes == outcomes
        await user.press("s s s")
        await user.sees("That sweep made one sample", '"Dirichlet of" adds', "gives k")
        await user.press(">")
        await user.sees("watch to the end", "paused")
        await user.press("r f")
        await user.sees("The bars have settled")
        await user.press("> > left enter > v")
        await user.sees("Strong evidence", "as you guessed", "to >99%, the posterior")
        await user.press(">")
        await user.sees("forbids Rock", "simulated games", "> Next")
        await user.press(">")
        await user.sees("Step 13", "12 groups")
        await user.press("> 5 enter down enter f2 ctrl+t > 2")  # With a stroll off the path.
        await user.sees("of 12 changed", "Judged alone, only 3 games")
        assert "players say" not in user.text
        await user.press("> >")
        await user.sees("from round 81 SSSSSSSSSS")
        await user.press("4 0 enter > t")
        await user.sees("You said 40, so it is right", "show your change", "Truth: after round 40")
        await user.press(">")
        await user.sees("Press e and Enter")
        await user.press("e enter")
        await user.sees("The players say 10.", "is inside the model's 90%", "You guessed 5")
        await user.press("> 3")
        await user.sees("The model was closer in", "luck plays a part")
        await user.press("> 5")
        await user.sees("You predicted round", "The players say", "correct a wrong prior")
        await user.press(">")
        await user.sees("Step 20 of 20", "Your game · 100 rounds", "Strong evidence")
    assert not list(folder.iterdir())

    async with touring() as user:
        await user.sees("go on from step 20")
        await user.press("right enter")
        await user.sees("Step 1 of 20", "0 rounds")
    assert not list(user_state.folder().rglob("rps-class.json"))
    (earlier,) = opening.open_file(user_state.folder() / "tour" / "earlier-game.json").games
    assert (earlier.outcomes, earlier.prediction, earlier.guess) == (outcomes, 20, 40)


async def test_the_watch_for_a_finished_task_may_tick_during_quitting(folder, monkeypatch):
    monkeypatch.setattr(TourApp, "on_unmount", TourApp._notice_finished_task, raising=False)
    async with touring() as user:
        await user.press("enter")
        await user.sees("Step 1 of 20")
    assert not user.app.return_code


def test_an_interval_that_misses_is_not_called_a_success(folder):
    lesson = Lesson(folder, {}, QUICK)
    lesson.log.amend(outcomes="AXB" * 20 + "A" * 40, truth=Truth("I1,I2", 10))
    said = responses.to_truth(responses.Situation(lesson, {}))
    lesson.close()
    assert "You said 10, so it is wrong" in said
    assert "show your change" not in said


def saved_progress(data):
    path = user_state.folder() / "tour" / "progress.json"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return progress.load(path)


async def test_progress_saved_by_release_2_goes_on_at_the_same_step(folder):
    old = json.loads(VERSION_1.read_bytes())
    saved_progress(VERSION_1.read_bytes())
    async with touring() as user:
        await user.press("enter v")
        await user.sees("Step 11", "as you guessed", "m = 40, v = 400")
        assert (user.app.tour.match.yours, user.app.tour.match.its) == (old["yours"], old["its"])
        assert user.lesson.log.session.truth == Truth("I1,I2", 40)


def test_every_step_of_version_1_has_a_place_in_order(folder):
    old = json.loads(VERSION_1.read_bytes())
    found = [saved_progress(json.dumps(old | {"step": i}).encode()) for i in range(12)]
    places = [STEP_NAMES.index(each.step) for each in found]
    assert places == sorted(places)
    assert {each.yours for each in found} == {old["yours"]}


@pytest.mark.parametrize("version", [2, 3])
def test_progress_of_versions_2_and_3_is_read_whole(folder, version):
    data = VERSION_1.with_name(f"progress-v{version}.json").read_bytes()
    progress.save(folder / "again.json", saved_progress(data))
    assert json.loads((folder / "again.json").read_bytes()) == json.loads(data) | {"version": 3}


def test_version_2s_one_step_for_the_reveal_becomes_the_first_of_three():
    assert saved_progress(b'{"version": 2, "step": "reckoning"}').step == "how many"


@pytest.mark.parametrize(
    "data",
    [
        b'{"version": 1, "yours": "RS", "its": "P"',
        b'{"version": 1, "yours": "RS", "its": "P"}',
        b'{"version": 1, "yours": "R", "its": "P", "step": 12}',
        b'{"version": 2, "yours": "R", "its": "X"}',
        b'{"version": 2, "step": "dance"}',
        b'{"version": 2, "answers": {"guess": 4}}',
        b'{"version": 2, "answers": {"guess": "\xff"}}',
        b"[]",
    ],
)
def test_damaged_progress_starts_the_tour_again(data):
    assert saved_progress(data) == progress.Progress()
