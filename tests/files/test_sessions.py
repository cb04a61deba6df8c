import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_tui.errors import UserError
from rps_tui.files import sessions
from rps_tui.game.session import DEALS, Received, Session, Truth, Undone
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
        "Owls", "AXB?AAXB", undone=(Undone(2, "X"),), phone="5f0c2a9be1d47386", taps=10
    )
    assert opening.open_file(V2).games == (session,)
    assert json.loads(sessions.dumps(session)) == json.loads(V2.read_bytes())


def test_a_version_3_session_opens_whole_and_is_written_the_same():
    """Never edit that file either."""
    path = V1.with_name("session-v3.json")
    session = Session(
        "Owls",
        "AXB?AAXB",
        truth=Truth("I1,I2", 5),
        prediction="none",
        guess=4,
        undone=(Undone(2, "X"), Undone(8, "BB", refused=True)),
        phone="5f0c2a9be1d47386",
        taps=14,
        received=Received(turn=1, sequence=12, checksum="7a1b33c0", taken=True, told=2),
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
        (b'{"version": 4, "outcomes": "A"}', "newer"),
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
