import asyncio
import os
import random
import re
import socket
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
import zxingcpp
from PIL import Image

from rps_tui.phones import addresses, routes, store
from rps_tui.phones.addresses import Address
from rps_tui.phones.options import PhoneOptions
from rps_tui.phones.server import PhoneServer
from rps_tui.ui.phones import advice, screen, table
from tests.phones.clients import HOST, Phone, class_id_at, disk_full, saved_games
from tests.ui.driver import running

WIFI, VPN = Address("192.168.100.200", "wlan0"), Address("10.8.0.2", "tun0")
OLD_URL, NEW_URL = "https://old.example/", "https://new.example/rps/"


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(routes, "REFUSAL_SECONDS", 0)
    monkeypatch.setattr(screen, "_ADDRESSES_EVERY_SECONDS", 0.1)


@pytest.fixture
def network(monkeypatch):
    """Made-up addresses for the screen to show, while the server listens on loopback alone."""
    found = [WIFI, VPN]
    monkeypatch.setattr(addresses, "own_addresses", lambda: list(found))
    monkeypatch.setattr(addresses, "ALL", HOST)
    return found


@asynccontextmanager
async def joining(folder, size=(80, 24), url=None):
    async with running(folder, size=size) as user:
        user.lesson.phone_options = PhoneOptions(HOST, 0, url=url)
        await user.press("p enter")
        await user.sees("Scan the code")
        yield user


def shown_url(user):
    return re.search(r"http://\S+", user.text)[0]


async def join(user, name, taps="", **fields):
    port, code = re.search(r":(\d+)/(\w+)", shown_url(user)).groups()
    phone = Phone(int(port), code, class_id_at(int(port), code), name, **fields)
    phone.reply = await asyncio.to_thread(phone.send, taps)
    return phone


def scan(user, light=False):
    """Photograph the screen, two pixels a cell, and read it as a phone that needs dark on light."""
    rows = []
    for strip in user.app.screen._compositor.render_strips():
        upper, lower = [], []
        for text, style, _ in strip:
            ink = brightness(style and style.color, 0 if light else 255)
            paper = brightness(style and style.bgcolor, 255 if light else 0)
            upper += [ink if glyph in "▀█" else paper for glyph in text]
            lower += [ink if glyph in "▄█" else paper for glyph in text]
        rows += [upper, lower]
    photo = Image.frombytes("L", (len(rows[0]), len(rows)), b"".join(map(bytes, rows)))
    photo = photo.resize((6 * photo.width, 6 * photo.height), Image.Resampling.NEAREST)
    return [code.text for code in zxingcpp.read_barcodes(photo, try_invert=False)]


def brightness(colour, default):
    return default if not colour or colour.is_default else sum(colour.get_truecolor()) // 3


@pytest.mark.parametrize("no_color", [False, True])
async def test_the_code_scans_in_every_look(folder, network, monkeypatch, no_color):
    if no_color:
        monkeypatch.setenv("NO_COLOR", "1")
    async with joining(folder) as user:
        url = shown_url(user)
        assert re.fullmatch(r"http://192\.168\.100\.200:\d+/\w{10}", url)
        for key, light in (("down", False), ("f7", True), ("f8", True), ("f7", False)):
            await user.press(key)
            await user.until(lambda light=light: scan(user, light) == [url])
        small = user.text.count("█")
        await user.pilot.resize_terminal(160, 45)
        await user.until(lambda: scan(user) == [url] and user.text.count("█") > 3 * small)
        await user.pilot.resize_terminal(50, 14)
        await user.sees("Enlarge", url)


async def test_it_shows_progress_but_no_outcome_and_stops_on_quitting(folder, monkeypatch):
    async with joining(folder) as user:
        await user.sees("Only this laptop")
        phone = await join(user, "[red]Owls[/", "AXB")
        await join(user, "Done", "AB" * 50)
        await user.sees("[red]Owls[/ 3/100 in touch", "Done 100/100 finished", "2 in touch")
        assert not re.search("AXB|ABAB|%|evidence", user.text)
        monkeypatch.setattr(store, "IN_TOUCH_SECONDS", 0)
        await user.sees("3/100 silent", "Done 100/100 silent")
        await user.press("p")
        assert (await asyncio.to_thread(phone.send, "A"))["rounds"] == "AXBA"
    with socket.create_server((HOST, phone.port)):
        pass


async def test_a_group_is_renamed_and_left_out_as_on_the_board(folder):
    async with joining(folder) as user:
        await join(user, "Owls")
        phone = await join(user, "Rude", "AX")
        await user.sees("Rude")
        await user.press("down n P o l i t e enter x")
        await user.sees("Polite 2/100 left out")
        reply = await asyncio.to_thread(phone.send, "B")
        assert (reply["name"], reply["leftOut"], reply["rounds"]) == ("Polite", True, "AXB")
        await user.press("u")
        await user.sees("Polite 3/100 in touch")
        assert [game.name for game in saved_games(folder)] == ["Owls", "Rude"]


