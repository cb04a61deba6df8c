"""The real page in Chromium, at a phone's size, and at an address that is not a secure context."""

import json
import os
import re

import pytest
from playwright.sync_api import Error, expect

from rps_tui.files import phone_games
from rps_tui.game.session import Session, Truth, Undone
from rps_tui.phones.page import observer_page
from rps_tui.sheets import opening
from tests.phones.browser import BUTTONS, NAME, Tab
from tests.phones.clients import disk_full, edit_by_hand, suggested, wait_until

pytestmark = pytest.mark.browser
SAVED = "Every round is on the laptop"
LATE = "Tell the instructor"


def test_the_page_is_small_whole_and_keeps_the_secret():
    page = observer_page(100, "class")
    assert len(page.encode()) < 70_000
    assert not re.search(r"https?:|\bsrc=|@import|url\(", page)
    assert not re.search(r"\b(rock|paper|scissors|bayes|posterior)", page, re.IGNORECASE)


def test_the_last_round_finishes_the_game_and_more_take_a_press(laptop, phones):
    laptop.store.set_planned(11)
    tab = phones(laptop)
    assert tab.page.evaluate("isSecureContext") is False
    tab.join("<b>Owls</b>").tap("AXB<?B").shows("4 / 11", "<b>Owls</b>")
    expect(tab.page.get_by_role("img")).to_have_accessible_name(
        "Last rounds: A wins, draw, missed, B wins"
    )
    tab.type("aaaaaa").shows("Say aloud: “Round 10”")
    tab.type("bxx").shows("11 / 11", "That was the last round", SAVED)
    expect(tab.button("A")).to_be_hidden()
    tab.press("Undo").tap("X").press("More rounds").tap("B").shows("12 / 11")
    tab.press("Finish").shows("Did play change?", SAVED)
    assert [(game.name, game.outcomes) for game in laptop.games] == [
        ("<b>Owls</b>", "AX?BAAAAAAXB")
    ]


def test_every_kind_of_press_counts_once(laptop, phones):
    tab = phones(laptop).join("abx")
    touch = tab.page.context.new_cdp_session(tab.page)
    tab.button("A").tap(trial=True)
    clock = [tab.page.evaluate("performance.timeOrigin + performance.now()") / 1000]

    def fingers(*steps):
        """Each step is the seconds since the last, the kind of event, and the fingers' places."""
        for seconds, kind, points in steps:
            clock[0] += seconds
            event = {"type": f"touch{kind}", "touchPoints": points, "timestamp": clock[0]}
            touch.send("Input.dispatchTouchEvent", event)

    a, b = (
        {"x": box["x"] + 40, "y": box["y"] + 20, "id": i}
        for i, box in enumerate(tab.button(letter).bounding_box() for letter in "AB")
    )
    fingers((1, "Start", [a]), (0.03, "End", []), (0.08, "Start", [b]), (0.03, "End", []))
    fingers((0.1, "Start", [b]), (0.03, "End", []))
    fingers((1, "Start", [a]), (0.05, "Start", [a, b]), (0.3, "End", [a]), (0.3, "End", []))
    fingers((1, "Start", [b]), (0.1, "Move", [b | {"y": b["y"] + 60}]), (0.1, "End", []))
    tab.shows("4 / 100").page.reload()
    tab.button("X").dispatch_event("click")
    tab.type("xB-q")
    for key in ("ArrowLeft", "Backspace", "Control+a"):
        tab.page.keyboard.press(key)
    tab.page.wait_for_timeout(200)
    tab.button("A").click()
    tab.page.wait_for_timeout(200)
    tab.page.keyboard.press("Enter")
    tab.shows("10 / 100", SAVED)
    assert laptop.games[0].outcomes == "ABABXXB?AA"
    moved = "[visualViewport.scale, scrollY, getSelection().toString()]"
    assert tab.page.evaluate(moved) == [1, 0, ""]


