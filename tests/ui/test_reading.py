"""The question about a sheet that can be read in two ways."""

from rps_tui.ui.dialogs.reading import ReadingDialog
from tests.ui.driver import running

TWO_LINES = "AXBAAXBAABAX\nBBXAXABAAXXA"


async def test_each_reading_is_previewed_and_the_chosen_one_is_used(folder):
    async with running() as user:
        await user.paste(TWO_LINES)
        await user.sees(
            "▶ 1) 2 groups, one a line",
            "pasted 2 12 rounds BBXAXABAAXXA",
            "pasted 24 rounds AXBAAXBAABAXBBXAXABAAXXA",
        )
        await user.press("down enter")
        await user.sees("24 / 100")


async def test_a_click_chooses_and_escape_reads_nothing(folder):
    async with running() as user:
        await user.paste(TWO_LINES)
        await user.click("One game of 24")
        await user.sees("▶ 2) One game")
        await user.press("9 1")
        await user.sees("▶ 1) 2 groups")
        await user.press("escape")
        assert not isinstance(user.app.screen, ReadingDialog)
        await user.sees("0 / 100")
