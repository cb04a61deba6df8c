import math
from dataclasses import fields
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy import stats

from rps_tui.errors import UserError
from rps_tui.game.outcomes import codes
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference.exact import posterior
from rps_tui.inference.pooled import CDF_GRID, pool
from rps_tui.inference.prior import Prior
from rps_tui.storage.games import open_file

SHORT = [["AXBAAAA", "XBABBB"], ["ABXXX", "B?BBA", "AAXA"], ["AAAAAA", "", "X", "BB"]]


def models(games, **chosen):
    prior = Prior.for_game(max(map(len, games)), chosen)
    return [posterior(codes(game), prior) for game in games]


def played(seed, groups, **scenario):
    rng = np.random.default_rng(seed)
    return [simulate(rng, Scenario(cards="random", **scenario)).outcomes for _ in range(groups)]


def urn(letters, d):
    """The probability of some rounds under Dirichlet(d/3, d/3, d/3)."""
    d, counts, p = Fraction(d), dict.fromkeys("AXB", 0), Fraction(1)
    for letter in letters.replace("?", ""):
        p *= (d / 3 + counts[letter]) / (d + sum(counts.values()))
        counts[letter] += 1
    return float(p)


def swapped(game):
    return game.translate(str.maketrans("AB", "BA"))


def histories(game, prior):
    """All that a group may have done: (caught on, k or None, A is free, prior, before, after)."""
    m, v, ks = prior.m, prior.v, np.arange(1, prior.kmax + 1)
    h = stats.nbinom.pmf(ks, m * m / (v - m), m / v)
    h /= h.sum()
    for a_free in (True, False):
        yield False, None, a_free, 0.5, game, ""
        yield True, None, a_free, h[ks >= len(game)].sum() / 2, game, ""
        for k in range(1, len(game)):
            yield True, k, a_free, h[k - 1] / 2, game[:k], game[k:] if a_free else swapped(game[k:])


def enumerate_class(games, prior):
    """Sums over every group's history, with pi and the thetas integrated in closed form."""
    a, size = prior.d2 / 3, len(games)
    rows = []
    for story in product(*(histories(game, prior) for game in games)):
        caught_on, ks, a_free, priors, before, after = zip(*story, strict=True)
        after, caught = "".join(after), sum(caught_on)
        weight = math.prod(priors) / (size + 1) / math.comb(size, caught)
        likelihood = urn(after, prior.d2) * math.prod(urn(part, prior.d1) for part in before)
        alpha = [a + after.count(letter) for letter in "AXB"]
        rows.append((weight, likelihood, caught, [k or 0 for k in ks], a_free, alpha))
    weight, likelihood, caught, ks, a_free, alpha = map(np.array, zip(*rows, strict=True))
    joint, some = weight * likelihood, ks.any(axis=1)

    # Only u > 1/2 is reported, and by symmetry that half holds half of the total.
    wins, _, losses = alpha.T
    rest = (wins + losses) / alpha.sum(axis=1)
    half = 2 * joint / joint.sum()
    mass = half * stats.beta.sf(0.5, wins, losses)
    free = half @ (rest * wins / (wins + losses) * stats.beta.sf(0.5, wins + 1, losses))
    draw = mass @ (1 - rest)
    odds = joint[some].sum() / joint[~some].sum()
    return {
        "log10_bayes_factor": math.log10(odds * weight[~some].sum() / weight[some].sum()),
        "prior_p_change": weight[some].sum(),
        "p_change": mass @ some,
        "pi_mean": mass @ (caught + 1) / (size + 2),
        "theta2_mean": [free, draw, 1 - free - draw],
        "group_p_change": mass @ (ks > 0),
        "group_p_a_free": mass @ a_free,
        "group_k_pmf": [
            mass @ (ks[:, g] == k)
            for g, game in enumerate(games)
            for k in [*range(1, len(game)), 0]
        ],
        "pi_cdf": stats.beta.cdf(
            CDF_GRID[:, None], np.arange(size + 1) + 1, size + 1 - np.arange(size + 1)
        )
        @ np.bincount(caught, mass),
    }


def numbers(pooled):
    """Every field as an array."""
    found = {field.name: getattr(pooled, field.name) for field in fields(pooled)}
    found["group_k_pmf"] = np.concatenate(pooled.group_k_pmf)
    found["log10_bayes_factor"] = pooled.log10_bayes_factor or 0.0
    return {name: np.asarray(value) for name, value in found.items()}


def assert_close(found, expected, tolerance, for_cdfs=3e-3):
    for name, value in expected.items():
        within = for_cdfs if name.endswith("cdf") else tolerance
        np.testing.assert_allclose(found[name], value, rtol=0, atol=within, err_msg=name)


@pytest.mark.parametrize("games", SHORT)
@pytest.mark.parametrize(
    "chosen",
    [{}, {"d1": 3, "d2": 0.4, "m": 3, "v": 6}, {"d2": 50, "m": 4, "v": 5}, {"d2": 1e-9, "m": 9}],
)
def test_short_games_equal_enumeration(games, chosen):
    groups = models(games, **chosen)
    assert_close(numbers(pool(groups)), enumerate_class(games, groups[0].prior), 1e-6, 1e-6)


