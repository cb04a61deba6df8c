import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from rps_tui import limits, wording
from rps_tui.analysis import verdict
from rps_tui.classroom.answers import answer as words
from rps_tui.classroom.answers.results import analyse_class
from rps_tui.classroom.documents import report as report_module
from rps_tui.classroom.documents.report import class_report, report_on
from rps_tui.classroom.groups import ClassState, Group, GroupId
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

    def game(cards, name):
        return replace(simulate(rng, Scenario(60, 20, cards, "best"), name), prediction=5, guess=55)

    first = group(game("I1,I2", NAME), notes=notes, revealed=True)
    groups = (
        group(Session("Fools", "AXB" * 10 + "A" * 40), "fools.json", left_out=True),
        first,
        group(replace(first.session, name="Twin"), notes=notes, copy_of=first),
        group(game("I2,I1", "Second"), "second.json", revealed=True),
    )
    return ClassState(groups, ("bad.csv: no outcomes",), "Stats <b>201", "3 March")


@pytest.fixture(scope="module")
def result(state):
    return analyse_class(state, PRIOR)


@pytest.fixture(scope="module")
def page(result):
    return Page(class_report(result, QUICK, "rps-tui report class"))


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def test_it_has_an_index_then_the_answers_the_groups_and_the_details(result, page):
    label, expected = words.strategies_found(result.pooled, named=True)[1]
    assert in_order(
        page.text,
        "Stats <b>201 3 March",
        f"Find your group: {NAME} Second",
        "Could not be read: bad.csv: no outcomes",
        "2 of 2 changed. The players say 2.",
        "The model was closer in 2 groups",
        f"You predicted round 5. The games say about {result.pooled.typical_change}.",
        "The free players ended",
        "4. Second",
        raised(words.evidence_line(result.pooled)),
        f"{label} {expected:.1f}",
        "90% interval held the true round",
        result.summary(),
        "Fools (fools.json): left out.",
        f"Twin (form.csv): a copy of {NAME}",
    )
    assert [len(section.svgs) for section in page.sections("finding")] == [1, 1, 1, 1]
    assert page.text.count("form.csv: Read <1> as A.") == 1
    assert_self_contained(page)


def test_each_row_belongs_to_its_own_group(result, page):
    rows = [row for row in page.rows() if row[0].isdigit()]
    for scored, numbers, one, holder in zip(rows[:2], rows[2:], result.counted, "AB", strict=True):
        assert f"{one.group.name} 20 55 {words.model_guess(one.pooled)} " in scored
        assert scored.endswith(f"{holder} said {holder} (right)")
        assert numbers.endswith(wording.percent(one.pooled.p_a_free))
        assert wording.bayes_factor(one.own.model.log10_bayes_factor) in numbers.split()


def test_a_group_has_one_answer_in_view_and_its_own_folded_away(result, page):
    last = result.groups[-1]
    shown, folded = map(Page, page.sections("group")[1].html.split("<details>"))
    assert in_order(
        shown.text,
        f"The model thinks that play changed around round {last.pooled.k_median}.",
        "the group predicted round 5. At the end, the observer guessed round 55.",
        "The simulation said that play changed after round 20.",
        "The model was closer",
        "played Scissors",
    )
    assert len(shown.svgs) == 1 and "Bayes factor" not in shown.text
    assert f"On its own: {raised(verdict.verdict_for(last.own.model).headline)}" in folded.text
    assert words.why_they_differ(result.pooled) in folded.text and "10^" not in page.text


@pytest.mark.parametrize("names", [["Owls"], ["Owls", "Bats"]])
@pytest.mark.parametrize("entered", [Truth(), Truth("I2,I1", 9)])
def test_before_the_reveal_it_is_as_if_nobody_had_guessed_or_told(names, entered):
    def page(revealed=False, **answers):
        games = (Session(name, "AXB" * 9 + "A" * 9, **answers) for name in names)
        state = ClassState(tuple(group(g, entered=entered, revealed=revealed) for g in games))
        return report_on(state, PRIOR, NO_DRAWS, "")

    told = {"guess": 17, "truth": Truth("I1,I2", 23) if entered == Truth() else entered}
    hidden, notices = re.subn(
        r'(?s)<p class="warning">2 groups have answers.*?</p>\n', "", page(**told)
    )
    assert hidden == page(truth=entered) and notices == len(names) - 1
    assert ("after round 9." in hidden) == (entered != Truth())
    assert f"after round {told['truth'].change}." in page(revealed=True, **told)


