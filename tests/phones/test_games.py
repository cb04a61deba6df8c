import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rps_tui.errors import UserError
from rps_tui.files import phone_games, sessions
from rps_tui.game.session import Session, Truth
from rps_tui.limits import Limit
from rps_tui.phones import access, joining, protocol
from rps_tui.phones.server import PhoneServer
from tests.phones.clients import HOST, disk_full, edit_by_hand, saved_games, suggested, wait_until


def record_of(laptop):
    return access.find(laptop.folder, [game.game_id for game in laptop.games])[0]


def test_taps_are_on_disk_when_they_are_acknowledged(laptop):
    reply = laptop.phone().send("AXB<?")
    assert (reply["status"], reply["sequence"], reply["rounds"]) == (200, 5, "AX?")
    assert [(game.name, game.outcomes) for game in laptop.games] == [("Owls", "AX?")]


def test_one_request_sent_many_times_at_once_joins_and_counts_once(laptop):
    phone = laptop.phone()
    phone.tap("AXB")
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: phone.send()["rounds"], range(8)))
    assert (replies, len(laptop.games)) == (["AXB"] * 8, 1)


def test_a_taken_name_is_refused_whoever_gave_it(laptop):
    laptop.phone("Owls").send("AXB")
    laptop.follow_class(lambda classroom: classroom.rename(classroom.state.groups[0].id, "Bats"))
    for name in ("Owls", " owls\u200b", "BATS"):
        assert laptop.phone(name).send()["state"] == "nameTaken"
    laptop.phone("Ann's").send()
    assert laptop.phone("Ann’s").send()["state"] == "nameTaken"
    assert (len(laptop.games), laptop.server.joining.requests()) == (2, [])


def test_an_observer_renames_their_game_and_the_instructors_name_wins(laptop):
    phone = laptop.phone("Owsl")
    phone.send()
    laptop.phone("Bats").send()
    faults = {"Owls": "", "bats": "Another group is called bats."}
    faults[""] = "A name has 1 to 40 characters."
    for number, (name, fault) in enumerate(faults.items(), 1):
        reply = phone.send(name=name, renaming=True, sequence=number)
        assert (reply["name"], reply["nameFault"]) == ("Owls", fault)
    laptop.follow_class(lambda classroom: classroom.rename(classroom.state.groups[0].id, "Kind"))
    reply = phone.send(name="Rude", renaming=True, sequence=9)
    assert (reply["name"], reply["nameFault"]) == ("Kind", "The instructor has named your group.")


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
    assert phone.send("B")["rounds"] == "AXB"
    assert laptop.store.groups()[0].in_touch


def test_nothing_in_the_folder_lets_anyone_in(laptop):
    phone = laptop.phone()
    phone.send("AXB")
    everything = b"".join(path.read_bytes() for path in laptop.folder.iterdir()).decode()
    assert phone.message["secret"] not in everything
    assert laptop.store.access.code not in everything
    assert phone.message["secret"] not in record_of(laptop).read_text("utf-8")
    stranger = laptop.phone(code=laptop.games[0].game_id)
    stranger.message["secret"] = laptop.games[0].game_id * 2
    assert stranger.send("BBBB")["status"] == 403


@pytest.mark.posix
def test_only_the_user_can_read_the_code(laptop):
    path = record_of(laptop)
    assert [each.stat().st_mode & 0o777 for each in (path.parent, path)] == [0o700, 0o600]


def test_a_damaged_record_is_named_and_left_alone(class_folder):
    path, _ = access.find(class_folder, [])
    path.write_bytes(b'{"version": 1, "co')
    with pytest.raises(UserError, match="Delete it to start with a new code"):
        PhoneServer(class_folder, HOST, 0)
    assert path.read_bytes() == b'{"version": 1, "co'


