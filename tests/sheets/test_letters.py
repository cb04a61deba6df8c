"""Plain letters, and R's console."""

import pytest

from rps_tui.errors import UserError
from rps_tui.sheets.opening import open_text
from tests.sheets.helpers import FULL, ONE, TWO, choices, cut, game, named, outcomes, read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("AXB?A", "AXB?A"),
        ("x", "X"),
        ("A;X;#N/D;B;#NV;A", "AX?B?A"),
        ('A\n""\nB\nX', "A?BX"),
        ("\u0410\u0425\u0412\u0391\u03a7\u0392", "AXBAXB"),
        ("??A?", "??A?"),
        ("ax-b-\r\n", "AX?B?"),
        ("A-X-B", "AXB"),
        ("AXBAA-XXBAB-AA", "AXBAAXXBABAA"),
        ("A, X, B, NA, A.", "AXB?A"),
        ("A;X;B", "AXB"),
        ("1: AXBAB\n6: AXB", "AXBABAXB"),
        ("x\nA\nB", "XAB"),
        ("A X\u00a0B\tA", "AXBA"),
        ("A\rX\rB\r", "AXB"),
        ("x\na\nb\nx\n", "XABX"),
        ("# Tuesday\naxb ba\n\nXA\n", "AXBBAXA"),
        ("AXBAA\n# half time\nBBXAA", "AXBAABBXAA"),
        ("Score sheet\nAXBAA\nTotal A: 3", "AXBAA"),
        ("Group: A\nAXBAA", "AXBAA"),
        ("[np.str_('A'), np.str_('X')]", "AX"),
        ("AXBAA\nA: 3 X: 1 B: 1", "AXBAA"),
        ("```\nAXB\n```", "AXB"),
        ('y <- c("A", "X",\n+ "B", NA)', "AXB?"),
        ("['A', 'X', 'B']", "AXB"),
        ("['A' 'X' 'B'\n 'A']", "AXBA"),
        ('"x"\n"A"\n"X"\n"B"\n', "AXB"),
        ("x\nA\nX\nB\n", "AXB"),
        ('> y\n[1] "A" "X" NA\n[4] "B"\n> ', "AX?B"),
        ("## [1] A    X    <NA> B\n## Levels: A B X", "AX?B"),
        ('[1] "A wins" "Draw"\n[3] "B wins"', "AXB"),
        (f'[1] "{ONE}"', ONE),
    ],
)
def test_one_game(text, expected):
    assert outcomes(text) == [expected]
    assert [each.outcomes for each in open_text(text, "pasted").games] == [expected]


@pytest.mark.parametrize("width", [1, 5, 10, 20])
@pytest.mark.parametrize("between", ["", " ", ","])
def test_a_game_in_rows_stays_one_game(width, between):
    assert outcomes("\n".join(between.join(row) for row in cut(FULL, width))) == [FULL]


@pytest.mark.parametrize("lengths", [[100] * 3, [100, 100, 37], [98, 3, 103, 100]])
def test_lines_of_about_100_are_groups(lengths):
    games = [game(rounds, seed) for seed, rounds in enumerate(lengths)]
    assert named("\n".join(games)) == {f"sheet {at}": each for at, each in enumerate(games, 1)}
    assert outcomes("\n".join(games), lines="rounds") == ["".join(games)]


@pytest.mark.parametrize(
    "lengths",
    [[50, 50], [25] * 4, [80, 20], [20] * 3, [20] * 6, [10] * 12, [300] * 2, [60, 58, 61]],
)
def test_other_bare_lines_are_asked_about(lengths):
    games = [game(rounds, seed) for seed, rounds in enumerate(lengths)]
    expected = {"--lines groups": games, "--lines rounds": ["".join(games)]}
    assert choices("\n".join(games)) == expected


def test_whole_games_under_one_name_are_asked_about():
    assert choices(f"# Monday\n{FULL}\n{FULL}\n# Tuesday\n{FULL}")["--lines groups"] == [FULL] * 3


@pytest.mark.parametrize(
    "text",
    [
        f"# Max\n{ONE}\n\n# B\n{TWO[:10]}\n{TWO[10:]}",
        f"Max: {ONE}\nB: {TWO[:10]}\n{TWO[10:]}",
        f"Max:\n{ONE}\nB:\n{TWO}",
        f"Time,Your line\n10:30,Max: {ONE}\n10:31,B: {TWO}",
        f'$Max\n[1] "{ONE}"\n\n$B\n[1] {" ".join(TWO)}',
    ],
)
def test_named_groups(text):
    assert named(text) == {"Max": ONE, "B": TWO}


def test_numbers_as_names():
    assert named("1: A\n2: X") == {"1": "A", "2": "X"}
    assert outcomes("1: A\n2: X\n3: B") == ["AXB"]
    assert outcomes("1: A\n2: X\n3: B", lines="groups") == ["A", "X", "B"]


def test_a_field_above_the_results_is_asked_about():
    expected = {"--lines rounds": [ONE]}
    assert choices(f"Group: A\nResults: {ONE}") == expected


def test_an_r_vector_of_whole_games():
    assert outcomes(f'[1] "{ONE}" "{TWO}"\n[3] "{ONE}"') == [ONE, TWO, ONE]


def test_a_name_given_twice_keeps_both_games():
    assert named(f"Max: {ONE}\nMax: {TWO}") == {"Max": ONE, "Max (2)": TWO}


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("AX-B", "read each dash as a missed round"),
        ("A\nX\n\nB", "skipped empty line 3"),
        ("x\nA\nX\nB", "R's heading"),
        ("AXBAAXBAAB\nAXB", "read the 2 lines as one game"),
    ],
)
def test_guesses_are_noted(text, note):
    assert note in " ".join(read(text).notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n\n", "holds no rounds"),
        ("Dear all,\nhere is our game.", "no sequence of outcomes"),
        ("hello, a bad box", "no sequence of outcomes"),
        ("Type A, X or B for each round", "no sequence of outcomes"),
        ("1-5: AXBAA\n6-10: AXBA\n11-15: BBXAA", "line 2 has only 4 rounds"),
        ("A;X;#REF!;B", r"'#REF!' in round 3 \(line 1\)"),
        ("A\n#¿NOMBRE?\nX\nB", r"'#¿NOMBRE\?' in round 2 \(line 2\)"),
        (f"A {FULL}\nB {FULL}", "line 1, .* : after a group's name"),
        ("AXBSA", r"'S' in round 4 \(line 1\)"),
        ("AXBAAXBAAB\nAXBZA", r"'Z' in round 14 \(line 2\)"),
        ("S\nA\nX\nB", r"'S' in round 1 \(line 1\)"),
        ("A\nX\nAB\nB", r"'AB' in round 3 \(line 3\)"),
        ("A, X, AB, B, NA", r"'AB' in round 3 \(line 1\)"),
        ("WWDLWWDLLW\nAXBAAXBAAB", r"'W' in round 1 \(line 1\)"),
        (f"{ONE}\nTable 2\n{TWO}", "'Table 2' in line 2 is not outcomes"),
        ('[1] "A" "X"\n[9] "B"', r"line 2 starts at \[9\]"),
        ('[1] "A" "X"\n"B" "A"', "line 2, .* is not R's output"),
        ("[1] 1 2 3 1", "which number means a draw"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(UserError, match=message):
        read(text)
