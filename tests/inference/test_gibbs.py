import doctest
import sys
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from scipy import stats

from rps_tui.analysis.fitting import fit
from rps_tui.inference import diagnostics, reference
from rps_tui.inference.chains import Chains, Draws, sample
from rps_tui.inference.exact import posterior
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import SAMPLERS, Settings
from tests.conftest import ROOT

STICKY = fit("A" * 33 + "B" * 34 + "A" * 33, Prior.for_game(100, {"d1": 3}))
GAME = fit("AXBBXAXAB" * 5 + "AAXAB" * 8, Prior.for_game(85))


H = stats.nbinom.pmf(np.arange(1, 33), 64 / 22, 8 / 30)
H /= H.sum()


def nine_samples(rng, model, sampler):
    """Far enough apart to count as independent."""
    if sampler != "reference":
        return sample(rng, model, Settings(sampler, chains=9, draws=1, burn_in=29))
    chain = reference.gibbs(rng, model.codes.tolist(), model.prior.d1, model.prior.d2, H)
    k, *theta = zip(*islice(chain, 10, 55, 5), strict=True)
    return Draws(np.minimum(k, model.n)[:, None], np.stack(theta, axis=1)[:, None])


def calibration_p_value(sampler, spoil=lambda model: None):
    """If truth and data come from the prior, the truth's rank among posterior draws is uniform."""
    rng, n, prior, ranks = np.random.default_rng(5), 16, Prior(9, 6, 8, 30, 32), []
    for _ in range(400):
        k = min(rng.choice(32, p=H) + 1, n)
        theta = rng.dirichlet([3, 3, 3]), rng.dirichlet([2, 2, 2])
        model = posterior([rng.choice(3, p=theta[i >= k]) for i in range(n)], prior)
        spoil(model)
        draws = nine_samples(rng, model, sampler)
        k_rank = (draws.k < k).sum() + rng.integers((draws.k == k).sum() + 1)
        ranks.append([k_rank, *((draws.theta[:, 0, s, 0] < theta[s][0]).sum() for s in (0, 1))])
    return min(stats.chisquare(np.bincount(r, minlength=10)).pvalue for r in np.transpose(ranks))


@pytest.mark.parametrize("sampler", [*SAMPLERS, "reference"])
def test_simulation_based_calibration(sampler):
    assert calibration_p_value(sampler) > 0.003


@pytest.mark.parametrize("sampler", ["gibbs", "paper"])
def test_calibration_fails_for_the_update_as_the_paper_prints_it(sampler):
    def as_printed(model):
        d = np.array([[model.prior.d1], [model.prior.d2]])
        model.__dict__["alpha"] = d * (1 / 3 + model.counts)

    assert calibration_p_value(sampler, as_printed) < 1e-6


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_draws_agree_with_the_exact_answer(sampler):
    draws = sample(np.random.default_rng(1), GAME, Settings(sampler, chains=16, draws=2000))
    assert diagnostics.gap(draws.k, GAME.k_cdf) < 0.02
    for i in (1, 40, 50, 85):
        mean = draws.theta_in_round(i).mean(axis=0)
        assert mean == pytest.approx(GAME.theta_by_round_mean[i - 1], abs=0.005)


def test_the_reference_sampler_agrees_with_the_exact_answer():
    model = fit("AXB?BXAB" + "AAXAAA?A", Prior(9, 6, 8, 30, 32))
    chain = reference.gibbs(np.random.default_rng(1), model.codes.tolist(), 9, 6, H)
    k, theta1, _ = map(np.array, zip(*islice(chain, 6_000), strict=True))
    assert diagnostics.gap(k, model.k_cdf) < 0.025
    assert theta1.mean(axis=0) == pytest.approx(model.theta1_mean, abs=0.01)


def test_the_manuals_example_of_the_reference_sampler():
    page = str(ROOT / "docs" / "model.md")
    result = doctest.testfile(page, module_relative=False, encoding="utf-8")
    assert result.attempted > result.failed == 0


@pytest.mark.parametrize(("sampler", "sticks"), [("paper", True), ("gibbs", False)])
def test_only_the_plain_sweep_sticks(sampler, sticks):
    draws = sample(np.random.default_rng(1), STICKY, Settings(sampler))
    found = diagnostics.diagnose(draws.k, STICKY.k_cdf)
    assert found.beyond_error == sticks
    assert (found.gap > 0.1) == sticks
    assert diagnostics.autocorrelation(draws.k, 20)[20] == pytest.approx(int(sticks), abs=0.1)


def test_batches_change_no_draw():
    settings = Settings(draws=50)
    chains = Chains(np.random.default_rng(3), GAME, settings)
    while not chains.finished:
        chains.advance(7)
    whole = sample(np.random.default_rng(3), GAME, settings)
    assert np.array_equal(chains.draws.k, whole.k)
    assert np.array_equal(chains.draws.theta, whole.theta)
    assert (len(chains.trace), len(chains.draws)) == (70, 50)


def test_chains_start_apart():
    chains = Chains(np.random.default_rng(0), STICKY, Settings())
    chains.advance(1)
    assert list(chains.last.cut) == [13, 38, 63, 88]


@pytest.mark.parametrize("d", [1e-300, 1e-5, 0.29, 0.31, 1e12, sys.float_info.max])
def test_extreme_priors_give_proper_draws(d):
    model = fit("AAAX?B" * 5, replace(Prior.for_game(30), d1=d, d2=d))
    draws = sample(np.random.default_rng(1), model, Settings(draws=1000))
    assert draws.theta.sum(axis=-1) == pytest.approx(1)
    assert diagnostics.gap(draws.k, model.k_cdf) < 0.06