def test_a_class_of_release_2_opens_whole_and_as_taken_by_the_laptop(laptop, tmp_path):
    """Never edit those files: every later version must open them."""
    old = shutil.copytree(Path(__file__).with_name("release-2.0"), tmp_path / "old")
    (old / "access.json").rename(record_of(laptop).with_name("0" * 32 + ".json"))
    laptop.restart(old)
    record = laptop.store.access
    assert (record.class_id, record.code, record.planned) == ("8cf2a6e3f397bafc", "gwp6ax2ks5", 60)
    assert record.old_codes == ("3q97y5m9y3", "wsp8fhhxd8")
    phone = laptop.phone(secret="a" * 32, rounds="AX?ABX", sequence=1)
    assert (phone.send()["state"], suggested(laptop.games[0])) == ("taken", "AX?ABX")
    laptop.store.hand_over(laptop.games[0].game_id)
    assert [phone.send()["rounds"], phone.send("B")["rounds"]] == ["AX?AB", "AX?ABB"]
    assert laptop.phone(secret="c" * 32).send()["name"] == "Bats"


def test_a_moved_class_keeps_its_code_and_its_phones(laptop):
    phone, url = laptop.phone(), laptop.server.url(HOST)
    phone.send("AX")
    moved = laptop.folder.rename(laptop.folder.with_name("moved"))
    assert (phone.send("B")["status"], laptop.folder.exists()) == (503, False)
    laptop.restart(moved)
    assert (laptop.server.url(HOST), phone.send()["rounds"], len(laptop.games)) == (url, "AXB", 1)


@pytest.mark.parametrize("name", ["class", "emptied copy"])
def test_a_folder_without_the_games_is_a_new_class(laptop, name):
    phone, unjoined, code = laptop.phone(), laptop.phone("Late"), laptop.store.access.code
    phone.send("AX")
    archive = laptop.folder.rename(laptop.folder.with_name("last week"))
    archive.with_name(name).mkdir()
    laptop.restart(archive.with_name(name))
    assert laptop.store.access.code != code
    unjoined.message["code"] = laptop.store.access.code
    assert {phone.send("B")["state"], unjoined.send("A")["state"]} == {"otherClass"}
    assert laptop.games == []
    laptop.restart(archive)
    assert phone.send()["rounds"] == "AXB"


def test_a_new_code_or_closed_joining_stops_only_newcomers(laptop):
    joined, old_code = laptop.phone(), laptop.store.access.code
    joined.send("A")
    laptop.store.change_code()
    assert "no longer in use" in laptop.phone("Late", old_code).send()["error"]
    status, page, _ = laptop.get(f"/{old_code}")
    assert (status, "Group name" in page, laptop.store.access.code in page) == (410, True, False)
    laptop.store.remember(joining_open=False)
    assert "closed" in laptop.phone("Late").send()["error"]
    assert joined.send("X")["rounds"] == "AX"
    assert len(laptop.games) == 1


def test_a_hand_over_waits_for_the_instructor_and_keeps_late_rounds_and_a_late_guess(laptop):
    old, new = laptop.phone(), laptop.phone(asking=True)
    old.send("AX")
    laptop.store.remember(joining_open=False)
    reply = new.send()
    assert set(reply) == {"state", "error", "status"}
    assert reply["error"].endswith(f": {laptop.server.joining.requests()[0].number}")
    assert old.send("B")["state"] == "owner"
    laptop.agree()
    assert new.send()["rounds"] == "AXB"
    laptop.restart()
    assert new.send("X")["rounds"] == "AXBX"
    for _ in range(2):
        reply = old.send(rounds="AXBAA", sequence=5, guess=2)
        assert set(reply) == {"state", "error", "status", "late"}
    (game,) = laptop.games
    assert (game.outcomes, suggested(game), game.guess) == ("AXBX", "AXBAAX", 2)


def test_a_game_moves_only_to_a_phone_that_still_asks(laptop):
    old, new = laptop.phone(), laptop.phone(asking=True)
    old.send("AX")
    for owner, other, refusal in ((old, new, "nameTaken"), (new, old, "replaced")):
        other.send(asking=True)
        laptop.agree()
        assert owner.send("B")["state"] == "owner"
        assert other.send(asking=False)["state"] == refusal
        assert (laptop.server.joining.requests(), owner.send("A")["state"]) == ([], "owner")
        assert [other.send(asking=True)["state"], other.send()["state"]] == ["asking"] * 2
        laptop.agree()
        assert other.send()["state"] == "owner"
    assert laptop.games[0].outcomes == "AXBABA"


