import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rps_tui.analysis.fitting import fit
from rps_tui.inference import diagnostics
from rps_tui.inference.chains import sample
from rps_tui.inference.exact import posterior
from rps_tui.inference.marginals import theta_marginal
from rps_tui.inference.prior import Prior


def by_enumeration(codes, prior, categories):
    """Every k from 1 to kmax, by the urn scheme: nothing here is shared with the product."""

    def marginal(part, d):
        counts, chance = np.full(categories, d / categories), 1.0
        for code in part:
            if code >= 0:
                chance *= counts[code] / counts.sum()
                counts[code] += 1
        return chance, counts / counts.sum()

    n, size = len(codes), prior.m**2 / (prior.v - prior.m)
    h = stats.nbinom.pmf(np.arange(1, prior.kmax + 1), size, prior.m / prior.v)
    joint, by_round = [], []
    for k, weight in enumerate(h, 1):
        (old, mean1), (new, mean2) = marginal(codes[:k], prior.d1), marginal(codes[k:], prior.d2)
        joint.append(weight * old * new)
        by_round.append([mean1 if i <= k else mean2 for i in range(1, n + 1)])
    pmf = np.divide(joint, sum(joint))
    odds = [p[: n - 1].sum() / p[n - 1 :].sum() for p in (pmf, h)]
    return [*pmf[: n - 1], pmf[n - 1 :].sum()], odds[0] / odds[1], np.tensordot(pmf, by_round, 1)


@given(
    st.lists(st.integers(-1, 3), min_size=2, max_size=12), st.floats(0.1, 300), st.floats(0.1, 9)
)
def test_it_equals_enumeration(codes, d1, d2):
    prior = Prior(d1, d2, 6, 20, 25)
    model = posterior(codes, prior, categories=4)
    pmf, factor, by_round = by_enumeration(codes, prior, 4)
    assert model.k_pmf == pytest.approx(pmf)
    assert 10**model.log10_bayes_factor == pytest.approx(factor)
    assert model.theta_by_round_mean == pytest.approx(by_round)


@pytest.mark.parametrize("outcomes", ["", "A"])
def test_without_two_rounds_there_is_no_change(outcomes):
    model = fit(outcomes, Prior.for_game(1))
    assert (model.p_change, model.log10_bayes_factor, list(model.k_pmf)) == (0, None, [1])


def test_missed_rounds_say_nothing():
    model = fit("?" * 100, Prior.for_game(100))
    assert model.log10_bayes_factor == pytest.approx(0, abs=1e-12)
    assert model.p_change == pytest.approx(model.prior_p_change)


def test_exact_quantiles_of_theta_agree_with_draws():
    model = fit("AXBXBABXA" * 4 + "AAXAA" * 6, Prior.for_game(66))
    draws = sample(np.random.default_rng(1), model)
    after = draws.theta[:, :, 1, 0][draws.k < model.n]
    exact = theta_marginal(model, 1, 0).quantiles(0.05, 0.5, 0.95)
    assert exact == pytest.approx(np.quantile(after, [0.05, 0.5, 0.95]), abs=0.01)


@pytest.mark.parametrize("index", range(16))
def test_reference_cases(shared, index):
    case = json.loads((shared / "reference" / "cases.json").read_text("utf-8"))[index]
    model = fit(case["outcomes"], Prior(**case["prior"]))
    for name, expected in case["exact"].items():
        found = getattr(model, name)
        if expected is None:
            assert found is None
        else:
            np.testing.assert_allclose(found, expected, rtol=0, atol=1e-7, err_msg=name)
    draws = sample(np.random.default_rng(index), model)
    assert diagnostics.gap(draws.k, model.k_cdf) < 0.04
    for i in range(1, model.n + 1, max(model.n // 20, 1)):
        sampled = draws.theta_in_round(i).mean(axis=0)
        assert sampled == pytest.approx(model.theta_by_round_mean[i - 1], abs=0.015)
