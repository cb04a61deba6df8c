import math

import numpy as np
import pytest
from scipy.special import gammaln, logsumexp

from rps_tui.errors import UserError
from rps_tui.game.outcomes import codes
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference import pooled as pooled_module
from rps_tui.inference import quadrature, shares
from rps_tui.inference.exact import posterior
from rps_tui.inference.k_prior import log_h
from rps_tui.inference.pooled import pool
from rps_tui.inference.prior import Prior
from rps_tui.inference.timings import timing_priors
from tests.inference.class_oracle import enumerate_class, swapped

NAMES = ["drops paper", "plays scissors", "more draws", "other"]
SHORT = [["AXBAAAA", "XBABBB"], ["ABXX", "B?B", "AA"], ["AAAAAA", "", "X", "BB"], ["BXXBB"]]


def models(games, **chosen):
    prior = Prior.for_game(max(map(len, games)), chosen)
    return [posterior(codes(game), prior) for game in games]


def played(seed, groups, cards="random", **scenario):
    rng = np.random.default_rng(seed)
    return [simulate(rng, Scenario(cards=cards, **scenario)).outcomes for _ in range(groups)]


def numbers(pooled):
    """Every result as an array, over the groups that have two rounds."""
    groups = [group for group in pooled.groups if group.strategy]
    return {
        "log10_bayes_factor": np.array(pooled.log10_bayes_factor or 0),
        "changed_pmf": pooled.changed_pmf,
        "pi_mean": np.array(pooled.pi_mean),
        "strategy_shares": np.array([pooled.strategy_shares[name] for name in NAMES]),
        "theta2_mean": pooled.theta2_mean,
        "p_no_rock": np.array(pooled.p_no_rock),
        "class_k_pmf": pooled.k_pmf_given_change,
        "typical_change": np.array(pooled.typical_change),
        "k_median": np.array([group.k_median for group in groups]),
        "k_90": np.array([group.k_90 for group in groups]),
        "p_change": np.array([group.p_change for group in groups]),
        "p_a_free": np.array([group.p_a_free for group in groups]),
        "strategy": np.array([[group.strategy[name] for name in NAMES] for group in groups]),
        "k_pmf": np.array([p for group in groups for p in group.k_pmf_given_change]),
    }


def assert_close(found, expected, tolerance):
    for name, value in expected.items():
        np.testing.assert_allclose(found[name], value, rtol=0, atol=tolerance, err_msg=name)


@pytest.mark.parametrize("games", SHORT)
@pytest.mark.parametrize(
    "chosen",
    [
        {},
        {"d1": 3, "d2": 0.4, "m": 3, "v": 6},
        {"d1": 1e200, "d2": 1e-200, "m": 4, "v": 5},
        {"d1": 1e-40, "d2": 1e200, "m": 9},
        {"m": 1e-3, "v": 1.0005e-3},  # A group that catches on surely does so at once.
        {"m": 190, "v": 191},  # It does so within its rounds once in 10^70 times.
        {"kmax": 7},  # Every timing is cut short.
    ],
    ids=str,
)
def test_short_games_equal_enumeration(games, chosen):
    groups = models(games, **chosen)
    assert_close(numbers(pool(groups)), enumerate_class(games, groups[0].prior), 1e-10)


@pytest.mark.parametrize(
    ("games", "chosen"),
    [
        (played(1, 3, change=8) + played(2, 1, change=None), {}),
        (played(3, 3, change=80, strategy="best"), {"m": 19, "v": 256}),
        (played(4, 2, rounds=140, change=30) + played(5, 1, "I2,I2", rounds=180) + ["AB", ""], {}),
        # The long games rule out an early timing, yet only that lets the short game change at all.
        (["AXB" * 40 + "AX" * 15] * 3 + ["AXBAAB"], {"m": 120, "v": 121}),
    ],
    ids=["very early", "late", "uneven lengths", "a case of little weight"],
)
def test_whole_games_equal_enumeration(games, chosen):
    groups = models(games, **chosen)
    assert_close(numbers(pool(groups)), enumerate_class(games, groups[0].prior), 1e-10)


@pytest.mark.parametrize(
    ("change", "chosen"), [(55, {"m": 19, "v": 256}), (8, {}), (20, {"m": 149, "v": 8_649})]
)
def test_the_games_overrule_a_wrong_prior(change, chosen):
    found = pool(models(played(1, 24, change=change) + played(2, 8, change=None), **chosen))
    assert sum(group.p_change for group in found.groups) == pytest.approx(24, abs=5)
    assert found.typical_change == pytest.approx(change, abs=10)


