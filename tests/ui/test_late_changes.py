"""Settling a phone's late changes from the board."""

import pytest

from rps_tui.files import sessions
from rps_tui.game import pasted_lines
from rps_tui.game.session import Received, Session, Turn
from tests.ui.driver import running

ACCEPTED = "AXBBAXABXB" * 3 + "XABAX"
GAME = ACCEPTED + "AXXBBABXAX"
LATE = ACCEPTED[:9] + "A" + ACCEPTED[10:] + "ABBXA"


def write_class(folder):
    turns = (Turn(0, "old", 41, ACCEPTED, late=LATE), Turn(1, "new", 10, GAME))
    session = Session("[b]Owls", GAME, game_id="a1", received=Received(turns))
    (folder / "phone-01.json").write_bytes(sessions.dumps(session))
    return folder


def saved(folder):
    return sessions.loads((folder / "phone-01.json").read_bytes())


@pytest.mark.parametrize(
    ("keys", "game"),
    [
        ("enter", LATE + GAME[35:]),
        ("d", GAME),
        ("e x enter", LATE[:9] + "X" + LATE[10:] + GAME[35:]),
    ],
)
async def test_the_instructor_applies_drops_or_edits_them(folder, keys, game):
    async with running(write_class(folder)) as user:
        await user.sees("[b]Owls", "late")
        await user.press("m")
        await user.sees("Late changes for [b]Owls", "round 10 from B to A", "50 rounds")
        await user.sees("5 rounds after round 35")
        await user.press(keys)
        await user.sees(f"has {len(game)} rounds")
        await user.until(lambda: "late" not in user.text)
        await user.press("m")
        await user.sees("has no late changes")
    assert (saved(folder).outcomes, saved(folder).phone_owns) == (game, True)


@pytest.mark.parametrize("keys", ["escape", "e x escape"])
async def test_escape_leaves_the_question_open(folder, keys):
    async with running(write_class(folder)) as user:
        await user.sees("[b]Owls")
        await user.press("m", keys, "m")
        await user.sees("Late changes for")
    assert (saved(folder).outcomes, len(saved(folder).late_turns)) == (GAME, 1)


@pytest.mark.parametrize(("differs_at", "is_unsure"), [(9, False), (38, True)])
async def test_a_difference_near_a_lines_end_asks_for_a_check(folder, differs_at, is_unsure):
    session = Session("Owls", GAME, game_id="a1", received=Received((Turn(0, "old", 1, GAME),)))
    line = Session("Owls", f"{GAME[:differs_at]}?{GAME[differs_at + 1 : 40]}")
    (folder / "phone-01.json").write_bytes(sessions.dumps(pasted_lines.with_line(session, line)))
    async with running(folder) as user:
        await user.sees("Owls")
        await user.press("m")
        await user.sees("Late changes for Owls", f"round {differs_at + 1} from")
        assert ("Near the end of the pasted line" in user.text) == is_unsure
        assert ("Press Enter if" in user.text) != is_unsure


def write_game_and_form(folder, turns, line, v):
    """A session that ends with the last turn's rounds, beside a form that has a line of it."""
    session = Session("Owls", turns[-1].rounds, game_id="5c1e09a7b2d4", received=Received(turns))
    (folder / "phone-01.json").write_bytes(sessions.dumps(session))
    (folder / "form.txt").write_text(f"Owls: {line} # id=5c1e09a7b2d4 v={v}")


async def test_logging_on_from_a_phones_game_starts_after_its_newer_line_in_a_form(folder):
    write_game_and_form(folder, (Turn(0, "old", 35, ACCEPTED),), GAME, v=45)
    async with running(folder) as user:
        await user.sees("Owls 45")
        await user.press("l")
        await user.sees("Take this game from its phone?")
        await user.press("enter", "b")
        await user.sees("46 / 100")
    assert (saved(folder).outcomes, saved(folder).phone_owns) == (GAME + "B", False)


@pytest.mark.parametrize(("key", "game"), [("enter", ACCEPTED + "BBAX"), ("d", ACCEPTED + "AX")])
async def test_a_replaced_phones_line_in_a_form_is_asked_about_once(folder, key, game):
    turns = Turn(0, "old", 35, ACCEPTED), Turn(1, "new", 2, ACCEPTED + "AX")
    write_game_and_form(folder, turns, ACCEPTED + "BB", v=37)
    async with running(folder) as user:
        await user.sees("! Owls 37")
        await user.press("m")
        await user.sees("2 rounds after round 35")
        await user.press(key)
        await user.sees(f"▶Owls {len(game)}")
        await user.press("m")
        await user.sees("has no late changes")
    assert saved(folder).outcomes == game
