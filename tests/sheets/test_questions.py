"""Spare columns, questions and their flags, other languages, and forms."""

import pytest

from rps_tui.errors import UserError
from rps_tui.sheets.opening import AmbiguousSheet, FolderScanner, Origin, ReadOptions
from rps_tui.sheets.reader import read_sheet
from tests.sheets.helpers import (
    FULL,
    ONE,
    TWO,
    choices,
    cut,
    game,
    long,
    named,
    outcomes,
    read,
    table,
)


def beside(heading, values, letters=ONE):
    return table((heading, "outcome"), *zip(values, letters, strict=True), separator=";")


@pytest.mark.parametrize(
    "values",
    [
        [9, 4, 12, 7, 15, 5, 11, 18, 6, 14, 8, 20],
        ["Aula 3"] * 12,
        [f"3/2/2026 {hour % 12 + 1}:05 {'AP'[hour > 10]}M" for hour in range(5, 17)],
        [f"{1 + day // 28}/{day % 28 + 1}/2026" for day in range(22, 34)],
    ],
)
def test_a_column_that_cannot_change_the_game_is_skipped(values):
    assert outcomes(beside("t", values)) == [ONE]


@pytest.mark.parametrize(
    "values", [["7a"] * 12 + ["7b"] * 12, [1] * 12 + [2] * 12, ["7a", *[""] * 11, "7b", *[""] * 11]]
)
def test_values_in_blocks_could_be_groups(values):
    assert choices(beside("class", values, ONE + TWO)) == {
        "--columns outcome=outcome,group=class": [ONE, TWO],
        "--columns outcome=outcome": [ONE + TWO],
    }


@pytest.mark.parametrize(
    "values",
    [
        [f"10:{minute}" for minute in range(50, 38, -1)],
        [f"{day}/03/2026" for day in range(20, 8, -1)],
        [f"{day} marzo 2026" for day in range(11, 0, -1)] + ["28 febbraio 2026"],
        range(12, 0, -1),
        range(1_700_000_024, 1_700_000_000, -2),
    ],
)
def test_what_runs_backwards_is_asked_about(values):
    assert choices(beside("quando", values)) == {
        "--columns outcome=outcome,round=quando": [ONE[::-1]],
        "--columns outcome=outcome": [ONE],
    }


@pytest.mark.parametrize("heading", ["Email Address", "Banco"])
def test_values_that_each_fill_a_game_could_be_groups(heading):
    values = [{"A": 4, "X": 7, "B": 7}[letter] for letter in game(200, seed=1)]
    assert sorted(map(len, choices(beside(heading, values, FULL * 2)).values())) == [1, 2]


def test_rs_matrix_may_be_filled_either_way():
    rows = list(zip(*cut(FULL, 10), strict=True))
    text = table(
        ["", *(f"V{n + 1}" for n in range(10))], *((n + 1, *r) for n, r in enumerate(rows))
    )
    found = choices(text)
    assert found["--lines rounds"] == ["".join(map("".join, rows))]
    assert [FULL] in found.values()


def test_the_message_names_each_reading_and_a_flag_that_a_shell_takes():
    with pytest.raises(AmbiguousSheet) as asked:
        read(beside("my class", "eeeeeecccccc"))
    assert str(asked.value) == (
        "column 'my class' could name groups. Add --columns \"outcome=outcome,group=my class\" for "
        "2 groups, or --columns outcome=outcome for one game of 12 rounds"
    )


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("outcome=3", ["ABXX"]),
        ("outcome=SECOND, group=set", ["AB", "XX"]),
        ("group=1,outcome=first", ["BB", "AX"]),
        ("a=two,b=one", ["ABXX"]),
        ("outcome=first,outcome=second", ["BBAX", "ABXX"]),
    ],
)
def test_columns_by_heading_or_number(columns, expected):
    text = "set,first,second,one,two\ni,B,A,R,P\ni,B,B,P,R\nii,A,X,S,S\nii,X,X,R,R"
    assert outcomes(text, columns=columns) == expected


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("outcome=9", "from 1 to 2"),
        ("group=x", "headings are 'round'"),
        ("winner=2", "takes"),
        ("a=1", "takes"),
        ("round=1,group=2", "an outcome=H too"),
    ],
)
def test_wrong_columns(columns, message):
    with pytest.raises(UserError, match=message):
        read(long(ONE), columns=columns)


