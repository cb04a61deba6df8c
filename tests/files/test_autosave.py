import errno
import os

import pytest

from rps_tui.errors import UserError
from rps_tui.files import sessions
from rps_tui.files.autosave import Autosaver, start_saving_at
from rps_tui.game.session import Session
from rps_tui.sheets import opening


def outcomes(path):
    return opening.open_file(path).games[0].outcomes


def disk_full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "table.json"
    path.write_bytes(sessions.dumps(Session("table", "AX")))
    return path


def test_new_sessions_never_share_a_name(tmp_path):
    autosavers = [Autosaver(tmp_path) for _ in range(3)]
    for autosaver, letter in zip(autosavers, "AXB", strict=True):
        autosaver.save(Session(outcomes=letter))
    assert [outcomes(autosaver.path) for autosaver in autosavers] == ["A", "X", "B"]


@pytest.mark.parametrize("first_has_quit", [False, True])
def test_two_copies_never_write_one_session(saved, first_has_quit):
    first, second = (opening.open_file(saved).autosaver() for _ in range(2))
    first.save(Session(outcomes="AXA"))
    if first_has_quit:
        first.close()
    second.save(Session(outcomes="AXB"))
    assert (outcomes(saved), outcomes(second.path)) == ("AXA", "AXB")
    assert second.moved_from == saved


@pytest.mark.posix
def test_the_longest_name_that_a_file_can_have_is_saved(tmp_path):
    path = tmp_path / ("x" * 250 + ".json")
    start_saving_at(path, Session(outcomes="AX")).close()
    assert outcomes(path) == "AX"


def test_looking_neither_writes_nor_locks(saved):
    before = saved.read_bytes()
    opening.open_file(saved).autosaver()
    assert (list(saved.parent.iterdir()), saved.read_bytes()) == ([saved], before)


def test_a_lock_left_by_a_crash_blocks_nobody(saved):
    saved.with_name(".table.json.lock").touch()
    autosaver = opening.open_file(saved).autosaver()
    autosaver.save(Session(outcomes="AXB"))
    assert outcomes(saved) == "AXB"


def test_a_failed_save_keeps_the_old_file_and_the_next_one_catches_up(saved, monkeypatch):
    autosaver = opening.open_file(saved).autosaver()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", disk_full)
        autosaver.save(Session(outcomes="AXB"))
    assert (autosaver.problem, outcomes(saved)) == ("no space left on device", "AX")
    autosaver.save(Session(outcomes="AXBB"))
    assert (autosaver.problem, outcomes(saved)) == (None, "AXBB")


def test_a_sheet_goes_on_in_a_session_beside_it(tmp_path):
    sheet = tmp_path / "table.txt"
    sheet.write_bytes(b"AXB")
    opening.open_file(sheet).autosaver().save(Session(outcomes="AXBA"))
    assert (sheet.read_bytes(), outcomes(tmp_path / "table.json")) == (b"AXB", "AXBA")


def test_another_place_never_replaces_a_file(saved):
    with pytest.raises(UserError, match="exists"):
        start_saving_at(saved, Session(outcomes="B"))
    assert outcomes(saved) == "AX"
