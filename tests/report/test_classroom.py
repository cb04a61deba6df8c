from dataclasses import replace

import numpy as np
import pytest

from rps_tui import limits, wording
from rps_tui.analysis import classroom, evidence, verdict
from rps_tui.game.session import Session
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference.settings import Settings
from rps_tui.report import classroom as report_module
from rps_tui.report.classroom import class_report
from rps_tui.report.game import game_report
from tests.report.reading import Page, assert_self_contained, labels

QUICK = Settings(chains=2, draws=40, seed=5)
NAME = '<img src=x onerror="alert(1)">'


def gathered(games):
    return classroom.gather(games, classroom.class_prior(games, {}))


@pytest.fixture(scope="module")
def room():
    rng = np.random.default_rng(1)
    first = simulate(rng, Scenario(60, 20, "I1,I2", "best"), NAME)
    second = simulate(rng, Scenario(60, 20, "I2,I1", "best"), "Second")
    return gathered([first, replace(first, name="Twin"), second])


@pytest.fixture(scope="module")
def page(room):
    return Page(class_report(room, QUICK, "rps-tui report class"))


def test_the_pooled_answer_is_the_analysis_layers(room, page):
    pooled = room.pooled()
    assert evidence.headline(pooled.log10_bayes_factor) in page.text
    assert room.summary() in page.text and classroom.WHO_IS_FREE in page.text
    for row, mean, cdf in (
        (page.rows()[1], pooled.theta2_mean[0], pooled.theta2_cdf[0]),
        (page.rows()[4], pooled.pi_mean, pooled.pi_cdf),
    ):
        assert row.endswith(f"{wording.percent(mean)} {classroom.interval(cdf)}")
    assert {*classroom.ROLES, "Groups that catch on", "Prior"} <= set(labels(page.svgs[0]))


def test_the_table_flags_copies_and_scores_the_guesses(room, page):
    pooled = room.pooled()
    first, copy, second = (row for row in page.rows() if row[0].isdigit())
    assert copy.endswith(f"A copy of {NAME}, so not counted")
    assert first.endswith(f"{wording.percent(pooled.group_p_a_free[0])} A, right")
    assert second.endswith(f"{wording.percent(pooled.group_p_a_free[1])} B, right")
    assert wording.bayes_factor(room.groups[2].model.log10_bayes_factor) in second.split()
    assert classroom.score(list(pooled.group_p_a_free), ["A", "B"]) in page.text
    assert_self_contained(page)


def test_each_counted_group_has_the_draws_that_it_has_alone(room, page):
    sections, last = page.sections("group"), room.groups[-1]
    assert [len(section.svgs) for section in sections] == [2, 2]
    assert verdict.verdict_for(last.model).headline in sections[1].text
    assert sections[1].svgs[0] == Page(game_report(last.session, room.prior, QUICK, "")).svgs[0]


@pytest.mark.parametrize(("limit", "size"), [("FULL_GROUPS", 1), ("FULL_ROUNDS", 119)])
def test_a_big_class_has_exact_plots_only_and_says_so(room, monkeypatch, limit, size):
    monkeypatch.setattr(report_module, limit, size)
    page = Page(class_report(room, QUICK, ""))
    assert [len(section.svgs) for section in page.sections("group")] == [1, 1]
    assert "only its verdict" in page.text and "No draws were made" in page.text


def test_a_class_too_long_to_pool_keeps_its_groups(room, monkeypatch):
    monkeypatch.setattr(limits, "POOLED_ROUNDS", replace(limits.POOLED_ROUNDS, most=10))
    monkeypatch.setattr(report_module, "FULL_GROUPS", 0)
    page = Page(class_report(room, QUICK, ""))
    assert "There is no pooled answer: the limit is 10 rounds" in page.text
    assert len(page.sections("group")) == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("games", [[], [Session(), Session("One", "?")]])
def test_a_class_that_has_hardly_begun(games):
    page = Page(class_report(gathered(games), QUICK, ""))
    assert len(page.sections("group")) == len(games)
    assert "None" not in page.text and "The truth" not in page.text
