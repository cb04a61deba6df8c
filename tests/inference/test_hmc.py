import numpy as np
import pytest
from scipy import stats

from rps_tui.inference import hmc

TOLERANCE = 0.015


def draw(counts, seed=0):
    return hmc.sample(np.random.default_rng(seed), counts)


def exact(counts):
    alpha = 1 + np.array(counts)
    return stats.beta(alpha, alpha.sum() - alpha)


def error(counts):
    """The largest miss among the means and medians."""
    p, truth = draw(counts).p.reshape(-1, len(counts)), exact(counts)
    misses = p.mean(axis=0) - truth.mean(), np.median(p, axis=0) - truth.median()
    return np.abs(misses).max()


@pytest.mark.parametrize("counts", [(5, 0, 0), (0, 0, 0), (400, 350, 250)])
def test_means_and_medians_are_the_exact_ones(counts):
    assert error(counts) < TOLERANCE


@pytest.mark.parametrize("counts", [(5, 0, 0), (5, 2, 1)])
def test_leaving_out_the_jacobian_is_caught(monkeypatch, counts):
    gradient = hmc.gradient
    monkeypatch.setattr(hmc, "log_jacobian", lambda logs: 0)
    monkeypatch.setattr(hmc, "gradient", lambda x, counts: gradient(x, counts - 1))
    assert error(counts) > 2 * TOLERANCE


@pytest.mark.parametrize(
    "counts",
    [
        (10**6, 10**6, 10**6),
        (10**6, 0, 0),
        (0, 10**6, 10**6),
        (1, 10**6, 1000),
        (3, 0),
        (7, 0, 50, 2),
    ],
)
def test_whole_marginals_are_right_at_any_scale(counts):
    # A tolerance on p says nothing when the posterior is narrower than it, so compare quantiles.
    found = draw(counts)
    levels = np.array([0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99])[:, None]
    quantiles = np.quantile(found.p.reshape(-1, len(counts)), levels[:, 0], axis=0)
    assert np.abs(exact(counts).cdf(quantiles) - levels).max() < TOLERANCE
    assert 0.85 < found.accept_rate < 1


def test_the_gradient_is_that_of_the_log_density():
    x, counts, h = np.random.default_rng(0).normal(size=(5, 2)), np.array([4.0, 0, 9]), 1e-6
    slopes = [
        (hmc.log_density(x + step, counts) - hmc.log_density(x - step, counts)) / (2 * h)
        for step in h * np.eye(2)
    ]
    assert hmc.gradient(x, counts) == pytest.approx(np.transpose(slopes), abs=1e-6)


def test_the_accept_step_corrects_a_coarse_path(monkeypatch):
    monkeypatch.setattr(hmc, "STEP", 1.3)
    found = draw((5, 0, 0))
    assert found.accept_rate < 0.8
    assert np.median(found.p[..., 0]) == pytest.approx(0.7715, abs=TOLERANCE)


def test_draws_are_probabilities_and_a_seed_repeats_them():
    p = draw((2, 7, 1), seed=3).p
    assert p.shape == (hmc.CHAINS, hmc.DRAWS, 3)
    assert (p > 0).all() and np.allclose(p.sum(axis=-1), 1)
    assert np.array_equal(p, draw((2, 7, 1), seed=3).p)
