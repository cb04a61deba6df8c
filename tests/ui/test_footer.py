from tests.ui.driver import running


async def test_the_footer_names_a_key_that_really_opens_the_menu(folder):
    async with running() as user:
        await user.press("f4")
        await user.sees("Esc Menu")
        await user.press("d")
        await user.sees("Esc Back", ": Menu")
        await user.press(":")
        await user.sees("type its number")