@pytest.mark.parametrize(
    "headings",
    [
        "B_choice;A_choice",
        "moveb;movea",
        "P2;P1",
        "Spieler 2;Spieler 1",
        "Jugada de B;Ana",
        "Ben;A",
    ],
)
def test_moves_take_their_side_from_their_heading(headings):
    assert outcomes(f"{headings}\nStein;tijeras\nfeuille;Forbici") == ["BA"]


@pytest.mark.parametrize(
    "text",
    [
        "Tour;Résultat\n1;Victoire de A\n2;Égalité\n3;B gagne",
        "Rodada;Resultado\n1;Vitória\n2;Empate\n3;Derrota",
        "Anna;Ben;Vincitore\nSasso;Forbici;Anna\nCarta;Carta;pari\nCarta;Forbici;Ben",
        ";1;2;3\nRondas 1 a 3;A;X;B",
    ],
)
def test_other_languages(text):
    assert outcomes(text) == ["AXB"]


def test_an_unknown_word_is_quoted_with_its_line():
    with pytest.raises(UserError, match="'steen' in line 2"):
        read("beurt;een;twee\n1;steen;steen\n2;steen;schaar")


def test_text_that_is_not_unicode_says_how_it_was_read():
    notes = read_sheet(f"Bären: {ONE}".encode("cp1252"), "sheet").notes
    assert "Windows-1252" in notes[0]
    assert "UTF-8" in notes[0]


@pytest.mark.parametrize(
    "rows",
    [
        ["Time,Which group are you?,Your results,Who was free?", "10:30,5,{},B", "10:31,6,{},A"],
        ["Email Address,Which table are you at?,Letters", "a@b,5,{}", "c@d,6,{}"],
        ["ID,Email,Name,Chi siete? Gruppo,Lettere", "1,a@b,Ann,5,{}", "3,c@d,Bob,6,{}"],
    ],
)
def test_forms_with_other_questions(rows):
    assert named("\n".join(rows).format(ONE, TWO)) == {"5": ONE, "6": TWO}


def test_a_form_sorted_newest_first_says_which_row_is_later():
    reading = read(f"Time,Group,Results\n10:35,Owls,{ONE}\n10:33,Bats,AXZBA\n10:31,Owls,{TWO}")
    assert [game.name for game in reading.games] == ["Owls", "Owls (2)"]
    assert reading.origins == (Origin("Owls", 2), Origin("Owls", 0))
    assert [(r.name, r.line, r.text, r.order) for r in reading.bad_rows] == [
        ("Bats", 3, "AXZBA", 1)
    ]


def test_the_scanner_reads_again_when_options_change_and_skips_class_files(tmp_path):
    (tmp_path / "two.txt").write_text(f"{ONE}\n{TWO}", encoding="utf-8")
    for name in "rps-class.json", "rps-class (conflicted copy).json":
        (tmp_path / name).write_text("{}", encoding="utf-8")
    scanner = FolderScanner([tmp_path])
    (asked,) = scanner.read()
    assert scanner.read()[0] is asked
    assert "two.txt: its 2 lines" in asked.error
    assert asked.question.readings[0].options == ReadOptions(lines="groups")
    (found,) = scanner.read(lambda _: ReadOptions(lines="groups"))
    assert [game.outcomes for game in found.games] == [ONE, TWO]


def test_a_file_that_leaves_a_folder_during_a_scan_is_an_error_only_if_it_was_named(tmp_path):
    for name in "a.txt", "b.txt", "named.txt":
        (tmp_path / name).write_text(ONE, encoding="utf-8")

    def remove_after_listing(path):
        if path.name != "a.txt":
            path.unlink()
        return ReadOptions()

    kept, named = FolderScanner([tmp_path, tmp_path / "named.txt"]).read(remove_after_listing)
    assert [game.outcomes for game in kept.games] == [ONE]
    assert "named.txt: " in named.error
