from dataclasses import replace

import numpy as np
import pytest

from rps_tui import limits, wording
from rps_tui.analysis import verdict
from rps_tui.classroom import answer as words
from rps_tui.classroom import report as report_module
from rps_tui.classroom.groups import ClassState, Group, GroupId
from rps_tui.classroom.report import class_report
from rps_tui.classroom.results import analyse_class
from rps_tui.game.session import Session
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.views.report.game import game_report
from tests.reading import Page, assert_self_contained

QUICK = Settings(chains=2, draws=40, seed=5)
NAME = '<img src=x onerror="alert(1)">'
PRIOR = Prior.for_game(100)


def group(session, file="form.csv", **more):
    return Group(GroupId(file, session.name), session, None, file, file=file, **more)


def report(*groups, settings=QUICK):
    return Page(class_report(analyse_class(ClassState(groups), PRIOR), settings, ""))


@pytest.fixture(scope="module")
def state():
    rng, notes = np.random.default_rng(1), ("read <1> as A",)
    first = group(simulate(rng, Scenario(60, 20, "I1,I2", "best"), NAME), notes=notes)
    groups = (
        group(Session("Fools", "AXB" * 10 + "A" * 40), "fools.json", left_out=True),
        first,
        group(replace(first.session, name="Twin"), notes=notes, copy_of=first),
        group(simulate(rng, Scenario(60, 20, "I2,I1", "best"), "Second"), "second.json"),
    )
    return ClassState(groups, ("bad.csv: no outcomes",), "Stats <b>201", "3 March")


@pytest.fixture(scope="module")
def result(state):
    return analyse_class(state, PRIOR)


@pytest.fixture(scope="module")
def page(result):
    return Page(class_report(result, QUICK, "rps-tui report class"))


def test_it_leads_with_how_many_then_evidence_strategies_and_groups(result, page):
    label, expected = words.strategies_found(result.pooled, named=True)[1]
    parts = (
        "Stats <b>201 3 March",
        "Could not be read: bad.csv: no outcomes",
        "2 of 2 changed",
        words.evidence_line(result.pooled),
        f"{label} {expected:.1f}",
        "the free player probably played Scissors",
        result.summary(),
    )
    places = [page.text.index(part) for part in parts]
    assert places == sorted(places)
    assert page.text.count("form.csv: Read <1> as A.") == 1
    assert_self_contained(page)


def test_each_row_belongs_to_its_own_group(result, page):
    fools, first, copy, second, *numbers = (row for row in page.rows() if row[0].isdigit())
    assert "Not counted (fools.json): left out" in fools and "40 A's in a row" in fools
    assert f"a copy of {NAME}" in copy
    counted = zip((first, second), numbers, result.counted, "AB", strict=True)
    for story, row, one, holder in counted:
        assert story.endswith(f"{one.group.name} {words.group_story(one.pooled, named=True)}")
        assert row.endswith(f"{wording.percent(one.pooled.p_a_free)} {holder}, right")
        assert wording.bayes_factor(one.own.model.log10_bayes_factor) in row.split()
    assert "The model got 2 of 2 right" in page.text


def test_each_counted_group_has_the_samples_that_it_has_alone(result, page):
    sections, last = page.sections("group"), result.groups[-1]
    assert [len(section.svgs) for section in sections] == [2, 2]
    assert verdict.verdict_for(last.own.model).headline in sections[1].text
    assert sections[1].svgs[0] == Page(game_report(last.group.session, PRIOR, QUICK, "")).svgs[0]


def test_a_class_that_was_never_even_is_not_called_evidence_of_a_change():
    rng = np.random.default_rng(14)
    games = (simulate(rng, Scenario(cards="I2,I2"), str(i)) for i in range(12))
    text = report(*map(group, games), settings=replace(QUICK, draws=0)).text
    top = text[: text.index("Class figure")]
    assert words.CAVEATS["never even"] in top and "evidence of a change" not in top


@pytest.mark.parametrize(("limit", "size"), [("FULL_GROUPS", 1), ("FULL_ROUNDS", 119)])
def test_a_big_class_has_exact_plots_only_and_says_so(result, monkeypatch, limit, size):
    monkeypatch.setattr(report_module, limit, size)
    page = Page(class_report(result, QUICK, ""))
    assert [len(section.svgs) for section in page.sections("group")] == [1, 1]
    assert "only its verdict" in page.text and "No samples were drawn" in page.text


def test_a_class_too_long_to_pool_keeps_its_groups(state, monkeypatch):
    monkeypatch.setattr(limits, "POOLED_ROUNDS", replace(limits.POOLED_ROUNDS, most=10))
    page = report(*state.groups)
    assert "There is no pooled answer: the limit is 10 rounds" in page.text
    assert len(page.sections("group")) == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("games", [[], ["", "?"], ["", "AB"]])
def test_a_class_that_has_hardly_begun(games):
    page = report(*(group(Session("", game)) for game in games))
    assert len(page.sections("group")) == len(games)
    assert "None" not in page.text and "The truth" not in page.text
    assert_self_contained(page)
