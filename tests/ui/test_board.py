"""The board's views, and the decisions made on it."""

import csv
import errno
import html
import re
import shlex
import shutil
import threading

import pytest

from rps_tui.files import disk
from rps_tui.game.session import Truth
from rps_tui.sheets import opening
from rps_tui.ui.board import replay, watcher
from tests.classroom.classes import counted, form, named, opened, rounds, save, slip
from tests.conftest import SAMPLES
from tests.ui.driver import running


@pytest.fixture
def room(folder):
    """Four groups, of which Bats changed sharply and has a truth in its file."""
    room = folder / "class"
    save(room / "a.json", "Ants", rounds(1, 60))
    save(room / "b.json", "Bats", "AXB" * 10 + "AXA" * 15, truth=Truth("I1,I2", 30))
    form(room / "form.csv", ("Cats", rounds(3, 60)), ("[red]Dogs", rounds(4, 50)))
    return room


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


async def test_looking_at_every_view_and_group_writes_nothing(room):
    before = contents(room)
    async with running(room) as user:
        await user.sees(
            "4 groups", "Evidence of a change:", "[red]Dogs 50", "Prior: defaults for 100 rounds"
        )
        await user.press("o home enter")
        await user.sees("Bats · 75 rounds")
        await user.press("escape")
        await user.sees("▶Bats")
        await user.press("2")
        await user.sees("How many groups changed", "of 4 changed")
        await user.press("3")
        await user.sees("Press e to begin")
        await user.press("tab 4 5")
        await user.sees("When did the players change")
    assert contents(room) == before


async def test_a_click_picks_a_row_and_a_second_opens_it(room):
    async with running(room) as user:
        await user.sees("Cats")
        await user.pilot.click("GroupTable", offset=(3, 3))
        await user.sees("▶Cats")
        await user.pilot.click("GroupTable", offset=(3, 3))
        await user.sees("Cats · 60 rounds")


async def test_files_that_arrive_grow_or_go_are_followed_and_the_cursor_stays(room):
    async with running(room) as user:
        await user.sees("Cats")
        await user.press("down down")
        save(room / "0.json", "Late", "AXB")
        (room / "bad.json").write_text("{")
        (room / "paper.txt").write_text(rounds(1, 59))
        await user.sees("Late 3", "! bad.json", "a copy of Ants (paper.txt = a.json)", "▶Cats")
        save(room / "0.json", "Late", "AXBAA")
        (room / "a.json").unlink()
        await user.sees("Late 5 3 1 1", "5 groups", "Evidence of a change:", "▶Cats")
        await user.press("home x")
        await user.sees("! bad.json: not counted: left out", "x puts it back")
        await user.press("x")
        await user.sees("x leaves it out")


async def test_decisions_are_there_after_quitting(room):
    async with running(room) as user:
        await user.sees("Cats")
        await user.press("x down down n")
        await user.type("Table 3\nd")
        await user.type("Stats\t3 May\n3")
        await user.press("tab down b f3")
        await user.type("30")
    async with running(room) as user:
        await user.sees("Ants 60", "left out", "Table 3 60", "Stats, 3 May · 3 groups")
        await user.sees("Prior: d1=30 (saved)")
        await user.press("3 tab end")
        await user.sees("▶[red]Dogs B")
        await user.press("-")
        assert not re.search(r"Dogs +B", user.text)
        await user.press("u")
        await user.sees("Undid the free player of [red]Dogs", "▶[red]Dogs B")


async def test_keys_in_one_burst_with_the_first_scan_reach_their_rows(room, monkeypatch):
    monkeypatch.chdir(room)
    async with running() as user:
        await user.press("f5 down x down x u")
    assert [group.name for group in opened(room).state.groups if group.left_out] == ["Bats"]


async def test_one_key_counts_the_other_copy_then_both_then_as_at_first(folder):
    first, second = rounds(1), slip(rounds(1), 3)
    form(folder / "form.csv", ("Owls", first), ("Owls", second))
    async with running(folder) as user:
        await user.sees("a copy of Owls (form.csv, entry 1 = entry 2)", "k counts this one")
        for expected in ([first], [first, second], [second], [first]):
            await user.press("k")
            assert counted(opened(folder)) == expected