def log_dirichlet_multinomial(alpha, counts):
    def log_beta(a):
        return gammaln(a).sum(axis=-1) - gammaln(a.sum(axis=-1))

    return log_beta(np.add(alpha, counts)) - log_beta(np.array(alpha))


@pytest.mark.parametrize(
    ("game", "chosen"),
    [
        ("AXB" * 20_000 + "AAXB" * 10_000, {}),  # C is about 10^600.
        ("AXB" * 300, {"m": 1e4, "v": 1e4, "kmax": 20_000}),  # Its own q is under 10^-3000.
        ("A" * 1_000, {"d1": 1e-200, "d2": 1e3, "m": 1, "v": 1}),  # Its own q is 1; C is tiny.
    ],
    ids=["huge", "tiny prior", "tiny likelihood"],
)
def test_one_group_has_the_prior_average_of_its_strategies_bayes_factors(game, chosen):
    (model,) = models([game], **chosen)
    c1, c2 = model.counts[:, 0], model.counts[:-1, 1]
    starts = [
        math.log(p) + log_dirichlet_multinomial(model.prior.d1 / np.array(parts), c1)
        for p, parts in ((0.95, (3, 3, 3)), (0.05, (4, 2, 4)))
    ]
    before = logsumexp(starts, axis=0)
    alphas = (40, 20, 20), (15, 14, 1), (15, 30, 15), [model.prior.d2 / 3] * 3
    timings = [log_h(prior, model.n)[:-1] for prior in timing_priors(model.prior, [model.n])]
    h = logsumexp(timings, axis=0, b=np.array([[4], [1], [1], [1], [1]]) / 8)
    terms = [
        math.log(share / 14) + h + before[:-1] + log_dirichlet_multinomial(alpha, c)
        for share, alpha in zip((4, 1, 1, 1), alphas, strict=True)
        for c in (c2, c2[:, ::-1])
    ]
    expected = (logsumexp(terms) - before[-1] - logsumexp(h)) / math.log(10)
    assert pool([model]).log10_bayes_factor == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(
    "games",
    [
        played(2, 48, change="random", strategy="mixed"),
        played(3, 48, change=None),
        ["AXB" * 16 + end * 52 for end in "AX"] * 12 + ["AXB" * 33] * 24,
    ],
    ids=["mixed", "no change", "sharp"],
)
def test_a_larger_class_equals_the_whole_exact_grid(games, monkeypatch):
    def whole_grid(log_likelihood, degree, w_prior):
        shapes = [(1, 1), (4, 3), (1, 2), (1, 1)]
        rules = [quadrature._beta_rule(degree // 2 + 2, *shape) for shape in shapes]
        return quadrature._heavy_nodes(log_likelihood, rules)

    monkeypatch.setattr(pooled_module, "_NEGLIGIBLE", 1e9)  # The first case is enough here.
    found = numbers(pool(models(games)))
    monkeypatch.setattr(quadrature, "_NEGLIGIBLE", math.inf)
    monkeypatch.setattr(shares, "integrate", whole_grid)
    assert_close(found, numbers(pool(models(games))), 1e-7)


@pytest.mark.parametrize("change", [50, None])
def test_past_sixty_groups_the_count_is_within_a_hundredth(change, monkeypatch):
    groups = models(played(4, 70, change=change))
    found = pool(groups).changed_pmf
    monkeypatch.setattr(shares, "_EXACT_COUNT_UP_TO", 70)
    assert 0 < np.abs(np.cumsum(found - pool(groups).changed_pmf)).max() < 0.002


@pytest.mark.parametrize(("cards", "p_no_rock"), [("random", 0), ("I2,I2", 1)])
def test_leaving_out_a_hopeless_case_moves_no_answer(cards, p_no_rock, monkeypatch):
    groups = models(played(5, 12, cards, rounds=1_000, change=500))
    found = numbers(pool(groups))
    monkeypatch.setattr(pooled_module, "_NEGLIGIBLE", 1e-300)
    assert_close(found, numbers(pool(groups)), 1e-10)
    assert found["p_no_rock"] == pytest.approx(p_no_rock, abs=1e-9)


def test_swapping_the_players_changes_only_who_is_free():
    games = played(6, 6)
    expected = numbers(pool(models(games)))
    expected["p_a_free"][2] = 1 - expected["p_a_free"][2]
    games[2] = swapped(games[2])
    assert_close(numbers(pool(models(games))), expected, 1e-10)


def test_groups_that_play_scissors_do_not_hide_those_that_drop_paper():
    found = numbers(pool(models(played(1, 8) + played(2, 4, strategy="best"))))
    assert found["p_change"][:8].mean() > 0.7
    assert found["p_change"][8:].min() > 0.99
    assert found["strategy"][8:].argmax(axis=1).tolist() == [1] * 4
    assert found["strategy"][:8].mean(axis=0).argmax() == 0


def test_one_held_key_does_not_take_over_the_answer():
    honest = played(1, 11)
    alone = numbers(pool(models(honest)))
    found = numbers(pool(models([*honest, played(2, 1, change=None)[0][:60] + "A" * 40])))
    assert found["p_change"][:-1] == pytest.approx(alone["p_change"], abs=0.1)
    assert found["theta2_mean"][0] == pytest.approx(0.5, abs=0.03)
    assert found["strategy"][-1, NAMES.index("other")] > 0.99


@pytest.mark.parametrize("more", [[], ["AXB" * 20 + "A" * 40]], ids=["alone", "with a held key"])
def test_a_class_without_rock_did_not_change(more):
    found = pool(models(played(14, 12, "I2,I2") + more))
    assert sum(group.p_change for group in found.groups[:12]) < 1.5
    assert all(group.p_change > 0.99 for group in found.groups[12:])
    assert found.p_no_rock > 0.99
    assert found.caveats == ("never even",)


@pytest.mark.parametrize(
    "games",
    [played(1, 12, change=15), played(1, 12, change=None)],
    ids=["early change", "no change"],
)
def test_other_classes_have_no_caveat(games):
    assert pool(models(games)).caveats == ()


@pytest.mark.parametrize(
    "games",
    [["?" * 50] * 2, ["X" * 100] * 3, ["A" * 80, "B" * 80, "AB", ""], played(8, 3)],
    ids=["missed", "draws", "one-sided", "textbook"],
)
@pytest.mark.parametrize(
    "chosen",
    [
        {"d1": 5e-324, "d2": 5e-324},
        {"d1": 1.7e308, "d2": 1.7e308},
        {"d1": 1e-300, "d2": 1e17},
        {"m": 1e-300, "v": 1e-300},
        {"m": 1e6, "v": 1e6},
        {"m": 1e150, "v": 1e300, "kmax": 100},
    ],
    ids=str,
)
def test_extremes_give_probabilities(games, chosen):
    found = numbers(pool(models(games, **chosen)))
    assert np.isfinite(found.pop("log10_bayes_factor"))
    for name in ("typical_change", "k_median", "k_90"):
        assert 1 <= found[name].min() <= found.pop(name).max() < max(map(len, games))
    for name, value in found.items():
        assert np.all((value >= 0) & (value <= 1)), name
    assert found["theta2_mean"].sum() == pytest.approx(1)
    assert found["k_pmf"].sum() == pytest.approx(len(found["p_change"]))
    count = found["changed_pmf"] @ np.arange(len(found["changed_pmf"]))
    assert count == pytest.approx(found["p_change"].sum())


def test_missed_rounds_leave_the_prior():
    found, prior = pool(models(["?" * 100] * 4)), pool([])
    assert found.log10_bayes_factor == pytest.approx(0, abs=1e-9)
    assert found.pi_mean == pytest.approx(prior.pi_mean)
    assert found.p_no_rock == pytest.approx(prior.p_no_rock)
    assert found.strategy_shares == pytest.approx(prior.strategy_shares)
    assert found.theta2_mean == pytest.approx(prior.theta2_mean)


@pytest.mark.parametrize("others", [[], ["AB"]])
def test_a_game_of_under_two_rounds_says_nothing(others):
    found = pool(models(["", "A", *others]))
    assert (found.log10_bayes_factor is None) == (not others)
    assert found.playing == len(others)
    assert found.typical_change == (1 if others else None)
    for group in found.groups[:2]:
        assert (group.p_change, group.p_a_free, group.strategy) == (0, 0.5, None)
        assert group.k_pmf_given_change.size == 0
        assert (group.k_median, group.k_90) == (None, None)


def test_a_class_needs_one_prior():
    with pytest.raises(UserError, match="one prior"):
        pool(models(["AB"]) + models(["AB"], d1=3))


def test_a_checkpoint_can_cancel_the_integral():
    calls = iter(range(5))

    def checkpoint():
        if next(calls, None) is None:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        pool(models(played(9, 2)), checkpoint=checkpoint)
