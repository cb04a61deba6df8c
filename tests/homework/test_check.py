from dataclasses import replace

import numpy as np
import pytest

from rps_tui.analysis.fitting import fit
from rps_tui.homework.checking import mistakes
from rps_tui.homework.checking.check import check
from rps_tui.inference.chains import sample
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from tests.conftest import ROOT

GAME = "AXBBXAXABBAXXBABXAAB" + "AAXABAAAXAAXAAABAAXA"
PRIOR = Prior(d1=12, d2=6, m=12, v=60, kmax=80)
MODEL = fit(GAME, PRIOR)


def student(
    model=MODEL,
    share=1 / 3,
    printed=False,
    with_h=True,
    cut=0,
    noise=1,
    chains=10,
    draws=2_000,
    past_end=(),
    returned=0,
    all_past_end=False,
):
    """The three plain steps, with k running to kmax. It shares no code with the real sampler."""
    rng, prior = np.random.default_rng(0), model.prior
    ks, d = np.arange(1, prior.kmax + 1), np.array([[prior.d1], [prior.d2]])
    size, p = prior.m**2 / (prior.v - prior.m), prior.m / prior.v
    log_h = np.cumsum(np.log((ks - 1 + size) / ks * (1 - p))) * with_h
    seen = np.eye(3)[model.codes]
    counts = np.array([[seen[: k + cut].sum(0), seen[k + cut :].sum(0)] for k in ks])
    twice = counts.copy()
    twice[model.n - 1 :, 1] = seen[-1]
    counts, in_step_3 = (twice if step in past_end else counts for step in (2, 3))
    counts = np.r_[[[np.zeros(3), seen.sum(0)]], counts, counts[-1:]]  # For k from 0 to kmax + 1.
    if all_past_end:
        counts[model.n :, 1] = seen.sum(0)
    k, all_k, all_theta = rng.integers(1, model.n, chains), [], []
    for _ in range(50 + draws):
        theta = rng.gamma(d * share + counts[k] * (d if printed else 1))
        theta /= theta.sum(axis=2, keepdims=True)
        logs = log_h + np.einsum("csj,ksj->ck", np.log(theta), in_step_3)
        k = ks[(logs + noise * rng.gumbel(size=logs.shape)).argmax(axis=1)] + returned
        all_k.append(k)
        all_theta.append(theta)
    return np.array(all_k[50:]).T, columns(np.array(all_theta[50:]).swapaxes(0, 1))


def columns(theta):
    return {(side, c): theta[:, :, side, c] for side in (0, 1) for c in range(3)}


def independent(model, seed=0, size=20_000):
    rng = np.random.default_rng(seed)
    return rng.choice(len(model.k_pmf), (1, size), p=model.k_pmf) + 1


@pytest.fixture(scope="module")
def right():
    return student()


def test_a_right_sampler_agrees(right):
    k, theta = right
    assert k.max() > MODEL.n
    found = check(MODEL, k, theta)
    assert (found.result, found.mistake) == ("agrees", None)
    assert found.diagnostics.draws == 20_000
    np.testing.assert_allclose(found.k_pmf, MODEL.k_pmf, atol=0.015)


def test_k_that_stops_at_the_last_round_is_named():
    even = "AXB" * 13
    k, _ = student(fit(even, replace(PRIOR, m=30, v=300, kmax=39)))
    found = check(fit(even, replace(PRIOR, m=30, v=300)), k, {})
    assert (found.result, found.mistake) == ("disagrees", mistakes.STOPS_EARLY)


def test_right_samplers_are_rarely_rejected():
    k, theta = student(chains=200, draws=1_000)
    results = [
        check(MODEL, k[[i]], {key: theta[key][[i]] for key in [(0, 0), (1, 0)]}).result
        for i in range(200)
    ]
    assert results.count("disagrees") <= 4
    assert results.count("agrees") >= 180


def test_autocorrelation_widens_the_allowance():
    repeated = [independent(MODEL, seed, 200).repeat(50, axis=1) for seed in range(20)]
    found = [check(MODEL, k, {}) for k in repeated]
    assert max(each.diagnostics.gap for each in found) > 0.06
    assert all(each.result != "disagrees" for each in found)


