"""Headings choose the layout. Cells may make the reader ask, but never choose."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rps_tui.errors import UserError
from rps_tui.files.exports import rounds_csv
from rps_tui.game.session import Session, one_line
from rps_tui.sheets.opening import AmbiguousSheet, Choice, open_text
from rps_tui.sheets.reader import read_sheet
from tests.sheets.helpers import ONE, TWO, choices, game, long, named, outcomes, read, table

THREE = game(12, seed=3)
PLAIN_NAMES = ["Cats", "Losers", "Team Cats", "Table 2", "Abba", "A", "x", "7", "Rock", "Win"]
KNOWN_WORDS = ["Winners", "The Winners", "Notes", "Team", "Name", "Time", "Total", "Round", "No."]


def a_column_a_group(name):
    return table(("Round", "Owls", name, "Bats"), *zip(range(1, 13), ONE, TWO, THREE, strict=True))


@pytest.mark.parametrize("name", PLAIN_NAMES)
def test_a_groups_name_above_its_column_changes_nothing(name):
    assert named(a_column_a_group(name)) == {"Owls": ONE, name: TWO, "Bats": THREE}


@pytest.mark.parametrize("name", KNOWN_WORDS)
def test_a_name_that_is_a_known_heading_is_asked_about_with_the_right_answer_first(name):
    assert next(iter(choices(a_column_a_group(name)).values())) == [ONE, TWO, THREE]


@pytest.mark.parametrize("name", PLAIN_NAMES + KNOWN_WORDS)
def test_a_groups_name_in_a_cell_changes_nothing(name):
    games = {name: ONE, "Owls": TWO}
    rounds = [(group, at, cell) for group in games for at, cell in enumerate(games[group], 1)]
    for rows in (
        [("group", "round", "outcome"), *rounds],
        [("group", "outcome"), *(row[::2] for row in rounds)],
        [("group", *range(1, 13)), *((group, *games[group]) for group in games)],
        [("Timestamp", "Group", "Letters"), *(("10:30", *pair) for pair in games.items())],
    ):
        assert named(table(*rows)) == games


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (table(("Owls", "Bats"), *zip(ONE, TWO, strict=True)), "outcome=Owls,outcome=Bats"),
        (table(("Tisch 1", "Bats"), *zip(ONE, TWO, strict=True)), "outcome=Tisch 1,outcome=Bats"),
        (table(("Owls", *ONE), ("Bats", *TWO)), "group=1"),
        (table(("Max", ONE), ("B", TWO)), "outcome=2,group=1"),
        (
            long(ONE, "ploeg,beurt,uitslag").replace("\n", "\nOwls,", 12)
            + table(*(("Bats", *pair) for pair in enumerate(TWO, 1))),
            "outcome=uitslag,group=ploeg,round=beurt",
        ),
    ],
)
def test_what_the_headings_leave_open_is_one_question_that_names_the_flag(text, flags):
    assert next(iter(choices(text).items())) == (f"--columns {flags}", [ONE, TWO])
    assert outcomes(text, columns=flags) == [ONE, TWO]


def test_a_question_shows_the_columns_and_reads_other_roles():
    with pytest.raises(AmbiguousSheet) as asked:
        read("een,twee,3\nA,B,x\nX,B,y\n")
    tops = [(column.name, column.heading, column.cells) for column in asked.value.columns]
    assert tops[1:] == [("twee", "twee", ("B", "B")), ("3", "3", ("x", "y"))]
    assert asked.value.read(Choice(columns=(("outcome", "twee"),))).games[0].outcomes == "BB"


def test_a_named_group_beside_numbered_ones_is_not_skipped():
    text = table(("Round", 1, 2, 3, "Owls"), *zip(range(1, 13), ONE, ONE, ONE, TWO, strict=True))
    assert next(iter(choices(text).values())) == [ONE, ONE, ONE, TWO]


@pytest.mark.parametrize("above", ["1,A", f"Bats,{ONE}"])
def test_rounds_above_the_header_are_not_a_title(above):
    with pytest.raises(UserError, match=r"line 1, .* could be a title or rounds"):
        read(f"{above}\n{long(TWO)}")


def test_numbers_before_rows_that_they_do_not_label_are_asked_about():
    assert [ONE[:10], TWO[:10]] in choices(f"11 {ONE[:10]}\n21 {TWO[:10]}").values()


@pytest.mark.parametrize(
    "text", ["Name,A,X,B\nAnn,x,,\nBen,,,x\n", "1-2,3-4,Name\nA,B,Ann\nX,X,Ben\n"]
)
def test_a_name_beside_each_round_does_not_make_it_a_game(text):
    with pytest.raises(UserError):
        read(text)


def test_sides_are_kept_when_a_row_is_wider_than_the_header():
    assert outcomes("B_choice,A_choice\nrock,paper,late\nrock,scissors\n") == ["AB"]


@pytest.mark.parametrize("above", ["# exported", "Group: A", "Results"])
def test_a_line_above_a_table_does_not_make_it_letters(above):
    assert outcomes(f"{above}\noutcome,notes\nx,\nb,slow start\na,\n") == ["XBA"]
    assert outcomes(f"{above}\n1. x\n2. b\n3. a\n") == ["XBA"]


def test_a_draw_under_the_heading_is_not_rs_x():
    assert outcomes("outcome\nx\nNA\nA\nB\nB") == ["X?ABB"]


def test_full_width_letters_are_rounds():
    wide = ONE[:10].translate({ord(letter): ord(letter) + 0xFEE0 for letter in "AXB"})
    assert outcomes(f"{wide}\n{TWO[:10]}") == [ONE[:10] + TWO[:10]]
    assert named(f"Owls: {wide}") == {"Owls": ONE[:10]}


@pytest.mark.parametrize("name", ["Bob # Ann", "Abba # Ann", "A # B", "Ann #2", "a: b # c"])
def test_a_name_may_hold_the_mark_of_a_remark(name):
    assert named(f"{name}: {ONE}\nOwls: {TWO} # was: {ONE}") == {name: ONE, "Owls": TWO}


def test_a_full_width_colon_ends_a_name_unless_an_ordinary_one_does():
    colon = "\N{FULLWIDTH COLON}"
    found = named(f"Owls{colon}{ONE}\nBats{colon} {TWO}\nRow{colon}2: {THREE}")
    assert found == {"Owls": ONE, "Bats": TWO, f"Row{colon}2": THREE}


@pytest.mark.parametrize("between", [" ", " - ", "=", " = "])
def test_a_first_game_without_its_colon_is_refused_by_its_line(between):
    with pytest.raises(UserError, match=r"line 1, .* : after a group's name"):
        read(f"Owls{between}{ONE}\nBats: {TWO}\nCats: {THREE}")


def test_a_colon_in_a_remark_names_nothing():
    assert named(f"{ONE} # first: A") == {"sheet": ONE}


def test_notes_of_one_wording_are_told_once():
    notes = read("Lab\nTuesday\nBack row\n" + long(["Win", "Lose"])).notes
    assert notes == (
        "skipped the title in line 1 (and 2 like it)",
        "Win read as A",
        "Lose read as B",
    )


def test_origins_say_whether_the_sheet_names_a_game():
    found = open_text(f"{ONE}\nOwls: {TWO}\nOwls: {ONE}\nBats: AXQBA", "pasted")
    assert [origin.named for origin in found.origins] == [False, True, True]
    assert [row.named for row in found.bad_rows] == [True]
    assert found.notes == ()
    assert found.summary().endswith("another game named 'Owls' kept as 'Owls (2)'")


def test_a_second_row_of_round_numbers_is_refused():
    with pytest.raises(UserError, match="line 3 numbers more rounds"):
        read("group,1,2,3\nOwls,A,X,B\ngroup,4,5,6\nOwls,B,B,A\n", columns="group=group")


PIECES = [*"'=+-@#,;|\":[]()AXb1 é", "Total", "group", "c(", "```", "---", " more rows", "[1] "]
NAMES = st.lists(st.sampled_from(PIECES), max_size=5).map("".join).map(one_line).filter(bool)


@settings(max_examples=300, derandomize=True)
@given(st.dictionaries(NAMES, st.text("AXB?", min_size=1, max_size=4), min_size=1, max_size=4))
def test_an_export_reads_back_whatever_the_groups_are_called(letters):
    games = [Session(name, rounds) for name, rounds in letters.items()]
    assert list(read_sheet(b"".join(rounds_csv(games)), "sheet").games) == games
