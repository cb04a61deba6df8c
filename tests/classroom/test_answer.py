from dataclasses import replace

import numpy as np
import pytest

from rps_tui.analysis.fitting import fit
from rps_tui.classroom.answers import answer as words
from rps_tui.inference.pooled import PooledGroup, pool
from rps_tui.inference.prior import Prior

PAPER = {"drops paper": 0.7, "plays scissors": 0.1, "more draws": 0.1, "other": 0.1}
DRAWS = {"drops paper": 0.2, "plays scissors": 0.1, "more draws": 0.6, "other": 0.1}


def group(p_change, p_a_free=0.1, strategy=PAPER):
    k_pmf = np.array([0.01, 0.2, 0.7, 0.09] if strategy else [])
    return PooledGroup(p_change, p_a_free, strategy, k_pmf)


def answer(pmf, **more):
    return replace(pool([]), changed_pmf=np.array(pmf), log10_bayes_factor=2.0, **more)


def test_a_start_without_rock_is_told():
    even, no_rock = answer([0.2, 0.8], p_no_rock=0.49), answer([0.2, 0.8], p_no_rock=0.51)
    assert not words.caveat_lines(even)
    assert "many draws from round 1" in words.caveat_lines(no_rock)[0]


def test_the_models_guess_is_the_median_round_if_a_change_is_the_likelier():
    skewed = PooledGroup(0.5, 0.5, PAPER, np.array([0.4, 0.05, 0.2, 0.32, 0.03]))
    assert words.change_round(skewed) == words.PooledRound(3, 1, 4)
    assert words.model_guess(skewed) == 3
    assert words.model_guess(replace(skewed, p_change=0.49)) is None
    assert words.change_round(group(0, 0.5, None)) is None


def test_strategies_are_counted_in_expected_groups():
    found = answer([0, 0, 1], groups=(group(1.0), group(0.5, strategy=DRAWS), group(0, 0.5, None)))
    assert dict(words.strategies_found(found, named=True)) == pytest.approx(
        {
            "dropped Paper": 0.8,
            "played Scissors": 0.15,
            "drew more often": 0.4,
            "did something else": 0.15,
        }
    )


@pytest.mark.parametrize(
    ("one", "said"),
    [
        (group(0.9), "Probably changed (90%), around round 3."),
        (group(0.5), "May have changed (50%); if so, around round 3."),
        (group(0.1), "Probably did not change (10% that it did)."),
        (group(0, 0.5, None), "Too few rounds to say."),
    ],
)
def test_a_groups_two_answers_are_labelled(one, said):
    together, alone = words.both_answers(one, fit("AXB" * 33, Prior.for_game(99)))
    assert together == f"With the class: {said}"
    assert alone.startswith("On its own: No sign of a change")


def test_the_reason_for_two_answers_follows_the_start():
    assert "how common a change is" in words.why_they_differ(answer([1]))
    assert "from round 1" in words.why_they_differ(answer([1], p_no_rock=0.9))


@pytest.mark.parametrize(
    ("outcomes", "said"),
    [
        ("", "None"),
        ("?" * 30, "None"),
        ("B" + "A" * 14 + "X" + "A" * 14, "None"),
        ("B?" + "A" * 7 + "?" + "A" * 8, "15 A's in a row from round 3"),
        ("A" * 16 + "X" * 40, "40 X's in a row from round 17"),
    ],
)
def test_long_runs(outcomes, said):
    assert str(words.long_run(outcomes)) == said


def test_a_groups_interval_is_a_whole_sentence():
    said = "If it changed, the model is 90% sure that it was between rounds 2 and 4."
    assert words.group_interval(group(0.9)) == said
    assert words.group_interval(group(0, 0.5, None)) == ""