def test_a_class_of_one_group_that_guessed_gets_the_three_answers():
    game = Session("Owls", "AXB" * 9 + "A" * 9, guess=20, truth=Truth(change=27))
    page = Page(report_on(ClassState((group(game, revealed=True),)), PRIOR, NO_DRAWS, ""))
    assert "the observer guessed round 20" in page.text and "was closer" in page.text


def test_a_truth_past_the_last_round_is_no_change_everywhere():
    page = report(group(Session("Owls", "AXB" * 9, truth=Truth(change=777)), revealed=True))
    assert "The only game says that play most likely did not change." in page.text
    assert "play did not change in the 27 rounds seen" in page.text
    assert "The players say that it did not change." in page.text
    assert "777" not in page.text
    assert not any("777" in label for svg in page.svgs for label in labels(svg))


def test_a_long_run_is_pointed_out():
    assert "Check this record: it has 40 A" in report(group(Session("", "B" + "A" * 40))).text


@pytest.mark.parametrize(
    "truth", [None, Truth("I1,I2"), Truth("I2,I2"), Truth(change=5), Truth("I2,I1", "none")]
)
def test_a_part_of_the_truth_is_enough(truth):
    game = Session("A name \uffff< too long for its row", "AXB" * 9, truth=truth, guess="none")
    page = report(group(game, revealed=True), settings=NO_DRAWS)
    assert ("The free players ended" in page.text) == bool(truth and truth.free_player)
    drawn = [label for svg in page.svgs for label in labels(svg)]
    assert ("The model was closer" in drawn) == bool(truth and truth.change)
    assert "None" not in page.text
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
        own_answer = tab.locator("#group-4").get_by_text("On its own:")
        expect(own_answer).to_be_hidden()
        tab.locator("#group-4 summary").first.click()
        expect(own_answer).to_be_visible()
        assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_each_counted_group_has_the_samples_that_it_has_alone(result, page):
    sections, last = page.sections("group"), result.groups[-1]
    assert [len(section.svgs) for section in sections] == [3, 3]
    assert verdict.verdict_for(last.own.model).headline in sections[1].text
    assert sections[1].svgs[1] == Page(game_report(last.group.session, PRIOR, QUICK, "")).svgs[0]


def test_a_class_that_was_never_even_is_not_called_evidence_of_a_change():
    rng = np.random.default_rng(14)
    games = (simulate(rng, Scenario(cards="I2,I2"), str(i)) for i in range(12))
    text = report(*map(group, games), settings=replace(QUICK, draws=0)).text
    top = text[: text.index("Each bar is")]
    assert words.CAVEATS["never even"] in top and "evidence of a change" not in top
    assert "none of 12 changed" in top
    assert not re.search("free player|dropped Paper|could not play Rock|probably held", text)


@pytest.mark.parametrize(("limit", "size"), [("FULL_GROUPS", 1), ("FULL_ROUNDS", 119)])
def test_a_big_class_has_exact_plots_only_and_says_so(result, monkeypatch, limit, size):
    monkeypatch.setattr(report_module, limit, size)
    page = Page(class_report(result, QUICK, ""))
    assert [len(section.svgs) for section in page.sections("group")] == [2, 2]
    assert "the sampler is not run" in page.text and "No samples were drawn" in page.text


def test_a_class_too_long_to_pool_keeps_its_groups(state, monkeypatch):
    monkeypatch.setattr(limits, "POOLED_ROUNDS", replace(limits.POOLED_ROUNDS, most=10))
    page = report(*state.groups)
    assert "There is no answer for the whole class: the limit is 10 rounds" in page.text
    assert len(page.sections("group")) == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("games", [[], ["", "?"], ["", "AB"]])
def test_a_class_that_has_hardly_begun(games):
    page = report(*(group(Session("", game)) for game in games))
    assert len(page.sections("group")) == len(games)
    assert "None" not in page.text and "The truth" not in page.text
    assert_self_contained(page)
