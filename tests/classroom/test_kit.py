import re

import pytest

from rps_tui.classroom.documents.kit import CARDS, GROUPS_ON_INSTRUCTOR_PAGE, kit
from rps_tui.errors import UserError
from rps_tui.game.moves import MOVE_NAMES
from rps_tui.game.simulator import CARDS as HANDS
from tests.phones.browser import open_chromium
from tests.reading import Page, assert_self_contained


def cards(page):
    return re.findall(r'<div class="card">.*?</pre>', page.html, re.DOTALL)


@pytest.mark.parametrize(
    ("groups", "rounds", "pages"),
    [(1, 1, (0, 1, 1)), (12, 100, (0, 3, 12)), (2, 201, (0, 1, 4)), (121, 5, (2, 31, 121))],
)
def test_pages(groups, rounds, pages):
    page = Page(kit(groups, rounds))
    assert len(page.sections("instructor")) == 1
    assert tuple(len(page.sections(kind)) for kind in ("holders", "cards", "sheet")) == pages
    assert len(cards(page)) == 2 * groups
    assert re.findall(r"Group (\d+) A B", page.text) == [str(g + 1) for g in range(groups)]
    assert_self_contained(page)


def test_no_sheets_leaves_the_instructors_page_and_the_cards(rps, folder):
    assert rps("kit", "--groups", 50, "--no-sheets", "--out", "kit.html").code == 0
    page = Page((folder / "kit.html").read_text("utf-8"))
    assert (len(page.sections("page")), len(cards(page))) == (1 + 13, 100)
    assert "score sheet" not in page.text.lower()


def test_players_can_note_their_round_and_the_observer_a_prediction_and_a_guess():
    page = Page(kit(1, 205))
    assert all("If I play differently:<br>after round __" in card for card in cards(page))
    first, last = (sheet.text for sheet in page.sections("sheet"))
    assert "predict" in first and "After round or never" in first and "guess" not in first
    assert "guess" in last and "After round or no change" in last and "predict" not in last


@pytest.mark.browser
def test_nothing_scrolls_sideways_on_a_phone():
    with open_chromium() as browser:
        tab = browser.new_page(viewport={"width": 320, "height": 640})
        tab.set_content(kit(5, 200))
        for size in ("100%", "200%"):
            tab.evaluate(f"document.documentElement.style.fontSize = '{size}'")
            assert tab.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.browser
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_no_page_runs_over_in_print(paper):
    with open_chromium() as browser:
        tab = browser.new_page()
        for html in (kit(GROUPS_ON_INSTRUCTOR_PAGE, 110), kit(1, 200)):
            tab.set_content(html)
            printed = re.findall(rb"/Type\s*/Page\b", tab.pdf(format=paper))
            assert len(printed) == len(Page(html).sections("page"))


def test_the_cards_allow_what_the_simulator_plays():
    for card, hand in zip(CARDS, HANDS.values(), strict=True):
        said = " ".join(card.moves).title()
        assert "".join(move for move, name in MOVE_NAMES.items() if name in said) == hand


def test_the_two_cards_differ_only_letter_for_letter():
    free, restricted = cards(Page(kit(1)))
    assert free != restricted

    def shape(card):
        return re.sub("[A-Za-z]", "x", card)

    assert shape(free) == shape(restricted)
    assert re.findall("<.*?>", free) == re.findall("<.*?>", restricted)


def test_a_score_sheet_gives_nothing_away():
    for sheet in Page(kit(3)).sections("sheet"):
        assert not re.search("rock|paper|scissors|card|restrict|free", sheet.text, re.IGNORECASE)
        assert "Group name" in sheet.text
        assert "A A wins X a draw B B wins - a round that you missed" in sheet.text


def test_a_score_sheet_has_every_round_once_in_tens():
    rows = [row for sheet in Page(kit(1, 205)).sections("sheet") for row in sheet.rows()]
    assert rows[1] == "11\N{EN DASH}20 11 12 13 14 15 16 17 18 19 20"
    assert [int(box) for row in rows for box in row.split()[1:]] == list(range(1, 206))


def test_the_instructor_has_the_secret_but_does_not_read_it_aloud():
    (page,) = Page(kit(2, 60)).sections("instructor")
    aloud, secret = page.text.split("Read aloud")[1].split("The secret")
    assert "only Paper and Scissors" in secret and "only Paper" not in aloud
    assert "rps-tui class FOLDER --phones --rounds 60" in secret
    assert "rps-tui report FOLDER --out class.html" in secret


@pytest.mark.parametrize(
    ("groups", "rounds", "message"),
    [(0, 100, "1 group"), (1001, 100, "1,000 groups"), (1, 0, "1 round"), (1, 1001, "1,000 round")],
)
def test_silly_sizes_are_refused(groups, rounds, message):
    with pytest.raises(UserError, match=message):
        kit(groups, rounds)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "--groups and --out"),
        (["--groups", 3, "--page", "p.html"], "--groups and --out"),
        (["--page", "p.html", "--rounds", 2001], "2,000 rounds"),
        (["--page", "p.html", "--groups", 3, "--out", "p.html"], "a file each"),
    ],
)
def test_the_command_writes_nothing_unless_it_can_write_everything(rps, folder, flags, message):
    result = rps("kit", *flags)
    assert (result.code, message in result.err, list(folder.iterdir())) == (2, True, [])
