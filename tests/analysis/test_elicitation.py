import math
import re

import numpy as np
import pytest
from scipy import stats

from rps_tui.analysis.elicitation import from_no_change, from_predictions, from_spread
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


def test_plus_or_minus_is_one_standard_deviation():
    assert from_spread(30, 15) == {"m": 30, "v": 225}
    assert from_spread(1, 1.1) == {"m": 1, "v": 1.21}


@pytest.mark.parametrize(("spread", "fault"), [(2, "sure"), (-15, "sure"), (40, "vague")])
def test_a_spread_that_no_prior_has_is_told_what_would_fit(spread, fault):
    with pytest.raises(UserError, match=rf"too {fault}.* from 5\.48 to 30\.4\.") as error:
        from_spread(30, spread)
    assert error.value.field == "plus_or_minus"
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


@pytest.mark.parametrize(
    ("predictions", "m", "spread"), [([10] * 12, 19, 16), (["none"] * 12, 150, 91), ([], 50, 32)]
)
def test_the_default_keeps_a_class_of_one_mind_from_being_certain(predictions, m, spread):
    fitted = from_predictions(predictions, 100, 200)
    assert (fitted["m"], math.sqrt(fitted["v"])) == pytest.approx((m, spread), abs=1)


@pytest.mark.parametrize(
    ("n", "predictions"),
    [
        (100, [15, 55, "none", 35, 30, 50, 15, 65, 55, 40, 10, "none"]),
        (100, [1] * 50 + ["none"] * 50),
        (100, [50] * 300),
        (100, ["none"] * 12),
        (60, [5, 60, 400]),
        (300, [20, 290]),
    ],
)
def test_no_prior_on_a_grid_fits_the_predictions_better(n, predictions):
    kmax = 2 * max(n, 100)

    def pmf(m, v):
        weights = stats.nbinom.pmf(np.arange(1, kmax + 1), m * m / (v - m), m / v) + 1e-300
        return np.append(weights[: n - 1], weights[n - 1 :].sum()) / weights.sum()

    mixture = 4 * pmf(kmax / 4, 0.4 * (kmax / 4) ** 2)
    for prediction in predictions:
        mixture[-1 if prediction == "none" or prediction >= n else prediction - 1] += 1

    def fit(m, v):
        return np.average(np.log(pmf(m, v + 1e-6)), weights=mixture)

    fitted = from_predictions(predictions, n, kmax)
    Prior.for_game(n, fitted)  # It must be valid.
    shapes = np.geomspace(1e-3, 1, 15)
    grid = [fit(m, m + shape * m * m) for m in np.linspace(1, 1.5 * n, 30) for shape in shapes]
    assert fitted["m"] <= 1.5 * n
    assert fit(**fitted) > max(grid) - 1e-3


@pytest.mark.parametrize("n", [1, 2, 3])
def test_a_tiny_game_still_gets_a_valid_prior(n):
    assert Prior.for_game(n, from_predictions([1, "none"], n, 200)).m <= 1.5 * n
