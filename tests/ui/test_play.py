from tests.ui.driver import running


async def test_quitting_names_the_opponents_that_played_each_match(folder):
    async with running() as user:
        await user.press("f6 r p o n s n r o r o")
        await user.sees("against adaptive")
    assert user.exit_lines[::2] == [
        f"Your match against {name} is in no file. You are A:"
        for name in ("frequency", "adaptive", "adaptive, then frequency")
    ]
