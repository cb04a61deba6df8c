"""Long and wide tables, and the printed score sheet typed into a spreadsheet."""

import pytest

from rps_tui.errors import UserError
from rps_tui.files.exports import rounds_csv
from rps_tui.game.session import Session
from rps_tui.sheets.reader import read_sheet
from tests.sheets.helpers import FULL, ONE, TWO, cut, long, named, outcomes, read, table

BOTH = {"Tisch 1": ONE, "Grüne Bären": TWO}
LONG = [(name, at, cell) for name in BOTH for at, cell in enumerate(BOTH[name], 1)]
GROUPS = {
    "long": [("group", "round", "outcome"), *LONG],
    "interleaved": [("Team", "Round", "Winner"), *sorted(LONG, key=lambda row: row[1])],
    "merged names": [("group", "round", "outcome"), *((n * (i == 1), i, c) for n, i, c in LONG)],
    "no rounds": [("group", "outcome"), *((name, cell) for name, _, cell in LONG)],
    "index": [("", "group", "outcome"), *((i, row[0], row[2]) for i, row in enumerate(LONG))],
    "a column each": [("Round", *BOTH), *zip(range(1, 13), ONE, TWO, strict=True)],
    "a row each": [("Group", *range(1, 13)), *((name, *BOTH[name]) for name in BOTH)],
    "form": [("Timestamp", "Your group", "Paste it"), *(("10:41", *g) for g in BOTH.items())],
}


@pytest.mark.parametrize("form", GROUPS)
@pytest.mark.parametrize("separator", ",;\t")
def test_groups(form, separator):
    text = table(*GROUPS[form], separator=separator)
    assert named(text) == BOTH
    padding = separator * 2
    assert named(f"Score sheet{padding}\n{padding}\n{text}{padding}\n") == BOTH
    assert outcomes(text.swapcase().replace("\n", "\r\n\r\n")) == [ONE, TWO]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    games = read_sheet(table(*GROUPS["long"]).encode(encoding), "sheet").games
    assert {each.name: each.outcomes for each in games} == BOTH


@pytest.mark.parametrize("name", ["邻玖海版邻玖海版", "Паву", "Zoë 🎲"])
def test_utf8_names_are_not_garbled(name):
    assert named(f"group,round,outcome\n{name},1,A\n{name},2,B\n") == {name: "AB"}


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        (long(["A wins", "Draw", "B wins"]), "AXB", "Draw read as X"),
        (long(["WIN", "tie", "Lose"]), "AXB", "Lose read as B"),
        (long(["1", "X", "2"]), "AXB", "2 read as B"),
        (long(["A", "", "NA", "B"]), "A??B", "round 2 is empty"),
        (long(["A", "B", "", ""]), "AB", "empty rounds after round 2"),
        ("round,outcome\n4,B\n1,A\n2,X\n", "AX?B", "round 3 is not listed"),
        (long("AXB", ",outcome", start=0), "AXB", "counts rounds from 0"),
        ("round,outcome,mood\n1,A,fine\n2,B,sad\n", "AB", "skipped column 'mood'"),
        ("outcome\nWin\n\nTie\n", "AX", "empty line 3"),
        (long("AXB") + "Total,3\n", "AXB", "totals in line 5"),
        (long("AXB") + "\nA wins,1\nDraws,1\nB wins,1\n", "AXB", "skipped the totals in line 6"),
        ("round,Anna,Ben\n1,Rock,s\n2,P,P\n3,S,R\n4,,R\n", "AXB?", "'Anna' as A's moves"),
        ("B,A\nR,S\nP,P\n", "BX", "'A' as A"),
        ("round,A,X,B\n1,x,,\n2,,x,\n3,,,\n4,,,x\nTotal,1,1,1\n", "AX?B", "each tick"),
    ],
)
def test_what_was_interpreted_is_said(text, expected, note):
    assert outcomes(text) == [expected]
    assert note in " ".join(read(text).notes)


