"""The real page in Chromium, at a phone's size, and at an address that is not a secure context."""

import os
import re

import pytest
from playwright.sync_api import expect

from rps_tui.files import phone_games
from rps_tui.game.session import Undone
from rps_tui.phones.page import observer_page
from rps_tui.sheets import opening
from tests.phones.browser import BUTTONS, NAME, Tab, open_chromium, open_phone
from tests.phones.clients import disk_full, edit_by_hand, wait_until

browser = pytest.mark.browser


@pytest.fixture(scope="module")
def chromium():
    with open_chromium() as chromium:
        yield chromium


@pytest.fixture
def phones(chromium):
    """Opens the class's page, or the one for another code, on a new phone."""
    yield lambda laptop, code=None: open_phone(chromium, laptop.server.url(NAME, code))
    for context in chromium.contexts:
        context.close()


def test_the_page_is_small_whole_and_keeps_the_secret():
    page = observer_page(100, "class")
    assert len(page.encode()) < 30_000
    assert not re.search(r"https?:|\bsrc=|@import|url\(", page)
    assert not re.search(r"\b(rock|scissors|card|restrict|bayes|posterior)", page, re.IGNORECASE)


@browser
def test_a_game_from_joining_to_the_last_round(laptop, phones):
    laptop.store.set_planned(5)
    tab = phones(laptop)
    assert tab.page.evaluate("isSecureContext") is False
    tab.join("<b>Owls</b>")
    tab.tap("AXB<?B")
    tab.shows("4 / 5", "One round to go", "<b>Owls</b>")
    tab.tap("A")
    tab.shows("That was the last round", "Every round is on the laptop")
    expect(tab.page.get_by_role("img")).to_have_accessible_name(
        "Last rounds: A wins, draw, missed, B wins, A wins"
    )
    assert [(game.name, game.outcomes) for game in laptop.games] == [("<b>Owls</b>", "AX?BA")]


@browser
def test_touch_mouse_keys_and_a_screen_readers_click_each_count_once(laptop, phones):
    tab = phones(laptop).join("abx")
    tab.button("X").dispatch_event("click")
    tab.button("A").dblclick()
    tab.page.keyboard.press("Enter")
    tab.page.keyboard.type("xB-q")
    for key in ("ArrowLeft", "Backspace", "Control+a"):
        tab.page.keyboard.press(key)
    box = tab.button("B").bounding_box()
    x, y = box["x"] + 40, box["y"] + 20
    for _ in range(10):
        tab.page.touchscreen.tap(x, y)
    touch = tab.page.context.new_cdp_session(tab.page)
    for kind, points in ("touchStart", [y]), ("touchMove", [y + 60]), ("touchEnd", []):
        points = [{"x": x, "y": each} for each in points]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    tab.shows("18 / 100", "Every round is on the laptop")
    assert laptop.games[0].outcomes == "XAAAXB?" + "B" * 11
    moved = "[visualViewport.scale, scrollY, getSelection().toString()]"
    assert tab.page.evaluate(moved) == [1, 0, ""]


@browser
def test_taps_made_offline_outlive_the_tab_and_a_new_code(laptop, phones):
    tab = phones(laptop).join("Owls")
    tab.tap("AX").shows("Every round is on the laptop")
    context, url = tab.page.context, tab.page.url
    context.set_offline(True)
    tab.tap("<BB").shows("3 / 100", "Cannot reach the laptop. 3 taps not sent")
    tab.page.close()
    laptop.store.change_code()
    context.set_offline(False)
    again = Tab(context, url)
    again.page.reload()
    again.shows("3 / 100", "Every round is on the laptop")
    assert [game.outcomes for game in laptop.games] == ["ABB"]


@browser
def test_a_phone_that_has_lost_the_laptop_can_open_its_game_again(laptop, phones):
    tab = phones(laptop).join("Owls")
    context, url = tab.page.context, tab.page.url
    laptop.server.stop()
    tab.tap("AXB").page.close()
    assert Tab(context, url).shows("Cannot reach the laptop").line() == "Owls: AXB"


@browser
def test_lost_replies_and_a_second_tab_double_nothing(laptop, phones):
    first = phones(laptop).join("Owls")
    first.page.evaluate(
        "() => { const real = fetch; fetch = (...a) => real(...a).then(() => Promise.reject()) }"
    )
    first.tap("AX").shows("Cannot reach the laptop")
    second = Tab(first.page.context, first.page.url)
    for tab, count in ((second, 2), (first, 3), (second, 4)):
        tab.shows(f"{count} / 100").tap("B")
    second.shows("5 / 100", "Every round is on the laptop")
    assert [game.outcomes for game in laptop.games] == ["AXBBB"]


@browser
def test_a_full_disk_is_told_and_made_good(laptop, phones, monkeypatch):
    tab = phones(laptop).join("Owls")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", disk_full)
        tab.tap("A").shows("The laptop cannot save just now. 1 tap not sent")
    tab.tap("X").shows("Every round is on the laptop")
    assert laptop.games[0].outcomes == "AX"


