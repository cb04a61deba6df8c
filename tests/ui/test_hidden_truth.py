from tests.ui.driver import running


async def test_a_groups_analysis_shows_what_its_line_told_only_after_the_reveal(folder):
    (folder / "chat.txt").write_text(f"Owls: {'AXB' * 30} # free=A change=52 id=5c1e09a7b2d4 v=92")
    async with running(folder) as user:
        await user.sees("Owls")
        await user.press("enter", "t")
        await user.sees("What really happened?")
        assert "52" not in user.text.partition("What really happened?")[2]
        await user.press("escape", "f5", "e", "enter", "1", "enter", "t")
        await user.sees("after round 52")
