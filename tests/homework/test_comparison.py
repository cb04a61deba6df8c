"""The statistical test behind `check` rejects right draws as rarely as it promises."""

import numpy as np
import pytest
from scipy.stats import binom

from rps_tui.homework.checking import mistakes
from rps_tui.homework.checking.comparison import Comparison, _p_value
from tests.homework.test_check import MODEL


@pytest.mark.parametrize("successes", [10, 22, 39, 55])
def test_the_p_value_is_twice_the_nearer_tail_of_the_binomial(successes):
    tail = min(binom.cdf(successes, 100, 0.3), binom.sf(successes - 1, 100, 0.3))
    assert _p_value(successes / 100, 0.3, 100) == pytest.approx(2 * tail)


def test_right_draws_of_k_are_rejected_in_at_most_4_runs_of_1000():
    right, suspects = mistakes.right_target(MODEL), mistakes.exact_targets(MODEL)
    runs = np.random.default_rng(0).choice(len(right.pmf), (2_000, 1, 500), p=right.pmf)
    rejected = sum(not Comparison(k, {}, k.size, right, suspects).k_fits(right) for k in runs)
    assert rejected <= 0.004 * len(runs)
