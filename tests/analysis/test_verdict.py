import math
from dataclasses import replace

import numpy as np
import pytest

from rps_tui import wording
from rps_tui.analysis import arrival, evidence, mixing, sensitivity, several, thetas, verdict
from rps_tui.analysis.fitting import fit
from rps_tui.analysis.predictive import prior_games
from rps_tui.analysis.what_if import judge_games, rates
from rps_tui.game.simulator import Scenario, demonstration
from rps_tui.inference.chains import sample
from rps_tui.inference.diagnostics import Diagnostics
from rps_tui.inference.exact import posterior
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.inference.several import SeveralChanges

PRIOR = Prior.for_game(100)
CLEAR = fit(demonstration().outcomes, PRIOR)


def test_levels():
    levels = [evidence.level(math.log10(factor)) for factor in (0.33, 0.34, 2.9, 3.1, 9.9, 11)]
    assert levels == ["no sign", *["inconclusive"] * 2, *["moderate"] * 2, "strong"]
    assert evidence.level(None) == "inconclusive"


def test_the_demonstration_shows_a_clear_change():
    found, change = verdict.verdict_for(CLEAR), verdict.change_round(CLEAR)
    assert (found.level, verdict.caveats(CLEAR)) == ("strong", ())
    assert change.low <= demonstration().truth.change <= change.high < change.low + 20


def test_a_high_probability_from_the_prior_alone_is_not_called_evidence():
    found = verdict.verdict_for(fit("AXB" * 33, PRIOR))
    assert found.headline.startswith("No sign of a change")
    assert found.probability.startswith("These rounds lower the chance of a change, from 92% to ")


def test_the_chance_of_a_change_is_said_to_move_the_way_that_the_verdict_points():
    assert verdict.prior_to_posterior(CLEAR).startswith("These rounds raise the chance")
    assert verdict.prior_to_posterior(fit("?" * 100, PRIOR)).endswith("of a change at 92%.")


@pytest.mark.parametrize(
    ("chosen", "game", "said"),
    [
        ({"m": 22, "v": 330}, "AXB" * 10 + "AAXB" * 17, "The prior was already sure of a change: "),
        ({"m": 150, "v": 300}, "AXB" * 33, "The prior expected no change in these rounds."),
        # The rounds can still overcome such a prior.
        ({"m": 22, "v": 330, "d2": 0.001}, "AXB" * 33, "These rounds lower the chance"),
        ({"m": 150, "v": 300}, "AXB" * 25 + "A" * 25, "These rounds raise the chance"),
    ],
)
def test_a_prior_that_was_already_sure_is_said_to_be(chosen, game, said):
    assert verdict.prior_to_posterior(fit(game, Prior.for_game(100, chosen))).startswith(said)


def test_a_high_chance_beside_no_sign_is_put_down_to_the_prior():
    sure = fit("AXB" * 33, Prior.for_game(100, {"m": 40, "v": 400}))
    assert verdict.verdict_for(sure).level == "no sign" and sure.p_change > 0.8
    assert "that high because of the prior" in verdict.explanation(sure, (), None)[0]
    assert "because of the prior" not in verdict.explanation(CLEAR, (), None)[0]


def test_the_interval_holds_its_mode_and_90_percent():
    spike = np.r_[np.full(96, 0.0101), 0.0304]
    assert verdict.summarise_k(spike) == verdict.ChangeRound(97, 10, 97)
    assert verdict.summarise_k(spike[::-1]) == verdict.ChangeRound(1, 1, 88)
    assert verdict.summarise_k(np.array([1, 3, 90, 4, 2.0])) == verdict.ChangeRound(3, 3, 4)


def test_caveats():
    assert verdict.caveats(fit("X" * 60, PRIOR)) == ("never even",)
    assert "several changes" in verdict.caveats(fit("AXB" * 10 + "A" * 35 + "B" * 35, PRIOR))


def test_what_if_reproduces_the_known_rates():
    change, none = rates(Scenario(), PRIOR), rates(Scenario(change=None), PRIOR)
    alike = rates(Scenario(cards="I2,I2"), PRIOR)
    assert change.revealed == pytest.approx(0.20, abs=0.035)
    assert change.share["no sign"] == pytest.approx(0.30, abs=0.035)
    assert none.revealed < 0.015
    assert none.share["no sign"] > 0.5
    assert alike.revealed == pytest.approx(0.15, abs=0.035)
    assert alike.never_even / alike.revealed == pytest.approx(0.7, abs=0.12)
    assert rates(Scenario(550, 275), Prior.for_game(550)).revealed == pytest.approx(0.8, abs=0.04)


def test_stages_run_from_the_prior_to_the_whole_answer():
    stages = arrival.stages(CLEAR, 10)
    assert [stage.rounds for stage in stages] == list(range(0, 101, 10))
    assert stages[0].k_pmf == pytest.approx(np.exp(CLEAR.log_h))
    assert stages[-1].k_pmf == pytest.approx(CLEAR.k_pmf)
    early = fit(demonstration().outcomes[:70], PRIOR)
    assert stages[7].log10_bayes_factor == early.log10_bayes_factor


@pytest.mark.parametrize(
    ("factors", "words"),
    [
        ([0, 0.2, 0.3], 'was "cannot tell" at every stage'),
        ([2, 0, 2, 3], 'has been "strong" since round 30'),
        ([0, 0, -1], 'became "no sign" only at the end'),
    ],
)
def test_the_stages_headline_says_since_when_the_verdict_has_stood(factors, words):
    stages = [arrival.Stage(10 * i, None, None, None, f) for i, f in enumerate([None, *factors])]
    assert words in arrival.headline(stages)


