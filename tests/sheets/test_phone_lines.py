"""The lines that a phone's page writes: how they are found, read and merged."""

import csv
import io
import zipfile
from itertools import permutations

import pytest

from rps_tui.errors import UserError
from rps_tui.game.session import Session, Truth
from rps_tui.sheets.opening import FolderScanner
from rps_tui.sheets.phone_lines import Answers, PhoneLine, merge
from rps_tui.sheets.reader import read_sheet
from tests.sheets.helpers import FULL, ONE, TWO, as_csv, read, xlsx

NAMES = ["Owls", "Ann, Bo; Cy", "Ann,Bo", 'The "Best"', "7", "A", "Total", "[x] - é 🦉", "-1-50"]
CHATS = {
    "alone": "{}",
    "Zoom": "10:40:07 From Iris Hale to Everyone: {}",
    "Zoom, on two lines": "2026-03-02 10:40:07 From Hale, Iris to Everyone:\n\t{}",
    "Zoom, recorded": "00:12:03\tIris Hale:\t{}",
    "Teams": "[10:40 AM] Hale, Iris\n{}",
    "Teams, on one line": "Iris Hale 10:40 AM {}",
    "WhatsApp": "\u200e[02/03/2026, 10:40:07] Iris #1: {} <This message was edited>",
    "WhatsApp on Android": "3/2/26, 10:40\u202fAM - +44 7700 900123: {}",
    "WhatsApp on the web": "[10:40, 02/03/2026] Iris Hale: {}",
    "Meet": "Iris Hale\n10:40\u202fAM\n{}",
    "a time alone": "[10:40, 02/03/2026] {}",
    "a spreadsheet's cells": "02/03/2026 10:40:07\tiris@example.edu\t{}\t5",
}
FORMS = {
    "Google": ([["Timestamp", "Your line"]], ["2026/03/02 10:40:07 AM GMT+1", None]),
    "Microsoft": (
        [["ID", "Start time", "Email", "Name", "Paste it, please"]],
        ["1", "3/2/26 10:40:07", "anonymous", "Hale, Iris", None],
    ),
    "Qualtrics": (
        [["StartDate", "Q1", "Id"], ["Start Date", "Line", "Id"], ['{"ImportId":"QID1"}'] * 3],
        ["2026-03-02 10:40:07", None, "R_3kT1vLm"],
    ),
    "no time": ([["Email", "Line"]], ["iris@example.edu", None]),
    "one column": ([["Line"]], [None]),
    "no headings": ([], ["2026-03-02 10:40:07", "iris@example.edu", None]),
}


def line(name="Owls", rounds=ONE, answers="", game_id="5c1e09a7b2d4", v=7):
    return f"{name}: {rounds} # {answers} id={game_id} v={v}"


def handed_in():
    """Each group's line before the reveal, and then each group's line after it."""
    stages = {3: "guess=4", 5: "guess=9 free=B change=none"}
    return [
        line(name, FULL[at:], answers, f"{at:012x}", v)
        for v, answers in stages.items()
        for at, name in enumerate(NAMES)
    ]


def assert_all_groups(reading):
    found = [(game.name, game.outcomes, game.guess, game.truth) for game in reading.games]
    assert found == [(name, FULL[at:], 4, Truth("I2,I1", "none")) for at, name in enumerate(NAMES)]
    assert [len(origin.lines) for origin in reading.origins] == [2] * len(NAMES)
    assert not reading.bad_rows
    assert "looks like a game" not in " ".join(reading.notes)


def form_rows(form):
    headings, row = FORMS[form]
    return [*headings, *([cell or each for cell in row] for each in handed_in())]


def test_the_latest_line_gives_the_game_and_the_earliest_gives_the_guess():
    told = Truth("I2,I1", "none")
    lines = [
        PhoneLine("5c1e", 1, "Owl", "", Answers(prediction=30)),
        PhoneLine("5c1e", 9, "Owl", "AXBB", Answers(30, 2)),
        PhoneLine("5c1e", 11, "Owl", "AXBB", Answers(31, 3, Truth("I1,I2", 2))),
        PhoneLine("5c1e", 12, "Owls", "AXB", Answers(31, 3, told)),
    ]
    expected = Session(
        "Owls", "AXB", truth=told, prediction=30, guess=2, game_id="5c1e", revision=12
    )
    assert all(merge(order) == expected for order in permutations(lines))


