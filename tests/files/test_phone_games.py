from dataclasses import replace

import pytest

from rps_tui.errors import UserError
from rps_tui.files import phone_games, sessions
from rps_tui.game.session import Session, Truth, Undone
from rps_tui.sheets import opening

START = "AXBBAXXB"


OWLS = phone_games.owned_by(Session("Owls", START, phone="a1", taps=8), phone=True)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "phone-01.json"
    path.write_bytes(sessions.dumps(OWLS))
    return path


def read(path):
    return sessions.loads(path.read_bytes())


def tap(path, letters):
    def change(session):
        return phone_games.owned_by(
            replace(session, outcomes=session.outcomes + letters), phone=True
        )

    phone_games.update(path, change)


@pytest.mark.parametrize(
    ("sent", "undone"),
    [
        (START + "AA", []),
        ("AXBBAXA", [(6, "XB")]),
        ("BXBBAXXB", [(0, "A")]),
        ("A?XBBAXXB", []),
        ("ABBAXXB", [(1, "X")]),
    ],
)
def test_only_the_rounds_that_a_phone_takes_back_are_undone(sent, undone):
    session = phone_games.with_outcomes(OWLS, sent)
    assert (session.outcomes, session.undone) == (sent, tuple(Undone(*run) for run in undone))


def test_refused_rounds_are_kept_once_and_named_until_they_are_back():
    session = replace(OWLS, outcomes="B" + START[1:])
    for sent in ("A", "AAX", "AA", "AAX"):
        session = phone_games.with_refused(session, START + sent, START)
    assert (session.undone, session.set_aside) == ((Undone(8, "AAX", refused=True),), "AAX")
    assert replace(session, outcomes=session.outcomes + "AAX").set_aside == ""


def test_rounds_taken_back_one_by_one_make_one_run():
    session = Session(outcomes=START)
    for n in (7, 6, 5):
        session = phone_games.with_outcomes(session, START[:n])
    assert session.undone == (Undone(5, "XXB"),)


def test_a_setting_leaves_the_game_with_its_phone(path):
    autosaver = opening.open_file(path).autosaver()
    tap(path, "A")
    autosaver.save(replace(OWLS, truth=Truth("I1,I2"), planned=60))
    now = autosaver.reload()
    assert (now.outcomes, now.planned, now.truth, now.taps) == (START + "A", 60, Truth("I1,I2"), 10)
    assert phone_games.phone_owns(now)
    assert list(path.parent.glob("*.json")) == [path]


def test_an_edit_takes_the_game_and_sets_aside_what_the_phone_added_meanwhile(path):
    autosaver = opening.open_file(path).autosaver()
    corrected, whole = replace(OWLS, outcomes="AXBBAXB"), path.read_bytes()
    path.write_bytes(whole[:20])
    autosaver.save(corrected)
    assert "damaged" in autosaver.problem
    path.write_bytes(whole)
    tap(path, "XA")
    assert autosaver.reload() is None
    autosaver.save(corrected)
    now = autosaver.reload()
    assert (autosaver.problem, now.outcomes, now.set_aside) == (None, "AXBBAXB", "XA")
    assert not phone_games.phone_owns(now)


def test_a_missing_folder_is_not_made_anew(tmp_path):
    with pytest.raises(FileNotFoundError):
        phone_games.take(tmp_path / "moved" / "phone-01.json")
    assert list(tmp_path.glob("moved")) == []


def test_a_line_completes_a_phones_game_and_an_old_one_changes_nothing(path):
    assert phone_games.continues(read(path), START + "AB")
    assert not phone_games.continues(read(path), "B" + START)
    assert not phone_games.continues(Session("Owls", START), START + "AB")
    phone_games.complete(path, START + "AB")
    phone_games.complete(path, START + "A")
    with pytest.raises(UserError, match="differs"):
        phone_games.complete(path, "B" + START)
    assert (read(path).outcomes, phone_games.phone_owns(read(path))) == (START + "AB", True)
    phone_games.take(path)
    assert not phone_games.phone_owns(phone_games.complete(path, START + "ABB"))