@pytest.mark.parametrize(
    ("width", "height", "text"), [(360, 560, 32), (320, 480, 24), (320, 460, 16), (568, 260, 24)]
)
def test_what_is_pressed_is_logged_and_nothing_is_cut_off(laptop, phones, width, height, text):
    laptop.store.set_planned(2000)
    tab = phones(laptop, viewport={"width": width, "height": height}).enlarge_text(text)
    assert tab.cut_off() == []
    tab.join("W" * 40).type("axbaxbaxb").shows(SAVED).page.context.set_offline(True)
    tab.tap("A").shows("Say aloud", "Cannot reach")
    assert tab.cut_off() == []
    for letter in BUTTONS:
        box = tab.button(letter).bounding_box()
        assert min(box["width"], box["height"]) >= (80 if letter in "AXB" else 44)
        assert box["x"] + box["width"] <= width and box["y"] + box["height"] <= height
        assert tab.button(letter).evaluate(
            """(button) => {
              const {left, top, width, height} = button.getBoundingClientRect();
              const shares = [0.06, 0.25, 0.5, 0.75, 0.94];
              const at = (x, y) => document.elementFromPoint(left + x * width, top + y * height);
              return shares.every((x) => shares.every((y) => at(x, y) === button));
            }"""
        )
    assert tab.press("Edit", "Round 3: B wins").cut_off() == []


def test_the_observer_corrects_any_round_and_the_name(laptop, phones):
    laptop.phone("Bats").send()
    tab = phones(laptop).join("Owsl").type("axbbaxb").shows(SAVED)
    tab.press("Edit", "Round 2: draw", "Change to B").shows(SAVED)
    tab.press("Round 3: B wins", "Delete").shows("6 / 100").press("Take back that change")
    tab.press("Round 5: A wins", "Delete").shows(SAVED)
    tab.press("Round 1: A wins", "Insert before", "Change to draw")
    tab.fill("New name", "bats").press("Rename").shows("is called bats. You are still Owsl")
    tab.fill("New name", "Owls").press("Done").tap("A").shows("8 / 100", SAVED)
    game = laptop.games[1]
    assert (game.name, game.outcomes) == ("Owls", "XABBBXBA")
    assert {Undone(1, "X"), Undone(4, "A")} <= set(game.undone)


def test_taps_made_offline_outlive_the_tab_and_a_new_code(laptop, phones):
    tab = phones(laptop).join("Owls").tap("AX").shows(SAVED)
    context, url = tab.page.context, tab.page.url
    context.set_offline(True)
    tab.tap("BB").shows("Cannot reach the laptop. 2 rounds not sent")
    tab.tap("<<<BB").shows("3 / 100", "1 round and a correction not sent").page.close()
    laptop.store.change_code()
    context.set_offline(False)
    again = Tab(context, url)
    again.page.reload()
    again.shows("3 / 100", SAVED)
    assert [game.outcomes for game in laptop.games] == ["ABB"]


def test_a_reload_in_an_outage_asks_first_and_both_ways_back_work(laptop, phones):
    tab = phones(laptop).shows("go back or open the same address again").join("Owls")
    context, url, asked = tab.page.context, tab.page.url, []
    laptop.server.stop()
    tab.tap("AXB").shows("If this page disappears, use Back")
    tab.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    with pytest.raises(Error, match="REFUSED"):
        tab.page.reload()
    assert asked == ["beforeunload"]
    tab.page.wait_for_function("location.protocol === 'chrome-error:'")
    tab.page.evaluate("setTimeout(() => history.back(), 100)")  # Going at once can lose the reply.
    tab.shows("3 / 100").page.close()
    assert Tab(context, url).shows("Cannot reach the laptop").line().startswith("Owls: AXB #")


def test_lost_replies_and_a_second_tab_double_nothing(laptop, phones):
    first = phones(laptop).join("Owls")
    first.page.evaluate(
        "() => { const real = fetch; fetch = (...a) => real(...a).then(() => Promise.reject()) }"
    )
    first.tap("AX").shows("Cannot reach the laptop")
    second = Tab(first.page.context, first.page.url)
    for tab, count in ((second, 2), (first, 3), (second, 4)):
        tab.shows(f"{count} / 100").tap("B")
    second.shows("5 / 100", SAVED)
    assert [game.outcomes for game in laptop.games] == ["AXBBB"]


def test_a_full_disk_is_told_and_made_good(laptop, phones, monkeypatch):
    tab = phones(laptop).join("Owls")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", disk_full)
        tab.tap("A").shows("The laptop cannot save just now. 1 round not sent")
    tab.tap("X").shows(SAVED)
    assert laptop.games[0].outcomes == "AX"


