import math
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pytest

from rps_tui.errors import UserError
from rps_tui.inference.exact import posterior
from rps_tui.inference.prior import Prior
from rps_tui.inference.several import several_changes


def model(codes, categories=3, **chosen):
    return posterior(codes, Prior.for_game(len(codes), chosen), categories)


def urn(codes, d, categories):
    """The probability of a segment, as an exact fraction."""
    d, counts, p = Fraction(d), [0] * categories, Fraction(1)
    for code in codes:
        if code >= 0:
            p *= (d / categories + counts[code]) / (d + sum(counts))
            counts[code] += 1
    return p


def enumerate_changes(codes, d1, d2, categories, exact=Fraction):
    n = len(codes)
    segment = {
        (s, t): exact(urn(codes[s:t], d2 if s else d1, categories))
        for s in range(n + 1)
        for t in range(s, n + 1)
    }
    by_count, by_gap = [0] * 4, [0] * max(n - 1, 0)
    for count in range(4):
        for cuts in combinations(range(1, n), count):
            p = math.prod(segment[ends] for ends in pairwise((0, *cuts, n)))
            p /= math.comb(len(by_gap), count)
            by_count[count] += p
            for cut in cuts:
                by_gap[cut - 1] += p
    return ([float(p / sum(by_count)) for p in part] for part in (by_count, by_gap))


@pytest.mark.parametrize("n", [0, 1, 2, 3, 4, 8])
@pytest.mark.parametrize("categories", [2, 3, 4])
@pytest.mark.parametrize(
    ("d1", "d2"), [(100, 3), (1e-300, 1e-300), (1e17, 0.5), (2, 1e17), (1e308, 1e-300)]
)
def test_short_games_equal_enumeration(n, categories, d1, d2):
    codes = np.random.default_rng(n).integers(-1, categories, n).tolist()
    found = several_changes(model(codes, categories, d1=d1, d2=d2))
    by_count, by_gap = enumerate_changes(codes, d1, d2, categories)
    np.testing.assert_allclose(found.count_pmf, by_count, rtol=1e-9, atol=1e-300)
    np.testing.assert_allclose(found.p_change_after, by_gap, rtol=1e-9, atol=1e-300)


def test_a_game_of_several_blocks_equals_enumeration():
    codes = np.random.default_rng(0).integers(-1, 3, 70).tolist()
    codes[30:42] = [1] * 12
    found = several_changes(model(codes))
    by_count, by_gap = enumerate_changes(codes, 100, 3, 3, exact=float)
    np.testing.assert_allclose(found.count_pmf, by_count, rtol=1e-9)
    np.testing.assert_allclose(found.p_change_after, by_gap, rtol=1e-9)


@pytest.mark.parametrize("n", [0, 1, 2, 3, 50])
def test_missed_rounds_leave_the_prior(n):
    found = several_changes(model([-1] * n))
    possible = min(max(n, 1), 4)
    assert found.prior_count_pmf.tolist() == [1 / possible] * possible + [0] * (4 - possible)
    np.testing.assert_allclose(found.count_pmf, found.prior_count_pmf)


def test_overwhelming_changes_are_found_in_a_long_game():
    found = several_changes(model([0] * 700 + [1] * 600 + [2] * 700, d1=3))
    assert found.count_pmf[2] > 0.95
    assert found.p_change_after[[699, 1299]].min() > 0.99
    assert found.p_change_after.sum() == pytest.approx(found.count_pmf @ np.arange(4))


def test_too_long_a_game_is_refused():
    with pytest.raises(UserError, match="5,000"):
        several_changes(model([0] * 5001))


def test_a_checkpoint_can_cancel():
    def cancel():
        raise InterruptedError

    with pytest.raises(InterruptedError):
        several_changes(model([0] * 100), checkpoint=cancel)
