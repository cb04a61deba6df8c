import os
import random
import re

import pytest

from rps_tui.errors import UserError
from rps_tui.game.session import Undone
from rps_tui.sheets import opening
from tests.conftest import SAMPLES
from tests.files.test_autosave import disk_full
from tests.ui.driver import running


def on_disk(folder):
    (path,) = folder.glob("*.json")
    return opening.open_file(path).games[0]


async def test_every_key_for_an_outcome_and_no_other(folder):
    async with running() as user:
        assert not list(folder.iterdir())
        await user.press("a A left x X down b B right - q r s t d 1 up space enter ctrl+p")
        await user.sees(
            "Key not logged: q r s t d 1 up space enter ctrl+p",
            "10 / 100",
            "Round 10: Missed",
            "A A A X X X B B B ?",
        )
        assert on_disk(folder).outcomes == "AAAXXXBBB?"
    assert user.exit_lines == [f"Saved in {next(folder.glob('*.json'))}", "AAAXXXBBB?"]


async def test_a_burst_across_screens_keeps_its_order(folder):
    letters = "".join(random.Random(1).choices("axb", k=100))
    async with running() as user:
        await user.press(*letters[:60], "f3 5 0 f1 f2", *letters[60:], "f3 f4 f")
        await user.sees("100 rounds", "800 / 800 samples", "done")
        assert on_disk(folder).outcomes == letters.upper()
        assert user.lesson.prior().d1 == 50


async def test_undo_redo_and_what_the_file_keeps(folder):
    async with running() as user:
        await user.press("a x b b backspace backspace backspace ctrl+y a")
        assert on_disk(folder).outcomes == "AXA"
        assert [(run.after, run.outcomes) for run in on_disk(folder).undone] == [(2, "BB")]
        await user.press("ctrl+e u enter")
        assert on_disk(folder).outcomes == "AXBBA"


async def test_correct_insert_delete_and_undo_the_edit(folder):
    async with running() as user:
        await user.press("a a a a ctrl+e home b i x right delete enter")
        assert on_disk(folder).outcomes == "BXAA"
        await user.press("backspace ctrl+e b escape")
        assert on_disk(folder).outcomes == "AAAA"


async def test_paste_is_all_or_nothing(folder):
    async with running() as user:
        await user.paste("a, x, b\r")
        await user.paste("AXBQAXB")
        await user.sees("Nothing was pasted", "3 / 100")
        assert on_disk(folder).outcomes == "AXB"


async def test_the_bell_and_the_planned_length(folder):
    async with running() as user:
        rings = []
        user.app.bell = lambda: rings.append(user.lesson.log.session.n)
        await user.press(*"a" * 12, "ctrl+g")
        await user.type("[b]Table[/] 3")
        await user.press("tab 2 5 tab right enter", *"b" * 15)
        await user.sees("27 / 25", "All 25 rounds are recorded", "[b]Table[/] 3")
        assert (rings, on_disk(folder).name) == ([10, 25], "[b]Table[/] 3")


async def test_help_keeps_the_secret_and_loses_no_round(folder):
    async with running() as user:
        await user.press("f1")
        await user.sees("Help: Observe")
        assert not any(word in user.text for word in ("Rock", "Paper", "card", "change", "Bayes"))
        await user.press("a b")
        assert on_disk(folder).outcomes == "AB"


@pytest.mark.parametrize("key", ["escape", "f1"])
@pytest.mark.parametrize("text", ["AXABXXAAAA\nXBXAABBXXA", "Bats: AXABXXAAAAXBXAABBXXA"])
async def test_a_paste_goes_through_the_menu_and_the_help_whole(folder, key, text):
    async with running() as user:
        await user.press(key)
        await user.paste_as_keys(text)
        await user.sees("Pasted 20 rounds")
        assert on_disk(folder).outcomes == "AXABXXAAAAXBXAABBXXA"


async def test_an_unfinished_game_is_offered_and_resumes(folder):
    async with running() as user:
        await user.press("a x")
    async with running() as user:
        await user.sees("Unfinished game", "2 / 100")
        await user.press("ctrl+r b ctrl+t x")
    assert sorted(opening.open_file(p).games[0].outcomes for p in folder.glob("*.json")) == [
        "AXB",
        "X",
    ]


async def test_a_full_disk_is_announced_until_another_place_is_chosen(folder, monkeypatch):
    (folder / "stick").mkdir()
    async with running() as user:
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", disk_full)
            await user.press("a x f3")
            await user.sees("NOT SAVED: no space left")
            await user.press("f2 b")
            await user.sees("NOT SAVED", "3 / 100")
        await user.press("ctrl+s", *"stick", "enter a")
        assert "NOT SAVED" not in user.text
        assert on_disk(folder / "stick").outcomes == "AXBA"


async def test_unsaved_rounds_are_printed_on_exit(folder, monkeypatch):
    monkeypatch.setattr(os, "fsync", disk_full)
    async with running() as user:
        await user.press("a x ctrl+t")
        await user.sees("Your game is not saved")
        with pytest.raises(UserError, match="not saved"):
            user.lesson.open(SAMPLES / "no-change.json")
        await user.press("b")
    assert user.exit_lines == ["NOT SAVED (no space left on device). Copy this:", "AXB"]


async def test_copy(folder, monkeypatch):
    copied = []
    monkeypatch.setattr("pyperclip.copy", copied.append)
    async with running("new.json") as user:
        await user.press("a - b ctrl+c")
        await user.until(lambda: copied)
        assert (user.app.clipboard, copied) == ("A?B", ["A?B"])
    assert (folder / "new.json").exists()