def test_an_edit_on_the_laptop_stops_the_phone_until_the_game_is_given_back(laptop, phones):
    tab = phones(laptop).join("Owls").type("axbba").shows(SAVED)
    tab.page.context.set_offline(True)
    tab.type("xx")
    edit_by_hand(laptop.folder / "phone-01.json", outcomes="AXBA")
    tab.page.context.set_offline(False)
    tab.shows("has taken this game", LATE).type("a")
    expect(tab.button("A")).to_be_hidden()
    laptop.store.hand_over(laptop.games[0].game_id)
    tab.shows("The game is yours, with 4 rounds").tap("B").lacks("is yours").shows(LATE)
    wait_until(lambda: laptop.games[0].outcomes == "AXBAB")
    assert suggested(laptop.games[0]) == "AXBABXX"


def test_a_line_completes_the_game_and_the_phone_goes_on(laptop, phones):
    tab = phones(laptop).join("Owls").tap("AX").shows(SAVED)
    tab.page.context.set_offline(True)
    (pasted,) = opening.open_text(tab.tap("B?").line(), "pasted").games
    phone_games.add_line(laptop.folder / "phone-01.json", pasted)
    tab.tap("A").page.context.set_offline(False)
    tab.shows(SAVED)
    phone_games.add_line(laptop.folder / "phone-01.json", Session(outcomes="AXB?ABB"))
    tab.shows("The laptop has 7 rounds").tap("X").shows(SAVED)
    assert (laptop.games[0].outcomes, laptop.games[0].undone) == ("AXB?ABBX", ())


def test_a_phone_with_a_taken_name_asks_and_waits_for_the_instructor(laptop, phones):
    name = '"Owls" $5 </script>'
    old = phones(laptop).join(name).tap("AXB").shows(SAVED)
    new = phones(laptop).fill("Group name", name).press("Join").shows("Are you that group")
    new.press("No, choose another name").lacks("Joining…")
    new.press("Join", "Yes, take over its game").shows("this number").press("Cancel")
    wait_until(lambda: new.shows("Are you") and not laptop.server.joining.requests(), seconds=5)
    new.press("Yes, take over its game").shows("this number")
    number = new.page.get_by_text("this number").inner_text()[-2:]
    old.tap("A").shows(SAVED).page.context.set_offline(True)
    old.tap("X")
    assert [str(request.number) for request in laptop.server.joining.requests()] == [number]
    laptop.agree()
    new.shows("4 / 100").tap("B").page.reload()
    old.page.context.set_offline(False)
    old.shows("Another phone has taken over", LATE)
    new.shows("5 / 100", SAVED)
    assert [(game.outcomes, suggested(game)) for game in laptop.games] == [("AXBAB", "AXBAXB")]
    laptop.apply_late_changes()
    new.shows("6 / 100")
    old.lacks(LATE).press("Ask for the game back").shows("this number")
    laptop.agree()
    old.shows("The game is yours, with 6 rounds")


def test_a_phone_that_cancels_too_late_has_the_game_and_says_so(laptop, phones):
    laptop.phone().send("AXB")
    tab = phones(laptop).fill("Group name", "Owls").press("Join", "Yes, take over its game")
    tab.shows("this number").page.context.set_offline(True)
    (request,) = laptop.server.joining.requests()
    laptop.store.hand_over(request.game_id, request.secret_digest)
    tab.press("Cancel").page.context.set_offline(False)
    tab.shows("The game is yours, with 3 rounds").tap("A").shows("4 / 100", SAVED)


def test_a_group_finishes_early_once_it_confirms_and_guesses_before_the_reveal(laptop, phones):
    tab = phones(laptop).join("Owls").type("axbba")
    tab.press("Finish").tap("X")  # The question is dismissed.
    tab.finish_early().press("More rounds").tap("B").finish_early().press("No change", "Send")
    tab.shows("When the instructor is ready", SAVED)
    assert (laptop.games[0].outcomes, laptop.games[0].guess) == ("AXBBAXB", "none")


def test_a_phone_waits_while_joining_is_closed(laptop, phones):
    laptop.store.remember(joining_open=False)
    tab = phones(laptop).fill("Group name", "Late").press("Join").shows("Joining is closed")
    expect(tab.button("A")).to_be_hidden()
    tab.press("Cancel").shows("You are the observer").lacks("Joining").press("Join")
    laptop.store.remember(joining_open=True)
    tab.shows("0 / 100").tap("A").shows(SAVED)


