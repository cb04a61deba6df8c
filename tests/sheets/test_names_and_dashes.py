"""Names without a colon, dashes that are punctuation, chats, and other plain layouts."""

import pytest

from rps_tui.errors import UserError
from rps_tui.sheets.opening import FolderScanner
from tests.sheets.helpers import FULL, as_csv, choices, game, named, outcomes, read, table

OTHER = game(100, seed=1)
FIRST, SECOND = FULL[:50], FULL[50:]
BOTH = {"Owls": FULL, "Wrens": OTHER}
NAMES = ["Owls", "Group 1", "Team A", "Max", "Abba", "Ann-Marie", "Ann, Bo", "#1 fans"]


@pytest.mark.parametrize(
    "divider", [":- ", ": - ", ": \u2014 ", " - ", "- ", " \u2013 ", " -- ", " ", "\t", ",", ";"]
)
def test_a_name_before_a_game(divider):
    games = {name: game(100, seed) for seed, name in enumerate(NAMES)}
    if divider in ",;":
        del games["Ann, Bo"]
    assert named(table(*games.items(), separator=divider)) == games


@pytest.mark.parametrize(
    "text",
    [
        f"Owls:-\n{FULL}\nWrens:-\n{OTHER}",
        f"Monday\nOwls {FIRST}\n{SECOND}\nWrens: {OTHER}",
        f"Owls {' '.join(FULL)}\nWrens - {' '.join(OTHER)}",
        f"Owls - {'-'.join(FULL)}\nWrens {'-'.join(OTHER)}",
        f"Owls -> {FULL}\nWrens => {OTHER}",
        f"- Owls: {FULL}\n- Wrens: {OTHER}",
        f"Monday\n\u2022 Owls - {FULL}\n\u2022 Wrens - {OTHER}",
        f"[10:40] Owls: here is ours {FULL}\n[10:41] Wrens: Our results: {OTHER}",
        table(["Owls", *FULL], ["Wrens", *OTHER]),
        f"  group outcomes\n1 Owls {FULL}\n2 Wrens {OTHER}",
        f"Team Time Results\nOwls 3 {FULL}\nWrens 4 {OTHER}",
        f"Time,Your line\n10:30,Owls:- {FULL}\n10:31,Wrens: - {OTHER}",
        table(["Round", *range(1, 101)], ["Owls", *FULL], ["Wrens", *OTHER]),
        as_csv(
            [
                ["StartDate", "Q1", "Q2"],
                ["Start Date", "Group name", "Results"],
                ['{"ImportId":"QID1"}'] * 3,
                *(["2026-03-02 10:41:07", *each] for each in BOTH.items()),
            ]
        ),
    ],
)
def test_plain_layouts_are_read_without_a_question(text):
    assert named(text) == BOTH
    assert not read(text).bad_rows


def test_columns_headed_as_groups():
    text = table(["Group 1", "Group 2"], *zip(FULL, OTHER, strict=True))
    assert named(text) == {"Group 1": FULL, "Group 2": OTHER}


def test_one_game_across_the_page():
    assert named(table(["Round", *range(1, 101)], ["Winner", *FULL])) == {"sheet": FULL}


@pytest.mark.parametrize("name", ["Winner", "Owls"])
def test_rounds_across_that_go_on_lower_down_are_refused(name):
    rows = ["Round", *range(1, 51)], [name, *FIRST], ["Round", *range(51, 101)], [name, *SECOND]
    with pytest.raises(UserError, match="line 3 numbers more rounds"):
        read(table(*rows))


def test_numbered_rows_under_numbered_rounds_are_asked_about():
    text = table(["Round", *range(1, 101)], [1, *FULL], [2, *OTHER])
    assert choices(text)["--columns group=Round"] == [FULL, OTHER]


def test_the_columns_flag_still_applies_to_names_without_a_colon():
    reading = read(table(*BOTH.items(), separator="\t"), columns="outcome=2")
    assert [each.name for each in reading.games] == ["sheet 1", "sheet 2"]


def test_a_column_after_the_games_is_not_read_as_a_round():
    text = f"Owls\t{FULL}\tB\nWrens\t{OTHER}\tA"
    assert list(choices(text).values()) == [[FULL, OTHER]]


@pytest.mark.parametrize("divider", [" ", "\t", ": ", " - ", ":- "])
def test_a_label_is_not_a_name(divider):
    assert named(f"1-50{divider}{FIRST}\n51-100{divider}{SECOND}") == {"sheet": FULL}
    assert named(f"1-100{divider}{FULL}") == {"sheet": FULL}