def test_lines_of_one_version_merge_alike_in_either_order():
    one, other = PhoneLine("5c1e", 4, "Owls", "AXB"), PhoneLine("5c1e", 4, "Owls", "AXA")
    assert merge([one, other]) == merge([other, one])


def test_a_line_alone_gives_all_that_it_holds():
    reading = read("Owls: AXB?A # prediction=30 guess=45 free=B change=none id=5C1E09a7b2d4 v=7")
    truth = Truth("I2,I1", "none")
    assert reading.games == (
        Session(
            "Owls",
            "AXB?A",
            truth=truth,
            prediction=30,
            guess=45,
            game_id="5c1e09a7b2d4",
            revision=7,
        ),
    )
    assert reading.notes == ()


def test_a_line_may_have_no_rounds_yet():
    (game,) = read(line(rounds="", answers="prediction=none")).games
    assert (game.name, game.outcomes, game.prediction) == ("Owls", "", "none")


@pytest.mark.parametrize("chat", CHATS)
def test_lines_in_a_chat(chat):
    messages = ["hello, all", *handed_in(), "??"]
    assert_all_groups(read("\n".join(map(CHATS[chat].format, messages))))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_lines_in_a_forms_csv(form, delimiter, quoting):
    assert_all_groups(read(as_csv(form_rows(form), delimiter=delimiter, quoting=quoting)))


