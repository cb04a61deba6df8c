import pytest

from rps_tui.files import sessions


def test_a_seed_still_gives_the_games_that_it_gave_in_release_1(rps):
    second = rps("simulate", "--groups", 2, "--seed", 14).out.split()[1]
    assert second.startswith("XAXBBBBXAXBBBXBBXBXBXBBBAXBBAA")


@pytest.mark.parametrize(
    ("groups", "rounds", "named"), [(1, 5, False), (3, 100, False), (4, 5, True), (10, 10, True)]
)
def test_printed_lines_read_back_and_are_named_only_if_they_must_be(
    rps, folder, groups, rounds, named
):
    flags = "--change", "random", "--strategy", "mixed", "--seed", 1
    printed = rps("simulate", "--groups", groups, "--rounds", rounds, *flags).out
    assert printed.startswith("Group 1: ") == named
    (folder / "games.txt").write_text(printed, "utf-8")
    read = rps("analyze", "games.txt", "--json", "--draws", 0).json["groups"]
    assert [game["outcomes"] for game in read] == [x.split()[-1] for x in printed.splitlines()]


def test_a_random_change_that_cannot_happen_is_noted(rps):
    assert "the cards are alike" in rps("simulate", "--change", "random", "--cards", "I2,I2").err
    assert "the game ends first" in rps("simulate", "--change", "random", "--rounds", 1).err


def test_made_up_answers_leave_the_rounds_as_they_were(rps, folder):
    flags = "simulate", "--groups", 3, "--seed", 5
    rps(*flags, "--answers", "--out", "class/")
    games = [sessions.loads(path.read_bytes()) for path in sorted(folder.glob("class/*.json"))]
    assert [game.outcomes for game in games] == rps(*flags).out.split()
    assert all(game.prediction and game.guess for game in games)
    assert "only sessions hold --answers" in rps(*flags, "--answers", "--out", "class.csv").err
