import math

import numpy as np
import pytest

from rps_tui.analysis import arrival, evidence, sensitivity, thetas, verdict
from rps_tui.analysis.fitting import fit
from rps_tui.analysis.what_if import rates
from rps_tui.game.simulator import Scenario, demonstration
from rps_tui.inference.chains import sample
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings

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
    assert found.probability.startswith("P(change) 92% → ")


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


@pytest.mark.parametrize("parameter", sensitivity.PARAMETERS)
def test_a_curve_passes_through_the_current_answer(parameter):
    curve = sensitivity.curve(CLEAR, PRIOR, parameter)
    at = curve.values.index(getattr(PRIOR, parameter))
    assert curve.log10_bayes_factors[at] == CLEAR.log10_bayes_factor
    assert len(set(curve.log10_bayes_factors)) == len(curve.values) > 10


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
