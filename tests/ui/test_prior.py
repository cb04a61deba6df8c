import math
import re
import shutil

import pytest

from rps_tui.analysis.elicitation import from_predictions
from rps_tui.files import sessions
from rps_tui.game.session import Session
from rps_tui.inference.k_prior import log_h
from rps_tui.sheets import opening
from tests.conftest import SAMPLES
from tests.ui.driver import running

CLEAR = SAMPLES / "clear-change.json"


async def test_the_prior_in_words_follows_the_keys(folder):
    async with running() as user:
        await user.press("f3")
        await user.sees("chance is 26% to 41%", "most likely round 30", "prior 8%", "game 1")
        await user.press("2 , 5 tab tab 2 0")
        await user.sees("most likely round 12", "v 160")
        assert (user.lesson.prior().d1, user.lesson.prior().m) == (2.5, 20)
        await user.press("ctrl+d")
        await user.sees("chance is 26% to 41%", "v 1000")


async def test_an_invalid_prior_never_reaches_the_sampler(folder):
    async with running(CLEAR) as user:
        await user.press("f3 tab tab tab 9 9 9 9")
        await user.sees("With m = 50, v must be", "from 50 to 2550")
        await user.press("f4")
        await user.sees("Press F3 and correct v")
        assert "samples" not in user.text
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
        assert opening.open_file(path).games[0].prior == {"d1": 7}


async def test_a_game_that_outgrows_its_kmax_logs_on(folder):
    (folder / "g.json").write_text('{"version": 1, "outcomes": "AX", "prior": {"kmax": 2}}')
    async with running("g.json") as user:
        await user.press("b f4")
        await user.sees("3 rounds", "correct kmax")
        assert opening.open_file(folder / "g.json").games[0].prior == {"kmax": 2}


async def test_the_samplers_settings(folder):
    async with running(CLEAR) as user:
        await user.press("f3 ctrl+g right down 0 enter")
        await user.sees("chains must be 1 or more")
        await user.press("backspace 2 down 3 0 enter f4 f")
        await user.sees('60 / 60 "paper" samples')
        assert user.lesson.settings.sampler == "paper"


async def test_about_and_plus_or_minus_fill_in_m_and_v(folder):
    async with running(CLEAR) as user:
        await user.press("f3", *["down"] * 5, "3 0 down 1 5")
        await user.sees("m 30", "v 225")
        assert (user.lesson.prior().m, user.lesson.prior().v) == (30, 225)
        await user.press("backspace backspace 2")
        await user.sees("too sure", "from 5.48 to 30.4")
        await user.press("f4")
        await user.sees("correct plus or minus")


@pytest.mark.parametrize("words", ["1 in 3", "1/3", "33.33%", "0,3333"])
async def test_a_chance_of_no_change_fills_in_m_and_v(folder, words):
    async with running(CLEAR) as user:
        await user.press("f3 up")
        await user.type(words)
        await user.sees("prior 33%")
        assert math.exp(log_h(user.lesson.prior(), 100)[-1]) == pytest.approx(1 / 3, abs=1e-3)


async def test_a_mistake_leaves_no_half_typed_value_in_the_class_file(folder):
    shutil.copytree(SAMPLES / "class", folder / "class")
    async with running("class") as user:
        await user.sees("12 groups")
        await user.press("f3 5 0 tab tab tab 9 9 9 9")
        await user.sees("v must be")
    async with running("class") as user:
        await user.sees("d1=50 (saved)")
        assert user.lesson.classroom.class_prior.chosen == {"d1": 50}


def joined(folder, predictions, **game):
    """A class whose groups have joined, and have yet to play."""
    for number, prediction in enumerate(predictions):
        session = Session(f"Table {number}", prediction=prediction, game_id=f"p{number}", **game)
        (folder / f"{number}.json").write_bytes(sessions.dumps(session))


def dots(user):
    """How many dots stand in each column of the plot that has any, from left to right."""
    rows = [row[:58] for row in user.text.splitlines() if row[6:7] in ("┤", "│")]
    return [count for x in range(58) if (count := sum(row[x : x + 1] == "●" for row in rows))]


async def test_the_predictions_are_dots_and_one_key_fits_them_before_any_round(folder):
    joined(folder, [10, 10, 10, 30, 80, "none", None])
    async with running(folder, prior={"d1": 60}) as user:
        await user.sees("Table 6")
        await user.press("f3")
        await user.sees("6 predictions, made before play", "predicted 17%", "● 1 prediction")
        assert dots(user) == [3, 1, 1]
        await user.press("tab tab tab 1 ctrl+f")  # It corrects a mistake in the form, too.
        fitted = from_predictions([10, 10, 10, 30, 80, "none"], 100, 200)
        await user.sees(f"m {fitted['m']} ", f"v {fitted['v']} ", "now fits what was predicted")
    async with running(folder) as user:
        await user.sees("Table 6")
        assert user.lesson.classroom.class_prior.chosen == {"d1": 60, **fitted}


async def test_many_predictions_of_a_long_game_share_dots(folder):
    joined(folder, [150] * 40 + [20], planned=300)
    async with running(folder) as user:
        await user.sees("Table 0")
        await user.press("f3 ctrl+f")
        await user.sees("kmax 600", "─300 ", "● 1-")
        each = int(re.search(r"● 1-(\d+) groups", user.text)[1])
        assert dots(user) == [1, math.ceil(40 / each)]


async def test_only_groups_that_count_have_a_say_and_simulated_ones_are_labelled(folder):
    shutil.copytree(SAMPLES / "class", folder / "class")
    async with running("class") as user:
        await user.sees("12 groups")
        await user.press("x f3")
        await user.sees("11 simulated predictions")
        await user.press("f2 f3")
        await user.until(lambda: "●" not in user.text and "Fit" not in user.text)


async def test_fitting_no_predictions_says_where_they_come_from(folder):
    async with running(folder) as user:
        await user.press("f3 ctrl+f")
        await user.sees("No group has made a prediction")
