import json
import os
import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from rps_tui.errors import UserError
from rps_tui.game.session import Undone
from rps_tui.phones import access, routes, server, store, throttle
from rps_tui.phones.server import PhoneServer
from tests.phones.clients import HOST, disk_full, edit_by_hand, request, wait_until


def test_taps_are_on_disk_when_they_are_acknowledged(laptop):
    reply = laptop.phone().send("AXB<?")
    assert (reply["status"], reply["taps"], reply["outcomes"]) == (200, 5, "AX?")
    assert [(game.name, game.outcomes) for game in laptop.games] == [("Owls", "AX?")]


def test_one_request_sent_many_times_at_once_joins_and_counts_once(laptop):
    phone = laptop.phone()
    phone.message["taps"] = "AXB"
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: phone.send()["outcomes"], range(8)))
    assert (replies, len(laptop.games)) == (["AXB"] * 8, 1)


def test_two_groups_with_one_name_stay_two(laptop):
    for name in ("Owls", " owls\u200b", "Owls"):
        laptop.phone(name).send("AXB")
    assert [game.name for game in laptop.games] == ["Owls", "owls (2)", "Owls (3)"]
    assert len({game.phone for game in laptop.games}) == 3


@pytest.mark.parametrize("name", ["../../up", "C:\\con", "<b>[red]=1", "a\x1b[2J\ud800"])
def test_a_name_never_chooses_a_path(laptop, name):
    assert laptop.phone(name).send("A")["status"] == 200
    assert [path.name for path in laptop.folder.parent.rglob("*.json")] == ["phone-01.json"]
    assert laptop.games[0].name.isprintable()


@pytest.mark.parametrize(("name", "cause"), [("\u202e ", "Type a name"), ("x" * 41, "40 char")])
def test_an_empty_or_long_name_is_refused(laptop, name, cause):
    assert cause in laptop.phone(name).send()["error"]
    assert laptop.games == []


def test_a_restart_keeps_the_address_and_the_phones(laptop):
    phone, url = laptop.phone(), laptop.server.url(HOST)
    phone.send("AX")
    laptop.restart()
    assert laptop.server.url(HOST) == url
    assert [(group.name, group.in_touch) for group in laptop.store.groups()] == [("Owls", False)]
    assert phone.send("B")["outcomes"] == "AXB"
    assert laptop.store.groups()[0].in_touch


def test_nothing_in_the_folder_lets_anyone_in(laptop):
    phone = laptop.phone()
    phone.send("AXB")
    everything = b"".join(path.read_bytes() for path in laptop.folder.iterdir()).decode()
    assert phone.message["secret"] not in everything
    assert laptop.store.access.code not in everything
    assert phone.message["secret"] not in access.access_path(laptop.folder).read_text("utf-8")
    stranger = laptop.phone(code=laptop.games[0].phone)
    stranger.message["secret"] = laptop.games[0].phone * 2
    assert stranger.send("BBBB")["status"] == 403


@pytest.mark.posix
def test_only_the_user_can_read_the_code(laptop):
    path = access.access_path(laptop.folder)
    assert [each.stat().st_mode & 0o777 for each in (path.parent, path)] == [0o700, 0o600]


def test_a_damaged_record_is_named_and_left_alone(class_folder):
    path = access.access_path(class_folder)
    access.make_private_directory(path)
    path.write_bytes(b'{"version": 1, "co')
    with pytest.raises(UserError, match="Delete it to start with a new code"):
        PhoneServer(class_folder, HOST, 0)
    assert path.read_bytes() == b'{"version": 1, "co'


def test_a_version_1_record_opens_whole(request):
    """Never edit that file: every later version must open it."""
    record = access.load(request.path.with_name("access-v1.json"))
    assert (record.code, record.port, record.joining_open) == ("examplecde", 8765, False)
    assert record.game_files[record.phones["digest"]] == "phone-01.json"


def test_a_new_code_or_closed_joining_stops_only_newcomers(laptop):
    joined, old_code = laptop.phone(), laptop.store.access.code
    joined.send("A")
    laptop.store.change_code()
    assert "no longer in use" in laptop.phone("Late", old_code).send()["error"]
    status, page, _ = laptop.get(f"/{old_code}")
    assert (status, "Group name" in page, laptop.store.access.code in page) == (410, True, False)
    laptop.store.remember(joining_open=False)
    assert "closed" in laptop.phone("Late").send()["error"]
    assert joined.send("X")["outcomes"] == "AX"
    assert len(laptop.games) == 1


def test_a_handover_works_once_and_shuts_the_old_phone_out(laptop):
    old = laptop.phone()
    old.send("AXB")
    laptop.store.remember(joining_open=False)
    code = laptop.store.offer_handover(laptop.games[0].phone)
    assert laptop.phone("Whoever", code).send()["outcomes"] == "AXB"
    laptop.restart()
    assert laptop.phone("Third", code).send()["status"] == 403
    laptop.store.remember(joining_open=True)
    assert "taken over" in old.send("AAA")["error"]
    assert [(game.name, game.outcomes) for game in laptop.games] == [("Owls", "AXB")]


def test_a_removed_group_stays_out_until_its_file_is_put_back(laptop):
    phone = laptop.phone("Rude")
    phone.send("AX")
    moved = laptop.store.remove(laptop.games[0].phone)
    assert (phone.send("B")["status"], laptop.games, laptop.store.groups()) == (410, [], [])
    laptop.phone("Next").send()
    moved.rename(laptop.folder / moved.name)
    assert phone.send()["outcomes"] == "AXB"
    assert [game.name for game in laptop.games] == ["Rude", "Next"]


