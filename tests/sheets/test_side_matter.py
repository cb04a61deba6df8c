"""What people write beside their rounds: titles, remarks, totals and columns of their own."""

import pytest

from rps_tui.errors import UserError
from rps_tui.sheets.opening import AmbiguousSheet
from tests.sheets.helpers import FULL, ONE, TWO, choices, cut, game, named, outcomes, read, table

OTHER = game(100, 1)
BOTH = {"Owls": FULL, "Cats": OTHER}
TENS = cut(FULL, 10)
SPANS = [f"{at + 1}-{at + 10}" for at in range(0, 100, 10)]
COUNTS = [row.count("A") for row in TENS]
NOTES = ["too fast", *[""] * 9]


def rounds(header, *columns):
    return f"{header}\n" + table(*zip(range(1, 101), *columns, strict=True))


def marks(**cells):
    return [cells.get(f"r{number}", "") for number in range(1, 101)]


def offered(text):
    return list(choices(text).values())


@pytest.mark.parametrize("signs", ["A0B", "012", "MDJ", ["Ann ", "tie ", "Bob "]])
def test_a_first_group_in_other_signs_is_a_fault_and_no_title(signs):
    coded = "".join(signs["AXB".index(letter)] for letter in FULL)
    reading = read(f"Owls: {coded}\nCats: {OTHER}")
    assert [(bad.name, bad.line) for bad in reading.bad_rows] == [("Owls", 1)]
    assert [each.outcomes for each in reading.games] == [OTHER]


@pytest.mark.parametrize("name", ["", "Owls:"])
def test_a_first_line_in_other_signs_is_refused(name):
    with pytest.raises(UserError, match="could be a title or rounds"):
        read(f"{name}{FULL.translate(str.maketrans('AXB', 'MDJ'))}\n{OTHER}")


@pytest.mark.parametrize(
    "title",
    [
        "A vs B",
        "A gegen B",
        "A = player A wins, B = player B wins, X = draw",
        "A = Ann wins\nB = Bob wins\nX = draw\n",
        "Date: 02/02/2020",
        "Observers: Anna Hannah",
    ],
)
@pytest.mark.parametrize("rows", [TENS, FULL], ids=["tens", "a column"])
def test_titles(title, rows):
    assert outcomes("\n".join([title, *rows])) == [FULL]


def test_a_title_that_is_taken_for_rounds_is_told_about_the_hash():
    with pytest.raises(UserError, match="# before a title"):
        read("A & B\n" + "\n".join(TENS))


@pytest.mark.parametrize("totals", ["A: 33\nX: 30\nB: 37", "A = 33\nX = 30", "Draws: 30 (30%)"])
@pytest.mark.parametrize("rows", [[FULL], TENS, FULL], ids=["a line", "tens", "a column"])
def test_totals_under_letters(rows, totals):
    assert outcomes("\n".join([*rows, totals])) == [FULL]


def test_the_overall_winner_is_no_group():
    assert named(f"Owls: {FULL}\nWinner: A\nCats: {OTHER}\nSieger: B") == BOTH


def test_fields_above_the_results():
    assert offered(f"Group: Owls\nFree player: B\nGuess: 40\nResults: {FULL}") == [[FULL]]


@pytest.mark.parametrize("places", [[5], [9], [6, 3]])
def test_a_remark_within_a_named_game_is_asked_about(places):
    lines = [*TENS]
    for place in places:
        lines.insert(place, "# B changes here")
    assert offered("\n".join(["# Owls", *lines, "# Cats", OTHER]))[0] == [FULL, OTHER]


def test_short_games_under_the_names_of_groups():
    assert outcomes(f"# Table 1\n{FULL[:50]}\n# Table 2\n{FULL[50:]}") == cut(FULL, 50)


def test_the_cure_for_a_remark_after_rounds_keeps_them():
    text = "\n".join(TENS)
    with pytest.raises(UserError, match=r"'\(last row\)' in line 10 .* # just before a remark"):
        read(f"{text} (last row)")
    assert outcomes(f"{text} # (last row)") == [FULL]


@pytest.mark.parametrize("heading", ["Notes", "Anything else"])
def test_a_note_that_says_total_keeps_its_round(heading):
    text = f"{heading},Outcome\n" + table(*zip(marks(r6="Total"), FULL, strict=True))
    assert outcomes(text) == [FULL]


def test_a_printed_matrix_keeps_its_headings_in_place():
    rows = (f'[{n},] "{x}" "{y}"' for n, x, y in zip(range(1, 101), FULL, OTHER, strict=True))
    assert outcomes("\n".join(["     x   y", *rows]), columns="outcome=y") == [OTHER]


