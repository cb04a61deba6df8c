"""What looks like rounds and is not, and the reverse: read rightly, or refused with the cause."""

import pytest

from rps_tui.errors import UserError
from rps_tui.views.scoreboard import in_tens
from tests.sheets.helpers import FULL, ONE, TWO, cut, long, named, outcomes, read

TENS = cut(FULL, 10)
FORMS = {
    "one line": [FULL],
    "twenties": cut(FULL, 20),
    "tens": TENS,
    "commas": [",".join(row) for row in TENS],
    "one a line": list(FULL),
    "words": [{"A": "A wins", "X": "Draw", "B": "B wins"}[letter] for letter in FULL],
    "numbered": [f"{at}. {letter}" for at, letter in enumerate(FULL, 1)],
    "labelled": [f"{10 * at + 1}-{10 * at + 10} {row}" for at, row in enumerate(TENS)],
    "table": long(FULL).splitlines()[1:],
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("remark", [" # slow start", "  # 1-10", "#A was late"])
@pytest.mark.parametrize("at", [0, -1])
def test_a_remark_after_rounds_changes_nothing(form, remark, at):
    lines = FORMS[form].copy()
    lines[at] += remark
    assert outcomes("\n".join(lines)) == [FULL]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("remark", [" slow start", " (it was a slow start for both)", " // round"])
def test_a_first_line_with_an_unmarked_remark_is_not_dropped(form, remark):
    first, *rest = FORMS[form]
    try:
        assert outcomes("\n".join([first + remark, *rest])) == [FULL]
    except UserError:
        return


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("rule", ["---", "-" * 10, "=====", "----- -----", "+---+---+", "___"])
@pytest.mark.parametrize("at", [0, 1])
def test_a_ruled_line_is_no_round(form, rule, at):
    lines = FORMS[form].copy()
    lines.insert(at, rule)
    assert outcomes("\n".join(lines)) == [FULL]
    assert f"skipped ruled line {at + 1}" in read("\n".join(lines)).notes[0]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "title", ["Rock Paper Scissors", "Sasso, carta, forbici", "Table 1", "Group: Owls", "Results"]
)
def test_a_title_changes_nothing(form, title):
    assert outcomes("\n".join([title, *FORMS[form]])) == [FULL]


def test_named_groups_with_remarks_and_rules():
    assert named(f"Team #1: {ONE} # good\n---\nTeam #2: {TWO}") == {"Team #1": ONE, "Team #2": TWO}


@pytest.mark.parametrize("between", ["", " "])
def test_the_apps_history(between):
    letters = f"{FULL[:13]}?{FULL[14:]}"
    for played in [*range(3, 32), 99, 100]:
        rows = in_tens(letters[:played], 20, between)
        assert outcomes("\n".join(row.plain for row in rows)) == [letters[:played]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("?????", "?????"),
        ("outcome,late\nA,no\nX,yes\nB,no\nB,no", "AXBB"),
        ("AXBAB\n?????\nAXB", "AXBAB?????AXB"),
        ("AXBABAX---\nAXB", "AXBABAX???AXB"),
        ("AXBAB-AXBB", "AXBAB?AXBB"),
        ("A X B A B - A X B B", "AXBAB?AXBB"),
        ("A\u00d7BAB", "AXBAB"),
        ("Axbab\nAxbba\nAx", "AXBABAXBBAAX"),
        ("Axbab\naxbba", "AXBABAXBBA"),
        ("A game of ours\nAXBAB", "AXBAB"),
        ("Table 1\n-------\nAXB", "AXB"),
        ("round  outcome\n-----  -------\n1      A\n2      -\n3      B", "A?B"),
        ("#,outcome\n1,A\n2,#N/A\n3,B", "A?B"),
        ("outcome,notes\nB,\nX,hm\nA,", "BXA"),
        ("Timestamp,outcome\n2026-01-01 10:01,B\n2026-01-01 10:02,X\n2026-01-01 10:03,A", "BXA"),
        (long(["Win", "Lose"], "round,Did A win?"), "AB"),
        ("Group B\n" + long(["Win", "Lose"]), "AB"),
        ("round,outcome\n1,A\n3,B\n2,X\n5,A", "AXB?A"),
        ("round,outcome\n1,A\n20,B\n21,X", f"A{'?' * 18}BX"),
        ('x <- factor(c("A","X","B","B"), levels = c("A","X","B"))', "AXBB"),
        ('x <- factor(c("A",\n  "B"),\n  levels = c("A","X","B"))', "AB"),
        ('structure(c(1L, 3L, NA,\n2L), levels = c("A", "B", "X"), class = "factor")', "AX?B"),
        ("array(['A', 'X',\n       'B'],\n      dtype='<U1')", "AXB"),
        ("# A tibble: 2 \u00d7 2\n  round outcome\n  <int> <chr>\n1     1 A\n2     2 B", "AB"),
        ("0    A\n1    NaN\n2    X\nName: outcome, dtype: object", "A?X"),
    ],
)
def test_read(text, expected):
    assert outcomes(text) == [expected]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"Abba\n{ONE}", "line 1, 'Abba', could be a title or rounds"),
        ("A close one\nB\nX", r"'A close one' in round 1 \(line 1\)"),
        (f"One: {ONE} (slow)", r"'\(' in round 13 of 'One' \(line 1\)"),
        ("A-X--B-A", "the dashes in 'A-X--B-A'"),
        ("AXB-AXB-AX", "the dashes"),
        ("AXBAB\n- - - - -\nAXBAB", r"\(line 2\) could be a ruled line"),
        ("-A\n-B\n-X", "each line starts with a dash"),
        ("1 X 2 2 1", "could be outcomes or round numbers"),
        ("1,X,2,2,1," * 20, "could be outcomes or round numbers"),
        ("round,outcome,corrected\n1,A,\n2,B,A", "column 'corrected' could hold"),
        (long(["Win", "Lose"], "round,Player B result"), "'Player B result' may mean B's side"),
        (long(["W", "L"], "round,Did B win?"), "from A's side"),
        (long(["Win", "Lose"], "round,B"), "from A's side"),
        (long(["Win", "Lose"], "round,Ben"), "from A's side"),
        ("Results for B\n" + long(["Win", "Lose"]), "from A's side"),
        ("round,player,result\n1,B,Win\n2,A,Win", "'player' could hold outcomes too"),
        ("round,Anna,Ben\n1,Win,Lose\n2,Draw,Draw", "from A's side"),
        (long("AAXB", "round,loser"), "names the loser"),
        ("Who lost?\nA\nB", "names the loser"),
        ("round,outcome\n1,A\n2,B\n33,X\n4,A", r"round 33 \(line 4\) does not follow on"),
        ("round,outcome\n1,A\n2,B\n3,X\n44,A", r"round 44 \(line 5\) does not follow on"),
        ("1 AXBAB\n6 AXBAB\n111 AXBAB\n16 AXBAB", r"round 111 \(line 3\) does not follow on"),
        ("time,outcome\n10:03,B\n10:02,X\n10:01,A", "'time' could put the rounds in order"),
        ("  round outcome\n1     1 A\n# i 97 more rows", "line 3 says that rows were left out"),
        ("0    A\n    ..\n99   B\nLength: 100, dtype: object", "line 2 says that rows were left"),
        ('[11] "A" "X"\n[13] "B"', r"line 1 starts at \[11\]"),
        ('c(rep("A", 5), "B")', "is code that is not a plain list"),
        ('factor(c("A", "B"),\n  labels = c("B", "A"))', "is code"),
    ],
)
def test_refused(text, message):
    with pytest.raises(UserError, match=message):
        read(text)