async def test_a_held_key_is_marked_and_named_under_the_pooled_answer(room):
    save(room / "z.json", "Keys", rounds(9, 59) + "B" + "A" * 40)
    async with running(room) as user:
        await user.sees("strong ‡")
        await user.press("end")
        await user.sees("‡ 40 A's in a row from round 61")
        await user.press("2")
        await user.sees("‡ Keys has 40 A's in a row")
        await user.press("1 x 2")
        await user.sees("(1 group left out)", "of 4 changed")
        assert "‡" not in user.text


async def test_the_moves_are_named_only_after_asking_once(room):
    async with running(room) as user:
        for view, shown in (("3 tab", "With the class"), ("5", "median"), ("2 i", "won more")):
            await user.press(view)
            await user.sees(shown)
            assert not re.search("Rock|Paper|Scissors", user.text)
        await user.press("n")
        await user.sees("gives away the secret")
        await user.press("escape")
        assert not user.lesson.secret_shown
        await user.press("n enter")
        await user.sees("dropped Paper")


async def test_hidden_verdicts_are_hidden_in_every_view(room):
    async with running(room) as user:
        await user.sees("strong")
        await user.press("v")
        assert "strong" not in user.text
        await user.press("2")
        await user.sees("would give the verdict away")
        await user.until(lambda: user.app.screen._watcher.pooled)
        await user.press("5")
        await user.sees("would give the verdict away")
        await user.press("3 tab")
        await user.sees("Prediction Guess", "▶Ants Bats Cats [red]Dogs")
        assert "With the class" not in user.text


async def test_the_last_pooled_answer_stays_until_the_next_is_ready(room, monkeypatch):
    began, may_finish = threading.Event(), threading.Event()

    def slowly(*arguments, pool_class=watcher.pool_class):
        began.set()
        may_finish.wait(60)
        return pool_class(*arguments)

    async with running(room) as user:
        await user.press("2")
        await user.sees("of 4 changed")
        monkeypatch.setattr(watcher, "pool_class", slowly)
        save(room / "e.json", "Eels", rounds(5))
        try:
            await user.until(began.is_set)
            await user.sees("5 groups")
            assert "of 4 changed" in user.text
        finally:
            may_finish.set()
        await user.sees("of 5 changed")


async def test_a_replay_outlasts_new_rounds_and_then_gives_way(room, monkeypatch):
    monkeypatch.setattr(replay, "_SECONDS_A_STAGE", 0.2)
    async with running(room) as user:
        await user.press("2")
        await user.sees("of 4 changed")
        await user.press("s")
        await user.sees("Bayes factor after 1 group", "differs from the one in view 1")
        await user.press("s")
        await user.sees("2 of 4, up to Bats (paused)", "Bayes factor after 2 groups")
        save(room / "0.json", "Eels", rounds(5))
        await user.sees("5 groups")
        await user.settles()
        await user.press("s")
        await user.sees("3 of 4, up to Cats")
        await user.press("space")
        await user.sees("of 5 changed")


