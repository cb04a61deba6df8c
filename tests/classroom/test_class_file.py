import errno
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rps_tui.classroom.class_file import ClassFile, Key
from rps_tui.classroom.groups import GroupId
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.session import Truth
from tests.classroom.classes import form, opened, rounds, save

VERSION_1 = Path(__file__).with_name("class-v1.json")
TITLE, DATE = Key("title"), Key("date")


def read(folder):
    file = ClassFile(folder)
    file.refresh()
    return file


def test_version_1_opens_and_is_written_back_whole(folder):
    shutil.copy(VERSION_1, folder / "rps-class.json")
    save(folder / "a.json", "a", rounds(1))
    form(folder / "form.csv", ("Owls", rounds(2)), ("Bats", rounds(3)), ("Owls", rounds(2)))
    save(folder / "group-bats.json", "Bats", rounds(4))
    (folder / "lines.txt").write_text(f"{rounds(5)}\n{rounds(6)}\n")
    (folder / "notes.txt").write_text("Bring scissors.")
    room = opened(folder)
    assert [(g.name, g.session.n, g.why_not_counted) for g in room.state.groups] == [
        ("Tavolo 1", 100, None),
        ("Owls", 100, "left out"),
        ("Bats", 100, "a copy of Bats in group-bats.json"),
        ("Owls (2)", 100, None),
        ("Bats", 100, None),
        ("lines", 200, None),
    ]
    assert room.state.groups[0].session.truth == Truth("I2,I1", 40)
    assert (room.state.title, room.prior().d1, room.state.unread) == (
        "Statistica bayesiana",
        30,
        (),
    )
    read(folder).decide({})
    assert (folder / "rps-class.json").read_text("utf-8") == VERSION_1.read_text("utf-8")


def decision(**fields):
    item = {"set": "title", "to": "T", "at": "2026-03-03T10:00:00+00:00"} | fields
    return json.dumps({"version": 1, "decisions": [item]})


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "not valid JSON"),
        ("[]", "version"),
        ('{"version": 2, "new": 1}', "newer rps-tui"),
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
    ],
)
def test_a_damaged_or_newer_file_is_refused_by_name_and_left_alone(folder, text, why):
    running = read(folder)
    (folder / "rps-class.json").write_text(text)
    with pytest.raises(UserError, match=rf"^rps-class\.json: .*{why}"):
        read(folder)
    running.decide({TITLE: "Mine"})
    running.refresh()
    assert why in running.problem
    assert running.values == {TITLE: "Mine"}
    assert (folder / "rps-class.json").read_text() == text


def test_two_apps_keep_each_others_decisions(folder):
    def rename(app):
        file = read(folder)
        for i in range(10):
            file.decide({Key("name", GroupId(f"{app}{i}")): "x"})
        file.refresh()

    with ThreadPoolExecutor() as apps:
        list(apps.map(rename, "abc"))
    assert len(read(folder).values) == 30
    assert [path.name for path in folder.iterdir()] == ["rps-class.json"]


def test_the_later_decision_wins_even_against_a_fast_clock(folder):
    (folder / "rps-class.json").write_text(decision(at="2999-01-01T00:00:00+00:00"))
    read(folder).decide({TITLE: "Later"})
    assert read(folder).values == {TITLE: "Later"}


@pytest.mark.parametrize("extra", [" (conflicted copy)", ".sync-conflict-2026", " 2", "-Office-PC"])
def test_a_conflict_copy_is_merged_and_restores_nothing_that_was_undone(folder, extra):
    read(folder).decide({TITLE: "T", DATE: "D"})
    (folder / "rps-class.json").rename(folder / f"rps-class{extra}.json")
    read(folder).decide({DATE: None})
    assert read(folder).values == {TITLE: "T"}


def test_a_file_that_was_moved_aside_is_not_read(folder):
    (folder / "rps-class-old.json").write_text("{")
    assert read(folder).values == {}


def test_decisions_that_a_sync_tool_overwrote_are_saved_again(folder):
    mine = read(folder)
    mine.decide({DATE: "D"})
    (folder / "rps-class.json").write_text(decision())
    mine.refresh()
    assert read(folder).values == mine.values == {TITLE: "T", DATE: "D"}


def test_a_failed_save_keeps_the_decision_and_is_tried_again(folder, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    file = read(folder)
    with monkeypatch.context() as patch:
        patch.setattr(disk, "write_whole", refuse)
        file.decide({TITLE: "T"})
        file.refresh()
    assert (file.problem, file.values) == ("rps-class.json: read-only file system", {TITLE: "T"})
    file.refresh()
    assert (file.problem, read(folder).values) == (None, {TITLE: "T"})


def test_a_folder_that_has_gone_is_not_made_again(folder):
    file = read(folder / "gone")
    file.decide({TITLE: "T"})
    assert file.problem
    assert list(folder.iterdir()) == []
