"""Games that are written in parts, and names that stand alone above their games."""

import pytest

from rps_tui.errors import UserError
from rps_tui.sheets.opening import AmbiguousSheet
from tests.sheets.helpers import FULL, choices, cut, game, named, outcomes, read

OTHER = game(100, seed=1)
BOTH = {"Owls": FULL, "Wrens": OTHER}
HALVES = [*cut(FULL, 50), *cut(OTHER, 50)]


def in_halves(form):
    return "\n".join(form.format(name, *cut(letters, 50)) for name, letters in BOTH.items())


@pytest.mark.parametrize("divider", [": ", " - ", "\t", " "])
@pytest.mark.parametrize(
    "form",
    [
        "{0} 1-50~{1}\n{0} 51-100~{2}",
        "{0} (1-50)~{1}\n{0} (51-100)~{2}",
        "{0}, rounds 51 to 100~{2}\n{0}, rounds 1 to 50~{1}",
        "{0} 1-50~{1}\n51-100~{2}",
        "{0} 1-50~{1}\n{0} 51-end~{2}",
        "{0}:\n51-end~{2}\n1-50~{1}",
        "{0}:\n1-50~{1}\n51-100~{2}",
        "{0}\n1-50~{1}\n51-100~{2}\n",
    ],
)
def test_parts_with_their_rounds_are_joined(form, divider):
    assert named(in_halves(form.replace("~", divider))) == BOTH


@pytest.mark.parametrize(
    "form",
    [
        "{0}:\nFirst half: {1}\nSecond half: {2}",
        "{0} 1st half - {1}\n{0} 2nd half - {2}",
        "{0} part 1: {1}\n{0} part 2: {2}",
        "{0}: {1}\n{0} cont: {2}",
        "{0}: {1}\n51-100: {2}",
        "{0}: {1}\n{0}: {2}",
        "[10:40] {0}: {1}\n[10:45] {0}: {2}",
    ],
)
def test_other_parts_are_asked_about(form):
    text = in_halves(form)
    assert choices(text) == {"--lines groups": HALVES, "--lines rounds": [FULL, OTHER]}
    assert [each.name for each in read(text, lines="rounds").games] == list(BOTH)


def test_a_part_that_lacks_a_round_is_refused():
    with pytest.raises(UserError, match="line 1 has only 48 rounds"):
        read(f"1-50: {FULL[:48]}\n51-100: {FULL[50:]}")


def test_in_a_chat_a_bare_label_continues_its_senders_game():
    sent = ["Iris: Owls 1-50", "Wrens: 1-50", "Iris: 51-100", "Wrens: 51-100"]
    halves = FULL[:50], OTHER[:50], FULL[50:], OTHER[50:]
    assert named("\n".join(map("[10:40] {}: {}".format, sent, halves))) == BOTH


def test_a_remark_above_an_only_game_in_parts_is_no_name():
    assert named(f"# 3 March\n1-50: {FULL[:50]}\n51-100: {FULL[50:]}") == {"sheet": FULL}


def test_long_parts_stay_one_game():
    assert named(f"Owls 1-100: {FULL}\nOwls 101-200: {OTHER}") == {"Owls": FULL + OTHER}


@pytest.mark.parametrize(
    ("names", "games"),
    [
        (["Seats 1-4", "Seats 5-8"], HALVES[:2]),
        (["Seats 1-10", "Seats 11-20"], [FULL, OTHER]),
        (["Owls part 1", "Owls part 2"], [FULL, OTHER]),
        (["Owls", "Owls"], [FULL[:49], FULL[:50]]),
        (["Owls", "Wrens"], HALVES[:2]),
    ],
)
def test_separate_games_stay_separate(names, games):
    assert outcomes("\n".join(map(": ".join, zip(names, games, strict=True)))) == games


@pytest.mark.parametrize("heading", ["{}\n", "\n{}\n-----\n", "{}:\n"])
@pytest.mark.parametrize(
    "lines",
    [
        lambda letters: [letters],
        lambda letters: cut(letters, 10),
        lambda letters: [f"{at + 1}-{at + 10} {letters[at : at + 10]}" for at in range(0, 100, 10)],
        lambda letters: [f"{at + 1}-{at + 5} - {letters[at : at + 5]}" for at in range(0, 100, 5)],
        lambda letters: [f"{at} - {letter}" for at, letter in enumerate(letters, 1)],
        lambda letters: [f"{at}. {x}".replace("X", "draw") for at, x in enumerate(letters, 1)],
    ],
)
def test_names_above_whole_games(heading, lines):
    blocks = [heading.format(name) + "\n".join(lines(letters)) for name, letters in BOTH.items()]
    assert named("\n".join(["Monday's results", *blocks])) == BOTH


