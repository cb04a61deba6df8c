from dataclasses import replace

import pytest

from rps_tui.files import phone_games, sessions
from rps_tui.game import late_changes, turns
from rps_tui.game.session import Received, Session, Truth, Turn
from rps_tui.sheets import opening

START = "AXBBAXXB"


OWLS = Session(
    "Owls", START, game_id="a1", revision=8, received=Received((Turn(0, "p", 8, START),))
)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "phone-01.json"
    path.write_bytes(sessions.dumps(OWLS))
    return path


def read(path):
    return sessions.loads(path.read_bytes())


def tap(path, letters):
    def change(session):
        turn = turns.present(session)
        return turns.with_message(session, turn, turn.sequence + 1, turn.rounds + letters)

    phone_games.update(path, change)


def test_a_setting_leaves_the_game_with_its_phone(path):
    autosaver = opening.open_file(path).autosaver()
    tap(path, "A")
    autosaver.save(replace(OWLS, truth=Truth("I1,I2"), planned=60))
    now = autosaver.reload()
    assert (now.outcomes, now.planned, now.truth, now.revision) == (
        START + "A",
        60,
        Truth("I1,I2"),
        10,
    )
    assert now.phone_owns
    assert list(path.parent.glob("*.json")) == [path]


def test_an_edit_takes_the_game_and_asks_about_what_the_phone_added_meanwhile(path):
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
    assert (autosaver.problem, now.outcomes) == (None, "AXBBAXB")
    assert late_changes.first_question(now).result == "AXBBAXBXA"
    assert not now.phone_owns


def test_a_missing_folder_is_not_made_anew(tmp_path):
    with pytest.raises(FileNotFoundError):
        phone_games.take(tmp_path / "moved" / "phone-01.json")
    assert list(tmp_path.glob("moved")) == []


def test_a_line_completes_a_phones_game_and_an_old_one_changes_nothing(path):
    for rounds in (START + "AB", START + "A"):
        phone_games.add_line(path, Session("Owls", rounds))
    assert (read(path).outcomes, read(path).phone_owns) == (START + "AB", True)
    phone_games.take(path)
    assert not phone_games.add_line(path, Session("Owls", START + "ABB")).phone_owns
