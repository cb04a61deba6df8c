"""The reckoning and the raw picture, against sums done by hand."""

import numpy as np
import pytest

from rps_tui.analysis.fitting import fit
from rps_tui.classroom import answer
from rps_tui.classroom.answer import PooledRound
from rps_tui.classroom.raw import raw_picture
from rps_tui.classroom.reckoning import Claims, Score, claims, reckon
from rps_tui.classroom.results import analyse_class
from rps_tui.game.session import Truth
from rps_tui.inference.pooled import pool
from rps_tui.inference.prior import Prior
from tests.classroom.classes import opened, rounds, save

GROUPS = [
    Claims(30, 45, PooledRound(45, 20, 70), 40, 0.9, "A"),  # They miss by 10 and 5.
    Claims(80, 31, PooledRound(31, 10, 49), 50, 0.2, "A"),  # By 30 and 19; outside the interval.
    Claims("none", 22, PooledRound(22, 20, 41), 20, 0.5, "B"),  # Only the model names a round.
    Claims(60, "none", PooledRound(50, 10, 90), "none", 0.4, "B"),
    Claims(10, 70, PooledRound(70, 60, 80), None, 0.99, None),  # It has not told.
    Claims(5, None, None, 1, 0.5, "A"),  # It has under two rounds.
]


def test_each_figure_is_over_the_groups_that_can_have_it():
    found = reckon(GROUPS)
    assert (found.observers_whether, found.model_whether) == (Score(2, 4), Score(4, 4))
    assert found.details()[0] == "Mean miss over 2 groups. Intervals average 37 rounds wide."
    assert found.interval_width == pytest.approx((50 + 39 + 21) / 3)
    assert (found.holders, found.holders_expected) == (Score(2, 3), pytest.approx(0.9 + 0.8 + 0.6))
    assert found.headline() == (
        "The observers missed by 20 rounds, the model by 12; 2 of 3 intervals held the truth"
    )


def test_without_guesses_the_observers_are_left_out():
    found = reckon([Claims(**vars(each) | {"observer": None}) for each in GROUPS])
    assert found.headline() == "The model missed by 9 rounds; 2 of 3 intervals held the truth"
    assert "observers" not in " ".join(found.details())
    assert (reckon([]).headline(), reckon([]).details()) == (None, [])


def test_the_model_sees_no_guess_or_truth_and_a_guess_waits_for_the_reveal(folder):
    def said(**fields):
        save(folder / "a.json", "Ants", rounds(1), **fields)
        (result,) = analyse_class(*opened(folder).snapshot()).groups
        return claims(result.group, result.pooled, result.group.session.truth)

    plain, told = said(), said(guess=30, truth=Truth("I2,I1", 100))
    assert told == Claims(None, plain.model, plain.interval, "none", plain.p_a_free, "B")
    opened(folder).reveal()
    assert said(guess=30).observer == 30


def test_the_intervals_hold_nine_in_ten_truths_drawn_from_the_prior():
    rng, prior, said = np.random.default_rng(1), Prior.for_game(100, {}), []
    strategies = (40, 20, 20), (15, 14, 1), (15, 30, 15), (1, 1, 1)
    size = prior.m**2 / (prior.v - prior.m)
    for _ in range(70):
        share, weights, games = rng.random(), rng.dirichlet([4, 1, 1, 1]), []
        for _ in range(10):
            k = max(int(rng.negative_binomial(size, prior.m / prior.v)), 1)
            k = min(k, 100) if rng.random() < share else 100
            theta2 = rng.dirichlet(strategies[rng.choice(4, p=weights)])[:: rng.choice([1, -1])]
            before = rng.choice(list("AXB"), k, p=rng.dirichlet([100 / 3] * 3))
            games.append(("".join([*before, *rng.choice(list("AXB"), 100 - k, p=theta2)]), k))
        pooled = pool([fit(outcomes, prior) for outcomes, _ in games])
        said += [
            Claims(None, "none", answer.change_round(group), k)
            for group, (_, k) in zip(pooled.groups, games, strict=True)
            if k < 100
        ]
    held = reckon(said).intervals
    assert held.of > 250
    assert 0.87 < held.right / held.of < 0.96


def test_the_raw_picture_is_seen_from_each_stated_free_player():
    picture = raw_picture(
        [
            ("AXBAA", Truth("I1,I2", 3)),
            ("A?BBB", Truth("I2,I1", "none")),
            ("AA", Truth("I1,I2")),  # They do not know when.
            ("BBBBB", Truth("I1,I1", 2)),
            ("BBBBB", None),
        ]
    )
    assert picture.lead == pytest.approx((0, 1 / 3, 2 / 3, 2 / 3, 5 / 3, 8 / 3))
    assert (picture.before, picture.after) == ((4, 1, 2), (2, 0, 0))
    assert picture.headline() == "The free players ended 2.7 wins ahead, on average over 3 groups"
    assert raw_picture([("AXB", Truth(change=1))]) is None


def test_a_small_miss_is_not_rounded_to_nothing():
    interval = PooledRound(11, 5, 20)
    found = reckon([Claims(12, 11, interval, 12), Claims(9, 11, interval, 10)])
    assert found.headline().startswith("The observers missed by 0.5 rounds, the model by 1;")