@pytest.mark.parametrize(
    ("saved", "kept"), [(b"AXBA", ("AXBA", "AXBAXX")), (b"AXBBA", ("AXBBAXX", None))]
)
def test_a_hand_over_loses_no_round_that_an_editor_has_just_saved_over(laptop, saved, kept):
    phone, path = laptop.phone(), laptop.folder / "phone-01.json"
    phone.send("AXBBA")
    in_the_editor = path.read_bytes()
    phone.send("XX")
    path.write_bytes(in_the_editor.replace(b"AXBBA", saved))
    laptop.store.hand_over(laptop.games[0].game_id)
    assert (phone.send()["rounds"], suggested(laptop.games[0])) == kept


def test_rounds_that_an_editor_saved_over_are_kept_through_a_restart_and_a_hand_over(laptop):
    phone, path = laptop.phone(), laptop.folder / "phone-01.json"
    phone.send("AXBBA")
    in_the_editor = path.read_bytes()
    phone.send("XX")
    path.write_bytes(in_the_editor.replace(b"AXBBA", b"AXBXA"))
    laptop.restart()
    laptop.store.hand_over(laptop.games[0].game_id)
    assert (phone.send()["rounds"], suggested(laptop.games[0])) == ("AXBXA", "AXBXAXX")


def test_a_request_needs_the_code_and_lapses(laptop, monkeypatch):
    laptop.phone().send("A")
    assert laptop.phone(code="wrong", asking=True).send()["status"] == 403
    assert laptop.phone("Nobody", asking=True).send()["state"] == "refused"
    assert laptop.phone(asking=True).send()["state"] == "asking"
    monkeypatch.setattr(joining, "IN_TOUCH_SECONDS", 0)
    assert (laptop.server.joining.requests(), len(laptop.games)) == ([], 1)


def test_a_deleted_game_is_not_made_anew_and_an_old_copy_catches_up(laptop):
    phone, path = laptop.phone(), laptop.folder / "phone-01.json"
    phone.send("AX")
    old_copy = path.read_bytes()
    phone.send("BB")
    path.unlink()
    assert (phone.send("A")["state"], laptop.games, laptop.store.groups()) == ("gone", [], [])
    path.write_bytes(old_copy)
    assert phone.send()["rounds"] == "AXBBA"


def test_a_guess_is_fixed_and_the_players_tell_only_after_the_reveal(laptop):
    phone = laptop.phone(prediction=30)
    told = {"sequence": 1, "cards": "I1,I2", "change": 3}
    phone.send("AXBBAX", guess=2)
    laptop.follow_class()
    reply = phone.send(prediction=5, guess=4, told=told)
    (game,) = laptop.games
    assert (game.prediction, game.guess, game.truth) == (30, 2, None)
    assert (reply["revealed"], reply["picture"]) == (False, None)
    laptop.follow_class(lambda classroom: classroom.reveal())
    phone_games.take(laptop.folder / "phone-01.json")
    phone.send(told=told | {"sequence": 2, "change": None})
    phone.send(told=told)  # It is late.
    assert laptop.games[0].truth == Truth("I1,I2", None)


def test_a_truth_that_the_laptop_knows_is_never_sent_as_the_players_word(laptop):
    phone = laptop.phone()
    phone.send("AXBBAX")
    edit_by_hand(laptop.folder / "phone-01.json", truth={"cards": "I2,I1", "change": 4})
    nothing = {"sequence": 0, "cards": None, "change": None}
    assert phone.send()["told"] == nothing
    laptop.follow_class(lambda classroom: classroom.reveal())
    assert phone.send()["told"] == nothing


def test_a_prediction_can_be_corrected_until_the_first_round(laptop):
    phone = laptop.phone(prediction=3)
    phone.send()
    phone.send("A", prediction=30)
    assert phone.send("X", prediction=5)["prediction"] == 30