@pytest.mark.parametrize(
    "text",
    [
        '"","x"\n"1","A"\n"2","X"\n"3","B"\n',
        ",X\n1,A\n2,X\n3,B\n",
        'Our game\n""\nA\nX\nB\n',
        '"x"\n"1" "A"\n"2" "X"\n"3" "B"\n',
        "> d\n    group round outcome\n1 Tisch 1     1       A\n2 Tisch 1     2       X\n"
        "3 Tisch 1     3       B\n",
        "Round 1: A\nRound 2: draw\nRound 3: B wins\n",
        "1. A\n2. X\n3. B\n",
        "| round | outcome |\n|---|---|\n| 1 | A |\n| 2 | X |\n| 3 | B |\n",
        "round,move_a,move_b,outcome\n1,R,S,A\n2,P,P,X\n3,S,R,B\n",
        "Winner\nA\nX\nB\n\nA,1\nX,1\nB,1\n",
        "Group 4 - Anna & Marco\n1) A\n2) X\n3) B\n",
        "Runde;A;X;B\n1;WAHR;FALSCH;FALSCH\n2;FALSCH;WAHR;FALSCH\n3;FALSCH;FALSCH;WAHR\n",
        "Group,Who won? [Round 1],Who won? [Round 2],Who won? [Round 3],Free card?\nOwls,A,X,B,A\n",
        "A,Anna wins\nX,a draw\nB,Ben wins\nround,outcome\n1,A\n2,X\n3,B\n",
        "round,outcome\n1,A\n# break\n2,X\nround,outcome\n3,B\n",
        "Group,Who won round 1?,Who won round 2?,Who won round 3?,Free card?\nOwls,A,X,B,A\n",
        "name,round,outcome\nTotal,1,A\nTotal,2,X\nTotal,3,B\n",
        "outcome,\nA,\nX,4\nB,\n",
        "x,\nA,1\nX,2\nB,3\n",
        "A,X,B\n1,0,0\n0,1,0\n0,0,1\n",
    ],
)
def test_other_forms_of_one_game(text):
    assert outcomes(text) == ["AXB"]


@pytest.mark.parametrize("separator", ",\t ")
@pytest.mark.parametrize("corner", [None, "", "Rounds"])
@pytest.mark.parametrize("label", ["{1}-{2}", "Rounds {1}\u2013{2}", "{1}", "{0}+", "{2}"])
def test_the_printed_grid(label, corner, separator):
    rows = [
        (label.format(10 * at, 10 * at + 1, 10 * at + 10), *row)
        for at, row in enumerate(cut(FULL, 10))
    ]
    header = [] if corner is None else [(corner, *range(1, 11))]
    assert outcomes(table(*header, *rows, separator=separator)) == [FULL]


def test_rounds_follow_their_headings_when_these_are_sorted_as_text():
    rounds = sorted(range(1, 13), key=str)
    rows = ["group", *(f"round_{n}" for n in rounds)], ["Owls", *(ONE[n - 1] for n in rounds)]
    assert outcomes(table(*rows)) == [ONE]


@pytest.mark.parametrize("form", GROUPS)
@pytest.mark.parametrize("title", ["02/03/2026", "Lab 2", "2026", "Date: 2026-03-02,"])
def test_a_title_of_numbers_is_no_row(form, title):
    assert outcomes(f"{title}\n{table(*GROUPS[form])}") == [ONE, TWO]


def test_an_empty_cell_at_the_end_of_a_row_of_ten_is_a_missed_round():
    rows = [list(row) for row in cut(FULL, 10)]
    rows[3][9] = ""
    assert outcomes(table(*rows)) == [f"{FULL[:39]}?{FULL[40:]}"]


def test_columns_headed_with_ranges_are_one_game():
    headings = [f"{at + 1}-{at + 10}" for at in range(0, 100, 10)]
    assert outcomes(table(headings, *zip(*cut(FULL, 10), strict=True))) == [FULL]


def test_a_mistyped_group_does_not_shift_the_rounds():
    rows = [("Owsl" if at == 41 else "Owls", at, cell) for at, cell in enumerate(FULL, 1)]
    reading = read(table(("group", "round", "outcome"), *rows))
    assert [game.outcomes for game in reading.games] == [f"{FULL[:40]}?{FULL[41:]}"]
    assert [(row.name, row.line) for row in reading.bad_rows] == [("Owsl", 42)]


def test_the_printed_grid_half_filled_with_titles_dates_and_totals():
    labels = ["10-Jan", "Nov-20", "21-30", "31-40", "41-50"]  # As Excel mangles them.
    rows = [[label, *FULL[:34][10 * at : 10 * at + 10]] for at, label in enumerate(labels)]
    rows[1][10] = ""
    text = table(["Score sheet"], ["Group", "A"], ["", *range(1, 11)], *rows, ["Total", "A", 9])
    assert outcomes(text) == [f"{FULL[:19]}?{FULL[20:34]}"]


@pytest.mark.parametrize("name", ["A", "Bears"])
@pytest.mark.parametrize("with_numbers", [False, True])
def test_the_printed_sheet_copied_with_its_fields(name, with_numbers):
    letters = f"{FULL[:14]}-{FULL[15:]}"
    rows = [["Score sheet: group 3"], ["Group name", name], ["Player A", "Ann", "Player B", "Ben"]]
    for at in range(0, 100, 10):
        if with_numbers:
            rows.append(["", *range(at + 1, at + 11)])
        rows.append([f"{at + 1}\u2013{at + 10}", *letters[at : at + 10]])
    assert outcomes(table(*rows)) == [letters.replace("-", "?")]


