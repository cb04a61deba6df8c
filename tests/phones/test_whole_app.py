"""Phones with the board, the observer screen, and the real process."""

import re

import pytest

from rps_tui.files import user_state
from rps_tui.phones import addresses
from rps_tui.phones import server as phone_server
from tests.phones.browser import NAME, open_chromium, open_phone
from tests.phones.clients import HOST, saved_games
from tests.phones.test_joining_screen import join
from tests.terminal import APP, KEYS, Terminal
from tests.ui.driver import running


@pytest.fixture
def loopback(monkeypatch):
    """Where no --host is given, listen on loopback all the same, and show that."""
    monkeypatch.setattr(addresses, "ALL", HOST)
    monkeypatch.setattr(addresses, "own_addresses", lambda: [addresses.Address(HOST, "lo")])
    monkeypatch.setattr(phone_server, "USUAL_PORTS", [0])


async def start_phones(user):
    await user.press("p enter")
    await user.sees("Scan the code")


async def test_nothing_listens_until_the_instructor_agrees(folder, loopback):
    async with running(folder) as user:
        await user.press("p")
        await user.sees("Let phones join?", "without encryption")
        await user.press("escape")
        assert not (user_state.folder() / "phones").exists()
        await start_phones(user)
        await user.press("p p")
        await user.sees("Scan the code")


async def test_help_and_the_menu_do_not_uncover_the_board(folder, loopback):
    async with running(folder) as user:
        await start_phones(user)
        for key in ("f1", "escape"):
            await user.press(key)
            await user.sees("close or open joining")
            await user.press("escape")
            await user.sees("Scan the code")


async def test_a_pasted_line_completes_a_renamed_game_and_leaves_it_with_its_phone(
    folder, loopback
):
    async with running(folder) as user:
        await start_phones(user)
        phone = await join(user, "Rude", "AXBBAXXB")
        await user.press("p")
        await user.sees("Rude 8")
        await user.press("n B a t s enter")
        await user.until(lambda: phone.send().get("name") == "Bats")
        await user.paste("Bats: AXBBAXXBAA\nPaper: AXB")
        await user.press("enter")
        await user.sees("Bats 10", "Paper 3")
        assert [phone.send()["state"], phone.send("X")["state"]] == ["owner", "owner"]
    assert [game.outcomes for game in saved_games(folder)] == ["AXBBAXXBAAX"]


async def test_the_laptop_takes_a_game_applies_late_changes_and_returns_it(folder, loopback):
    async with running(folder) as user:
        await start_phones(user)
        phone = await join(user, "Owls", "AXBB")
        await user.press("p")
        await user.sees("Owls 4")
        await user.press("l")
        await user.sees("Take this game from its phone?")
        await user.press("escape")
        assert phone.send()["state"] == "owner"
        await user.press("l enter")
        await user.sees("4 / 100")
        assert phone.send("XA")["state"] == "taken"
        await user.press("f5 p")
        await user.sees("!Owls 4/100 on laptop", "or a line differs")
        await user.press("m")
        await user.sees("Late changes for Owls", "2 rounds after round 4")
        await user.press("enter")
        await user.sees("Owls 6/100 on laptop", "h gives this game back")
        await user.press("h")
        reply = phone.send()
        assert (reply["state"], reply["rounds"]) == ("owner", "AXBBXA")


async def test_a_line_finds_its_game_under_a_name_with_joiners(folder, loopback):
    family = "\N{MAN}\u200d\N{WOMAN}\u200d\N{GIRL}"
    async with running(folder) as user:
        await start_phones(user)
        await join(user, family, "AX")
        await user.press("p")
        await user.sees("phone-01.json: 2 rounds")
        await user.paste(f"{family}: AXBB")
        await user.press("enter")
        assert [game.outcomes for game in saved_games(folder)] == ["AXBB"]


@pytest.mark.posix
@pytest.mark.browser
def test_the_app_is_killed_and_started_again_in_mid_game(folder):
    command = (*APP, "class", "results", "--phones", "--host", HOST)
    with open_chromium() as chromium:
        with Terminal(*command, "--port", "0", "--rounds", "60", cwd=folder) as terminal:
            terminal.wait_for("Observers")
            url = re.search(r"http://\S+", terminal.text)[0]
            tab = open_phone(chromium, url.replace(HOST, NAME)).join("Owls")
            tab.tap("AXB").shows("Every round is on the laptop")
            tab.tap("A")
            terminal.process.kill()
        assert saved_games(folder / "results")[0].outcomes in ("AXB", "AXBA")
        tab.tap("X<BB").shows("Cannot reach the laptop", "6 / 60")

        with Terminal(*command, cwd=folder) as terminal:
            terminal.wait_for(url)
            terminal.wait_for("6/60 in touch")
            tab.shows("Every round is on the laptop")
            terminal.send(KEYS["f10"])
            while terminal.process.poll() is None and terminal.receive(10):
                pass
            assert terminal.process.wait(30) == 0
    assert [game.outcomes for game in saved_games(folder / "results")] == ["AXBABB"]
    assert [path.name for path in (folder / "results").glob("*[!p]")] == ["phone-01.json"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--phones", "--json"], "--json prints and exits"),
        (["--host", "my laptop"], "not an address"),
        (["--port", "70000"], "not a port"),
        (["--rounds", "2001"], "2,000 rounds"),
        (["--rounds", "0"], "1 round or more"),
    ],
)
def test_bad_flags_are_refused(rps, flags, cause):
    result = rps("class", ".", *flags)
    assert (result.code, cause in result.err) == (2, True)