def test_a_renamed_file_is_followed_and_a_copy_is_not(laptop):
    phone, path = laptop.phone(), laptop.folder / "phone-01.json"
    phone.send("AX")
    path = path.rename(laptop.folder / "owls.json")
    assert phone.send("B")["outcomes"] == "AXB"
    shutil.copy(path, laptop.folder / "owls (conflicted copy).json")
    laptop.restart()
    phone.send("A")
    assert json.loads(path.read_bytes())["outcomes"] == "AXBA"


def test_a_file_that_is_in_the_way_is_not_replaced(laptop):
    (laptop.folder / "phone-01.json").write_bytes(b"notes")
    assert laptop.phone().send("A")["status"] == 200
    assert (laptop.folder / "phone-01.json").read_bytes() == b"notes"


def test_a_correction_by_hand_overtakes_unsent_taps(laptop):
    phone = laptop.phone()
    phone.send("AX")
    edit_by_hand(laptop.folder / "phone-01.json", outcomes="AXXX")
    assert phone.send("BB")["outcomes"] == "AXXX"
    assert laptop.games[0].undone == (Undone(2, "BB"),)


def test_a_correction_saved_during_our_own_write_is_not_overwritten(laptop, monkeypatch):
    phone, fsync = laptop.phone(), os.fsync
    phone.send("AX")

    def save_in_an_editor(descriptor):
        monkeypatch.setattr(os, "fsync", fsync)
        edit_by_hand(laptop.folder / "phone-01.json", outcomes="XX")

    monkeypatch.setattr(os, "fsync", save_in_an_editor)
    assert phone.send("B")["outcomes"] == laptop.games[0].outcomes == "XXB"


def test_a_damaged_file_is_left_alone_and_named(laptop):
    phone, path = laptop.phone(), laptop.folder / "phone-01.json"
    phone.send("AX")
    whole = path.read_bytes()
    path.write_bytes(whole[:30])
    assert (phone.send("B")["status"], path.read_bytes()) == (503, whole[:30])
    assert "phone-01.json: this session is damaged" in laptop.store.groups()[0].problem
    path.write_bytes(whole)
    assert (phone.send()["outcomes"], laptop.store.groups()[0].problem) == ("AXB", None)


def test_a_full_disk_acknowledges_nothing_and_catches_up(laptop, monkeypatch):
    first, second = laptop.phone("First"), laptop.phone("Second")
    first.send("A")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", disk_full)
        assert [first.send("X")["status"], second.send("B")["status"]] == [503, 503]
    assert "no space" in laptop.store.groups()[0].problem
    assert "no space" in laptop.store.joining_problem
    assert [first.send()["outcomes"], second.send()["outcomes"]] == ["AX", "B"]


def test_a_stop_half_way_through_joining_makes_one_game(laptop, monkeypatch):
    phone = laptop.phone()
    with monkeypatch.context() as patch:
        patch.setattr(access, "save", disk_full)
        assert phone.send("A")["status"] == 503
    laptop.server.stop()
    laptop.server = PhoneServer(laptop.folder, HOST, laptop.port)
    laptop.phone("Other").send("X")
    assert phone.send()["name"] == "Owls"
    assert sorted(game.outcomes for game in laptop.games) == ["A", "X"]


def test_the_planned_length_reaches_old_and_new_phones(laptop):
    first = laptop.phone()
    first.send("A")
    laptop.store.set_planned(60)
    assert [first.send()["planned"], laptop.phone().send()["planned"]] == [60, 60]


def test_a_silent_phones_progress_follows_its_file(laptop):
    laptop.phone().send("A")
    laptop.restart()
    edit_by_hand(laptop.folder / "phone-01.json", outcomes="AXB")
    wait_until(lambda: laptop.store.groups()[0].rounds == 3)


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
        assert (status, "Scan the code" in body) == (404, True)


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
    phone.message["base"] = "A" * 2000
    assert phone.send("<A" * 2500)["status"] == 200


def test_one_phone_that_calls_too_often_is_refused_alone(laptop, monkeypatch):
    monkeypatch.setattr(throttle, "monotonic", lambda: 0)
    eager, calm = laptop.phone("Eager"), laptop.phone("Calm")
    assert [eager.send()["status"] for _ in range(42)] == [200] * 40 + [429] * 2
    assert calm.send("A")["status"] == 200
    monkeypatch.setattr(throttle, "monotonic", lambda: 0.1)
    assert [eager.send()["status"] for _ in range(2)] == [200, 429]


def test_one_address_cannot_fill_the_class(laptop, monkeypatch):
    monkeypatch.setattr(throttle, "monotonic", lambda: 0)
    monkeypatch.setattr(routes, "_peer", lambda request: "192.0.2.7")
    assert [laptop.phone().send()["status"] for _ in range(21)] == [200] * 20 + [429]
    monkeypatch.setattr(routes, "_peer", lambda request: "192.0.2.8")
    assert laptop.phone().send()["status"] == 200


def test_a_full_class_refuses_the_next_group(laptop, monkeypatch):
    monkeypatch.setattr(store, "GROUPS", store.Limit(2, "groups on phones"))
    replies = [laptop.phone().send() for _ in range(3)]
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


def test_a_busy_port_is_passed_over_only_until_phones_have_joined(class_folder, monkeypatch):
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


def test_one_class_has_one_server(laptop):
    with pytest.raises(UserError, match="another rps-tui"):
        PhoneServer(laptop.folder, HOST, 0)


def test_stopping_leaves_only_the_sessions(laptop):
    laptop.phone().send("A")
    laptop.server.stop()
    assert [path.name for path in laptop.folder.iterdir()] == ["phone-01.json"]
