import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from rps_tui.errors import UserError
from rps_tui.limits import Limit
from rps_tui.phones import joining, routes, server, throttle
from rps_tui.phones.server import PhoneServer
from tests.phones.clients import HOST, request


def test_only_the_page_is_served(laptop):
    laptop.phone().send("AXB")
    code = laptop.store.access.code
    for path in (f"/{code}", f"/{code.upper()}/", f"/{code}?from=chat"):
        assert laptop.get(path)[0] == 200
    for path in (
        "/",
        "/sync",
        "/phone-01.json",
        f"/{code}/../phone-01.json",
        f"/{code[1:]}",
        "/%ff",
    ):
        status, body, _ = laptop.get(path)
        assert (status, "Scan the code" in body, "viewport" in body) == (404, True, True)


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://other.test"}, {"Origin": "null"}, {"Content-Type": "text/plain"}],
)
def test_other_sites_cannot_post(laptop, headers):
    assert (laptop.phone().send("A", headers)["status"], laptop.games) == (403, [])
    status, _, answered = request(laptop.port, "OPTIONS", "/sync", headers=headers)
    assert (status, answered["Access-Control-Allow-Origin"]) == (405, None)


def test_wrong_guesses_are_slow_and_lock_nobody_out(laptop, monkeypatch):
    monkeypatch.setattr(routes, "WRONG_CODE_SECONDS", 0.3)

    def guess(number):
        started = time.monotonic()
        if number % 2:
            assert laptop.get(f"/guess{number}")[0] == 404
        else:
            assert laptop.phone(code=f"guess{number}").send()["status"] == 403
        return time.monotonic() - started

    with ThreadPoolExecutor(20) as pool:
        waits = pool.map(guess, range(20))
        assert laptop.phone().send("A")["status"] == 200
    assert min(waits) > 0.25


@pytest.mark.parametrize("body", [b" " * 9000, iter([b" " * 3000] * 3)], ids=["whole", "chunked"])
def test_a_large_request_is_refused(laptop, body):
    status, text, _ = request(
        laptop.port, "POST", "/sync", body, {"Content-Type": "application/json"}
    )
    assert (status, "8,192 bytes" in text) == (413, True)


def test_the_longest_game_fits_in_a_request(laptop):
    phone = laptop.phone("\N{OWL}" * 40)
    assert phone.send("A" * 2000, saved="B" * 2000)["status"] == 200


def test_one_phone_that_calls_too_often_is_refused_alone(laptop, monkeypatch):
    monkeypatch.setattr(throttle, "monotonic", lambda: 0)
    eager, calm = laptop.phone("Eager"), laptop.phone("Calm")
    assert [eager.send()["status"] for _ in range(42)] == [200] * 40 + [429] * 2
    assert calm.send("A")["status"] == 200
    monkeypatch.setattr(throttle, "monotonic", lambda: 0.1)
    assert [eager.send()["status"] for _ in range(2)] == [200, 429]


def test_200_groups_join_at_once_from_one_address(laptop, monkeypatch):
    monkeypatch.setattr(throttle, "monotonic", lambda: 0)
    assert [laptop.phone(f"g{i}").send()["status"] for i in range(200)] == [200] * 200


def test_joining_is_limited_on_loopback_too_whatever_headers_say(laptop, monkeypatch):
    monkeypatch.setattr(throttle, "monotonic", lambda: 0)
    monkeypatch.setattr(joining, "_NEWCOMERS_AT_ONCE", 2)
    laptop.restart()
    replies = [
        laptop.phone(f"g{i}").send("", {"X-Forwarded-For": f"192.0.2.{i}"}) for i in range(3)
    ]
    assert [reply["status"] for reply in replies] == [200, 200, 429]


def test_a_full_class_refuses_the_next_group(laptop, monkeypatch):
    monkeypatch.setattr(joining, "GROUPS", Limit(2, "groups on phones"))
    replies = [laptop.phone(name).send() for name in "abc"]
    assert [reply["status"] for reply in replies] == [200, 200, 400]
    assert "2 groups" in replies[2]["error"]


def test_idle_and_malformed_connections_stall_nobody_and_print_nothing(laptop, monkeypatch, capfd):
    monkeypatch.setattr(throttle, "MOST_CONNECTIONS", 5)
    with ExitStack() as stack:
        idle = [
            stack.enter_context(socket.create_connection((HOST, laptop.port))) for _ in range(9)
        ]
        idle[-1].sendall(b"not http\r\n\r\n")
        assert laptop.phone().send("A")["status"] == 200
        assert len(laptop.server._uvicorn.server_state.connections) <= 5
    assert capfd.readouterr() == ("", "")


def test_a_busy_port_is_skipped_only_until_phones_have_joined(class_folder, monkeypatch):
    with socket.create_server((HOST, 0)) as busy:
        port = busy.getsockname()[1]
        monkeypatch.setattr(server, "USUAL_PORTS", [port, 0])
        with pytest.raises(UserError, match=f"port {port} is busy.*--port"):
            PhoneServer(class_folder, HOST, port)
        started = PhoneServer(class_folder, HOST)
        started.stop()
        assert started.port != port


def test_phones_are_not_stranded_by_a_silent_change_of_port(laptop):
    laptop.phone().send("A")
    laptop.server.stop()
    with socket.create_server((HOST, laptop.port)), pytest.raises(UserError, match="know only"):
        PhoneServer(laptop.folder, HOST)


def test_the_listener_outlives_a_connection_that_is_reset_as_it_arrives(laptop, monkeypatch):
    accept, resets = socket.socket.accept, [ConnectionResetError()]

    def reset_once(listener):
        if resets:
            raise resets.pop()
        return accept(listener)

    monkeypatch.setattr(socket.socket, "accept", reset_once)
    assert laptop.phone().send("A")["status"] == 200
    assert resets == []  # Windows' usual loop, which has the fault, does not call accept.


def test_one_class_has_one_server(laptop):
    with pytest.raises(UserError, match="another rps-tui"):
        PhoneServer(laptop.folder, HOST, 0)


def test_stopping_leaves_only_the_sessions(laptop):
    laptop.phone().send("A")
    laptop.server.stop()
    assert [path.name for path in laptop.folder.iterdir()] == ["phone-01.json"]
