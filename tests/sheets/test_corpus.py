"""What release 2.0 made of the inputs of its own tests. They may never become other games.

A line of the corpus has the text, any flags, and 2.0's games, or null for a question or refusal.
Those games must still be read, except where the line says `"asks": true`. There the reader must
ask a question or refuse.
"""

import json
from contextlib import suppress
from pathlib import Path

from rps_tui.errors import UserError
from tests.sheets.helpers import read

with Path(__file__).with_name("corpus-2.0.jsonl").open(encoding="utf-8") as file:
    CASES = [json.loads(line) for line in file]


def games(case):
    with suppress(UserError):
        reading = read(case["text"], lines=case.get("lines"), columns=case.get("columns"))
        return {game.name: game.outcomes for game in reading.games}
    return None


def test_each_input_gives_its_games_or_none_as_pinned():
    assert len(CASES) > 1000
    expected = [None if case.get("asks") else case["games"] for case in CASES]
    assert [case for case, pin in zip(CASES, expected, strict=True) if games(case) != pin] == []


def test_every_flag_that_was_offered_still_applies():
    flagged = [case for case in CASES if case.keys() & {"lines", "columns"}]
    assert len(flagged) > 100
    assert not any(case.get("asks") for case in flagged)
