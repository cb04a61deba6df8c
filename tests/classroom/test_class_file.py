import errno
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rps_tui.classroom.decisions import DATE, NAME, TITLE
from rps_tui.classroom.reading.likeness import Identity
from rps_tui.classroom.storage.folders import ClassFiles
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.session import Truth
from tests.classroom.classes import counted, form, opened, rounds, save, swapped

HERE = Path(__file__).parent

# Release 2.0 made class-v1, with every kind of decision, and counted these groups in it.
COUNTED = {
    "Tavolo 1": ("ants.json", Truth("I2,I1", 40)),
    "Dogs": ("form.csv, entry 1", None),
    "Eels": ("form.csv, entry 2", None),
    "Eels (2)": ("form.csv, entry 4", None),
    "Jays": ("form.csv, entry 9", None),
    "Flies": ("group-flies.json", Truth("I1,I2")),
    "Gnus": ("group-gnus.json", None),
    "Hens": ("group-hens.json", None),
    "Larks": ("group-larks.json", None),
    "lines 1": ("lines.txt, entry 1", None),
    "Tavolo 3": ("lines.txt, entry 2", None),
    "lines 3": ("lines.txt, entry 3", None),
    "Tavolo 2": ("phone-01.json", None),
    "Cats": ("phone-02.json", None),
    "Moved": ("was-moved.json", Truth(None, "none")),
}


def read(folder):
    files = ClassFiles([folder])
    files.refresh()
    return files


def values(files):
    return {d.setting: d.value for d in files.decisions if d.value is not None}


def assert_has_every_decision(folder):
    room = opened(folder)
    assert {g.name: (g.source, g.session.truth) for g in room.state.groups if g.counted} == COUNTED
    assert (room.state.title, room.prior().d1) == ("Statistica bayesiana", 30)
    assert (room.state.unread, len(room.state.unread_left_out), room.warnings) == ((), 2, [])
    assert opened(folder / "ants.json", folder / "held.json").state.groups[-1].name == "Larks"
    return room


def test_version_1_opens_unchanged_and_is_upgraded_whole_at_the_next_decision(folder):
    shutil.copytree(HERE / "class-v1", folder, dirs_exist_ok=True)
    path, old = folder / "rps-class.json", (folder / "rps-class.json").read_bytes()
    assert assert_has_every_decision(folder).state.date == "3 March"
    assert path.read_bytes() == old
    opened(folder / "ants.json").set_heading("Statistica bayesiana", "4 March")
    assert json.loads(path.read_bytes())["version"] == 3
    assert_has_every_decision(folder)
    (folder / "rps-class (conflicted copy).json").write_bytes(old)
    assert assert_has_every_decision(folder).state.date == "4 March"


def test_version_1_gives_no_decision_to_another_game_in_the_same_file(folder):
    shutil.copy(HERE / "class-v1" / "rps-class.json", folder)
    save(folder / "phone-03.json", "Owls", "", game_id="tuesday")
    save(folder / "ants.json", "Bats", rounds(99))
    assert [g.name for g in opened(folder).state.groups if g.counted] == ["Bats", "Owls"]


def test_version_2_opens(folder):
    shutil.copytree(HERE / "class-v1", folder, dirs_exist_ok=True)
    shutil.copy(HERE / "class-v2.json", folder / "rps-class.json")
    group = assert_has_every_decision(folder).state.groups[0]
    assert (group.revealed, group.session.guess) == (True, 55)


def test_a_game_that_version_2_replaced_is_left_out_with_every_copy(folder):
    old, new, at = rounds(1), rounds(2), "2026-03-03T10:00:00+00:00"
    save(folder / "a.json", "Owls", old, game_id="p")
    save(folder / "b.json", "Owls", old, game_id="q")
    save(folder / "c.json", "Owls", new)
    items = [
        {"game": {"name": "Owls", "opening": old, "phone": "p"}, "set": "left_out"},
        {"game": {"name": "Owls", "opening": new}, "set": "added"},
    ]
    file = {"version": 2, "decisions": [item | {"to": True, "at": at} for item in items]}
    (folder / "rps-class.json").write_text(json.dumps(file))
    opened(folder).set_heading("Saved as version 3", "")
    assert counted(opened(folder)) == [new]


@pytest.mark.parametrize(("had", "form_counts"), [(6, True), (100, False)])
def test_version_2_has_only_the_opening_to_say_how_long_a_phones_game_was(folder, had, form_counts):
    save(folder / "a.json", "Owls", rounds(1, 150), game_id="p")
    form(folder / "form.csv", ("Owls", rounds(1, 150)))
    game = {"name": "Owls", "opening": rounds(1, had), "phone": "p"}
    (folder / "rps-class.json").write_text(decision(2, game=game, set="left_out", to=True))
    assert [group.counted for group in opened(folder).state.groups] == [False, form_counts]