def test_a_game_takes_its_pages_id_unless_another_has_that(laptop):
    ids = [laptop.phone(name, id="5c1e09a7b2d4").send("A")["id"] for name in ("Owls", "Bats")]
    assert ids == [game.game_id for game in laptop.games]
    assert ids[0] == "5c1e09a7b2d4" != ids[1]
    from_a_line = Session("Hens", "BBB", game_id="0123456789ab")
    (laptop.folder / "hens.json").write_bytes(sessions.dumps(from_a_line))
    assert laptop.phone("Foxes", id=from_a_line.game_id).send("X")["rounds"] == "X"


def test_an_abandoned_game_leaves_the_class_unless_the_laptop_has_added_to_it(laptop):
    phones = [laptop.phone(name) for name in ("Empty", "Begun", "Completed")]
    for phone, taps in zip(phones, ("", "AX", "AX"), strict=True):
        phone.send(taps)
    phone_games.add_line(laptop.folder / "phone-03.json", Session(outcomes="AXBB"))
    phones.append(laptop.phone("Never joined"))
    states = [phone.send(abandoned=True)["state"] for phone in phones]
    assert states == ["gone", "gone", "owner", "gone"]
    assert [group.name for group in laptop.store.groups()] == ["Completed"]
    assert [game.outcomes for game in saved_games(laptop.folder / "abandoned")] == ["AX"]


def test_a_picture_is_only_for_a_revealed_and_counted_game_that_has_told(laptop):
    owls, quiet, late = laptop.phone(), laptop.phone("Quiet"), laptop.phone("Late")
    told = {"sequence": 1, "cards": "I1,I2", "change": 30}
    owls.send("AXB" * 10 + "AAX" * 20, guess=41, told=told)
    quiet.send("BXA" * 30)
    laptop.follow_class(lambda classroom: classroom.reveal())
    owls.send()
    late.send("BBXA" * 20, told=told)
    laptop.follow_class()
    picture = owls.send()["picture"]
    assert "guessed round 41" in picture["svg"] and "said round 30" in picture["svg"]
    assert "of 3 changed" in picture["headline"]
    assert owls.send(picture=picture["tag"])["picture"] == {"tag": picture["tag"]}
    assert [quiet.send()["picture"], late.send()["picture"]] == [None, None]
    laptop.follow_class(lambda room: room.set_left_out(room.state.groups[1].id, True))
    assert "of 2 changed" in owls.send()["picture"]["headline"]
    laptop.follow_class(lambda room: room.set_left_out(room.state.groups[0].id, True))
    assert (owls.send()["picture"], owls.send("A")["leftOut"], laptop.games[0].n) == (
        None,
        True,
        91,
    )


@pytest.mark.parametrize(
    "field",
    [
        {"rounds": "AQ"},
        {"rounds": "A" * 2001},
        {"sequence": 5001},
        {"turn": -1},
        {"secret": "short"},
        {"guess": 0},
        {"prediction": "<b>"},
        {"told": {"sequence": 1, "cards": "I3"}},
    ],
)
def test_a_malformed_message_is_refused(laptop, field):
    assert (laptop.phone().send(**field)["status"], laptop.games) == (400, [])


def test_a_phone_cannot_grow_its_file_without_end(laptop, monkeypatch):
    monkeypatch.setattr(protocol, "UNDONE", Limit(5, "rounds taken back"))
    phone = laptop.phone()
    phone.send("AAAA")
    assert [phone.send("<<<<" + 4 * letter)["status"] for letter in "BX"] == [200, 400]


def test_a_renamed_file_is_followed_and_a_copy_is_not(laptop):
    phone, path = laptop.phone(), laptop.folder / "phone-01.json"
    phone.send("AX")
    path = path.rename(laptop.folder / "owls.json")
    assert phone.send("B")["rounds"] == "AXB"
    shutil.copy(path, laptop.folder / "owls (conflicted copy).json")
    laptop.restart()
    phone.send("A")
    assert json.loads(path.read_bytes())["outcomes"] == "AXBA"


def test_a_session_that_goes_on_from_a_phones_line_is_not_its_file_renamed(laptop):
    phone, path = laptop.phone(), laptop.folder / "phone-01.json"
    phone.send("AX")
    from_line = Session("Owls", "AXB", game_id=laptop.games[0].game_id, from_sheet="AX")
    (laptop.folder / "pasted-01.json").write_bytes(sessions.dumps(from_line))
    path = path.rename(laptop.folder / "owls.json")
    assert phone.send("A")["rounds"] == "AXA"
    path.unlink()
    assert (phone.send("A")["state"], laptop.store.groups()) == ("gone", [])
    assert sessions.loads((laptop.folder / "pasted-01.json").read_bytes()) == from_line