def test_theta2_has_the_cdfs_of_draws_from_its_posterior():
    (model,) = models(played(0, 1, strategy="equilibrium"))
    rng = np.random.default_rng(0)
    # With one group, half of the prior (the mean of pi) moves to "no change".
    weights = model.k_pmf.copy()
    weights[-1] /= 1 - model.prior_p_change
    weights[-1] *= 2 - model.prior_p_change
    k = rng.choice(model.n, 200_000, p=weights / weights.sum())
    a, x, b = rng.gamma(model.alpha[k, 1]).T
    theta = np.array([np.maximum(a, b), x, np.minimum(a, b)]) / (a + x + b)
    sampled = [np.searchsorted(np.sort(row), CDF_GRID) / len(k) for row in theta]
    np.testing.assert_allclose(pool([model]).theta2_cdf, sampled, atol=0.005)


@pytest.mark.parametrize(
    "game", ["AB", *played(1, 2), "X" * 60, "AXB" * 700 + "A" * 900, "AXB" * 1000]
)
@pytest.mark.parametrize("d2", [1e-200, 0.01, 3, 1000, 1e9, 1e200])
def test_one_group_gives_its_own_bayes_factor(game, d2):
    (model,) = models([game], d2=d2)
    assert pool([model]).log10_bayes_factor == pytest.approx(model.log10_bayes_factor, abs=1e-5)


@pytest.mark.parametrize(
    "games",
    [
        played(2, 12),
        played(3, 40, change=None),
        played(4, 8, strategy="best") + played(5, 8, strategy="equilibrium"),
        ["X" * 100] * 3 + ["A" * 100] * 3,
    ],
    ids=["textbook", "no change", "two strategies", "two corners"],
)
def test_doubling_the_nodes_changes_nothing(games):
    groups = models(games)
    assert_close(numbers(pool(groups)), numbers(pool(groups, fineness=2)), 1e-5)


def test_doubling_the_nodes_changes_nothing_on_real_games(shared):
    games = open_file(shared / "data" / "people-vs-bots.csv").games
    groups = models([game.outcomes for game in games[::5]])
    assert_close(numbers(pool(groups)), numbers(pool(groups, fineness=2)), 1e-5)


def test_swapping_the_players_changes_only_who_is_free():
    games = played(6, 6)
    expected = numbers(pool(models(games)))
    expected["group_p_a_free"][2] = 1 - expected["group_p_a_free"][2]
    games[2] = swapped(games[2])
    assert_close(numbers(pool(models(games))), expected, 1e-10, 1e-10)


def test_a_class_finds_the_textbook_strategy_and_who_played_it():
    rng = np.random.default_rng(7)
    games = [simulate(rng, Scenario(rounds=300, cards="random")) for _ in range(12)]
    found = pool(models([game.outcomes for game in games]))
    np.testing.assert_allclose(found.theta2_mean, [0.5, 0.25, 0.25], atol=0.02)
    assert (found.group_p_a_free > 0.5).tolist() == [g.truth.cards == "I1,I2" for g in games]


@pytest.mark.parametrize(
    "games",
    [
        [""],
        ["", "A"],
        ["?" * 50] * 2,
        ["X" * 100] * 3,
        ["A" * 80, "B" * 80, "AB", ""],
        played(8, 3),
    ],
    ids=["empty", "too short", "missed", "draws", "one-sided", "textbook"],
)
@pytest.mark.parametrize(
    "chosen",
    [
        {},
        {"d1": 5e-324, "d2": 5e-324},
        {"d1": 1e308, "d2": 1e308},
        {"d1": 1e-300, "d2": 1e17},
        {"d1": 1e17, "d2": 3 + 1e-15},
        {"m": 1e-300, "v": 1e-300},
        {"m": 1e6, "v": 1e6},
        {"m": 1e150, "v": 1e300, "kmax": 100},
    ],
    ids=str,
)
def test_extremes_give_probabilities(games, chosen):
    pooled = pool(models(games, **chosen))
    found = numbers(pooled)
    assert np.isfinite(found.pop("log10_bayes_factor"))
    for name, value in found.items():
        assert np.all((value >= 0) & (value <= 1)), name
    assert pooled.theta2_mean.sum() == pytest.approx(1)
    assert [pmf.sum() for pmf in pooled.group_k_pmf] == pytest.approx([1] * len(games))


def test_missed_rounds_leave_the_prior():
    found = pool(models(["?" * 100] * 4))
    assert found.log10_bayes_factor == pytest.approx(0, abs=1e-9)
    assert found.p_change == pytest.approx(found.prior_p_change)
    np.testing.assert_allclose(found.pi_cdf, CDF_GRID, atol=1e-9)
    np.testing.assert_allclose(found.theta2_mean, [1 / 2, 1 / 3, 1 / 6])


def test_without_two_rounds_there_is_no_bayes_factor():
    found = pool(models(["", "A"]))
    assert found.log10_bayes_factor is None
    assert found.p_change == 0


def test_a_class_needs_groups_under_one_prior():
    with pytest.raises(UserError, match="1 group"):
        pool([])
    with pytest.raises(UserError, match="one prior"):
        pool(models(["AB"]) + models(["AB"], d1=3))


def test_a_checkpoint_can_cancel():
    def cancel():
        raise InterruptedError

    with pytest.raises(InterruptedError):
        pool(models(played(9, 2)), checkpoint=cancel)