def test_version_3_opens(folder):
    shutil.copy(HERE / "class-v3.json", folder / "rps-class.json")
    save(folder / "a.json", "Owls", rounds(1, 300), game_id="spare")
    save(folder / "b.json", "Bats", rounds(2, 30), game_id="replaced")
    form(folder / "form.csv", ("Owls", rounds(1, 300)), ("Bats", rounds(2)))
    room = opened(folder)
    found = [(g.name, g.session.prediction, g.revealed) for g in room.state.groups if g.counted]
    assert (found, room.warnings) == ([("Owls", 30, True)], [])


def decision(version=1, **fields):
    item = {"set": "title", "to": "T", "at": "2026-03-03T10:00:00+00:00"} | fields
    return json.dumps({"version": version, "decisions": [item]})


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "not valid JSON"),
        ("[]", "version"),
        ('{"version": 4, "new": 1}', "newer rps-tui"),
        ('{"version": 1, "extra": 1}', "only"),
        ('{"version": 1, "decisions": [3]}', "decision 1"),
        (decision(to=3), "decision 1"),
        (decision(set=["title"]), "decision 1"),
        (decision(set="name"), "decision 1"),
        (decision(at="9999-12-31T23:59:59.999999+00:00"), "decision 1"),
        (decision(colour="red"), "decision 1"),
        (decision(set="prior", to={"d1": -1}), "decision 1"),
        (decision(set="prior", to={"d1": 10**400}), "decision 1"),
        (decision(file="a", set="opening", to="Q"), "decision 1"),
        (decision(file="a", set="cards", to="AB"), "decision 1"),
        (decision(file="a", set="copy_of", to={"file": 1}), "decision 1"),
        (decision(2, file="a", set="name"), "decision 1"),
        (decision(2, game={"opening": "Q"}, set="name"), "decision 1"),
        (decision(2, game={}, set="guess", to=0), "decision 1"),
        (decision(3, game={}, set="name", rounds=-1), "decision 1"),
        (decision(3, game={}, set="name", file="a"), "decision 1"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_by_name_and_left_alone(folder, text, why):
    running = read(folder)
    (folder / "rps-class.json").write_text(text)
    with pytest.raises(UserError, match=rf"^rps-class\.json: .*{why}"):
        read(folder)
    running.save([TITLE.decide(None, "Mine")])
    running.refresh()
    assert why in running.problem
    assert values(running) == {TITLE: "Mine"}
    assert (folder / "rps-class.json").read_text() == text


def test_two_apps_keep_each_others_decisions(folder):
    def rename(app):
        file = read(folder)
        for i in range(10):
            file.save([NAME.decide(Identity(f"{app}{i}", ""), "x")])
        file.refresh()

    with ThreadPoolExecutor() as apps:
        list(apps.map(rename, "abc"))
    assert len(read(folder).decisions.on(NAME)) == 30
    assert [path.name for path in folder.iterdir()] == ["rps-class.json"]


def test_the_later_decision_wins_even_against_a_fast_clock(folder):
    (folder / "rps-class.json").write_text(decision(at="2999-01-01T00:00:00+00:00"))
    read(folder).save([TITLE.decide(None, "Later")])
    assert values(read(folder)) == {TITLE: "Later"}


@pytest.mark.parametrize("extra", [" (conflicted copy)", ".sync-conflict-2026", " 2", "-Office-PC"])
def test_a_conflict_copy_is_merged_and_restores_nothing_that_was_undone(folder, extra):
    read(folder).save([TITLE.decide(None, "T"), DATE.decide(None, "D")])
    (folder / "rps-class.json").rename(folder / f"rps-class{extra}.json")
    read(folder).save([DATE.decide(None, None)])
    assert values(read(folder)) == {TITLE: "T"}


def test_a_file_that_was_moved_aside_is_not_read(folder):
    (folder / "rps-class-old.json").write_text("{")
    assert values(read(folder)) == {}


def test_decisions_that_a_sync_tool_overwrote_are_saved_again(folder):
    mine = read(folder)
    mine.save([DATE.decide(None, "D")])
    (folder / "rps-class.json").write_text(decision())
    mine.refresh()
    assert values(read(folder)) == values(mine) == {TITLE: "T", DATE: "D"}


def test_a_failed_save_keeps_the_decision_and_is_tried_again(folder, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    file = read(folder)
    with monkeypatch.context() as patch:
        patch.setattr(disk, "write_whole", refuse)
        file.save([TITLE.decide(None, "T")])
        file.refresh()
    assert (file.problem, values(file)) == ("rps-class.json: read-only file system", {TITLE: "T"})
    file.refresh()
    assert (file.problem, values(read(folder))) == (None, {TITLE: "T"})


def test_a_folder_that_has_gone_is_not_made_again(folder):
    file = read(folder / "gone")
    file.save([TITLE.decide(None, "T")])
    assert file.problem
    assert list(folder.iterdir()) == []


def test_version_1_turns_the_cards_of_a_game_whose_players_were_swapped(folder):
    shutil.copy(HERE / "class-v1" / "rps-class.json", folder)
    save(folder / "ants.json", "rude", swapped(rounds(1)))
    assert opened(folder).state.groups[0].session.truth == Truth("I1,I2", 40)