@pytest.mark.parametrize("form", ["Google", "Microsoft", "Qualtrics"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("before", ["Paste your line, such as ", "Yours looks like this:\n"])
def test_an_example_in_a_forms_question_is_not_a_game(form, quoting, before):
    question = before + line(rounds="AXB?A")
    rows = [
        [question if cell in ("Your line", "Paste it, please", "Line") else cell for cell in row]
        for row in form_rows(form)
    ]
    assert_all_groups(read(as_csv(rows, quoting=quoting)))
    assert_all_groups(read_sheet(xlsx({"Sheet1": [["Monday's class"], *rows]}), "form"))


@pytest.mark.parametrize("start", ["", ",,", "2/3/26,,"])
def test_a_line_that_was_put_above_a_forms_rows_by_hand_is_read(start):
    rows = ["Timestamp,Email,Line", start + line(), f"10:41,tom,{line('Wrens', game_id='b2')}"]
    assert [game.name for game in read("\n".join(rows)).games] == ["Owls", "Wrens"]


def test_lines_in_a_csv_with_a_space_after_each_comma():
    rows = [f"10:40, iris@example.edu, {line()}", f'10:41, tom, "{line("Ann, Bo", game_id="b2")}"']
    reading = read("\n".join(["Timestamp, Email, Line", *rows]))
    assert [game.name for game in reading.games] == ["Owls", "Ann, Bo"]


def test_lines_in_a_zip_or_a_workbook():
    rows = form_rows("Microsoft")
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("after.csv", as_csv(rows[:1] + rows[1 + len(NAMES) :]))
        archive.writestr("before.csv", as_csv(rows[: 1 + len(NAMES)]))
    assert_all_groups(read_sheet(data.getvalue(), "form"))
    assert_all_groups(read_sheet(xlsx({"Sheet1": rows}), "form"))


def test_a_tab_without_such_lines_is_read_as_any_other():
    data = xlsx({"Form": [[f"{line()}\n{line('Wrens', TWO, game_id='b2')}"]], "Paper": [[FULL]]})
    games = {game.name: game.outcomes for game in read_sheet(data, "class").games}
    assert games == {"Owls": ONE, "Wrens": TWO, "Paper": FULL}


def test_other_lines_are_counted_and_those_like_a_game_are_named():
    others = ["??", f"Tom: Wrens: {TWO} # free=A", " ".join(TWO), 'Replying to "Owls: AXBBAAX..."']
    reading = read("\n".join([line(), *others]))
    assert [game.outcomes for game in reading.games] == [ONE]
    assert "skipped 4 other lines" in reading.notes[0]
    assert f"no id: 'Wrens' in line 3, '{' '.join(TWO)}' in line 4. " in reading.notes[1]


def test_two_ids_with_one_name_are_two_games():
    reading = read(f"{line()}\n{line(rounds=TWO, game_id='b2')}")
    assert [game.name for game in reading.games] == ["Owls", "Owls (2)"]


def test_bad_rounds_are_named_until_a_later_line_replaces_them():
    bad, other = line(rounds="AXSB", answers="guess=2"), line("Wrens", game_id="b2")
    (row,) = read(f"{bad}\n{other}\n{bad}").bad_rows
    assert "'S' in round 3 of 'Owls'" in row.message
    assert f"{row.name}: {row.text}" == bad
    assert not read(f"{bad}\n{line(v=8)}").bad_rows


def test_a_line_that_was_broken_in_two_is_not_read_as_its_second_half():
    with pytest.raises(UserError, match="line 2 has no name before its rounds"):
        read(line(rounds=f"{ONE}\n{TWO}"))


@pytest.mark.parametrize("end", ["", " id=b2 v=1"])
@pytest.mark.parametrize(
    "bad",
    ["guess=0", "guess=450", "guess=4.5", "guess=4 or 5", "guess=soon", "gues=4", "guess={0}"],
)
def test_a_bad_answer_is_named_and_costs_nothing_else(bad, end):
    reading = read(f"Owls: {ONE} # prediction=3 {bad} free=C change=7{end}")
    (game,) = reading.games
    assert (game.outcomes, game.prediction, game.guess) == (ONE, 3, None)
    assert game.truth == Truth(None, 7)
    assert [note.split("'")[1] for note in reading.notes] == [bad, "free=C"]


@pytest.mark.parametrize(
    "text",
    [
        f"Owls: {ONE} # guess=4 free=A\nWrens: {TWO}",
        f"Owls: {ONE} #Free = a, Guess = 4, change=?\nWrens: {TWO} # id=12",
        f"Owls: {ONE[:5]}\n{ONE[5:]} # guess=4,free=A\nWrens: {TWO} # a fine game",
        f"# Owls\n{ONE}\n# guess=4 change= free=A\n# Wrens\n{TWO}",
        f"Time,Your line\n10:30,Owls: {ONE} # guess=4 free=A\n10:31,Wrens: {TWO}",
    ],
)
def test_answers_typed_from_paper(text):
    owls = Session("Owls", ONE, truth=Truth("I1,I2"), guess=4)
    reading = read(text)
    assert reading.games == (owls, Session("Wrens", TWO))
    assert "answer" not in " ".join(reading.notes)


def test_a_lines_text_reads_as_the_same_line():
    texts = [*handed_in(), line(rounds="", answers="prediction=3 change=8", game_id="b2")]
    lines = [each for origin in read("\n".join(texts)).origins for each in origin.lines]
    again = read("\n".join(each.text() for each in lines))
    assert [each for origin in again.origins for each in origin.lines] == lines


def test_a_game_in_several_downloads_counts_once_towards_the_limit(tmp_path):
    for v in range(3):
        lines = (line(game_id=f"{at:012x}", v=v) for at in range(400))
        (tmp_path / f"download {v}.txt").write_text("\n".join(lines), encoding="utf-8")
    assert [len(file.games) for file in FolderScanner([tmp_path]).read()] == [400] * 3


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (":owl::owl:", "owl owl"),
        ("Iris: Team 1 :owl:", "Team 1 owl"),
        ("Team 2 :+1:", "Team 2 +1"),
        ("Larks :100:", "Larks 100"),
        ("`Owls", "Owls"),
        ("Bo: `Wrens`", "Wrens"),
    ],
)
def test_a_chats_own_marks_do_not_spoil_a_name(typed, name):
    assert [(game.name, game.outcomes) for game in read(line(typed)).games] == [(name, ONE)]