def test_games_begun_and_ended_offline_arrive_each_under_its_own_name(laptop, phones):
    laptop.phone("Bats").send("BBB")
    tab = phones(laptop).join("Owls")
    tab.page.context.set_offline(True)
    tab.tap("AX").new_game().shows("Not all sent").join("Bats").tap("XXA")
    tab.page.context.set_offline(False)
    tab.shows("Another group is called Bats", "choose another name").tap("B")
    tab.press("Edit").fill("New name", "Foxes").press("Done").shows(SAVED)
    wait_until(lambda: tab.shows("Foxes") and laptop.games[1].n == 2)
    games = [(game.name, game.outcomes) for game in laptop.games]
    assert games == [("Bats", "BBB"), ("Owls", "AX"), ("Foxes", "XXAB")]


def test_last_weeks_games_stay_on_the_phone_until_their_class_is_back(laptop, phones):
    tab = phones(laptop).join("Owls")
    tab.page.context.set_offline(True)
    tab.tap("AX").new_game().join("Bats").tap("B")
    archive = laptop.folder.rename(laptop.folder.with_name("last week"))
    laptop.folder.mkdir()
    laptop.restart()
    tab.page.context.set_offline(False)
    tab.shows("another class", "1 round not sent")
    this_week = Tab(tab.page.context, laptop.server.url(NAME)).shows("Earlier games", "Bats: B")
    this_week.join("Foxes").tap("X").shows(SAVED)
    assert [game.name for game in laptop.games] == ["Foxes"]
    laptop.restart(archive)
    wait_until(lambda: tab.shows(SAVED) and [g.outcomes for g in laptop.games] == ["AX", "B"])


def test_what_one_class_said_goes_when_another_answers(laptop, phones):
    tab = phones(laptop).join("Owls").tap("AX").shows(SAVED)
    laptop.follow_class(lambda room: room.reveal())
    laptop.follow_class(lambda room: room.set_left_out(room.state.groups[0].id, True))
    tab.shows("showing the answers", "left out")
    (other := laptop.folder.with_name("other")).mkdir()
    laptop.restart(other)
    tab.shows("another class").lacks("showing the answers").lacks("left out")


def test_the_phone_says_what_the_instructor_decides_and_logs_on(laptop, phones):
    tab = phones(laptop).join("Rude").tap("AX").shows(SAVED)
    laptop.follow_class(lambda room: room.rename(room.state.groups[0].id, "Owls"))
    tab.tap("A").shows("You are now Owls")
    laptop.store.set_planned(60)
    tab.tap("A").shows("now 60 rounds long")
    laptop.follow_class(lambda room: room.set_left_out(room.state.groups[0].id, True))
    tab.tap("B").shows("left out of the class", "5 / 60", SAVED)
    (laptop.folder / "phone-01.json").unlink()
    tab.tap("X").shows("no longer on the laptop", "1 round not sent")
    assert tab.line().startswith("Owls: AXAABX #")


def test_a_browser_that_stores_nothing_says_so_and_still_logs(laptop, phones):
    tab = phones(laptop)
    tab.page.add_init_script("Storage.prototype.setItem = () => { throw new Error() }")
    tab.page.reload()
    tab.shows("cannot store").join("Owls").tap("AX").shows(SAVED, "Do not close or reload")


def test_a_game_that_release_2_left_on_the_phone_is_still_there(laptop, phones):
    tab = phones(laptop)
    old = {"secret": "a" * 32, "name": "Owls", "planned": 60, "base": "AX", "taps": "B<XA"}
    key = f"rps-tui:{laptop.store.access.class_id}"
    tab.page.evaluate("([key, game]) => localStorage.setItem(key, game)", [key, json.dumps(old)])
    for _ in range(2):
        tab.page.reload()
    assert tab.shows(SAVED).line().startswith("Owls: AXXA #")


def test_a_mistyped_address_can_be_read(laptop, phones):
    tab = phones(laptop)
    tab.page.goto(tab.page.url[:-1])
    tab.shows("not the class's address").enlarge_text(32)
    assert tab.page.evaluate("[innerWidth, document.body.scrollWidth]") == [320, 320]


def test_a_game_that_release_3_left_on_the_phone_goes_on(laptop, phones):
    tab = phones(laptop).join("Owls").type("axb").shows(SAVED)
    tab.page.evaluate(
        """() => {
          const [{id, played, leaving, abandoned, late, takenName, ...game}] = allGames();
          const told = {sequence: 0, cards: "I1,I2", change: 2};
          writeGames([{...game, told, setAside: "", rounds: "AXBB", sequence: 4}]);
          location.reload();
        }"""
    )
    wait_until(lambda: tab.page.wait_for_timeout(50) or laptop.games[0].outcomes == "AXBB")
    assert tab.shows(SAVED).line() == f"Owls: AXBB # id={laptop.games[0].game_id} v=4"


