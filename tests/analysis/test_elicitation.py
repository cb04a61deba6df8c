import math
import re

import numpy as np
import pytest
from scipy import stats

from rps_tui.analysis.elicitation import from_no_change, from_spread
from rps_tui.errors import UserError
from rps_tui.inference.prior import Prior


def chance_of_no_change(values, n, kmax):
    """From SciPy's distributions, cut to 1..kmax."""
    m, v = values["m"], values["v"]
    Prior.for_game(n, {**values, "kmax": kmax})  # It must be valid.
    k = stats.poisson(m) if v == m else stats.nbinom(m * m / (v - m), m / v)
    logs = k.logpmf(np.arange(1, kmax + 1))
    weights = np.exp(logs - logs.max())
    return weights[n - 1 :].sum() / weights.sum()


def test_give_or_take_is_one_standard_deviation():
    assert from_spread(30, 15) == {"m": 30, "v": 225}
    assert from_spread(1, 1.1) == {"m": 1, "v": 1.21}


@pytest.mark.parametrize(("spread", "fault"), [(2, "sure"), (-15, "sure"), (40, "vague")])
def test_a_spread_that_no_prior_has_is_told_what_would_fit(spread, fault):
    with pytest.raises(UserError, match=rf"too {fault}.* from 5\.48 to 30\.4\.") as error:
        from_spread(30, spread)
    assert error.value.field == "give_or_take"
    assert from_spread(30, 5.48)["v"] < from_spread(30, 30.4)["v"]


@pytest.mark.parametrize("about", [0, -3, math.nan, math.inf])
def test_the_round_must_be_one_that_a_game_can_have(about):
    with pytest.raises(UserError, match="the round must be from 1"):
        from_spread(about, 10)


@pytest.mark.parametrize("chance", [0.001, 0.1, 1 / 3, 0.5, 0.9, 0.999])
@pytest.mark.parametrize(("n", "kmax"), [(100, 200), (2, 200), (100, 100), (1_000, 2_000)])
def test_the_chance_of_no_change_comes_out_as_stated(chance, n, kmax):
    found = chance_of_no_change(from_no_change(chance, n, kmax), n, kmax)
    assert (found, 1 - found) == pytest.approx((chance, 1 - chance), rel=1e-3)


@pytest.mark.parametrize(("about", "chance"), [(30, 0.02), (80, 0.2), (120, 0.5), (120, 0.9)])
def test_with_a_round_only_the_variance_is_solved_for(about, chance):
    values = from_no_change(chance, 100, 200, about)
    assert values["m"] == about
    assert chance_of_no_change(values, 100, 200) == pytest.approx(chance, rel=1e-3)


@pytest.mark.parametrize(("about", "chance", "bound"), [(30, 1 / 3, "most"), (150, 0.05, "least")])
def test_a_chance_out_of_reach_is_told_the_nearest_that_fits(about, chance, bound):
    with pytest.raises(UserError, match=f"is at {bound}") as error:
        from_no_change(chance, 100, 200, about)
    nearest = float(re.search(r"([\d.]+)%", str(error.value))[1]) / 100
    values = from_no_change(nearest, 100, 200, about)
    assert chance_of_no_change(values, 100, 200) == pytest.approx(nearest, rel=1e-3)


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        ((0, 100, 200), "chance"),
        ((1, 100, 200), "chance"),
        ((math.nan, 100, 200), "chance"),
        ((0.5, 1, 200), "chance"),
        ((0.5, 100, 50), "kmax"),
        ((0.5, 100, 200, 0), "about"),
    ],
)
def test_impossible_statements_name_their_field(arguments, field):
    with pytest.raises(UserError) as error:
        from_no_change(*arguments)
    assert error.value.field == field
