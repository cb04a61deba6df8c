import csv
import shutil

import pytest

from rps_tui.game.session import Session
from rps_tui.storage import games, sessions
from tests.conftest import SAMPLES
from tests.ui.driver import running


@pytest.fixture
def room(folder):
    return shutil.copytree(SAMPLES / "class", folder / "class")


async def test_a_group_opens_and_escape_returns(room):
    before = {path: path.read_bytes() for path in room.iterdir()}
    async with running(room) as user:
        await user.sees("Group 12", "1 strong, 1 moderate")
        await user.press("o home enter")
        await user.sees("Group 6 · 100 rounds", "Strong evidence")
        await user.press("escape")
        await user.sees("▶Group 6")
    assert {path: path.read_bytes() for path in room.iterdir()} == before


async def test_files_that_arrive_or_grow_appear(room):
    async with running(room) as user:
        await user.sees("Group 12")
        (room / "late.json").write_bytes(sessions.dumps(Session("[red]Late", "AXB")))
        (room / "bad.csv").write_text("round,outcome\n1,A\n2,Q\n")
        (room / "paper.txt").write_text(games.open_file(room / "group-03.json").games[0].outcomes)
        await user.sees("[red]Late 3", "! bad.csv", "not counted: a copy of Group 3")
        (room / "late.json").write_bytes(sessions.dumps(Session("[red]Late", "AXBAA")))
        await user.sees("[red]Late 5 3 1 1")


async def test_one_prior_serves_the_board_and_its_groups(folder):
    (folder / "short.txt").write_text("AXB" * 10)
    (folder / "long.txt").write_text("ABX" * 100)
    async with running(folder) as user:
        await user.sees("short")
        await user.press("down enter")
        assert (user.desk.game.name, user.desk.prior().m) == ("short", 150)


async def test_opening_a_file_from_the_board_shows_that_file(room):
    async with running(room) as user:
        await user.sees("Group 12")
        await user.press("ctrl+o")
        await user.paste(str(SAMPLES / "no-change.json"))
        await user.press("enter")
        await user.sees("no-change · 100 rounds")


async def test_a_typed_group_is_saved_as_a_session(room):
    async with running(room) as user:
        await user.sees("Group 12")
        await user.press("a")
        await user.type("axb -a")
        await user.press("escape a end")
        await user.paste("BBXXA\rAXXBB\r")
        await user.press("tab")
        await user.type("../Tisch 9")
        await user.press("enter")
        await user.sees("13 groups", "▶../Tisch 9")
    game = games.open_file(room / "group-tisch-9.json").games[0]
    assert game.outcomes == "AXB?ABBXXAAXXBB"


async def test_logging_on_for_one_group_of_a_sheet(folder):
    (folder / "all.csv").write_text("group,round,outcome\np,1,A\nq,1,B\nq,2,X\n")
    async with running("all.csv") as user:
        await user.sees("2 groups, one by one")
        await user.press("down l a")
    game = games.open_file(folder / "all.json").games[0]
    assert (game.name, game.outcomes) == ("q", "BXA")


async def test_the_replay_and_the_reveal(room):
    async with running(room) as user:
        await user.press("2")
        await user.sees("All 12 groups", "Bayes factor 1,500", "Free player wins 50%")
        await user.press("s")
        await user.sees("1 of 12 groups", "Bayes factor 0.36")
        await user.press("s s")
        await user.sees("3 of 12 groups")
        await user.press("3")
        assert "right" not in user.text
        await user.press("a a")
        await user.sees("got 1 of 2 right")
        await user.press("t")
        await user.sees("got 12 of 12 right")


async def test_the_export_holds_no_formula_and_is_not_read_back(folder):
    (folder / "g.json").write_bytes(sessions.dumps(Session("=1+1", "AXBAA")))
    async with running(folder) as user:
        await user.sees("=1+1")
        await user.press("c")
        await user.sees("Wrote rps-board.csv")
    (row,) = csv.DictReader((folder / "rps-board.csv").read_text("utf-8-sig").splitlines())
    assert (row["name"], row["a_wins"]) == ("'=1+1", "3")
    assert len(games.FolderScanner([folder]).read()) == 1


async def test_a_group_that_could_sway_the_class_is_marked(room):
    shutil.copy(SAMPLES / "sticky.json", room)
    async with running(room) as user:
        await user.sees("strong †")
        await user.press("2")
        await user.sees("† The model fits sticky badly")


async def test_a_pasted_line_keeps_its_name(room):
    async with running(room) as user:
        await user.sees("Group 12")
        await user.paste("Table 20: AXBBA")
        await user.press("enter")
        await user.sees("▶Table 20 5")


async def test_the_reveal_passes_over_copies_and_bad_files(room):
    shutil.copy(room / "group-01.json", room / "group-01b.json")
    (room / "bad.json").write_text("{")
    async with running(room) as user:
        await user.sees("Group 12")
        await user.press("end 3")
        await user.sees("Who held the free card?")
        await user.press("a b a")
        await user.sees("got 3 of 3 right")


async def test_the_board_names_a_prior_that_was_kept_elsewhere(room):
    async with running(room) as user:
        await user.sees("Group 12")
        await user.press("enter 6 right enter escape 2")
        await user.sees("All 12 groups", "Prior: d1 = 200")


async def test_the_footer_can_be_clicked(room):
    async with running(room) as user:
        await user.sees("Group 12")
        await user.pilot.click("#footer", offset=(2, 0))
        await user.sees("Add a group")


async def test_two_pasted_groups_are_never_joined(folder):
    async with running(folder) as user:
        await user.paste("Table 1: AAAXB")
        await user.paste("Table 2: BBX")
        await user.sees("First add this group")
        await user.press("escape")
        await user.paste("Table 2: BBX\nTable 3: XXA")
        await user.sees("that is 2 games")
        await user.paste("Table 2: BBX")
        await user.press("enter a b b")
    assert games.open_file(folder / "group-table-2.json").games[0].outcomes == "BBX"
    assert user.farewell == ["Typed, but not added to the board:", "bb"]


async def test_a_corrected_sheet_is_counted_as_corrected(folder):
    (folder / "green.txt").write_text("AXBBAXBAAB" * 3)
    async with running(folder) as user:
        await user.sees("green")
        await user.press("l ctrl+e home delete delete delete enter f5")
        await user.sees("green 27", "green 30 12 6 12 not counted")
