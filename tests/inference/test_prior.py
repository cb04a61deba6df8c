import numpy as np
import pytest
from scipy import stats

from rps_tui.errors import UserError
from rps_tui.inference import k_prior
from rps_tui.inference.prior import Prior


def test_defaults_are_the_papers_and_grow_with_the_game():
    assert Prior.for_game(37) == Prior(100, 3, 50, 1000, 200)
    assert Prior.for_game(1000) == Prior(100, 3, 500, 100_000, 2000)


@pytest.mark.parametrize("chosen", [{"v": 50}, {"v": 2550}, {"m": 0.7, "v": 1.19}, {"kmax": 100}])
def test_the_ends_of_each_range_are_allowed(chosen):
    prior = Prior.for_game(100, chosen)
    assert all(getattr(prior, name) == value for name, value in chosen.items())


@pytest.mark.parametrize(
    ("field", "value", "advice"),
    [
        ("v", 49.99, "with m = 50, v must be from 50 to 2550"),
        ("v", 2550.01, "from 50 to 2550"),
        ("d1", 0, "above 0"),
        ("d2", float("inf"), "finite"),
        ("m", float("nan"), "finite"),
        ("kmax", 99, "from 100"),
        ("kmax", 150.5, "whole"),
        ("kmax", 10_000_001, "10,000,000"),
    ],
)
def test_an_error_names_its_field_and_gives_advice(field, value, advice):
    with pytest.raises(UserError, match=advice) as caught:
        Prior.for_game(100, {field: value})
    assert caught.value.field == field


@pytest.mark.parametrize(("m", "v"), [(50, 1000), (50, 50), (50, 2550), (3, 4), (300, 900)])
def test_h_is_a_cut_negative_binomial(m, v):
    k, prior = np.arange(1, 201), Prior(1, 1, m, v, 200)
    pmf = stats.poisson.pmf(k, m) if v == m else stats.nbinom.pmf(k, m * m / (v - m), m / v)
    pmf /= pmf.sum()
    assert np.exp(k_prior.log_h(prior, 100)) == pytest.approx([*pmf[:99], pmf[99:].sum()], 1e-9)
    assert pmf[k_prior.mode(prior) - 1] == pytest.approx(pmf.max())


def test_h_stays_accurate_as_v_nears_m():
    near, at = (k_prior.log_h(Prior(1, 1, 50, v, 200), 100) for v in (50 + 1e-11, 50))
    assert near == pytest.approx(at, abs=1e-9)
