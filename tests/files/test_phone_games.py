from dataclasses import replace

import pytest

from rps_tui.errors import UserError
from rps_tui.files import phone_games, sessions
from rps_tui.game.session import Session, Truth, Undone
from rps_tui.sheets import opening

START = "AXBBAXXB"


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "phone-01.json"
    path.write_bytes(sessions.dumps(Session("Owls", START, phone="a1", taps=8)))
    return path


def read(path):
    return sessions.loads(path.read_bytes())


def tap(path, letters):
    phone_games.update(
        path, lambda s: replace(s, outcomes=s.outcomes + letters, taps=s.taps + len(letters))
    )


@pytest.mark.parametrize(
    ("corrected", "tapped", "outcomes", "undone"),
    [
        (START, START + "AA", START + "AA", []),
        (START, "AXBBAXA", "AXBBAXA", [(6, "XB")]),
        ("BXBBAXXB", START + "AA", "BXBBAXXBAA", []),
        ("A?XBBAXXB", START + "AA", "A?XBBAXXBAA", []),
        ("ABBAXXB", START + "AA", "ABBAXXBAA", []),
        ("BXBBAXXB", "AXBBAXXA", "BXBBAXXA", [(7, "B")]),
        (START + "BX", START + "AA", START + "BX", [(8, "AA")]),
        (START + "AAX", START + "AA", START + "AAX", []),
        ("AXBB", START + "AA", "AXBB", [(4, "AA")]),
        ("AXBBAXXX", "AXBBAXXA", "AXBBAXXX", [(7, "A")]),
    ],
)
def test_taps_follow_a_correction_unless_it_overtook_them(corrected, tapped, outcomes, undone):
    merged = phone_games.merge(Session(outcomes=corrected), START, tapped)
    assert (merged.outcomes, merged.undone) == (outcomes, tuple(Undone(*run) for run in undone))


def test_rounds_taken_back_one_by_one_make_one_run():
    session = Session(outcomes=START)
    for n in (7, 6, 5):
        session = phone_games.with_outcomes(session, START[:n])
    assert session.undone == (Undone(5, "XXB"),)


@pytest.mark.parametrize("reloads", [True, False])
def test_the_instructor_and_a_live_phone_share_one_file(path, reloads):
    source = opening.open_file(path)
    autosaver, shown = source.autosaver(), source.games[0]
    for change in ({"truth": Truth("I1,I2")}, {"outcomes": None}, {"planned": 60}):
        tap(path, "A")
        if "outcomes" in change:
            change = {"outcomes": "B" + shown.outcomes[1:]}
        shown = replace(shown, **change)
        autosaver.save(shown)
        if reloads:
            shown = autosaver.reload()
    assert read(path) == Session(
        "Owls", "BXBBAXXBAAA", 60, truth=Truth("I1,I2"), phone="a1", taps=11
    )
    assert list(path.parent.glob("*.json")) == [path]
    assert (autosaver.reload() is None) == reloads


def test_an_unsaved_correction_is_not_reloaded_away(path):
    autosaver = opening.open_file(path).autosaver()
    corrected, whole = replace(read(path), outcomes="BXBBAXXB"), path.read_bytes()
    path.write_bytes(whole[:20])
    autosaver.save(corrected)
    assert "damaged" in autosaver.problem
    path.write_bytes(whole)
    tap(path, "X")
    assert autosaver.reload() is None
    autosaver.save(corrected)
    assert (autosaver.problem, autosaver.reload().outcomes) == (None, "BXBBAXXBX")


def test_a_line_completes_a_phones_game_and_an_old_one_changes_nothing(path):
    assert phone_games.continues(read(path), START + "AB")
    assert not phone_games.continues(read(path), "B" + START)
    assert not phone_games.continues(Session("Owls", START), START + "AB")
    phone_games.complete(path, START + "AB")
    phone_games.complete(path, START + "A")
    with pytest.raises(UserError, match="differs"):
        phone_games.complete(path, "B" + START)
    assert read(path) == Session("Owls", START + "AB", phone="a1", taps=8)