@browser
def test_a_correction_reaches_a_phone_that_reconnects(laptop, phones):
    tab = phones(laptop).join("Owls")
    tab.tap("AX").shows("Every round is on the laptop")
    tab.page.context.set_offline(True)
    tab.tap("BB")
    edit_by_hand(laptop.folder / "phone-01.json", outcomes="XXA")
    tab.page.context.set_offline(False)
    tab.shows("Corrected: was 4, now 3", "3 / 100", "set aside 2 rounds of yours", ": BB")
    expect(tab.page.get_by_role("status")).to_contain_text("Now 3 rounds")
    tab.tap("A")
    wait_until(lambda: laptop.games[0].n == 4)
    assert (laptop.games[0].outcomes, laptop.games[0].undone) == ("XXAA", (Undone(2, "BB"),))
    assert tab.line() == "Owls: XXAA"


@browser
def test_a_line_completes_the_game_and_the_phone_can_still_come_back(laptop, phones):
    laptop.phone("Owls").send()
    tab = phones(laptop).join("Owls")
    tab.tap("AX").shows("Every round is on the laptop")
    tab.page.context.set_offline(True)
    (pasted,) = opening.open_text(tab.tap("B?").line(), "pasted").games
    assert pasted.name == laptop.games[1].name == "Owls (2)"
    phone_games.complete(laptop.folder / "phone-02.json", pasted.outcomes)
    tab.tap("A").page.context.set_offline(False)
    tab.shows("Every round is on the laptop")
    assert (laptop.games[1].outcomes, laptop.games[1].undone) == ("AXB?A", ())


@browser
def test_a_group_is_handed_to_another_phone(laptop, phones):
    old = phones(laptop).join('"Owls" $5 </script>')
    old.tap("AXB").shows("Every round is on the laptop")
    new = phones(laptop, laptop.store.offer_handover(laptop.games[0].phone))
    expect(new.page.get_by_label("Group name")).to_have_value('"Owls" $5 </script>')
    new.page.get_by_role("button", name="Join").tap()
    new.shows("3 / 100").tap("A").page.reload()
    old.tap("X").shows("Another phone has taken over this group. 1 tap not sent")
    new.shows("4 / 100", "Every round is on the laptop")
    assert [game.outcomes for game in laptop.games] == ["AXBA"]


@browser
def test_a_phone_waits_while_joining_is_closed(laptop, phones):
    laptop.store.remember(joining_open=False)
    tab = phones(laptop)
    tab.page.get_by_label("Group name").fill("Late")
    tab.page.get_by_role("button", name="Join").tap()
    tab.shows("Joining is closed")
    expect(tab.button("A")).to_be_hidden()
    laptop.store.remember(joining_open=True)
    tab.shows("0 / 100").tap("A").shows("Every round is on the laptop")


@browser
def test_a_game_that_was_ended_offline_is_still_sent(laptop, phones):
    tab = phones(laptop).join("Owls")
    tab.page.context.set_offline(True)
    tab.tap("AX").page.on("dialog", lambda dialog: dialog.accept())
    for name in ("Show as text", "Start a new game"):
        tab.page.get_by_role("button", name=name).tap()
    tab.page.context.set_offline(False)
    wait_until(lambda: laptop.games[0].outcomes == "AX")


@browser
def test_a_browser_that_stores_nothing_still_logs(laptop, phones):
    tab = phones(laptop)
    tab.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error() } }")
    tab.join("Owls").tap("AX").shows("Every round is on the laptop")
    tab.page.context.set_offline(True)
    tab.tap("B").shows("Do not close or reload")


@browser
def test_the_page_alone_needs_no_server_and_fits_small_screens(rps, folder, chromium):
    assert rps("kit", "--page", "observer.html", "--rounds", 60).code == 0
    with chromium.new_context(has_touch=True, is_mobile=True, offline=True) as context:
        tab = Tab(context, (folder / "observer.html").as_uri())
        requests = []
        tab.page.on("request", requests.append)
        tab.join("Tisch 3: Zoë, " + "W" * 26).tap("AXB?")
        assert requests == []
        tab.page.reload()
        tab.shows("4 / 60", "Kept on this phone")
        for width, height in ((320, 460), (568, 260)):
            tab.page.set_viewport_size({"width": width, "height": height})
            for letter in BUTTONS:
                box = tab.button(letter).bounding_box()
                assert min(box["width"], box["height"]) >= (80 if letter in "AXB" else 44)
                assert box["x"] + box["width"] <= width and box["y"] + box["height"] <= height
        (game,) = opening.open_text(tab.line(), "pasted").games
        assert (game.name, game.outcomes) == ("Tisch 3: Zoë, " + "W" * 26, "AXB?")

        tab.page.on("dialog", lambda dialog: dialog.accept())
        for name in ("Show as text", "Copy", "Start a new game"):
            tab.page.get_by_role("button", name=name).tap()
        tab.shows("Earlier games on this phone", ": AXB?").join("Next").shows("0 / 60")