@pytest.mark.parametrize(
    "text",
    [
        f"Owls\n{FULL[:50]}\nwe stopped here\n{FULL[50:]}",
        f"Owls\n{FULL}\nWrens\nin the corner\n{OTHER}",
        f"Owls\n{FULL}\nWrens\n{OTHER}\nand one draw",
    ],
)
def test_a_line_that_may_be_a_remark_is_not_made_a_name(text):
    with pytest.raises(UserError, match="is not outcomes"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "Owls:\nSecond half: {1}\nFirst half: {0}",
        "Owls part 2: {1}\nOwls part 1: {0}",
        "Owls:\nMorning: {0}\nAfternoon: {1}",
    ],
)
def test_parts_with_any_labels_are_asked_about_and_joined_in_their_order(text):
    text = text.format(*(halves := [game(50, seed) for seed in (1, 2)]))
    with pytest.raises(AmbiguousSheet):
        read(text)
    (joined,) = read(text, lines="rounds").games
    assert (joined.name, joined.outcomes) == ("Owls", "".join(halves))


@pytest.mark.parametrize("label", ["Owls:\n51-100:", "Owls 51-100:", "Owls (rounds 51 to end) -"])
def test_a_second_part_alone_keeps_its_round_numbers(label):
    (found,) = read(f"{label} {game(50)}").games
    assert (found.name, found.outcomes) == ("Owls", "?" * 50 + game(50))


@pytest.mark.parametrize("label", ["51-100", "51-100:", "Monday\n51-100:"])
def test_a_second_part_without_a_name_keeps_them_too(label):
    reading = read(f"{label} {game(50)}")
    assert [(each.name, each.outcomes) for each in reading.games] == [
        ("sheet", "?" * 50 + game(50))
    ]
    assert "50 rounds are not listed and count as missed, from round 1" in reading.notes


def test_a_first_part_alone_keeps_its_name():
    assert named(f"Owls 1-50: {game(50)}") == {"Owls": game(50)}


@pytest.mark.parametrize("label", ["Results 1-100", "Runden 1-100", "Rondas 1 a 100", "1..100"])
def test_a_label_in_other_words_is_no_name(label):
    assert named(f"{label}: {FULL}") == {"sheet": FULL}


def test_numbers_before_a_whole_game_are_part_of_its_name():
    assert named(f"Rooms 101-200: {game(100)}") == {"Rooms 101-200": game(100)}


@pytest.mark.parametrize("rows", ["AXB", ("A wins", "Draw", "B wins"), ("Anna", "Tie", "Ben")])
@pytest.mark.parametrize("tick", "x✓1")
@pytest.mark.parametrize("corner", ["Round", ""])
def test_ticks_along_rows_are_refused(rows, tick, corner):
    with pytest.raises(UserError, match="only ticks"):
        read(
            "{},1,2,3,4,5\n{},x,,,,x\n{},,x,,,\n{},,,x,x,".replace("x", tick).format(corner, *rows)
        )


@pytest.mark.parametrize(
    "text",
    [
        "Group,Result,1,2,3,4,5\nOwls,A,x,,,,x\nOwls,X,,x,,,\nOwls,B,,,x,x,",
        "Round,1,2,3,4,5,Total\nA,x,,,,x,2\nX,,x,,,,1\nB,,,x,x,,2",
        "group,1,2,3,4,5,notes\nA,x,,,,x,fine\nX,,x,,,,fine\nB,,,x,x,,fine",
        "Round,1,2,3\nA,x,,\nX,,x,\nB,,,x",
        "group,1,2,3,4,5\nA,x,,,,x",
    ],
    ids=["two labels", "totals", "notes", "three rounds", "one row"],
)
def test_ticks_along_rows_are_refused_whatever_else_the_table_has(text):
    with pytest.raises(UserError, match="only ticks"):
        read(text)
