"""The reveal on the board: the reckoning, and the raw picture."""

import re

import pytest

from rps_tui.game.session import Truth
from tests.classroom.classes import form, named, opened, rounds, save
from tests.ui.driver import running

SHARP = "AXB" * 10 + "AXA" * 15


@pytest.fixture
def room(folder):
    save(folder / "a.json", "Ants", SHARP, guess=17, truth=Truth("I1,I2", 33))
    form(folder / "form.csv", ("Bats", rounds(2, 60)), ("Cats", rounds(3, 60)))
    return folder


async def test_guesses_and_truths_wait_for_the_reveal_which_is_saved_and_can_be_undone(room):
    async with running(room) as user:
        await user.press("4")
        await user.sees("No group has told")
        await user.press("3")
        await user.sees("Ants hidden", "Press e")
        assert not re.search(r"Ants.*\b(17|33)\b", user.text)
        await user.press("g")
        assert not re.search(r"Ants.*\b17\b", user.text)
        await user.press("escape 1 e escape")
        assert not named(opened(room), "Ants").revealed
        await user.press("e enter")
        await user.sees("The observers missed by 16 rounds", "Ants 17", "1 of 3 have told")
        assert named(opened(room), "Ants").revealed
        await user.press("4")
        await user.sees("30.0 wins ahead", "Before a change: 33 rounds", "After it: 42 rounds")
        await user.press("u")
        await user.sees("No group has told")


async def test_a_game_that_comes_later_needs_the_reveal_again(room):
    opened(room).reveal()
    save(room / "b.json", "Late", rounds(9), guess=11)
    async with running(room) as user:
        await user.press("3")
        await user.sees("Late hidden", "Ants 17", "e reveals 1 more")
        await user.press("e")
        await user.sees("For 1 game,")
        await user.press("enter")
        await user.sees("Late 11")
        await user.press("e")
        await user.sees("revealed already")


async def test_a_paper_groups_answers_are_typed_in_its_row(room):
    async with running(room) as user:
        await user.press("e enter down g 4 5 down n o n e enter up t 9 9 enter")
        await user.sees("from 1 to 59")
        await user.press("backspace enter b")
        await user.sees("Bats 45", "▶Cats none", "2 of 3 have told")
        await user.press("a")
        await user.until(lambda: "have told" not in user.text)
        await user.press("t 7 f2")
    bats, cats = (named(opened(room), name).session for name in ("Bats", "Cats"))
    assert (bats.guess, bats.truth) == (45, Truth("I2,I1", 9))
    assert (cats.guess, cats.truth) == ("none", Truth("I1,I2", 7))


async def test_the_classs_answer_joins_a_groups_own_only_after_pooling(room):
    async with running(room) as user:
        await user.sees("3 groups, one by one")
        await user.until(lambda: user.app.screen._watcher.pooled)
        await user.press("down up")
        assert "With the class" not in user.text
        await user.press("2")
        await user.sees("of 3 changed")
        await user.press("1")
        await user.sees("With the class: Probably changed", "On its own: Strong", "Believe")