async def test_a_path_dropped_on_the_browser_opens(folder):
    (folder / "my sheet.csv").write_text("round,result\n1,Win\n2,Tie\n3,Lose\n")
    async with running() as user:
        await user.press("ctrl+o")
        await user.paste(f"'{folder / 'my sheet.csv'}' ")
        await user.press("enter")
        await user.sees("Read my sheet.csv: 3 rounds", "Win read as A", "Bayes factor")
        await user.press("f2 a")
        assert on_disk(folder).outcomes == "AXBA"


async def test_a_mistyped_name_keeps_the_browser_and_the_game(folder):
    async with running() as user:
        await user.press("a ctrl+o")
        await user.paste("[b]nosuch.json")
        await user.press("enter")
        await user.sees("[b]nosuch.json: no such file")
        await user.press("escape")
        await user.sees("1 / 100")


async def test_an_undone_run_keeps_its_place_through_an_edit(folder):
    async with running() as user:
        await user.press("a a b b backspace backspace a ctrl+e home i x u enter")
        assert on_disk(folder).outcomes == "XAABBA"


async def test_the_bar_can_be_clicked(folder):
    async with running() as user:
        await user.pilot.click("#screens", offset=(16, 0))
        await user.sees("What do we believe")
        await user.press("ctrl+n")
        await user.sees("No rounds yet")
        await user.press("ctrl+n")
        await user.sees("0 / 100")


@pytest.mark.parametrize("key", ["ctrl+left", "ф", "q"])
async def test_a_key_that_logs_nothing_is_shown_and_heard(folder, key):
    async with running() as user:
        rings = []
        user.app.bell = lambda: rings.append(1)
        await user.press("a", key, "b")
        await user.sees(f"Key not logged: {key}", "2 / 100")
        assert (rings, on_disk(folder).outcomes) == ([1], "AB")


@pytest.mark.parametrize("leaving", ["f10", "f4", "f1", "ctrl+o"])
async def test_leaving_the_editor_by_any_key_but_escape_keeps_its_rounds(folder, leaving):
    async with running() as user:
        await user.press("a ctrl+e end b b")
        await user.press(leaving)
        assert on_disk(folder).outcomes == "ABB"
    assert user.exit_lines[-1] == "ABB"


async def test_an_edit_dropped_by_escape_can_be_redone(folder):
    async with running() as user:
        await user.press("a ctrl+e end b b escape")
        await user.sees("The edit was dropped", "1 / 100")
        await user.press("ctrl+y")
        assert on_disk(folder).outcomes == "ABB"


async def test_rounds_deleted_in_the_editor_stay_in_the_file(folder):
    async with running() as user:
        await user.press("a x b b a ctrl+e home right delete delete enter")
        assert (on_disk(folder).outcomes, on_disk(folder).undone) == ("ABA", (Undone(1, "XB"),))
        await user.press("ctrl+e u enter")
        assert on_disk(folder).outcomes == "AXBBA"


@pytest.mark.parametrize(
    ("text", "logged"),
    [
        ("Table 1: XXB?XX", "XXB?XX"),
        ("Table 1: XXB?XX\n", "XXB?XX"),
        ("round,result\n1,B\n2,Draw\n3,A\n", "BXA"),
        ("Table 1: XXBQXX", ""),
        ("hello, a bad box", ""),
        ("axb" * 40, "AXB" * 40),
        ("axbsaxb-", "AXBAXB?"),  # A real burst, with a slip in it.
        ("axb qq axb", "AXBAXB"),
    ],
)
async def test_text_that_arrives_as_plain_keys(folder, text, logged):
    async with running() as user:
        await user.paste_as_keys(text)
        assert user.lesson.log.session.outcomes == logged
        if not logged:
            await user.sees("Nothing was pasted")


async def test_the_menu_needs_no_function_or_control_key_and_loses_no_round(folder):
    async def choose(what):
        await user.press("escape")
        await user.sees("Menu")
        await user.press(*re.search(rf"(\d+)\. [^.]*?{what}", user.text)[1], "enter")

    async with running() as user:
        await user.press("escape a escape right")
        assert on_disk(folder).outcomes == "AB"
        await choose("edit earlier")
        await user.press("x enter")
        assert on_disk(folder).outcomes == "AX"
        await choose("Prior")
        await user.sees("What do we believe")
        await choose("light or dark")
        assert user.app.chart_style.light


async def test_the_footer_and_the_menu_can_be_clicked(folder):
    async with running() as user:
        await user.press("a b")
        for label in ("Undo", "Menu", "redo", "Menu", "A wins"):
            await user.click(label)
        await user.until(lambda: on_disk(folder).outcomes == "ABA")
        assert on_disk(folder).undone == ()


async def test_a_failed_save_is_tried_again_with_no_key(folder, monkeypatch):
    async with running() as user:
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", disk_full)
            await user.press("a")
            await user.sees("NOT SAVED")
        await user.until(lambda: "NOT SAVED" not in user.text)
        assert on_disk(folder).outcomes == "A"


async def test_text_left_in_a_form_is_named_and_printed(folder):
    async with running() as user:
        await user.press("ctrl+g", *"Owls", "f4")
        await user.sees("Typed, but not entered: Name: Owls")
    assert user.exit_lines == ["Typed, but not entered:", "Name: Owls"]
