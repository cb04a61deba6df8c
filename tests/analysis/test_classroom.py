from dataclasses import replace

import numpy as np

from rps_tui.analysis import classroom
from rps_tui.analysis.duplicates import find_duplicates
from rps_tui.game.session import Session
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference.prior import Prior
from rps_tui.storage import games

RNG = np.random.default_rng(4)
ONE, TWO = (simulate(RNG, Scenario(), name) for name in ("one", "two"))


def test_a_game_that_is_there_twice_is_counted_once():
    prior = Prior.for_game(100)
    room = classroom.gather([ONE, TWO, replace(ONE, name="from the sheet")], prior)
    assert [group.copy_of for group in room.groups] == [None, None, "one"]
    once = classroom.gather([ONE, TWO], prior)
    assert room.pooled().log10_bayes_factor == once.pooled().log10_bayes_factor


def test_the_longer_copy_is_the_one_counted():
    assert find_duplicates([replace(ONE, name="early", outcomes=ONE.outcomes[:40]), ONE]) == {0: 1}


def test_a_copy_with_slips_is_found_under_any_name():
    slipped = "".join("X" if i in (0, 45, 99) else letter for i, letter in enumerate(ONE.outcomes))
    assert slipped != ONE.outcomes
    assert find_duplicates([ONE, TWO, Session("typed", slipped)]) == {2: 0}


def test_a_copy_with_a_round_left_out_is_found():
    assert find_duplicates([Session("paper", ONE.outcomes[:40] + ONE.outcomes[41:]), ONE, TWO]) == {
        0: 1
    }


def test_no_two_real_games_are_taken_for_one(shared):
    assert find_duplicates(games.open_file(shared / "data" / "people-vs-bots.csv").games) == {}


def test_games_that_agree_by_chance_or_only_in_name_are_both_counted():
    assert find_duplicates([Session("a", "AXB"), Session("b", "AXB")]) == {}
    start = ONE.outcomes[:20]
    assert (
        find_duplicates([Session("a", start + "A" * 80), Session("b", "X" + start[1:] + "A" * 80)])
        == {}
    )
    assert find_duplicates([ONE, replace(TWO, name="one")]) == {}


def test_the_longest_game_gives_the_prior():
    games = [Session("a", "A" * 50, prior={"d1": 7}), Session("b", "A" * 300, prior={"d2": 9})]
    assert classroom.class_prior(games, {"kmax": 999}) == Prior(100, 9, 150, 9000, 999)


def test_the_score_counts_only_groups_that_have_told():
    score = classroom.score([0.9, 0.2, 0.7, 0.99], ["A", "B", "B", None])
    assert score == "The model got 2 of 3 right, and expected 2.4."
