from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from rps_tui.analysis import mixing, thetas, verdict
from rps_tui.analysis.fitting import fit, start_chains
from rps_tui.game.session import Session, Truth
from rps_tui.game.simulator import demonstration
from rps_tui.inference.diagnostics import diagnose
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.views.report.game import game_report
from tests.reading import Page, assert_self_contained, labels

QUICK = Settings(chains=2, draws=60, seed=5)
NAME = '<script>alert("&")</script> $\\frac{ {{ 7*7 }} 石头'
COMMAND = "rps-tui report '<b>.json' --seed 5 --out game.html"
GAME = replace(demonstration(), name=NAME)


def report(game, settings=QUICK, **prior):
    return Page(game_report(game, Prior.for_game(game.n, prior), settings, COMMAND))


def diagnosed(model, settings):
    chains = start_chains(model, settings)
    chains.advance(settings.sweeps)
    return diagnose(chains.draws.k, model.k_cdf)


@pytest.fixture(scope="module")
def page():
    return report(GAME)


def test_it_says_what_the_analysis_says(page):
    prior = Prior.for_game(GAME.n)
    model = fit(GAME.outcomes, prior)
    said, found = verdict.verdict_for(model), diagnosed(model, QUICK)
    for words in (said.headline, said.probability, said.where, verdict.power(GAME.n, prior)):
        assert words in page.text
    assert " ".join([thetas.SIDES[1], *(thetas.summary(model, 1, i) for i in range(3))]) in (
        page.rows()
    )
    assert f"ESS {found.ess:,.0f} · R-hat {found.rhat:.2f}" in page.text
    assert f"exact CDF {found.gap:.3f}" in page.text
    assert GAME.outcomes in page.text.replace(" ", "")
    assert str(prior) in page.text and "Seed 5." in page.text


def test_users_text_stays_text(page):
    assert NAME in page.text and COMMAND in page.text
    assert_self_contained(page)
    assert not any("alert" in svg for svg in page.svgs)


def test_the_figures_are_labelled(page):
    first, second = (set(labels(svg)) for svg in page.svgs)
    assert {"burn-in", "Sweep", "No change seen", "Prior", "Exact", "Samples"} <= first
    assert {"P(A)", "P(X)", "P(B)", "Round", "Outcome", "A", "X", "B", "50"} <= second


def test_the_truth_comes_last_and_keeps_the_secret(page):
    before, after = page.text.split("The truth")
    assert COMMAND in before and "free card" not in before
    assert "after round 50." in after and "Player A held the free card" in after
    assert "Rock" not in after and "Paper" not in after
    assert "The truth" not in report(Session(truth=Truth())).text


def test_a_change_past_the_last_round_is_no_change():
    text = report(Session("", "AXB" * 5, truth=Truth(change=15))).text
    assert "There was no change in the 15 rounds seen." in text and "change came after" not in text


def test_what_the_reader_assumed_is_shown():
    html = game_report(Session("", "AB"), Prior.for_game(2), QUICK, "", notes=["read <1> as A"])
    assert "How the file was read: Read <1> as A." in Page(html).text


def test_a_seed_gives_the_same_bytes_on_any_thread(page):
    with ThreadPoolExecutor(2) as threads:
        same, other = threads.map(report, [GAME] * 2, [QUICK, replace(QUICK, seed=6)])
    assert same.html == page.html
    assert other.svgs[0] != page.svgs[0]


def test_stuck_chains_and_caveats_are_told():
    game = Session("Stuck", "A" * 33 + "B" * 34 + "A" * 33)
    settings = Settings("paper", chains=1, draws=200, seed=1)
    warning = mixing.warning(
        diagnosed(fit(game.outcomes, Prior.for_game(100, {"d1": 3})), settings)
    )
    text = report(game, settings, d1=3).text
    assert warning and warning in text
    assert verdict.CAVEATS["several changes"] in text


def test_without_draws_only_the_exact_parts_remain():
    page = report(GAME, replace(QUICK, draws=0))
    assert "No samples were drawn" in page.text and "Diagnostics" not in page.text
    assert len(page.svgs) == 2 and "Samples" not in labels(page.svgs[0])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("outcomes", "prior", "settings", "figures"),
    [
        ("", {}, QUICK, 0),
        ("A", {}, QUICK, 1),
        ("AB", {}, Settings(chains=1, draws=1, burn_in=0, seed=0), 2),
        ("?" * 12, {"d1": 1e-300, "d2": 1e300, "m": 1e-3, "v": 1e-3}, QUICK, 2),
        ("X" * 30, {"d1": 1e300, "d2": 1e-300, "m": 1e5, "v": 1e5, "kmax": 200_000}, QUICK, 2),
    ],
)
def test_odd_games(outcomes, prior, settings, figures):
    page = report(Session("", outcomes), settings, **prior)
    assert len(page.svgs) == figures
    assert not {"nan", "nan%", "None", "inf"} & set(page.text.split())
    assert_self_contained(page)


def test_the_longest_game_has_figures_no_larger_than_a_short_one():
    game = Session("Long", "AXB" * 20_000 + "AAXB" * 10_000)
    page = report(game, Settings(chains=1, draws=10, burn_in=2, seed=0))
    assert max(len(svg) for svg in page.svgs) < 200_000
    assert "one round in 1,000" in page.text and "printed only if opened" in page.text


def test_a_checkpoint_stops_the_sampler():
    calls = iter(range(3))
    with pytest.raises(StopIteration):
        game_report(
            GAME, Prior.for_game(100), Settings(draws=10**6, seed=0), "", lambda: next(calls)
        )


def test_a_file_name_that_is_not_text_can_still_be_saved():
    html = game_report(Session(), Prior.for_game(0), QUICK, "rps-tui report caf\udce9.json")
    assert b"caf?.json" in html.encode("utf-8")
