import numpy as np
import pytest

from rps_tui.game.outcomes import tallies
from rps_tui.game.session import Session
from rps_tui.game.simulator import Scenario, simulate, with_answers


@pytest.mark.parametrize(
    ("cards", "strategy", "before", "after"),
    [
        ("I1,I2", "textbook", (1, 1, 1), (2, 1, 1)),
        ("I2,I1", "textbook", (1, 1, 1), (1, 1, 2)),
        ("I1,I2", "best", (1, 1, 1), (1, 1, 0)),
        ("I1,I2", "equilibrium", (1, 1, 1), (4, 4, 1)),
        ("I2,I2", "textbook", (1, 2, 1), (1, 2, 1)),
        ("I1,I1", "best", (1, 1, 1), (1, 1, 1)),
    ],
)
def test_moves_from_the_cards_give_the_known_chances(cards, strategy, before, after):
    game = simulate(np.random.default_rng(1), Scenario(60_000, 30_000, cards, strategy))
    halves = game.outcomes[:30_000], game.outcomes[30_000:]
    thetas = game.truth.theta1, game.truth.theta2 or game.truth.theta1
    for half, odds, theta in zip(halves, (before, after), thetas, strict=True):
        chances = np.divide(odds, sum(odds))
        assert np.divide(tallies(half), 30_000) == pytest.approx(chances, abs=0.01)
        assert theta == pytest.approx(chances)


def test_the_change_comes_after_its_round():
    rng = np.random.default_rng(2)
    games = [simulate(rng, Scenario(10, 4, strategy="best")).outcomes for _ in range(100)]
    assert max(game.rfind("B") for game in games) == 3


def test_random_cards_go_either_way():
    rng = np.random.default_rng(3)
    holders = [simulate(rng, Scenario(cards="random")).truth.free_player for _ in range(200)]
    assert 75 < holders.count("A") < 125
    assert set(holders) == {"A", "B"}


def test_a_mixed_class_has_every_strategy_and_changes_all_over_the_game():
    rng, scenario = np.random.default_rng(4), Scenario(change="random", strategy="mixed")
    truths = [simulate(rng, scenario).truth for _ in range(800)]
    assert {truth.change for truth in truths} == set(range(15, 81))
    losses = [truth.theta2[2] for truth in truths]
    shares = [losses.count(chance) / 800 for chance in (1 / 4, 0, 1 / 9)]
    assert shares == pytest.approx([5 / 8, 2 / 8, 1 / 8], abs=0.04)


@pytest.mark.parametrize(("rounds", "changes"), [(1, {"none"}), (2, {1}), (3, {1, 2})])
def test_a_random_change_falls_within_a_short_game(rounds, changes):
    rng = np.random.default_rng(5)
    assert {simulate(rng, Scenario(rounds, "random")).truth.change for _ in range(30)} == changes


@pytest.mark.parametrize(
    ("outcomes", "guess"),
    [("AXB" * 14 + "A" * 58, 40), ("AXB" * 34, "none"), ("AXB" * 12, None)],
    ids=["a bend", "a straight line", "unfinished"],
)
def test_a_made_up_guess_follows_the_rounds(outcomes, guess):
    assert with_answers(np.random.default_rng(6), Session("", outcomes)).guess == guess


@pytest.mark.parametrize("rounds", [1, 2, 7])
def test_made_up_answers_fall_within_a_short_game(rounds):
    rng = np.random.default_rng(7)
    games = [with_answers(rng, simulate(rng, Scenario(rounds, None))) for _ in range(50)]
    answers = {answer for game in games for answer in (game.prediction, game.guess)}
    assert answers <= {"none", *range(1, rounds)}