@pytest.mark.parametrize(
    ("header", "side"),
    [
        ("Round,Quién ganó,Cambio", marks(r41="x")),
        ("Round,Who took it,Checked", "x" * 100),
        ("Round,Who took it,Odd", marks(r20="A", r41="x", r70="B")),
        ("round,actual,my guess", OTHER),
        ("round,outcome,prediction", OTHER),
        ("Round,Winner,Free player", "B" * 100),
    ],
)
def test_a_side_column_is_asked_about_with_the_game_first(header, side):
    assert offered(rounds(header, FULL, side))[0] == [FULL]


def test_a_group_that_stopped_early_is_no_side_column():
    short = [*OTHER[:20], *[""] * 80]
    assert outcomes(rounds("round,Owls,Cats", FULL, short)) == [FULL, OTHER[:20]]


@pytest.mark.parametrize(
    "heading", ["Notes", "Osservazioni", "Observaciones", "Commentaires", "Obs.", "Bemerkungen"]
)
@pytest.mark.parametrize("notes", [marks(r5="too fast"), marks(r8="missed", r10="?", r21="x")])
def test_notes_beside_the_groups(heading, notes):
    assert named(rounds(f"round,Owls,Cats,{heading}", FULL, OTHER, notes)) == BOTH


def test_an_unknown_column_beside_many_groups():
    games = [game(100, seed) for seed in range(8)]
    text = rounds("round,c,d,e,f,g,h,i,j,Mood", *games, marks(r5="bored"))
    assert offered(text) == [games]


@pytest.mark.parametrize("ends", [COUNTS, NOTES])
def test_the_printed_sheet_with_something_after_each_ten(ends):
    labelled = table(*zip(SPANS, map(",".join, TENS), ends, strict=True))
    assert outcomes(labelled) == [FULL]
    assert outcomes(f"Rounds{',' * 11}Total\n{labelled}") == [FULL]
    assert outcomes(table(*zip(map(",".join, TENS), ends, strict=True))) == [FULL]


def test_an_empty_corner():
    assert named(table(["", *BOTH], *zip(range(100), FULL, OTHER, strict=True))) == BOTH
    assert named(rounds("  Owls Cats", FULL, OTHER).replace(",", " ")) == BOTH
    for label in ("{}", "V{}"):
        header = ["", *map(label.format, range(1, 101))]
        assert named(table(header, ["Owls", *FULL], ["Cats", *OTHER])) == BOTH


@pytest.mark.parametrize("heading", ["Sequence", "Paste your letters here"])
def test_a_form_that_also_asks_for_the_winner(heading):
    rows = [["3/3/2026 10:00:00", name, letters, "A"] for name, letters in BOTH.items()]
    assert named(table(["Timestamp", "Group", heading, "Winner"], *rows)) == BOTH


def test_names_and_letters_with_a_column_between_them():
    with pytest.raises(AmbiguousSheet, match="no heading says what column 1 holds") as asked:
        read(table(*BOTH.items(), separator=" = "))
    (reading,) = asked.value.readings
    assert {each.name: each.outcomes for each in reading.games} == BOTH


def test_no_answer_drops_the_groups_with_shorter_names():
    assert offered(f"Owls {FULL} ok\nCats {OTHER} ok\n#1 fans {FULL} ok") == [[FULL, OTHER]]


def test_rows_without_headings_are_not_offered_by_the_column():
    assert offered(table(["Owls", *ONE], ["Cats", *TWO])) == [[ONE, TWO]]


def test_the_moves_of_two_groups_are_not_joined():
    text = rounds("Round,Owls A,Owls B,Cats A,Cats B", "R" * 100, "S" * 100, "R" * 100, "P" * 100)
    assert offered(text) == [["A" * 100], ["B" * 100]]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (f"Owls {FULL}\nCats {OTHER}\nBob # Ann {FULL}", ": after a group's name"),
        ("\n".join(["Owls", *TENS[:5], "Cats", *TENS[5:]]), ": after each group's name"),
        (table("AB", *zip(FULL, OTHER, strict=True)), "such as Group A,Group B"),
        (table(["Round", *range(1, 101)], ["Winner", *FULL], ["Time", 1]), "under group,1,2,3"),
    ],
    ids=range(4),
)
def test_refusals_show_a_form_that_is_read(text, advice):
    with pytest.raises(UserError, match=advice) as refused:
        read(text)
    assert not isinstance(refused.value, AmbiguousSheet)
