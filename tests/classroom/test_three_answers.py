"""The three answers, the other scores and the raw picture, against sums done by hand."""

from dataclasses import replace

import numpy as np
import pytest

from rps_tui.analysis.fitting import fit
from rps_tui.classroom.answers import answer
from rps_tui.classroom.answers.answer import PooledRound
from rps_tui.classroom.answers.claims import Claims, class_claims
from rps_tui.classroom.answers.raw import raw_picture
from rps_tui.classroom.answers.results import analyse_class
from rps_tui.classroom.answers.scores import other_scores
from rps_tui.classroom.answers.three_answers import closer_in_group, how_many, when, who_was_closer
from rps_tui.game.session import Truth
from rps_tui.inference.pooled import pool
from rps_tui.inference.prior import Prior
from tests.classroom.classes import opened, rounds, save

GROUPS = [
    Claims("Ants", 100, 10, 30, 45, 40, PooledRound(45, 20, 70), 0.9, "A"),  # 10 and 5 off.
    Claims("Bats", 100, 20, 55, 31, 50, PooledRound(31, 10, 49), 0.2, "A"),  # 5 and 19.
    Claims("Cats", 100, 25, "none", 22, 20, PooledRound(22, 20, 41), 0.5, "B"),  # 80 and 2.
    Claims("Dogs", 60, "none", "none", "none", "none", PooledRound(30, 10, 50), 0.4, "B"),  # A tie.
    Claims("Eels", 100, None, 10, 70, None, PooledRound(70, 60, 80), 0.99),
    Claims("Fish", 100, None, None, 70, 75, PooledRound(70, 60, 80)),
    Claims("Gnus", 0, 30, None, "none"),  # It joined, and never played.
]


def pooled(changed_pmf, k=48):
    """A class's answer with this posterior of the count, and every change after round k."""
    return replace(
        pool([]), changed_pmf=np.array(changed_pmf), k_pmf_given_change=np.eye(99)[k - 1]
    )


MOST_CHANGED = pooled([0, 0.04, 0.06, 0.2, 0.4, 0.27, 0.03])
NONE_MAY_HAVE = pooled([0.6, 0.4, 0, 0, 0, 0, 0])


def test_every_group_with_a_guess_and_a_truth_takes_part_and_the_rest_are_counted_aloud():
    closer = who_was_closer(GROUPS)
    assert closer.sentence() == (
        "The model was closer in 2 groups, the observers in 1, and 1 was a tie."
    )
    assert closer.missing() == "1 group has not told. 1 group has no guess."
    assert who_was_closer(GROUPS[4:]).sentence() == ""


def test_observers_who_say_no_change_wrongly_do_not_drop_out():
    lucky, blind = Claims("", 100, None, 40, 42, 40), Claims("", 100, None, "none", 42, 40)
    assert who_was_closer([lucky] * 3 + [blind] * 9).sentence() == (
        "The model was closer in 9 groups, and the observers in 3."
    )


@pytest.mark.parametrize(
    ("group", "observer", "said"),
    [
        (0, "you", "The model was closer: it was 5 rounds off, and you were 10 rounds off."),
        (1, "you", "You were closer: 5 rounds off, while the model was 19 rounds off."),
        (
            2,
            "the observer",
            "The model was closer: it was 2 rounds off, and the observer was 80 rounds off. "
            '"No change" counts as round 100.',
        ),
        (3, "you", "It was a tie: you and the model were both exactly right."),
        (4, "you", ""),
    ],
)
def test_who_was_closer_in_one_group(group, observer, said):
    assert closer_in_group(GROUPS[group], observer) == said


def test_how_many_sets_the_players_count_beside_the_models():
    games = "The games say that about 4 of 6 changed (90% interval: 2 to 5)."
    players = "The players say 4; 1 group has not told."
    assert how_many(MOST_CHANGED, GROUPS).sentence() == f"{games} {players}"
    assert how_many(MOST_CHANGED, []).sentence() == games
    assert how_many(pooled([0.01, 0.02, 0.97]), []).sentence().endswith("that 2 of 2 changed.")
    assert "most likely none of 6" in how_many(NONE_MAY_HAVE, []).sentence()
    assert how_many(pool([]), []).sentence() == "No group has two rounds yet."


def test_when_gives_three_medians():
    found = when(MOST_CHANGED, GROUPS)
    assert found.sentence() == "You predicted round 23. The games say about 48. The players say 45."
    assert found.missing() == "1 group has not told."
    assert when(MOST_CHANGED, []).sentence() == "The games say about round 48."


def test_when_names_no_round_if_over_half_name_none_or_the_games_may_hold_no_change():
    never, early = Claims("", 100, "none", truth="none"), Claims("", 100, 10, truth=12)
    assert when(NONE_MAY_HAVE, [never, early]).sentence() == (
        "You predicted round 10. The games show no clear change. The players say round 12."
    )
    assert when(MOST_CHANGED, [never, never, early]).sentence() == (
        "Most of you predicted no change. The games say about round 48. "
        "Most players say they did not change."
    )


def test_each_other_score_is_over_the_groups_that_can_have_it():
    miss, whether, intervals, holders = other_scores(GROUPS)
    assert "over 4 groups, the model was 6.5 rounds from the truth, and the observers 23.8" in miss
    assert "model was right in 5 of 5, and the observers in 3 of 4" in whether
    assert "in 3 of 4. On average it was 32 rounds wide" in intervals
    assert "correctly in 2 of 3. From how sure it was, we would expect about 2." in holders
    unguessed = " ".join(other_scores([replace(each, observer=None) for each in GROUPS]))
    assert "over 5 groups, the model was 6.2" in unguessed and "observers" not in unguessed
    assert other_scores([]) == []


def test_the_model_sees_no_guess_or_truth_and_both_wait_for_the_reveal(folder):
    def said(reader, **fields):
        save(folder / "a.json", "Ants", rounds(1), **fields)
        return class_claims(analyse_class(*opened(folder).snapshot()), reader)[0]

    answers = {"guess": 30, "truth": Truth("I2,I1", 100)}
    plain = said("script")
    hidden = replace(plain, guess_is_hidden=True)
    shown = replace(plain, observer=30, truth="none", holder="B")
    assert said("script", **answers) == shown
    assert said("board", **answers) == hidden
    opened(folder).reveal()
    assert said("board", **answers) == shown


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
            Claims("", 100, truth=k, interval=answer.change_round(group)).interval_held
            for group, (_, k) in zip(pooled.groups, games, strict=True)
            if k < 100
        ]
    assert len(said) > 250
    assert 0.87 < np.mean(said) < 0.96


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
