"""The question about a sheet that can be read in two ways."""

from pathlib import Path

from rps_tui.ui.dialogs.reading import ReadingDialog
from tests.ui.driver import running

TWO_LINES = "AXBAAXBAABAX\nBBXAXABAAXXA"


async def opening_two_lines(app):
    Path("two.txt").write_text(TWO_LINES, encoding="utf-8")
    await app.open_path(Path("two.txt"))


async def test_each_reading_is_previewed_and_the_chosen_one_is_used(folder):
    async with running(on_start=opening_two_lines) as user:
        await user.sees(
            "▶ 1) 2 groups, one a line",
            "two 2 12 rounds BBXAXABAAXXA",
            "two 24 rounds AXBAAXBAABAXBBXAXABAAXXA",
        )
        await user.press("down enter")
        assert not isinstance(user.app.screen, ReadingDialog)
        await user.sees("24 rounds")


async def test_a_click_chooses_and_escape_reads_nothing(folder):
    async with running(on_start=opening_two_lines) as user:
        await user.click("One game of 24")
        await user.sees("▶ 2) One game")
        await user.press("9 1")
        await user.sees("▶ 1) 2 groups")
        await user.press("escape")
        assert not isinstance(user.app.screen, ReadingDialog)
        await user.sees("0 / 100")


UNKNOWN = "ploeg,eerste,tweede\nOwls,A,B\nOwls,X,B\nBats,B,X\nBats,A,A\n"


async def opening_unknown_headings(app):
    Path("odd.csv").write_text(UNKNOWN, encoding="utf-8")
    await app.open_path(Path("odd.csv"))


async def test_the_first_rows_are_shown_and_the_user_says_what_each_column_is(folder):
    async with running(on_start=opening_unknown_headings) as user:
        await user.sees("ploeg eerste tweede", "Owls X B", "o outcome, g group")
        await user.press("minus right minus right minus")
        await user.sees("Mark the column of outcomes")
        await user.press("enter")
        assert isinstance(user.app.screen, ReadingDialog)
        await user.press("o")
        await user.sees("As you marked it: one game of 4 rounds", "odd 4 rounds BBXA")
        await user.press("left left g")
        await user.sees("As you marked it: 2 groups", "Bats 2 rounds XA")
        await user.press("r")
        await user.sees("Line 2 has 'Owls' for its round")
        await user.press("minus enter")
        assert not isinstance(user.app.screen, ReadingDialog)
        await user.sees("4 rounds")


async def test_a_paste_while_observing_is_offered_as_one_game(folder):
    async with running() as user:
        await user.paste(TWO_LINES)
        await user.sees("▶ 1) One game of 24 rounds")
        await user.press("enter")
        await user.sees("24 / 100")