def test_a_file_that_is_in_the_way_is_not_replaced(laptop):
    (laptop.folder / "phone-01.json").write_bytes(b"notes")
    assert laptop.phone().send("A")["status"] == 200
    assert (laptop.folder / "phone-01.json").read_bytes() == b"notes"


def test_an_edit_takes_the_game_until_it_is_given_back(laptop):
    phone = laptop.phone()
    phone.send("AXBBA")
    edit_by_hand(laptop.folder / "phone-01.json", outcomes="AXBA")
    reply = phone.send("XX")
    assert (reply["state"], reply["rounds"], reply["late"]) == ("taken", "AXBA", True)
    laptop.store.hand_over(laptop.games[0].game_id)
    assert [phone.send()["rounds"], phone.send("B")["rounds"]] == ["AXBA", "AXBAB"]
    assert suggested(laptop.games[0]) == "AXBABXX"


@pytest.mark.parametrize(("taps", "game"), [("XXA", "XXBBAXXA"), ("<XXA", "XXBBXXA")])
def test_rounds_that_an_editor_saved_over_are_late_changes_each_time(laptop, taps, game):
    phone, path = laptop.phone(), laptop.folder / "phone-01.json"
    phone.send("AXBBA")
    in_the_editor = path.read_bytes()
    assert phone.send(taps)["state"] == "owner"
    for _ in range(2):
        path.write_bytes(in_the_editor.replace(b"AXBBA", b"XXBBA"))
        assert [phone.send()["late"], phone.send()["state"]] == [True, "taken"]
        assert (laptop.games[0].outcomes, suggested(laptop.games[0])) == ("XXBBA", game)


def test_a_correction_saved_during_our_own_write_is_not_overwritten(laptop, monkeypatch):
    phone, fsync = laptop.phone(), os.fsync
    phone.send("AX")

    def save_in_an_editor(descriptor):
        monkeypatch.setattr(os, "fsync", fsync)
        edit_by_hand(laptop.folder / "phone-01.json", outcomes="XX")

    monkeypatch.setattr(os, "fsync", save_in_an_editor)
    assert phone.send("B")["rounds"] == laptop.games[0].outcomes == "XX"
    assert suggested(laptop.games[0]) == "XXB"


def test_a_damaged_file_is_left_alone_and_named(laptop):
    phone, path = laptop.phone(), laptop.folder / "phone-01.json"
    phone.send("AX")
    whole = path.read_bytes()
    path.write_bytes(whole[:30])
    assert (phone.send("B")["status"], path.read_bytes()) == (503, whole[:30])
    assert "phone-01.json: this session is damaged" in laptop.store.groups()[0].problem
    path.write_bytes(whole)
    assert (phone.send()["rounds"], laptop.store.groups()[0].problem) == ("AXB", None)


def test_a_full_disk_acknowledges_nothing_and_catches_up(laptop, monkeypatch):
    first, second = laptop.phone("First"), laptop.phone("Second")
    first.send("A")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", disk_full)
        assert [first.send("X")["status"], second.send("B")["status"]] == [503, 503]
    assert "no space" in laptop.store.groups()[0].problem
    assert "no space" in laptop.server.joining.problem
    assert [first.send()["rounds"], second.send()["rounds"]] == ["AX", "B"]


def test_a_stop_half_way_through_joining_makes_one_game(laptop, monkeypatch):
    phone = laptop.phone(id="5c1e09a7b2d4")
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
    assert [first.send()["planned"], laptop.phone("Next").send()["planned"]] == [60, 60]


def test_a_silent_phones_progress_follows_its_file(laptop):
    laptop.phone().send("A")
    laptop.restart()
    edit_by_hand(laptop.folder / "phone-01.json", outcomes="AXB")
    wait_until(lambda: laptop.store.groups()[0].session.n == 3)