def test_named_runs_that_could_be_one_game_are_asked_about():
    expected = {"--lines groups": [FIRST, SECOND], "--lines rounds": [FULL]}
    assert choices(f"First half {FIRST}\nSecond half {SECOND}") == expected


@pytest.mark.parametrize("start", ["AXS", "Owls S", "Owls A X S"])
def test_mistyped_rounds_do_not_become_a_name(start):
    with pytest.raises(UserError):
        read(f"{start} {' '.join(FULL)}")


def test_a_short_first_run_does_not_join_the_name():
    with pytest.raises(UserError):
        read(f"Owls AXB {FULL}")


@pytest.mark.parametrize("form", ["{} - {}", "{}-{}", "{}- {}", "{}. \u2013 {}", "Round {} - {}"])
def test_a_numbered_list_with_dashes(form):
    lines = (form.format(*each) for each in enumerate("AX-B?A", 1))
    assert outcomes("\n".join(lines)) == ["AX?B?A"]


@pytest.mark.parametrize(
    ("text", "at"),
    [
        (f"Owls:-{FULL}", 1),
        (f"Owls: -{FULL}", 1),
        (f"Owls-{FULL}", 1),
        (f"Team A-{FULL}", 1),
        ("Owls: - A X B", 1),
        (f"- {FULL}", 1),
        (f"{FIRST} - {SECOND}", 51),
        (f"Owls {FIRST} - {SECOND}", 51),
        (f"Owls: {FIRST}- {SECOND}", 51),
        (f"Owls: {FIRST} -{SECOND}", 51),
        (f"Owls: {FIRST}\u2014{SECOND}", 51),
        (f"Owls: {FIRST}\u2013{SECOND}", 51),
        (f"group,results\nOwls,{FIRST} - {SECOND}", 51),
    ],
)
def test_a_dash_that_could_be_punctuation_or_a_round_is_named(text, at):
    with pytest.raises(UserError, match=f"the dash in round {at} .* could be punctuation"):
        read(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A\u2013X\u2013B", "AXB"),
        ("a, x, -, b", "AX?B"),
        ("A, X, \u2013, B", "AX?B"),
        ("Owls: -, a, x", "?AX"),
        ("Owls: AX--BA", "AX??BA"),
        ("AXBA- AXBAB", "AXBA?AXBAB"),
        ("1 A\n2 -\n3 X", "A?X"),
        ("1: A\n2: -\n3: X", "A?X"),
    ],
)
def test_other_dashes(text, expected):
    assert outcomes(text) == [expected]


@pytest.mark.parametrize(
    "message",
    [
        "[02/03/2026, 10:40:07] {}: {}",
        "[10:40, 02/03/2026] {}: {}",
        "3/2/26, 10:40\u202fAM - {}: {}",
        "10:40:07 From {} to Everyone: {}",
        "10:40:07 From {} to Everyone:\n\t{}",
        "00:12:03\t{}:\t{}",
        "[10:40 AM] {}\n{}",
    ],
)
def test_a_chat_gives_its_games_and_nothing_else(message):
    sent = [("Iris", f"Owls: {FULL}"), ("Tom Novak", "??"), ("Iris", "hi, all"), ("Wrens", OTHER)]
    reading = read("\n".join(message.format(*each) for each in sent))
    assert {each.name: each.outcomes for each in reading.games} == BOTH
    assert not reading.bad_rows
    assert "skipped the message" in reading.notes[0]


def test_a_name_in_a_chat_may_start_like_a_sentence():
    assert named(f"[10:40] Iris: We Will Rock You: {FULL}") == {"We Will Rock You": FULL}


def test_a_bare_time_starts_a_message_only_before_a_sender_and_a_name():
    assert named(f"10:40 Iris: Owls: {FULL}") == {"Owls": FULL}
    assert named(f"10:30 club: {FULL}") == {"10:30 club": FULL}


def test_a_files_error_comes_in_parts(tmp_path):
    (tmp_path / "asks.txt").write_text(f"{FIRST}\n{SECOND}", encoding="utf-8")
    (tmp_path / "empty.txt").touch()
    asks, empty = FolderScanner([tmp_path]).read()
    assert asks.why == "its 2 lines of letters could be groups or one game"
    assert empty.why.startswith("it holds no rounds")
    assert empty.error.endswith(f"empty.txt: {empty.why}")
