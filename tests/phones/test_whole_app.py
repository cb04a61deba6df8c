"""Phones with the board, the observer screen, and the real process."""

import asyncio
import re

import pytest

from rps_tui.phones import access, addresses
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
        assert not access.access_path(folder).exists()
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


async def test_a_live_game_is_renamed_corrected_and_completed_in_one_file(folder, loopback):
    async with running(folder) as user:
        await start_phones(user)
        phone = await join(user, "Rude", "AXBBAXXB")
        await user.sees("Rude 8/100")
        await user.press("n O w l s enter")
        await user.sees("Owls 8/100")
        assert saved_games(folder)[0].name == "Owls"
        await user.press("p")
        await user.sees("Owls 8 2 3 3")

        await user.press("l ctrl+e")
        await asyncio.to_thread(phone.send, "AA")
        await user.press("home B enter")
        await user.sees("10 / 100")
        assert (await asyncio.to_thread(phone.send, "X"))["outcomes"] == "BXBBAXXBAAX"

        await user.press("f5")
        await user.sees("Owls 11")
        await user.press("n B a t s enter")
        await user.until(lambda: phone.send().get("name") == "Bats")
        await user.paste("Bats: BXBBAXXBAAXBB\nPaper: AXB")
        await user.press("enter")
        await user.sees("Bats 13", "Paper 3")
    assert [game.outcomes for game in saved_games(folder)] == ["BXBBAXXBAAXBB"]


async def test_rounds_that_a_correction_set_aside_are_marked_and_put_back(folder, loopback):
    async with running(folder) as user:
        await start_phones(user)
        phone = await join(user, "Owls", "AXBB")
        await user.press("p")
        await user.sees("Owls 4")
        await user.press("l backspace")
        assert (await asyncio.to_thread(phone.send, "XA"))["setAside"] == "XA"
        phone.message |= {"start": 6, "base": "AXB", "taps": ""}
        await asyncio.to_thread(phone.send, "BB")
        await user.press("f5 p")
        await user.sees("!Owls 5/100", "set aside 2 rounds")
        await user.press("p l")
        await user.sees("5 / 100")
        await user.press("ctrl+e u enter")
        reply = await asyncio.to_thread(phone.send)
        assert (reply["outcomes"], reply["setAside"]) == ("AXBXABB", "")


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
        with Terminal(*command, "--port", "0", cwd=folder) as terminal:
            terminal.wait_for("Observers")
            url = re.search(r"http://\S+", terminal.text)[0]
            tab = open_phone(chromium, url.replace(HOST, NAME)).join("Owls")
            tab.tap("AXB").shows("Every round is on the laptop")
            tab.tap("A")
            terminal.process.kill()
        assert saved_games(folder / "results")[0].outcomes in ("AXB", "AXBA")
        tab.tap("X<BB").shows("Cannot reach the laptop", "6 / 100")

        with Terminal(*command, cwd=folder) as terminal:
            terminal.wait_for(url)
            terminal.wait_for("6/100 in touch")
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
    ],
)
def test_bad_flags_are_refused(rps, flags, cause):
    result = rps("class", ".", *flags)
    assert (result.code, cause in result.err) == (2, True)
