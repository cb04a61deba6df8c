"""What release 2.0 made of the inputs of its own tests. They may never become other games.

A line of the corpus has the text, any flags, and 2.0's games, or null for a question or refusal.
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


def test_the_same_games_or_a_question_or_a_refusal():
    assert len(CASES) > 1000
    assert [case for case in CASES if games(case) not in (None, case["games"])] == []


def test_every_flag_that_was_offered_still_applies():
    flagged = [case for case in CASES if case.keys() & {"lines", "columns"}]
    assert len(flagged) > 100
    assert [case for case in flagged if games(case) != case["games"]] == []