async def test_a_folder_that_cannot_be_written_says_not_saved(room, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    async with running(room) as user:
        await user.sees("Cats")
        with monkeypatch.context() as patch:
            patch.setattr(disk, "write_whole", refuse)
            await user.press("x")
            await user.sees("left out", "NOT SAVED", "read-only file system")
        await user.until(lambda: "NOT SAVED" not in user.text)
    assert named(opened(room), "Ants").left_out


async def test_decisions_that_were_not_saved_are_printed_and_the_report_says_so(room, folder):
    async with running(room) as user:
        await user.sees("Cats")
        (room / "rps-class.json").write_text("{")
        await user.press("x w")
        await user.sees("move it away. Decisions")
        await user.sees("Wrote rps-class-report.html")
    page = (folder / "rps-class-report.html").read_text("utf-8")
    assert "NOT SAVED" in page
    assert "rps-tui report" not in page
    _wrote, how, *text = user.exit_lines
    assert '"rps-class 2.json"' in how
    (room / "rps-class.json").unlink()
    (room / "rps-class 2.json").write_text("\n".join(text), encoding="utf-8")
    assert named(opened(room), "Ants").left_out


async def test_opening_another_class_keeps_unsaved_decisions_for_printing(room, folder):
    async with running(room) as user:
        await user.sees("Cats")
        (room / "rps-class.json").write_text("{")
        await user.press("x")
        user.lesson.open_class([folder])
    assert any("left_out" in line for line in user.exit_lines)


async def test_the_header_gives_the_priors_values_from_both_sources(room):
    opened(room).set_prior({"d1": 30})
    async with running(room, size=(90, 24), prior={"m": 40}) as user:
        await user.sees("Prior: m=40 (flags); d1=30 (saved)")


async def test_a_damaged_class_file_is_named_until_it_is_corrected(room):
    (room / "rps-class.json").write_text("{")
    async with running(room) as user:
        await user.sees("rps-class.json: this class file is damaged")
        await user.press("x d f3 f5")
        assert (room / "rps-class.json").read_text() == "{"
        disk.write_whole(room / "rps-class.json", [b'{"version": 1}'])
        await user.sees("4 groups", "Evidence of a change:")


async def test_an_ambiguous_sheet_is_asked_about_once(folder):
    (folder / "lines.txt").write_text("\n".join(rounds(i, 35 + i) for i in range(4)))
    async with running(folder) as user:
        await user.sees("! lines.txt", "Enter shows the choice")
        await user.press("enter enter")
        await user.until(lambda: "! lines.txt" not in user.text)
    assert opened(folder).state.groups


async def test_logging_on_for_a_row_of_a_sheet_counts_the_session(folder):
    (folder / "all.csv").write_text("group,round,outcome\np,1,A\nq,1,B\nq,2,X\n")
    async with running("all.csv") as user:
        await user.sees("2 groups", "Evidence of a change:")
        await user.press("down l a f5")
        await user.sees("q 3 1 1 1", "q 2 not counted")
    assert counted(opened(folder / "all.csv")) == ["A", "BXA"]


async def test_the_csv_and_report_honour_decisions_and_say_where_they_are(room, folder, rps):
    async with running(room, prior={"d2": 4}) as user:
        await user.sees("Cats")
        await user.press("x c")
        await user.sees("Wrote rps-board.csv")
        await user.press("w")
        await user.sees("Wrote rps-class-report.html")
    rows = csv.DictReader((folder / "rps-board.csv").read_text("utf-8-sig").splitlines())
    assert [row["left_out"] for row in rows] == ["True", "False", "False", "False"]
    assert opening.FolderScanner([folder]).read() == ()
    page = (folder / "rps-class-report.html").read_text("utf-8")
    assert rps(*shlex.split(html.unescape(re.search(r"rps-tui (report [^<]*)", page)[1]))).code == 0
    assert (folder / "report.html").read_text("utf-8") == page


async def test_a_long_class_scrolls_and_any_size_can_be_drawn(folder):
    form(folder / "form.csv", *((f"Team {i}", rounds(i, 21)) for i in range(1, 41)))
    async with running(folder) as user:
        await user.sees("40 groups", "Evidence of a change:")
        await user.press("end")
        await user.sees("▶Team 40")
        for size in ((40, 10), (5, 3), (160, 50)):
            await user.pilot.resize_terminal(*size)
            await user.press("5 4 3 tab 2 1")
        await user.sees("Team 1 21", "Team 40 21")


async def test_another_class_can_be_opened(room, folder):
    shutil.copytree(SAMPLES / "class", folder / "sample")
    async with running(room) as user:
        await user.press("2")
        await user.sees("of 4 changed")
        await user.app.open_path(folder / "sample")
        await user.sees("Group 12", "12 groups", "Evidence of a change:")


async def test_a_prior_from_flags_is_kept_by_ctrl_s_on_a_group(room):
    async with running(room, prior={"d1": 30}) as user:
        await user.press("f3 ctrl+s")
        await user.sees("rps-class.json")
    assert opened(room).prior().d1 == 30


async def test_a_groups_own_report_has_the_reading_chosen_on_the_board(folder, rps):
    (folder / "lines.txt").write_text("\n".join(rounds(i, 35 + i) for i in range(4)))
    room = opened(folder)
    room.choose_reading(room.unread[0], opening.ReadOptions(lines="groups"))
    async with running(folder) as user:
        await user.press("enter")
        await user.sees("done")
        await user.press("w")
        await user.sees("Wrote rps-report.html")
    page = (folder / "rps-report.html").read_text("utf-8")
    assert rps(*shlex.split(html.unescape(re.search(r"rps-tui (report [^<]*)", page)[1]))).code == 0


async def test_leaving_out_names_the_copy_that_goes_too_and_renames_no_namesake(folder):
    form(folder / "form.csv", ("Owls", rounds(1)), ("Owls", rounds(2)))
    (folder / "paper.txt").write_text(rounds(1, 50))
    async with running(folder) as user:
        await user.sees("Owls (2) 100")
        await user.press("x")
        await user.sees("so is its copy in paper.txt", "Owls (2) 100")