@pytest.mark.parametrize(
    ("slip", "mistake"),
    [
        ({"cut": -1}, mistakes.TOO_HIGH),
        ({"cut": 1}, mistakes.TOO_LOW),
        ({"returned": -1}, mistakes.TOO_LOW),
        ({"returned": 1}, mistakes.TOO_HIGH),
        ({"with_h": False}, mistakes.NO_PRIOR),
        ({"share": 1}, mistakes.WHOLE_D),
        ({"printed": True}, mistakes.AS_PRINTED),
        ({"noise": 0}, mistakes.LIKELIEST_K),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_sampler_is_caught_and_its_mistake_named(slip, mistake):
    found = check(MODEL, *student(**slip))
    assert (found.result, found.mistake) == ("disagrees", mistake)


@pytest.mark.parametrize("cut_at", [MODEL.n, PRIOR.kmax])
@pytest.mark.parametrize(("shift", "mistake"), [(1, mistakes.TOO_HIGH), (-1, mistakes.TOO_LOW)])
def test_k_written_off_by_one_is_named(right, cut_at, shift, mistake):
    found = check(MODEL, right[0].clip(max=cut_at) + shift, right[1])
    assert (found.result, found.mistake) == ("disagrees", mistake)
    assert found.k_pmf.sum() == pytest.approx(1)


def test_zero_is_not_taken_for_one():
    model = fit("A" + "B" * 30, Prior(0.01, 0.01, 2, 6, 50))
    assert check(model, independent(model) - 1, {}).mistake == mistakes.TOO_LOW


def test_a_stray_zero_is_mentioned_but_forgiven():
    k = independent(MODEL)
    k[0, 0] = 0
    found = check(MODEL, k, {})
    assert found.result == "agrees"
    assert "below 1" in found.finding


@pytest.mark.parametrize("m", [9, 11.3, 25])
def test_an_unusual_mistake_is_not_given_a_usual_name(m):
    found = check(MODEL, independent(fit(GAME, replace(PRIOR, m=m))), {})
    assert (found.result, found.mistake) == ("disagrees", None)
    assert "stuck" not in found.finding


def test_wrong_thetas_are_named_though_k_agrees(right):
    k, theta = right
    found = check(MODEL, k, {(0, 1): theta[0, 1], (1, 0): theta[1, 2], (1, 1): k * np.nan})
    assert found.result == "disagrees"
    assert "k agree" in found.finding
    assert "theta2_A, theta2_X do not" in found.finding
    assert "theta1" not in found.finding


def test_the_thetas_show_a_mistake_that_k_hides():
    model = fit("A" * 40 + "B" * 40, Prior(0.09, 0.09, 40, 400, 160))
    k, theta = student(model, share=1)
    found = check(model, k, theta)
    assert "k agree" in found.finding
    assert (found.result, found.mistake) == ("disagrees", mistakes.WHOLE_D)


@pytest.mark.parametrize("d", [1e-300, 0.01, 3, 1e17, 1e308])
def test_rounded_thetas_agree_under_any_prior(d):
    model = fit(GAME, replace(PRIOR, d1=d, d2=d))
    draws = sample(np.random.default_rng(0), model, Settings("collapsed", chains=20, draws=200))
    assert check(model, draws.k, columns(draws.theta.round(3))).result == "agrees"
    assert check(model, independent(MODEL)[:, :4_000] // 2, {}).result == "disagrees"


@pytest.mark.parametrize("draws", [1, 3, 60])
def test_a_short_run_is_too_few(draws):
    found = check(MODEL, independent(MODEL, size=draws), {})
    assert (found.result, found.mistake) == ("too few", None)
    assert "stuck" not in found.finding


def test_stuck_chains_are_called_stuck():
    model = fit("A" * 33 + "B" * 34 + "A" * 33, Prior.for_game(100, {"d1": 3}))
    k = sample(np.random.default_rng(0), model, Settings("paper", draws=1_000)).k
    apart, alone = check(model, k, {}), check(model, k[:1], {})
    assert (apart.result, alone.result, alone.mistake) == ("too few", "disagrees", mistakes.STUCK)
    assert "stuck" in apart.finding
    assert "stuck" in alone.finding
    assert alone.diagnostics.ess is None


def test_one_value_is_right_only_when_the_posterior_is_that_sharp():
    k = np.full((2, 1_000), 20)
    sharp = fit("A" * 20 + "B" * 20, replace(PRIOR, d1=0.01, d2=0.01))
    assert check(sharp, k, {}).result == "agrees"
    found = check(MODEL, k, {})
    assert found.result == "disagrees"
    assert "always 20" in found.finding
    assert found.diagnostics.ess is None


@pytest.mark.parametrize("game", ["", "A", "AB", "???"])
@pytest.mark.parametrize("kmax", [3, 200])
def test_games_with_hardly_any_rounds(game, kmax):
    model = fit(game, Prior.for_game(len(game), {"kmax": kmax}))
    k = independent(model, size=1_000)
    assert check(model, k, {}).result == "agrees"
    assert check(model, k * 0, {}).result == "disagrees"


def test_the_wrong_negative_binomial_is_named():
    size_is_v = replace(PRIOR, v=PRIOR.m + PRIOR.m**2 / PRIOR.v)
    found = check(MODEL, independent(fit(GAME, size_is_v)), {})
    assert (found.result, found.mistake) == ("disagrees", mistakes.NEGATIVE_BINOMIAL)


def test_swapped_d1_and_d2_are_named():
    found = check(MODEL, independent(fit(GAME, replace(PRIOR, d1=PRIOR.d2, d2=PRIOR.d1))), {})
    assert (found.result, found.mistake) == ("disagrees", mistakes.SWAPPED_D)


def test_thetas_must_belong_with_their_k(right):
    k, theta = right
    shuffled = np.random.default_rng(0).permuted(k, axis=1)
    for wrong in (shuffled, k[::-1]):
        found = check(MODEL, wrong, theta)
        assert (found.result, found.mistake) == ("disagrees", mistakes.UNPAIRED)


def test_k_may_be_saved_before_the_thetas_that_follow_it(right):
    k, theta = right
    following = {column: values[:, 1:].round(3) for column, values in theta.items()}
    assert check(MODEL, k[:, :-1], following).result == "agrees"


def test_gammas_that_were_not_divided_by_their_sum_are_named(right):
    k, theta = right
    for scale, given in ((40, theta), (0.5, theta), (40, [(1, 0)])):
        found = check(MODEL, k, {at: theta[at] * (scale if at[0] else 1) for at in given})
        assert (found.result, found.mistake) == ("disagrees", mistakes.UNNORMALISED)
        assert "theta2" in found.finding
        assert "theta1" not in found.finding


@pytest.mark.parametrize("steps", [[2], [2, 3]])
def test_rs_backward_range_past_the_end_is_named(steps):
    model = fit("AXB" * 10 + "ABAAXAABAA", replace(PRIOR, d2=3, m=30, v=300))
    found = check(model, *student(model, past_end=steps))
    assert (found.result, found.mistake) == ("disagrees", mistakes.PAST_END)


@pytest.mark.parametrize("chains", [1, 4])
@pytest.mark.parametrize("level", [0.3, 0.5, 0.7])
def test_draws_that_are_partly_frozen_never_agree(chains, level):
    k = independent(MODEL)
    k[0, 15_000:] = np.quantile(k, level)
    found = check(MODEL, k.reshape(chains, -1), {})
    assert found.result != "agrees"
    assert "stuck" in found.finding


@pytest.mark.parametrize("decimals", [1, 2])
def test_coarse_rounding_is_allowed_for(right, decimals):
    k, theta = right
    rounded = {at: values.round(decimals) for at, values in theta.items()}
    assert check(MODEL, k, rounded).result == "agrees"
    assert check(MODEL, k[::-1], rounded).mistake == mistakes.UNPAIRED


def test_the_whole_game_counted_past_the_end_gets_its_own_name():
    model = fit("AXB" * 10 + "ABAAXAABAA", replace(PRIOR, d2=3, m=30, v=300))
    k, theta = student(model, all_past_end=True)
    assert check(model, k, theta).mistake == check(model, k, {}).mistake == mistakes.ALL_PAST_END


@pytest.mark.parametrize("share", [1 / 9, 1 / 2, 2 / 3])
def test_another_share_of_d_is_not_called_d_undivided(share):
    found = check(MODEL, *student(share=share))
    assert (found.result, found.mistake) == ("disagrees", None)


def test_a_name_must_fit_the_thetas_as_well_as_k(right):
    k, _ = student(share=1)
    assert check(MODEL, k, {}).mistake == mistakes.WHOLE_D
    assert check(MODEL, k, right[1]).mistake is None


def test_thetas_in_sorted_order_are_right_only_if_their_headings_have_no_letters(right):
    k, theta = right
    sorted_ = {(side, at): theta[side, (0, 2, 1)[at]] for side, at in theta}
    lettered, numbered = check(MODEL, k, sorted_), check(MODEL, k, sorted_, numbered=True)
    assert (lettered.result, lettered.mistake) == ("disagrees", mistakes.SWAPPED_THETAS)
    assert (numbered.result, "swapped" in numbered.finding) == ("agrees", True)
    assert check(MODEL, k + 1, sorted_, numbered=True).mistake == mistakes.TOO_HIGH
    sides = {(side, at): theta[1 - side, at] for side, at in theta}
    assert check(MODEL, k, sides, numbered=True).mistake == mistakes.SWAPPED_THETAS


def test_the_docs_list_every_mistake():
    named = {each.name for each in vars(mistakes).values() if isinstance(each, mistakes.Mistake)}
    page = (ROOT / "docs" / "checking.md").read_text("utf-8")
    assert len(named) == 15
    assert [name for name in named if f"| `{name}` |" not in page] == []
