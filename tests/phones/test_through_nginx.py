"""--url through a real nginx with TLS, on loopback."""

import random
import re
from contextlib import ExitStack

import pytest

from rps_tui.phones.server import PhoneServer
from tests.conftest import ROOT
from tests.phones.browser import open_phone
from tests.phones.clients import class_id_at, saved_games, wait_until
from tests.phones.proxy import KEEPS_PREFIX, STRIPS_PREFIX, ProxiedPhone, Proxy
from tests.terminal import APP, Terminal

pytestmark = [pytest.mark.posix, pytest.mark.nginx, pytest.mark.browser]


@pytest.fixture
def proxy(tmp_path_factory):
    return Proxy(tmp_path_factory.mktemp("nginx"))


@pytest.fixture
def open_page(chromium):
    """Opens an address on a new phone, which accepts the proxy's home-made certificate."""
    yield lambda url: open_phone(chromium, url, ignore_https_errors=True)
    for context in chromium.contexts:
        context.close()


@pytest.mark.parametrize("rule", [STRIPS_PREFIX, KEEPS_PREFIX], ids=["strips", "keeps"])
def test_a_page_logs_through_the_proxy_and_through_a_restart(class_folder, proxy, open_page, rule):
    def saved():
        return [game.outcomes for game in saved_games(class_folder)]

    server = PhoneServer(class_folder, port=0, url=proxy.url)
    with ExitStack() as stack:
        stack.callback(lambda: server.stop())
        stack.enter_context(proxy.passing_to(server.port, rule))
        url = proxy.url + server.store.access.code
        owls = open_page(url).join("Owls").type("axb")
        wait_until(lambda: saved() == ["AXB"])
        open_page(url + "/").join("Bats").type("bb")
        wait_until(lambda: saved() == ["AXB", "BB"])
        open_page(proxy.url + "wrong").shows("not the class's address")

        server.stop()  # The proxy now answers with an error page of its own.
        owls.type("a").shows("Cannot reach")
        server = PhoneServer(class_folder, url=proxy.url)
        wait_until(lambda: saved() == ["AXBA", "BB"])


def test_the_manual_shows_the_rule_that_is_tested():
    manual = (ROOT / "docs" / "public-address.md").read_text("utf-8")
    assert STRIPS_PREFIX.format(port=8765) in manual


def test_50_groups_go_from_prediction_to_reveal_with_no_answer_typed(folder, proxy, open_page, rps):
    rng = random.Random(1)
    games = {f"g{i:02}": "".join(rng.choices("AXB", k=60)) for i in range(50)}
    answers = {name: [rng.randrange(1, 60) for _ in range(3)] for name in games}
    on_pages, scripted = list(games)[:2], list(games)[2:]
    command = ("class", "results", "--phones", "--url", proxy.url, "--port", "0", "--rounds", "60")
    with ExitStack() as stack:
        terminal = stack.enter_context(Terminal(*APP, *command, cwd=folder))
        terminal.wait_for("requests on to")
        terminal.wait_for("F10 Quit")
        port = int(re.search(r"http://127\.0\.0\.1:(\d+)", terminal.text)[1])
        url, code = re.search(rf"{proxy.url}(\w+)", terminal.text).group(0, 1)
        stack.enter_context(proxy.passing_to(port))

        def send(phone, taps="", **fields):
            terminal.read(0)  # The app would wait for a terminal that nobody reads.
            return phone.send(taps, **fields)

        class_id = class_id_at(port, code)
        phones = {name: ProxiedPhone(proxy, code, class_id, name) for name in scripted}
        tabs = {name: open_page(url) for name in on_pages}
        for name, phone in phones.items():
            send(phone, prediction=answers[name][0])
        for name, tab in tabs.items():
            tab.fill("Prediction", str(answers[name][0])).join(name)
        terminal.wait_for("50 predicted, 0 guessed")

        for name, phone in phones.items():
            send(phone, games[name])
        for name, tab in tabs.items():
            tab.type(games[name].lower())
        terminal.wait_for("50 of 50 finished")

        for name, phone in phones.items():
            send(phone, guess=answers[name][1])
        for name, tab in tabs.items():
            tab.fill("Guess", str(answers[name][1])).press("Send")
        terminal.wait_for("50 guessed, 0 told")

        terminal.send("e")
        terminal.wait_for("Begin the reveal?")
        terminal.send("\r")
        for name, phone in phones.items():
            wait_until(lambda phone=phone: send(phone).get("revealed"))
            send(phone, told={"sequence": 1, "cards": "I2,I1", "change": answers[name][2]})
        for name, tab in tabs.items():
            tab.tell("B was free").fill("Caught on after", str(answers[name][2])).press("Send")
        terminal.wait_for("50 told")
        for phone in phones.values():
            wait_until(lambda phone=phone: send(phone).get("picture"), 90)
        for tab in tabs.values():
            tab.shows("The class:")

    assert {game.name: game.outcomes for game in saved_games(folder / "results")} == games
    groups = rps("class", "results", "--json").json["groups"]
    found = {g["name"]: [g["prediction"], g["guess"], g["truth"]["change"]] for g in groups}
    assert found == answers
    assert {group["truth"]["cards"] for group in groups} == {"I2,I1"}