async def test_h_agrees_only_to_the_chosen_request(folder):
    async with joining(folder) as user:
        url = shown_url(user)
        await join(user, "Owls", "AX")
        await user.sees("Owls")
        await user.press("h")
        await user.sees("o phone asks")
        first, second = [await join(user, "owls", asking=True) for _ in range(2)]
        numbers = [phone.reply["error"][-2:] for phone in (first, second)]
        await user.sees(*(f"?Owls asks phone {number}" for number in numbers))
        assert scan(user) == [url]
        await user.press("h")
        await user.sees("Choose the row")
        await user.press("down h")
        await user.sees(f"phone {numbers[1]} may log for Owls")
        assert [first.send()["state"], second.send()["state"]] == ["asking", "owner"]


async def test_it_shows_who_has_answered_and_never_what(folder, monkeypatch):
    async with joining(folder) as user:
        phone = await join(user, "Owls", "AXB" * 30, prediction=37, guess=59)
        await join(user, "Bats", "BXA")
        await user.sees("Owls 90/100 guessed", "1 predicted, 1 guessed")
        await user.press("e")
        await user.sees("Begin the reveal?")
        await user.press("enter")
        with monkeypatch.context() as patch:  # It has guessed, but now it must also tell.
            patch.setattr(store, "IN_TOUCH_SECONDS", 0)
            await user.sees("Owls 90/100 silent", "2 silent")
        told = {"sequence": 1, "cards": "I1,I2", "change": 43}
        await user.until(lambda: phone.send(told=told).get("picture"))
        await user.sees("Owls 90/100 told", "1 told")
        assert not re.search("37|59|43|free", user.text.replace(shown_url(user), ""))
        await user.press("u")
        await user.until(lambda: phone.send().get("revealed") is False)


async def test_a_game_that_comes_after_the_reveal_prompts_for_another(folder):
    async with joining(folder) as user:
        await join(user, "Owls", "AXB")
        await user.sees("Owls")
        await user.press("e enter")
        assert "e again" not in user.text
        await join(user, "Late", "BB")
        await user.sees("Press e again", "1 late game")
        await user.press("e enter")
        await user.until(lambda: "Late" in user.text and "e again" not in user.text)


async def test_two_phones_on_one_game_are_both_told(folder):
    async with joining(folder) as user:
        owls = await join(user, "Owls", "AXBBAXXBAB" * 6)
        await user.sees("Owls")
        bats = await join(user, "Bats", "AXBBAXXBAB" * 6)
        await user.sees("=Owls 60/100 a copy", "=Bats 60/100 a copy", "also there as Bats")
        assert [owls.send()["copy"], bats.send()["copy"]] == ["Bats", "Owls"]
        await user.press("x")
        await user.sees("Owls 60/100 left out", "Bats 60/100 in touch", "counts as Bats")
        assert "=Bats" not in user.text


async def test_joining_is_closed_the_code_changed_and_the_rounds_planned(folder):
    async with joining(folder) as user:
        first, phone = shown_url(user), await join(user, "Owls")
        await user.press("j")
        await user.sees("Joining is closed")
        await user.sees("To replace a phone")
        assert scan(user) == [first]
        assert (await join(user, "Late")).reply["state"] == "closed"
        await user.press("j c enter r 0 enter")
        await user.sees("1 round or more")
        await user.press("backspace 6 0 enter")
        await user.sees("Owls 0/60")
        assert scan(user) == [shown_url(user)] != [first]
        assert (await asyncio.to_thread(phone.send))["planned"] == 60


async def test_it_advises_on_the_network(folder, network, monkeypatch):
    async with joining(folder) as user:
        await user.press("a")
        await user.sees("http://10.8.0.2:", "tun0")
        monkeypatch.setattr(advice, "ADVISE_AFTER_SECONDS", 0)
        await user.sees("No phone has got through", "Firewall", "hotspot", "Paper always works")
        await join(user, "Owls")
        await user.until(lambda: "Firewall" not in user.text)
        network.clear()
        await user.sees("on no network", "address has changed")
        network.append(WIFI)
        await user.sees("http://192.168.100.200:")


async def test_a_full_disk_shows_and_the_code_still_scans(folder, monkeypatch):
    async with joining(folder) as user:
        phone = await join(user, "Owls")
        monkeypatch.setattr(os, "fsync", disk_full)
        await asyncio.to_thread(phone.send, "A")
        await user.sees("Owls 0/100 NOT SAVED", "no space left on device")
        assert scan(user) == [shown_url(user)]


