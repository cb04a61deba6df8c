import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from rps_tui import limits, wording
from rps_tui.analysis import verdict
from rps_tui.classroom import answer as words
from rps_tui.classroom import report as report_module
from rps_tui.classroom.groups import ClassState, Group, GroupId
from rps_tui.classroom.report import class_report
from rps_tui.classroom.results import analyse_class
from rps_tui.game.session import Session, Truth
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.views.report.game import game_report
from tests.phones.browser import open_chromium
from tests.reading import Page, assert_self_contained, labels

QUICK = Settings(chains=2, draws=40, seed=5)
NO_DRAWS = replace(QUICK, draws=0)
# A figure's text is 8 points high, and an image's natural width is 4/3 of its width in points.
FIGURE_TEXT_PX = """[...document.images].filter(image => image.offsetParent)
    .map(image => 8 * 4 / 3 * image.width / image.naturalWidth)"""
NAME = '<img src=x onerror="alert(1)">'
PRIOR = Prior.for_game(100)


def group(session, file="form.csv", **more):
    return Group(GroupId(file, session.name), session, None, file, file=file, **more)


def raised(text):
    """A Bayes factor as a page writes it."""
    digits = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
    return re.sub(r"\^\d+", lambda power: power[0][1:].translate(digits), text)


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
        raised(words.evidence_line(result.pooled)),
        f"{label} {expected:.1f}",
        "What did each group do?",
        "The reckoning",
        "Did the free card pay?",
        result.summary(),
    )
    places = [page.text.index(part) for part in parts]
    assert places == sorted(places)
    assert page.text.count("form.csv: Read <1> as A.") == 1
    assert_self_contained(page)


def test_each_row_belongs_to_its_own_group(result, page):
    fools, first, copy, second, *rows = (row for row in page.rows() if row[0].isdigit())
    assert "Not counted (fools.json): left out" in fools and "40 A's in a row" in fools
    assert f"a copy of {NAME}" in copy
    counted = zip((first, second), rows[:2], rows[2:], result.counted, "AB", strict=True)
    for story, reckoned, numbers, one, holder in counted:
        truth = f"The truth: Play changed after round 20, and player {holder} held the free card."
        both = raised(" ".join(words.both_answers(one.pooled, one.own.model)))
        assert story.endswith(f"{one.group.name} {truth} {both}")
        assert f"{one.group.name} 20 {words.model_guess(one.pooled)} " in reckoned
        assert reckoned.endswith(f"{holder} said {holder} (right)")
        assert numbers.endswith(wording.percent(one.pooled.p_a_free))
        assert wording.bayes_factor(one.own.model.log10_bayes_factor) in numbers.split()


def test_a_groups_part_has_the_truth_then_both_answers_and_which_to_believe(result, page):
    text, last = page.sections("group")[1].text, result.groups[-1]
    parts = (
        "The truth: Play changed after round 20",
        f"With the class: {words.group_answer(last.pooled)}",
        "the free player probably played Scissors",
        f"On its own: {verdict.verdict_for(last.own.model).headline}",
        words.why_they_differ(result.pooled),
    )
    assert "the chance of a change" not in text and "10^" not in page.text
    places = [text.index(part) for part in parts]
    assert places == sorted(places)


@pytest.mark.parametrize("revealed", [False, True])
def test_a_guess_shows_only_once_its_group_is_revealed(revealed):
    game = simulate(np.random.default_rng(1), Scenario(60, 20, "I1,I2", "best"), "Owls")
    page = report(group(replace(game, guess=37), revealed=revealed), settings=NO_DRAWS)
    assert any(row.startswith("1 Owls 20 37 ") for row in page.rows()) == revealed
    assert ("Observer" in labels(page.svgs[1])) == revealed
    assert ("The observers missed by 17 rounds" in page.text) == revealed
    assert ("so is its observer's guess" in page.text) == revealed
    assert ("held back until the reveal" in page.text) != revealed


@pytest.mark.parametrize(
    "truth", [None, Truth("I1,I2"), Truth("I2,I2"), Truth(change=5), Truth("I2,I1", "none")]
)
def test_a_part_of_the_truth_is_enough(truth):
    game = Session("A name too long for its row \uffff<", "AXB" * 9, truth=truth, guess="none")
    page = report(group(game, revealed=True), settings=NO_DRAWS)
    assert ("Did the free card pay" in page.text) == bool(truth and truth.free_player)
    drawn = [label for svg in page.svgs for label in labels(svg)]
    assert ("When did play change?" in drawn) == bool(truth and truth.change)
    assert "None" not in page.text.replace("“None”", "")
    assert_self_contained(page)


@pytest.mark.browser
def test_on_a_phone_nothing_overflows_and_a_group_is_a_tap_away(page, result):
    own = game_report(result.groups[-1].group.session, PRIOR, QUICK, "rps-tui report " + "x" * 90)
    with open_chromium() as browser:
        tab = browser.new_page(viewport={"width": 360, "height": 640})
        for html in (own, page.html):
            tab.set_content(html)
            assert min(tab.evaluate(FIGURE_TEXT_PX)) >= 11
            for size in ("200%", "100%"):
                tab.evaluate(f"document.documentElement.style.fontSize = '{size}'")
                assert tab.evaluate("document.documentElement.scrollWidth") == 360
        tab.get_by_role("link", name="Second").click()
        expect(tab.get_by_role("heading", name="4. Second")).to_be_in_viewport()
        tab.locator("#group-4").get_by_role("link").last.click()
        expect(tab.get_by_role("link", name="Second")).to_be_in_viewport()
        # A group's part still fits one page: the page count grows by one for each.
        pages = [len(re.findall(rb"/Type /Page\b", tab.pdf(format="Letter")))]
        tab.evaluate("document.querySelectorAll('.group').forEach(part => part.remove())")
        pages.append(len(re.findall(rb"/Type /Page\b", tab.pdf(format="Letter"))))
        assert pages[0] - pages[1] == 2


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
    assert "none of 12 changed;" in top
    assert not re.search("free player|dropped Paper|could not play Rock|probably held", text)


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