def test_the_oldest_of_many_games_is_forgotten_only_once_it_is_sent(laptop, phones):
    tab = phones(laptop).join("Owls")
    tab.page.context.set_offline(True)
    tab.type("axb").page.evaluate(
        """() => { for (let i = 0; i < 12; i++) {
          startGame({ name: "Sent", rounds: "A", saved: "A", joined: true, status: "owner" });
        } }"""
    )
    names = tab.page.evaluate("allGames().map((game) => game.name)")
    assert names == ["Sent"] * 11 + ["Owls"]


def test_undo_after_finish_takes_back_the_finish_and_the_game_still_stops_in_time(laptop, phones):
    laptop.store.set_planned(6)
    tab = phones(laptop).join("Owls").type("axb").finish_early().shows("Did play change?")
    tab.press("Undo").shows("3 / 6").tap("BAX").shows("Did play change?")
    tab.press("More rounds").tap("A<<<").shows("4 / 6").tap("XX").shows("Did play change?")
    tab.press("Undo").finish_early().press("No change", "Send", "More rounds").tap("A")
    assert tab.shows("Your guess", SAVED).line().startswith("Owls: AXBBXA # guess=none")


def test_a_double_tap_on_a_round_presses_nothing_that_appears_under_it(laptop, phones):
    tab = phones(laptop).join("Owls").type("axb" * 20).press("Edit", "Round 1: A wins")
    box = tab.page.get_by_role("button", name="Delete").bounding_box()
    tab.press("Back").page.wait_for_timeout(600)
    for _ in range(2):
        tab.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert tab.shows("Insert before").line().startswith(f"Owls: {'AXB' * 20} #")


def test_a_double_tap_on_a_correction_does_it_once(laptop, phones):
    tab = phones(laptop).join("Owls").type("axb" * 30).press("Edit")
    for round_name, first, button in (
        ("Round 50: draw", ["Change to A"], "Back"),
        ("Round 90: B wins", [], "Delete"),
        ("Round 1: A wins", [], "Insert before"),
    ):
        target = tab.press(round_name, *first).page.get_by_role("button", name=button, exact=True)
        target.tap(trial=True)
        box = target.bounding_box()
        for _ in range(2):
            tab.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert tab.line().startswith(f"Owls: ?{'AXB' * 16}AAB{'AXB' * 12}AX #")


def test_a_prediction_is_shown_and_can_be_corrected_until_the_first_round(laptop, phones):
    tab = phones(laptop).fill("Prediction", "3").join("Owls").shows("You predicted round 3.")
    tab.press("Edit").fill("Prediction", "300").press("Done").shows("1 to 99")
    tab.fill("Prediction", "30").press("Done").shows("You predicted round 30.")
    tab.tap("A<").press("Edit").lacks("Prediction").shows(SAVED)
    assert laptop.games[0].prediction == 30


@pytest.mark.parametrize("logged", ["", "BBX"])
def test_a_phone_under_a_mistyped_name_takes_over_the_right_game(laptop, phones, logged):
    laptop.phone("Owls").send("AXA")
    tab = phones(laptop).join("Owsl").type(logged).shows(SAVED)
    tab.press("Edit").fill("New name", "owls").press("Done").shows(
        "If you are that group, tap Edit"
    )
    if logged:
        tab.tap("A<").shows("If you are that group").press("Edit", "Take over the game of owls")
        tab.shows("this number").press("Cancel").shows("Owsl", "3 / 100")
        wait_until(lambda: tab.shows("Owsl") and not laptop.server.joining.requests())
        tab.press("Edit").fill("New name", "owls").press("Done").shows("If you are that group")
    tab.press("Edit", "Take over the game of owls").shows("this number")
    laptop.agree()
    tab.shows("The game is yours, with 3 rounds").tap("X")
    wait_until(lambda: tab.shows("Owls") and [g.outcomes for g in laptop.games] == ["AXAX"])
    assert suggested(laptop.games[0]) == ("AXABBXX" if logged else None)


def test_a_phone_that_knows_of_the_reveal_asks_for_no_guess_but_an_earlier_one_counts(
    laptop, phones
):
    laptop.store.set_planned(4)
    slow, cut_off = (phones(laptop).join(name).type("axba").shows(SAVED) for name in "ST")
    cut_off.page.context.set_offline(True)
    cut_off.fill("Guess", "2").press("Send")
    laptop.follow_class(lambda room: room.reveal())
    slow.shows("too late to guess", "Now ask the players")
    cut_off.page.context.set_offline(False)
    cut_off.shows("Now ask the players", SAVED)
    assert [game.guess for game in laptop.games] == [None, 2]