def listed(user):
    return re.findall(r"(g\d\d) +\d+/100", user.text)


async def test_a_large_room_shows_its_counts_and_its_stragglers(folder, monkeypatch):
    monkeypatch.setattr(table, "STILL_SECONDS", 0)
    rng, silent = random.Random(1), set()
    played = {f"g{i:02}": 100 for i in range(50)} | {"g31": 70, "g44": 12, "g47": 90}
    async with joining(folder) as user:
        phones = {}
        for i, (name, n) in enumerate(played.items()):
            guess = 40 if i < 30 else None
            phones[name] = await join(user, name, rng.choices("AXB", k=n), guess=guess)
            await user.sees("g00")  # So the cursor is on that row.
        groups = store.PhoneStore.groups
        monkeypatch.setattr(
            store.PhoneStore,
            "groups",
            lambda self: [replace(g, in_touch=g.name not in silent) for g in groups(self)],
        )
        silent.add("g47")
        await user.sees("47 of 50 finished, 1 silent", "30 guessed, 0 told")
        await user.until(lambda: listed(user)[:5] == ["g00", "g47", "g44", "g31", "g30"])
        assert scan(user) == [shown_url(user)]

        monkeypatch.setattr(table, "STILL_SECONDS", 60)
        await user.press("down down")
        await asyncio.to_thread(phones["g44"].send, "A" * 88, guess=20)
        await user.sees("g44 100/100 guessed")
        assert listed(user)[:4] == ["g00", "g47", "g44", "g31"]  # Nothing moves just after a key.
        monkeypatch.setattr(table, "STILL_SECONDS", 0)
        await user.until(lambda: listed(user)[:4] == ["g47", "g31", "g44", "g30"])
        await user.press("x")
        await user.sees("g44 100/100 left out", "47 of 49 finished")


async def test_the_tips_for_phones_stay_while_groups_join(folder):
    async with joining(folder) as user:
        await join(user, "Owls")
        await user.sees("Owls", "iPhone: use the Camera app", "turn mobile data off")


async def test_the_longest_public_address_that_is_promised_scans_at_80x24(folder, monkeypatch):
    url = f"https://{'a' * 51}.example/"
    assert len(url) == 68
    async with running(folder) as user:
        user.lesson.phone_options = PhoneOptions(port=0, url=url)
        await user.press("p")
        await user.sees("for your proxy or tunnel")
        await user.press("enter")
        await user.sees("mobile data", "Your proxy", "http://127.0.0.1:", "Camera app")
        assert scan(user) == [re.search(rf"{url}\w{{10}}", user.text)[0]]
        monkeypatch.setattr(advice, "ADVISE_AFTER_SECONDS", 0)
        await user.sees("No phone has got through", "Your proxy")
        assert "Firewall" not in user.text


@pytest.mark.parametrize(
    ("before", "now", "said"),
    [
        (OLD_URL, NEW_URL, f"1 phone joined at {OLD_URL} Start again with that --url"),
        (OLD_URL, None, f"1 phone joined at {OLD_URL} Start again with that --url"),
        (None, NEW_URL, "1 phone joined at this laptop's address Start again without --url"),
        (OLD_URL, OLD_URL, ""),
    ],
)
async def test_it_says_when_phones_joined_at_another_address(folder, before, now, said):
    server = PhoneServer(folder, HOST, 0, url=before)
    Phone(server.port, server.store.access.code, server.store.access.class_id).send("AXB")
    server.stop()
    async with joining(folder, url=now) as user:
        await user.sees("Owls 3/100 silent")
        beside_the_code = " ".join(" ".join(row[40:] for row in user.text.splitlines()).split())
        assert ("address has changed" in beside_the_code) == bool(said)
        assert said in beside_the_code


async def test_a_new_phone_goes_on_after_the_old_phones_line_in_a_form(folder):
    async with joining(folder) as user:
        await join(user, "Owls", "AXB", id="5c1e09a7b2d4")
        (folder / "form.txt").write_text("Owls: AXBBB # id=5c1e09a7b2d4 v=9")
        await user.sees("Owls 5/100")
        new = await join(user, "Owls", asking=True)
        await user.sees("asks")
        await user.press("h")
        await user.sees("Agreed")
        assert (await asyncio.to_thread(new.send))["rounds"] == "AXBBB"
        (folder / "later.txt").write_text("Owls: AXBBBXX # id=5c1e09a7b2d4 v=11")
        await user.sees("!Owls 5/100")


async def test_pasted_lines_press_no_keys(folder):
    async with joining(folder) as user:
        await join(user, "Owls")
        await user.sees("Owls")
        await user.paste_as_keys("Owls: BBBX\nFoxes: AX\n")
        await user.sees("Paste lines on the board", "Owls 0/100")
