"""The reveal on the board: the three answers, the raw picture, and typing answers."""

import re

import pytest

from rps_tui.game.session import Received, Truth, Turn
from tests.classroom.classes import form, named, opened, rounds, save
from tests.ui.driver import running

SHARP = "AXB" * 10 + "AXA" * 15


@pytest.fixture
def room(folder):
    answers = {"prediction": 10, "guess": 17, "truth": Truth("I1,I2", 33)}
    save(folder / "a.json", "Ants", SHARP, game_id="5c1e09a7", **answers)
    form(folder / "form.csv", ("Bats", rounds(2, 60)), ("Cats", rounds(3, 60)))
    return folder


async def test_guesses_and_truths_wait_for_the_reveal_which_is_saved_and_can_be_undone(room):
    async with running(room) as user:
        for keys, shown in (
            ("4", "No group has told"),
            ("2", "The chance of each number"),
            ("5", "Not told yet"),
            ("3", "Guesses so far: 1 of 3. Press e"),
            ("i", "no other scores"),
            ("i tab", "Ants 10 hidden"),
            ("g", "It replaces the one from its phone"),
        ):
            await user.press(keys)
            await user.sees(shown)
            assert not re.search(r"Ants.*\b(17|33|A)\b|players say \d|was closer in", user.text)
        await user.press("escape 1 e escape")
        assert not named(opened(room), "Ants").revealed
        await user.press("e enter")
        await user.sees("The model was closer in 1 group, and the observers in 0.", "Ants")
        await user.sees("2 groups have not told.")
        assert named(opened(room), "Ants").revealed
        await user.press("i")
        await user.sees("and the observers 16.0")
        await user.press("2")
        await user.sees("The players say 1; 2 groups have not told.", "▼")
        await user.press("5")
        await user.sees("You predicted round 10. The games say about", "The players say 33.", "33 ")
        await user.press("4")
        await user.sees("30.0 wins ahead", "Before a change: 33 rounds", "After it: 42 rounds")
        await user.press("u")
        await user.sees("No group has told")


async def test_a_game_that_comes_later_needs_the_reveal_again(room):
    opened(room).reveal()
    save(room / "b.json", "Late", rounds(9), guess=11)
    async with running(room) as user:
        await user.press("3 tab")
        await user.sees("Late hidden", "Ants 10 17", "1 group has a hidden guess")
        await user.press("e")
        await user.sees("1 game")
        await user.press("enter")
        await user.sees("Late 11")
        await user.press("e")
        await user.sees("revealed already")


async def test_a_paper_groups_answers_are_typed_in_its_row_and_only_arrows_leave_it(room):
    async with running(room) as user:
        await user.press("e enter tab down r 8 0 enter g 4 5 enter b t 9 9 enter")
        await user.sees("from 1 to 59")
        await user.press("backspace enter")
        await user.sees("▶Bats 80 45 9 B", "1 group has not told")
        await user.press("g down n o n e enter a t 7 f2")
    ants, bats, cats = (group.session for group in opened(room).state.groups)
    assert (ants.prediction, ants.guess, ants.truth) == (10, 17, Truth("I1,I2", 33))
    assert (bats.prediction, bats.guess, bats.truth) == (80, 45, Truth("I2,I1", 9))
    assert (cats.prediction, cats.guess, cats.truth) == (None, "none", Truth("I1,I2", 7))


async def test_on_the_scoreboard_the_tables_keys_only_show_the_table(room):
    async with running(room) as user:
        await user.press("3 b")
        await user.sees("▶Ants")
    assert not (room / "rps-class.json").exists()


async def test_replacing_a_phones_answer_says_so_and_gives_the_old_one_only_after_the_reveal(room):
    async with running(room) as user:
        await user.press("3 tab a")
        await user.sees("Ants: this replaces the free player from its phone. u undoes it.")
        await user.press("u e enter g 2 0 enter")
        await user.sees("replaces the guess from its phone, which was 17")
        await user.press("a")
        assert "replaces" not in user.text
        await user.press("down g 5 enter")
        await user.sees("▶Bats 5")
        assert "replaces" not in user.text


async def test_late_changes_are_marked_in_every_view_until_m_settles_them(room):
    turns = Turn(0, "old", 5, SHARP, late=SHARP + "BB"), Turn(1, "new", 1, SHARP)
    save(room / "a.json", "Ants", SHARP, game_id="5c1e09a7", received=Received(turns))
    async with running(room) as user:
        await user.sees("▶! Ants 75", "m shows how")
        await user.press("5")
        await user.sees("Ants has late changes")
        await user.press("1 m")
        await user.sees("Apply")
        await user.press("enter")
        await user.sees("▶Ants 77")
        assert "Ants has late" not in user.text


async def test_the_classs_answer_joins_a_groups_own_only_after_pooling(room):
    async with running(room) as user:
        await user.sees("3 groups", "Evidence of a change:")
        await user.until(lambda: user.app.screen._watcher.pooled)
        await user.press("down up")
        assert "With the class" not in user.text
        await user.press("2")
        await user.sees("of 3 changed")
        await user.press("1")
        await user.sees("With the class: Probably changed", "On its own: Strong", "Believe")
        await user.press("3 tab")
        await user.sees("Model 90% interval", "If it changed, the model is 90% sure that it was")


async def test_what_the_players_say_takes_the_place_of_a_finished_replay(room):
    async with running(room) as user:
        await user.press("2")
        await user.sees("of 3 changed")
        await user.press("r")
        await user.sees("Bayes factor after 3 groups")
        await user.press("e enter 2")
        await user.sees("The players say 1 so far", "up to 3 when all have told")
        assert "Bayes factor" not in user.text


async def test_down_passes_a_truth_past_the_last_round_and_says_when_the_groups_run_out(room):
    save(room / "a.json", "Ants", SHARP, truth=Truth("I1,I2", 90))
    async with running(room) as user:
        await user.press("e enter tab t down 2 0 down 3 0 down")
        await user.type("none")
        await user.sees("Cats is the last group")
        await user.press("enter")
        assert "last group" not in user.text
    assert [group.session.truth.change for group in opened(room).state.groups] == [90, 20, 30]


@pytest.mark.parametrize("connected", [False, True])
async def test_the_reveal_names_groups_with_no_guess_and_warns_only_of_joined_phones(
    room, connected
):
    received = Received((Turn(0, "one", 1, SHARP),)) if connected else None
    save(room / "a.json", "Ants", SHARP, game_id="5c1e09a7", received=received)
    async with running(room) as user:
        await user.press("e")
        await user.sees("no guess yet from 3 groups: Ants, Bats, Cats.")
        assert ("After the reveal" in user.text) == connected