@pytest.mark.parametrize(
    ("parameter", "values"),
    [("d1", [10, 1000]), ("d2", [0.3, 30]), ("m", [31.3, 100]), ("v", [100, 2550])],
)
def test_priors_are_compared_with_a_lower_and_a_higher_valid_one(parameter, values):
    found = sensitivity.lower_and_higher(PRIOR, parameter)
    assert list(found) == [replace(PRIOR, **{parameter: value}) for value in values]


def test_there_is_no_prior_past_the_end_of_the_range():
    assert sensitivity.lower_and_higher(replace(PRIOR, v=50), "v")[0] is None


@pytest.mark.parametrize("chosen", [{}, {"d1": 0.01, "d2": 1e6}, {"d1": 1e300, "m": 1e-3}])
def test_games_judged_together_get_the_verdicts_that_they_get_alone(chosen):
    rng, prior = np.random.default_rng(1), Prior.for_game(40, chosen)
    codes = np.array(
        [
            np.r_[rng.choice(3, k), rng.choice(3, 40 - k, p=rng.dirichlet([1] * 3))]
            for k in list(range(30)) * 4
        ]
    )
    models = [posterior(game, prior) for game in codes]
    alone = [(evidence.level(m.log10_bayes_factor), evidence.never_even(m)) for m in models]
    assert judge_games(codes, prior) == alone
    assert len(set(alone)) > 1


def test_the_explanation_has_what_the_verdicts_line_leaves_out():
    model = fit("AXB" * 33, PRIOR)
    text = " ".join(verdict.explanation(model, (), "POWER"))
    against = wording.bayes_factor(-model.log10_bayes_factor)
    assert f"{against} times as likely with no change as with a change" in text
    assert f"92% before them (the prior), and is {model.p_change:.0%} after them" in text
    assert str(verdict.change_round(model)) in text and "POWER" in text
    assert "smaller d1" in verdict.explanation(fit("X" * 60, PRIOR), ["never even"], None)[-1]
    assert verdict.explanation(fit("A", PRIOR), (), None) == [verdict.TOO_SHORT]


@pytest.mark.parametrize(
    ("pmf", "words", "chance"),
    [
        ([0, 0.42, 0.33, 0.25], "one change is enough", "58%"),
        ([0.9, 0.042, 0.033, 0.025], "one change is enough", "58%"),
        ([0, 0.1, 0.5, 0.4], "moderate evidence of more", "90%"),
        ([0, 0, 1, 0], "strong evidence of more", ">99%"),
        ([0.5, 0.4, 0.1, 0], "no sign of more", "20%"),
        ([1, 0, 0, 0], "one change is enough", "<1%"),
    ],
)
def test_several_changes_are_worded_as_if_play_changed(pmf, words, chance):
    found = SeveralChanges(np.array(pmf), np.zeros(99), np.full(4, 0.25))
    assert words in several.headline(found)
    assert several.prior_to_posterior(found).endswith(f"from 67% to {chance}.")


def test_several_changes_are_computed_once_a_model():
    model, calls = fit("AXB" * 30, PRIOR), []
    verdict.caveats(model, lambda: calls.append("first"))
    several.several_for(model, lambda: calls.append("second"))
    assert set(calls) == {"first"}


@pytest.mark.parametrize(
    ("ess", "rhat", "gap", "chains", "words"),
    [
        (2_000, 1.0, 0.01, 4, "The chains agree"),
        (6, 1.7, 0.01, 4, "The chains disagree"),
        (2_000, 1.0, 0.6, 4, "miss the exact answer"),
        (2_000, None, 0.6, 1, "It misses"),
        (None, None, 0.6, 4, "too few samples"),
    ],
)
def test_chains_are_said_to_agree_only_when_they_are_right(ess, rhat, gap, chains, words):
    assert words in mixing.agreement(Diagnostics(8_000, ess, rhat, gap), chains)


@pytest.mark.parametrize(("rhat", "gap"), [(1.0, 0.6), (1.7, 0.01)])
def test_a_warning_fits_one_row(rhat, gap):
    assert 0 < len(mixing.warning(Diagnostics(8_000, 2_000, rhat, gap))) <= 80


def test_games_from_the_prior_follow_it():
    model = fit("?" * 100, replace(PRIOR, d1=1e9, d2=1e-9))
    games = prior_games(model, 200)
    cdf = [np.mean([game.k <= k for game in games]) for k in range(1, 101)]
    assert cdf == pytest.approx(np.cumsum(np.exp(model.log_h)), abs=1 / 200)
    assert all(set(game.codes[game.k :]) <= {game.theta[1].argmax()} for game in games)
    before = np.concatenate([game.codes[: game.k] for game in games])
    assert np.bincount(before) / len(before) == pytest.approx([1 / 3] * 3, abs=0.02)


def test_nudging_stops_at_the_ends_of_the_valid_range():
    assert [sensitivity.nudged(PRIOR, "v", step).v for step in (-99, 1, 99)] == [50, 1200, 2550]


def test_boxes_are_tukeys():
    draws = sample(np.random.default_rng(1), CLEAR, Settings(draws=500))
    boxes, values = thetas.boxes(draws, np.array([60])), draws.theta_in_round(60)[:, 2]
    q1, median, q3 = np.quantile(values, [0.25, 0.5, 0.75])
    inside = values[(values >= q1 - 1.5 * (q3 - q1)) & (values <= q3 + 1.5 * (q3 - q1))]
    found = [part[0, 2] for part in (boxes.low, boxes.q1, boxes.median, boxes.q3, boxes.high)]
    assert found == pytest.approx([inside.min(), q1, median, q3, inside.max()])
    assert set(boxes.outliers[0][2]) == set(np.setdiff1d(values, inside).round(3)) != set()