@pytest.mark.parametrize("height", [20, 25, 50])
@pytest.mark.parametrize("headings", [["Round", "Outcome"], ["No.", "A / X / B"]])
def test_blocks_side_by_side(height, headings):
    rows = [
        [cell for at in range(top, 100, height) for cell in (at + 1, FULL[at])]
        for top in range(height)
    ]
    assert outcomes(table(headings * (100 // height), *rows)) == [FULL]


@pytest.mark.parametrize(
    "names",
    [
        ["=1+1", "-x", "@a", "+b", "'tis"],
        ["A", "B"],
        ["Owls", "owls", "OWLS"],
        ["c(1)", "[1] x", "a: AXB", "# 5 more rows", "# A tibble: 2", "---"],
        ["1", "2"],
        ["a,b", 'q"x', "x;y;z", "|a|"],
        ["# one", "Total", "Mean girls", "```", "group"],
    ],
)
def test_our_own_export_comes_back(names):
    games = [Session(name, f"?{FULL[at : at + 9]}?") for at, name in enumerate(names)]
    assert list(read_sheet(b"".join(rounds_csv(games)), "sheet").games) == games


@pytest.mark.parametrize("at", [0, 5, 11])
@pytest.mark.parametrize("slip", ["S", "Q", "AB", "7", "maybe"])
@pytest.mark.parametrize("form", ["long", "a column each", "a row each"])
def test_a_bad_cell_costs_its_own_group(form, slip, at):
    row, column = {"long": (at + 13, 2), "a column each": (at + 1, 2)}.get(form, (2, at + 1))
    rows = [list(cells) for cells in GROUPS[form]]
    rows[row][column] = slip
    message = f"'{slip}' in round {at + 1} of 'Grüne Bären' (line {row + 1})"
    reading = read(table(*rows))
    assert [each.outcomes for each in reading.games] == [ONE]
    (bad,) = reading.bad_rows
    assert (bad.name, bad.line) == ("Grüne Bären", row + 1)
    assert bad.text == f"{TWO[:at]}({slip}){TWO[at + 1 :]}"
    assert message in bad.message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (long("AXB") + "2,A\n", "round 2 appears twice, the second time in line 5"),
        ("Round 1: Q\nRound 2: A\nRound 3: B\n", "'Q' in round 1"),
        (long(["AB", "X"]), "'AB' in round 1"),
        (
            "round,outcome,note\n1,A,hm\n2,,X\n3,B,hm\n",
            r"'X, one cell too far' in round 2 \(line 3\)",
        ),
        ("round,outcome\n1,A\n2.X\n3,B\n", "line 3 has '2.X'"),
        ("Round,Predicted winner,Actual\n1,A,B\n2,X,X\n", "'Actual' could hold outcomes too"),
        ("round,A,X,B\n1,1,0,0\n2,1,0,0\n3,0,0,1\n,2,0,1\n", "line 5"),
        ("outcome\nmaybe\nA\nX\n", "'maybe' in round 1"),
        ("group,one,two\nOwls,A,B\nOwls,X,B\nBats,B,A\nBats,X,X\n", "the headings do not say"),
        (long("0120"), "which number means a draw"),
        (long("1221"), "which number means a draw"),
        (long(["A", "B", "Win"]), "name the winner in different ways"),
        (long("AXB") + "four,A\n", "line 5 has 'four' for its round"),
        ("round,move_a,move_b,outcome\n1,R,S,A\n2,R,S,X\n", r"round 2 \(line 3\) contradict"),
        ("round,Player A,Player B\n1,R,S\n2,lizard,S\n", "'lizard' in round 2 .* not a move"),
        ("A,X,B\n12,5,7\n", "no sequence of outcomes"),
        ("outcome,count\nA,12\nX,5\nB,7\n", "no sequence of outcomes"),
        ("name,grade\nAnn,A\nBob,B\nCy,A\n", "no sequence of outcomes"),
        ("round,A,X,B\n1,x,,\n2,x,x,\n", "mark one of its three columns"),
        ("round,Anna,Draw,Ben\n1,x,,\n2,,x,\n3,,,x\n", "only ticks"),
        ("round,winner,result\n1,A,Lose\n2,X,Tie\n", "the headings do not say"),
        ("group,1,2,3\nT1,A,X,B,A\n", "column 5 could hold outcomes too"),
        ('round,outcome,note\n1,A,ok\n2,X,"oops\n3,B,ok\n', "line 3 has a quote"),
        ("round,outcome\n1,A\0\n", "neither text nor a workbook"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(UserError, match=message):
        read(text)
