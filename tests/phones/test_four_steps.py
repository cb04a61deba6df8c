"""Predict, guess, tell and see: real pages against the real process."""

import json
import re

import pytest
from playwright.sync_api import expect

from rps_tui.game.session import Truth
from tests.phones.browser import NAME, open_phone
from tests.phones.clients import HOST, edit_by_hand, saved_games, wait_until
from tests.terminal import APP, Terminal

pytestmark = pytest.mark.browser
SAVED = "Every round is on the laptop"
GAMES = {
    "Owls": "axbbxaxabxba" + "aaxaxaaxxaaaxaaxaa",
    "Bats": "bxaabxxbaxababxxbabaxxabbaxabx",
    "Foxes": "xabbaxbxbbxbbxbxbbxb",  # They stop short.
}


@pytest.mark.posix
def test_three_groups_take_all_four_steps_through_an_outage_and_a_restart(folder, chromium, rps):
    command = (*APP, "class", "results", "--phones", "--host", HOST)
    with Terminal(*command, "--port", "0", "--rounds", "30", cwd=folder) as terminal:
        terminal.wait_for("Observers")
        url = re.search(r"http://\S+", terminal.text)[0].replace(HOST, NAME)
        owls, bats, foxes = tabs = [open_phone(chromium, url) for _ in GAMES]
        owls.fill("Prediction", "15")
        bats.press("Never")
        for tab, (name, rounds) in zip(tabs, GAMES.items(), strict=True):
            tab.join(name).type(rounds).shows(SAVED)
            terminal.wait_for(name)
        owls.press("Round 14: A wins", "Send").shows("after round 14", SAVED)
        terminal.wait_for("2 predicted, 1 guessed")
        terminal.process.kill()

    bats.press("No change", "Send").shows("Your answer is not sent yet")
    with Terminal(*command, cwd=folder) as terminal:
        terminal.wait_for("2 guessed")
        terminal.send("e")
        terminal.wait_for("Begin the reveal?")
        assert "was free" not in owls.page.inner_text("body")
        terminal.send("\r")
        terminal.wait_for("Scan the code")
        foxes.shows("showing the answers").finish_early().shows("Now ask the players")
        bats.tell("B was free").press("Never", "Send").shows("no change", "of 3")
        owls.shows("Now ask the players").page.context.set_offline(True)
        owls.tell("B was free").fill("Caught on after", "12").press("Send").shows("not sent yet")
        terminal.wait_for("1 told")
        terminal.process.kill()

    with Terminal(*command, cwd=folder) as terminal:
        terminal.wait_for("1 told")
        terminal.send("p")  # The pictures come behind the board too.
        owls.page.context.set_offline(False)
        owls.shows("you guessed round 14", "changed after round 12", "The class:")
        owls.press("Correct this answer").tell("A was free").press("Send").shows(
            "A was free;", SAVED
        )
        foxes.shows(SAVED)  # The buttons move when the notice about the outage goes.
        foxes.tell("B was free").press("Don't know", "Send").shows("is not known", "of 3")
        assert owls.shows("You guessed round 14").page.locator("svg:visible").count() == 1
        terminal.wait_for("Foxes")
        terminal.send("x")
        owls.shows("gets no picture")
        foxes.shows("of 2")
    for tab in tabs:
        tab.page.context.close()

    games = saved_games(folder / "results")
    assert [game.outcomes.lower() for game in games] == list(GAMES.values())
    truths = [Truth("I1,I2", 12), Truth("I2,I1", "none"), Truth("I2,I1", None)]
    assert [game.truth for game in games] == truths
    groups = json.loads(rps("class", "results", "--json").out)["groups"]
    answers = [(group["prediction"], group["guess"]) for group in groups]
    assert answers == [(15, 14), ("none", "none"), (None, None)]


def test_a_game_that_the_laptop_took_is_answered_and_bad_answers_are_named(laptop, phones):
    tab = phones(laptop, viewport={"width": 360, "height": 560}).enlarge_text(32)
    tab.fill("Group name", "Owls").fill("Prediction", "100").press("Join").shows("1 to 99")
    tab.fill("Prediction", "").join("Owls").type("axb").shows(SAVED)
    edit_by_hand(laptop.folder / "phone-01.json", outcomes="AXB" * 7)
    assert tab.shows("has taken this game").cut_off() == []
    tab.press("Play is over: go on").fill("Guess", "21").press("Send").shows("1 to 20")
    tab.page.get_by_role("img", name="The lead").tap(position={"x": 185, "y": 80})
    expect(tab.page.get_by_label("Guess")).to_have_value("11")
    assert tab.cut_off() == []
    assert tab.press("Send").shows("Do not ask the players about").cut_off() == []
    laptop.follow_class(lambda classroom: classroom.reveal())
    tab.shows("Now ask").press("Send").shows("Choose who was free")
    assert tab.tell("A was free").press("Send").shows("1 to 20").cut_off() == []
    tab.fill("Caught on after", "5").tell("Both were free").lacks("Caught on").press("Send")
    wait_until(lambda: laptop.games[0].has_told)
    laptop.follow_class()
    assert tab.shows("The class:").cut_off() == []
    assert (laptop.games[0].guess, laptop.games[0].truth) == (11, Truth("I1,I1"))
