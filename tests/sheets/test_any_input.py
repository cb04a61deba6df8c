"""Limits, arbitrary input, and the reference sheets."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.sheets.opening import FolderScanner, open_file
from rps_tui.sheets.reader import read_sheet, read_text
from tests.sheets.helpers import FULL, long, outcomes, read, table

CELLS = st.sampled_from(
    [
        *'AAXXBBRPS?-x01230"#²\0',
        *["", "", "", "AXBAA", "Win", "Total", "1-10", "11", "10", "[1]", "$a", "a:", "c(", "> y"],
        *["round", "outcome", "group", "name", "Player A", "Player B", "count", "99999999999"],
    ]
)
TABLES = st.builds(
    lambda rows, separator: table(*rows, separator=separator).encode(),
    st.lists(st.lists(CELLS, max_size=6), max_size=8),
    st.sampled_from(",;\t "),
)


@settings(max_examples=300)
@given(st.binary() | st.text().map(str.encode) | TABLES)
def test_arbitrary_bytes_give_games_or_our_own_error(data):
    with suppress(UserError):
        games = read_sheet(data, "sheet").games
        assert games
        assert all(game.name and game.outcomes for game in games)


@given(st.text("AXB?", min_size=1, max_size=150))
def test_any_game_comes_back(letters):
    for text in letters, " ".join(letters), "\n".join(letters), long(letters):
        assert outcomes(text) == [letters]


def test_the_limits_themselves_are_allowed():
    assert outcomes(FULL * 1000) == [FULL * 1000]
    assert outcomes(f"{FULL}\n" * 1000) == [FULL] * 1000
    assert outcomes("round,outcome\n100000,A\n") == ["?" * 99_999 + "A"]


PAST_A_LIMIT = {
    "one line": (lambda: "A" * 100_001, "100,000 rounds"),
    "a huge line": (lambda: "A," * 1_500_000, "100,000 rounds"),
    "rows of ten": (lambda: "AXBAAXBAAB\n" * 20_000, "100,000 rounds"),
    "a far round": (lambda: "round,outcome\n1,A\n99999999999,B\n", "100,000 rounds"),
    "one cell": (lambda: f"group,outcomes\nOne,{'A' * 200_000}\n", "100,000 rounds"),
    "a line a group": (lambda: f"{FULL}\n" * 1001, "1,000 groups"),
    "names": (lambda: "One: AXB\n" * 1001, "1,000 groups"),
    "a table": (
        lambda: "group,round,outcome\n" + table(*((g, 1, "A") for g in range(1001))),
        "1,000 groups",
    ),
    "bytes": (lambda: "A" * (limits.FILE_BYTES.most + 1), "50 MB"),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_past_a_limit(case):
    make, limit = PAST_A_LIMIT[case]
    with pytest.raises(UserError, match=limit):
        read(make())
    with pytest.raises(UserError, match=limit):
        read_text(make(), "pasted")


REFUSALS = {
    "refuse-typo.csv": r"'S' in round 17 \(line 18\)",
    "refuse-round-twice.csv": "round 7 appears twice",
    "refuse-0-1-2.csv": "which number means a draw; write A",
    "refuse-moves-disagree.csv": "round 9 .* contradict",
    "refuse-totals-only.csv": "no sequence of outcomes was found",
    "refuse-empty.csv": "holds no rounds",
}


def test_the_reference_sheets(shared):
    for name, expected in json.loads((shared / "sheets-expected.json").read_bytes()).items():
        if "refused" in expected:
            with pytest.raises(UserError, match=REFUSALS[name]):
                open_file(shared / "sheets" / name)
            continue
        games = open_file(shared / "sheets" / name).games
        assert [game.outcomes for game in games] == expected["outcomes"], name
        if "names" in expected:
            assert [game.name for game in games] == expected["names"], name


def test_the_reference_files(shared):
    for name, expected in json.loads((shared / "files" / "expected.json").read_bytes()).items():
        if "check" in expected:  # Draws, which are not score sheets.
            continue
        (found,) = FolderScanner([shared / "files" / name]).read()
        if found.error:
            assert expected["refusal_names"] in found.error, name
            continue
        assert [game.outcomes for game in found.games] == expected["outcomes"], name
        names = [game.name for game in found.games]
        assert names == expected.get("names", names), name
        assert [row.name for row in found.bad_rows] == [*filter(None, [expected.get("bad_row")])]


def test_the_ordinary_sheets(shared):
    cases = json.loads((shared / "ordinary" / "expected.json").read_bytes())
    for name, expected in cases.items():
        if not expected.keys() & {"games", "outcomes"}:  # Rosters and draws.
            continue
        (found,) = FolderScanner([shared / "ordinary" / name]).read()
        games = {game.name: game.outcomes for game in found.games}
        if name == "dash-smart.txt":
            assert "the dash in round 31" in found.error
        elif "games" in expected:
            assert (games, found.bad_rows) == (expected["games"], ()), name
        else:
            assert list(games.values()) == expected["outcomes"], name


def test_real_games(shared):
    path = shared / "data" / "people-vs-bots.csv"
    games = {game.name: game.outcomes for game in open_file(path).games}
    rows = [line.split(",") for line in path.read_text(encoding="utf-8").splitlines()[1:]]
    assert len(games) == 217
    assert all(games[name][int(at) - 1] == letter for name, at, _, _, letter in rows)
