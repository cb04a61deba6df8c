"""Each view gives its answer at 80x24, fits its room, and survives any game and size."""

import re
import subprocess
import sys
from functools import cache, partial

import pytest

from rps_tui.analysis import verdict
from rps_tui.analysis.fitting import fit, start_chains
from rps_tui.analysis.mixing import mixing_summary
from rps_tui.analysis.sensitivity import nudged
from rps_tui.analysis.several import several_for
from rps_tui.analysis.what_if import Rates
from rps_tui.drawing.layout import wrapped
from rps_tui.drawing.style import ChartStyle
from rps_tui.game.session import Truth
from rps_tui.game.simulator import Scenario, demonstration
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.views import glossary
from rps_tui.views.arrival import arrival
from rps_tui.views.chances import before_and_after
from rps_tui.views.change import figure_one
from rps_tui.views.mixing import mixing
from rps_tui.views.priors import priors
from rps_tui.views.rounds import figure_two
from rps_tui.views.sensitivity import sensitivity
from rps_tui.views.several import several
from rps_tui.views.sweep import sweep_steps
from rps_tui.views.verdict import verdict_rows
from rps_tui.views.what_if import verdict_rates

CLEAR = demonstration().outcomes
STICKY = "A" * 33 + "B" * 34 + "A" * 33
TRUTH = demonstration().truth
RATES = Rates(10, {"strong": 0.1, "moderate": 0.1, "inconclusive": 0.5, "no sign": 0.3}, 0)
LEAST = {
    "change": (44, 5),
    "theta": (70, 10),
    "rounds": (60, 8),
    "sweep": (76, 13),
    "mixing": (66, 6),
    "sensitivity": (76, 10),
    "arrival": (64, 7),
    "what if": (76, 7),
    "several": (60, 8),
    "priors": (66, 7),
}


@cache
def views(outcomes, truth=TRUTH, sampler="gibbs", **chosen):
    model = fit(outcomes, Prior.for_game(len(outcomes), chosen))
    chains = start_chains(model, Settings(sampler, draws=200, seed=1))
    chains.advance(220)
    return {
        "change": partial(figure_one, model, chains.trace, 20, truth),
        "theta": partial(before_and_after, model, chains.trace, 20, 2, truth),
        "rounds": partial(figure_two, model, chains.draws, truth),
        "sweep": partial(sweep_steps, model, chains.last, 220, 3, truth),
        "mixing": partial(mixing, mixing_summary(chains.draws, model), chains.draws, model.n),
        "sensitivity": partial(sensitivity, model, model.prior, "m", truth),
        "arrival": partial(arrival, model, truth),
        "what if": partial(verdict_rates, Scenario(), RATES),
        "several": partial(several, several_for(model), truth),
        "priors": partial(priors, model.prior, model.n),
    }


def text(picture):
    return "\n".join(row.plain for row in picture)


@pytest.mark.parametrize("view", LEAST)
def test_a_view_fits_its_room_and_fills_a_large_one(view):
    for width, height in (LEAST[view], (80, 15), (80, 18), (101, 23), (200, 50)):
        picture = views(CLEAR)[view](width, height)
        assert len(picture) <= height, (width, height)
        assert max(row.cell_len for row in picture) <= width, (width, height)
        assert width < 80 or "…" not in text(picture), (width, height)
    assert len(picture) >= 27


@pytest.mark.parametrize("view", LEAST)
def test_no_game_or_size_breaks_a_view(view):
    games = [
        views(game, Truth(change=500)) for game in ("", "A", "AB", "???", "AXB" * 200 + "A" * 50)
    ]
    games.append(views("X" * 9, Truth(change="none"), d1=1e-300, d2=1e300, m=1e-9))
    for game in games:
        for size in ((0, 0), (1, 30), (130, 1), (9, 3), (30, 14)):
            assert isinstance(game[view](*size), list)
        picture = game[view](80, 18)
        assert 0 < len(picture) <= 18 and max(row.cell_len for row in picture) <= 80
        assert not re.search(r"\b(nan|inf)\b", text(picture))


@pytest.mark.parametrize("view", LEAST)
def test_a_view_says_samples_and_needs_only_an_old_font_in_plain_mode(view):
    rows = [ChartStyle(plain=True).segments(row) for row in views(CLEAR)[view](120, 30)]
    shown = "".join(part.text for row in rows for part in row)
    assert not re.search("draws|drawn|never even|textbook|Monte Carlo|Rock", shown)
    assert set(shown) <= set(bytes(range(256)).decode("cp437") + "•θ▼▲←→…")


def test_view_1_tells_its_three_distributions_apart_without_colour():
    picture = views(CLEAR)["change"](80, 18)
    assert "█ samples  • exact  ─ prior" in picture[0].plain
    assert [row.plain[:6].strip() for row in picture[8:12]] == ["round", "A wins", "Draw", "B wins"]


def test_view_2_opens_with_the_exact_means():
    model = fit(CLEAR, Prior.for_game(100))
    before, after = model.theta1_mean[2], model.theta2_mean_given_change[2]
    answer = f"B wins: {before:.0%} before the change, {after:.0%} after it"
    assert views(CLEAR)["theta"](80, 18)[0].plain.startswith(answer)


def test_a_sweep_starts_with_only_the_cut_and_nothing_moves_as_steps_appear():
    model, sweep, *_ = views(CLEAR)["sweep"].args
    shown = [text(sweep_steps(model, sweep, 1, steps, None, 80, 18)) for steps in range(4)]
    assert [one.count("Dirichlet") for one in shown] == [0, 1, 2, 2]
    assert ["gives k" in one for one in shown] == [False, False, False, True]
    assert " | " in "".join(shown[0].splitlines()[1:3])
    assert len({one[: one.index("Step 3")].count("\n") for one in shown}) == 1


