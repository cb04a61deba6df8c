import json
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_tui.errors import UserError
from rps_tui.files import sessions
from rps_tui.game import late_changes
from rps_tui.game.session import DEALS, Received, Session, Truth, Turn, Undone
from rps_tui.sheets import opening

V1 = Path(__file__).with_name("session-v1.json")
V2 = V1.with_name("session-v2.json")
THETAS = st.none() | st.tuples(*[st.floats(0, 1)] * 3)
SESSIONS = st.builds(
    Session,
    name=st.text(),
    outcomes=st.text("AXB?"),
    from_sheet=st.none() | st.text("AXB?"),
    planned=st.integers(1, 100_000),
    prior=st.dictionaries(st.sampled_from(["d1", "d2", "m"]), st.floats(1e-300, 1e300)),
    truth=st.none()
    | st.builds(
        Truth, st.sampled_from(DEALS), st.sampled_from([None, "none", 1, 50]), THETAS, THETAS
    ),
    undone=st.lists(st.builds(Undone, st.integers(0, 99), st.text("AXB?", min_size=1))).map(tuple),
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["d1", "v", "kmax", "cards", "change", "after"]), inner)
    ),
    max_leaves=5,
)


def test_a_version_1_session_opens_whole():
    """Never edit that file: every later version must open it."""
    assert opening.open_file(V1).games == (
        Session(
            "Tisch 3 – Zoë",
            "AXB?AAXB",
            60,
            {"d1": 30.5, "kmax": 150},
            Truth("I2,I1", 4, (0.3, 0.3, 0.4), (0.25, 0.25, 0.5)),
            undone=(Undone(2, "XX"),),
            from_sheet="AXXX",
        ),
    )


def test_a_version_2_session_opens_whole_and_is_written_the_same():
    """Never edit that file either."""
    session = Session(
        "Owls", "AXB?AAXB", undone=(Undone(2, "X"),), game_id="5f0c2a9be1d47386", revision=10
    )
    assert opening.open_file(V2).games == (session,)
    assert json.loads(sessions.dumps(session)) == json.loads(V2.read_bytes())


def test_a_version_3_session_opens_whole_and_its_refused_rounds_become_late_changes():
    """Never edit that file either."""
    (session,) = opening.open_file(V1.with_name("session-v3.json")).games
    assert replace(session, received=None) == Session(
        "Owls",
        "AXB?AAXB",
        truth=Truth("I1,I2", 5),
        prediction="none",
        guess=4,
        undone=(Undone(2, "X"),),
        game_id="5f0c2a9be1d47386",
        revision=14,
    )
    assert (session.phone_owns, session.received.told) == (False, 2)
    assert late_changes.first_question(session).result == "AXB?AAXBBB"
    assert sessions.loads(sessions.dumps(session)) == session


def test_a_version_3_session_that_nobody_edited_stays_with_its_phone():
    record = json.loads(V1.with_name("session-v3.json").read_bytes())
    record["received"] |= {"taken": False, "checksum": f"{zlib.crc32(b'AXB?AAXB'):08x}"}
    record["undone"] = [{"after": 6, "outcomes": "XB", "refused": True}]  # They were put back.
    session = sessions.loads(json.dumps(record).encode())
    assert session.received == Received((Turn(1, "", 12, "AXB?AAXB"),), told=2)
    assert (session.phone_owns, session.undone) == (True, (Undone(6, "XB"),))


def test_a_version_4_session_opens_whole_and_is_written_the_same():
    """Never edit that file either."""
    path = V1.with_name("session-v4.json")
    turns = (
        Turn(0, "1d6e44b0", 6, "AXB", late="AXBBB", offsets=((3, 1),)),
        Turn(1, "c09a7f21", 2, "AXB?AAXB", pasted=8, goes_on_after=8),
        Turn(2, "c09a7f21", 0, "AXB?AAXB"),
    )
    session = Session(
        "Owls", "AXB?AAXB", game_id="5c1e09a7b2d4", revision=9, received=Received(turns)
    )
    assert opening.open_file(path).games == (session,)
    assert json.loads(sessions.dumps(session)) == json.loads(path.read_bytes())


def test_a_session_without_a_phone_is_still_written_as_version_1():
    written = sessions.dumps(sessions.loads(V1.read_bytes()))
    assert json.loads(written) == json.loads(V1.read_bytes())


@given(SESSIONS)
def test_sessions_round_trip(session):
    assert sessions.loads(sessions.dumps(session)) == session


@given(st.sampled_from([*json.loads(V1.read_bytes()), "phone", "taps", "guess", "received"]), JSON)
def test_any_value_in_any_field_gives_a_session_or_our_error(field, value):
    with suppress(UserError):
        session = sessions.loads(json.dumps(json.loads(V1.read_bytes()) | {field: value}).encode())
        assert sessions.loads(sessions.dumps(session)).outcomes == session.outcomes


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"version": 5, "outcomes": "A"}', "newer"),
        (V1.read_bytes()[:60], "damaged"),
        (b'{"version": 1, "outcomes": "AQ"}', "round 2"),
        (b'{"version": 1, "outcomes": "A", "colour": 1}', "unknown field"),
        (b"[1, 2]", "not a session"),
    ],
)
def test_bad_sessions_are_refused_by_name_and_left_alone(tmp_path, data, cause):
    path = tmp_path / "table.json"
    path.write_bytes(data)
    with pytest.raises(UserError, match=rf"table\.json.*{cause}"):
        opening.open_file(path)
    assert path.read_bytes() == data