def test_a_phone_that_has_lost_the_laptop_tells_by_its_line(laptop, phones):
    laptop.store.set_planned(4)
    tab = phones(laptop).join("Owls").type("axba").fill("Guess", "2").press("Send")
    tab.shows("Your guess", SAVED).lacks("Tell what happened").lacks("Copy the line")
    laptop.server.stop()
    tab.press("Tell what happened").tell("A was free").press("Never", "Send")
    tab.shows("Hand in this new line", "guess=2 free=A change=none")
    (line,) = opening.open_text(tab.line(), "pasted").games
    assert phone_games.add_line(laptop.folder / "phone-01.json", line).truth == Truth(
        "I1,I2", "none"
    )


def test_a_phone_that_told_while_cut_off_keeps_its_answer_in_view_until_the_reveal(laptop, phones):
    laptop.store.set_planned(4)
    tab = phones(laptop).join("Owls").type("axba").fill("Guess", "2").press("Send")
    tab.shows("Your guess", SAVED).page.context.set_offline(True)
    tab.press("Tell what happened").tell("A was free").press("Never", "Send")
    tab.page.context.set_offline(False)
    tab.shows("The laptop is back", "free=A change=none").lacks("Hand in this new line")
    laptop.follow_class(lambda room: room.reveal())
    tab.shows(SAVED)
    assert [game.truth for game in laptop.games] == [Truth("I1,I2", "none")]


def test_a_phone_whose_rounds_are_in_doubt_does_not_ask_for_one_more(laptop, phones):
    laptop.store.set_planned(8)
    tab = phones(laptop).join("Owls").type("axbab").shows(SAVED)
    tab.page.context.set_offline(True)
    tab.type("a").shows("1 round not sent")
    phone_games.add_line(laptop.folder / "phone-01.json", Session("Owls", outcomes="AXBABXX"))
    tab.page.context.set_offline(False)
    tab.shows("7 / 8", "Tell the instructor").lacks("One round to go")


def test_the_screen_is_kept_awake_only_while_logging(laptop, phones):
    tab = phones(laptop)
    tab.page.add_init_script(
        """window.held = 0;
        navigator.wakeLock = { request: async () => (held++, { release: () => held-- }) };"""
    )
    tab.page.reload()
    assert tab.join("Owls").type("axb").page.evaluate("held") == 1
    assert tab.finish_early().shows("Did play change?").page.evaluate("held") == 0


def test_the_page_alone_goes_from_predicting_to_telling_with_no_server(rps, folder, chromium):
    assert rps("kit", "--page", "observer.html", "--rounds", 5).code == 0
    with chromium.new_context(has_touch=True, is_mobile=True, offline=True) as context:
        tab = Tab(context, (folder / "observer.html").as_uri())
        requests = []
        tab.page.on("request", requests.append)
        tab.fill("Prediction", "3").join("Tisch #3: Zoë, " + "W" * 25).tap("AXB?")
        assert requests == []
        tab.page.reload()
        tab.shows("4 / 5", "Kept on this phone").tap("A").press("No change", "Send")
        start = f"Tisch 3 Zoë, {'W' * 25}: AXB?A # prediction=3 guess=none"
        tab.shows("Now hand in the line", f"{start} id=", "Then wait").lacks("laptop")
        assert tab.enlarge_text(32).press("Copy the line").shows("Copied.").cut_off() == []
        first = tab.line()
        tab.press("Tell what happened").tell("B was free").fill("Caught on after", "2").press(
            "Send"
        )
        assert tab.shows("Hand in this new line", "free=B change=2").lacks("model").cut_off() == []
        assert re.fullmatch(rf"{re.escape(start)} id=[0-9a-f]{{12}} v=6", first)
        assert tab.line() == first.replace("id=", "free=B change=2 id=").replace("v=6", "v=7")
        (game,) = opening.open_text(f"{tab.line()}\n{first}", "pasted").games
        assert (game.outcomes, game.prediction, game.guess) == ("AXB?A", 3, "none")
        assert game.truth == Truth("I2,I1", 2)
        tab.new_game().shows("Earlier games on this phone", ": AXB?A").join("Next").shows("0 / 5")
        tab.new_game().press("Open it").shows("Hand in this new line")