@pytest.mark.parametrize(("sampler", "stuck"), [("paper", True), ("gibbs", False)])
def test_view_5_shows_stuck_chains_at_a_glance(sampler, stuck):
    picture = views(STICKY, None, sampler, d1=3)["mixing"](80, 18)
    assert picture[0].plain.startswith("The chains disagree" if stuck else "The chains agree")
    rows = [row.plain[8:70] for row in picture if re.match(r"chain \d|  exact", row.plain)]
    humps = [len(re.findall("[^_]+", row)) for row in rows]
    assert humps == ([1, 1, 1, 1, 2] if stuck else [2] * 5)


def test_view_5_adds_its_other_plots_where_there_is_room():
    small, large = (text(views(CLEAR)["mixing"](*size)) for size in ((80, 18), (120, 30)))
    for title in ("Trace of k", "Autocorrelation", "Gap to the exact", "ESS"):
        assert title in large and title not in small


def test_view_6_gives_each_priors_own_verdict():
    model = fit("X" * 12, Prior.for_game(12))
    now = nudged(model.prior, "d1", -3)
    shown = text(sensitivity(model, now, "d1", None, 80, 18))
    assert "[d1 = 20]" in shown and "d1 was 100" in shown and "depends on d1" in shown
    for d1 in (2, 20, 200):
        alone = fit("X" * 12, Prior.for_game(12, {"d1": d1}))
        assert re.search(rf"d1 = {d1} +{verdict.verdict_for(alone).headline}\n", shown)


@pytest.mark.parametrize("height", [15, 18])
def test_view_7_has_a_row_for_every_ten_rounds(height):
    picture = views(CLEAR)["arrival"](80, height)
    labels = [row.plain[:6].strip() for row in picture[2:13]]
    assert labels == ["prior", *map(str, range(10, 101, 10))]
    assert "strong" in picture[12].plain and "truth: 50" in picture[-1].plain


def test_view_9_asks_for_more_changes_only_when_there_are_more():
    assert "one change is enough" in views(CLEAR)["several"](80, 18)[0].plain
    sticky = views(STICKY, None, "paper", d1=3)["several"](80, 18)
    assert sticky[0].plain == "If play changed: strong evidence of more than one change"


def test_view_9_gives_no_second_answer_to_whether_play_changed():
    shown = text(views("AXB" * 33)["several"](80, 18))
    assert "no change" not in shown
    after = [int(p) for p in re.findall(r"changes? +33% \S+ +(\d+)%", shown)]
    assert len(after) == 3 and sum(after) == pytest.approx(100, abs=1)


@pytest.mark.parametrize("view", ["change", "mixing"])
def test_a_hidden_verdict_hides_the_chance_of_no_change(view):
    draw = views("AXB" * 33)[view]
    none = f"{fit('AXB' * 33, Prior.for_game(99)).k_pmf[-1]:.0%}"
    assert none in text(draw(80, 18)) and none not in text(draw(80, 18, hidden=True))


def test_the_prior_shows_when_what_and_simulated_games():
    shown = text(priors(Prior.for_game(100), 100, 80, 13))
    assert "On average round 50; most likely round 30" in shown
    assert "about equal: A's chance is 26% to 41%" in shown
    cuts = [len(before) for before in re.findall(r"game \d ([AXB]+)\|[AXB]+ A ", shown)]
    assert len(cuts) == 3 and cuts == sorted(cuts)


@pytest.mark.parametrize("n", [20, 110, 100_000])
def test_a_game_of_any_length_cuts_nothing_off(n):
    model = fit(("AXB" * n)[:n], Prior.for_game(n))
    for picture in (priors(model.prior, n, 80, 13), arrival(model, None, 80, 8)):
        assert "…" not in text(picture) and max(row.cell_len for row in picture) <= 80


def test_the_verdict_is_two_rows_and_one_more_for_each_caveat():
    model = fit(CLEAR, Prior.for_game(100))
    said = verdict.verdict_for(model)
    assert text(verdict_rows(model, (), 80)) == f"{said.headline}\n{said.probability}"
    assert text(verdict_rows(model, (), 80, "Alone ")) == f"Alone {said.headline}"
    assert len(verdict_rows(model, tuple(verdict.CAVEATS), 80)) == 4
    assert max(row.cell_len for row in verdict_rows(model, (), 40, "Alone ")) <= 40


def test_the_glossary_fits_and_keeps_the_secret():
    questions = [*glossary.QUESTIONS, glossary.PRIOR_QUESTION]
    explanations = [*glossary.EXPLANATIONS, glossary.PRIOR_EXPLANATION]
    assert len(questions) == len(explanations) == 10
    assert [question for question in questions if len(question) > 80] == []
    assert [i for i, one in enumerate(explanations) if len(wrapped(one, 76)) > 12] == []
    assert not re.search("Rock|Paper|Scissors|card|draws", " ".join(questions + explanations))


def test_an_exact_answer_is_drawn_without_slow_imports():
    script = """
import sys
from rps_tui.drawing import style
from rps_tui.views import scoreboard
assert "numpy" not in sys.modules
from rps_tui.analysis import fitting, verdict
from rps_tui.views import change
model = fitting.fit("AXB" * 9, fitting.Prior.for_game(27))
verdict.explanation(model, verdict.caveats(model), verdict.power(27, model.prior))
change.against_exact(model, None, None, 80, 13)
print(sorted({"plotext", "scipy"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
