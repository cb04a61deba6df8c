"""The lines that a phone's page writes: how they are found, read and merged."""

from itertools import permutations

from rps_tui.game.session import Session, Truth
from rps_tui.sheets.phone_lines import Answers, PhoneLine, merge


def test_the_latest_line_gives_the_game_and_the_earliest_gives_the_guess():
    told = Truth("I2,I1", "none")
    lines = [
        PhoneLine("5c1e", 1, "Owl", "", Answers(prediction=30)),
        PhoneLine("5c1e", 9, "Owl", "AXBB", Answers(30, 2)),
        PhoneLine("5c1e", 11, "Owl", "AXBB", Answers(31, 3, Truth("I1,I2", 2))),
        PhoneLine("5c1e", 12, "Owls", "AXB", Answers(31, 3, told)),
    ]
    expected = Session("Owls", "AXB", truth=told, prediction=30, guess=2, phone="5c1e", taps=12)
    assert all(merge(order) == expected for order in permutations(lines))


def test_lines_of_one_version_merge_alike_in_either_order():
    one, other = PhoneLine("5c1e", 4, "Owls", "AXB"), PhoneLine("5c1e", 4, "Owls", "AXA")
    assert merge([one, other]) == merge([other, one])
