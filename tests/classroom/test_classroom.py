import shutil
import subprocess
import sys

import pytest

from rps_tui.classroom.answers.results import analyse_class, fit_class, pool_class
from rps_tui.classroom.classroom import NewGroup
from rps_tui.errors import UserError
from rps_tui.game.session import Session, Truth
from rps_tui.inference.prior import Prior
from rps_tui.sheets.opening import ReadOptions
from tests.classroom.classes import counted, factor, form, named, opened, rounds, save
from tests.conftest import ROOT

USUAL = Prior(100, 3, 50, 1000, 200)


@pytest.fixture
def monday(folder):
    """Two sessions, and a form with two rows."""
    save(folder / "monday" / "a.json", "Ants", rounds(1), truth=Truth("I1,I2", 50, (0.5, 0.5, 0)))
    save(folder / "monday" / "b.json", "Bats", rounds(2))
    form(folder / "monday" / "form.csv", ("Cats", rounds(3)), ("Dogs", rounds(4)))
    return folder / "monday"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_opening_a_class_needs_no_numpy():
    code = "import sys, rps_tui.classroom.classroom; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0


def test_looking_writes_nothing_and_deciding_only_the_class_file(monday):
    before = contents(monday)
    room = opened(monday, flags={"d1": 5}, leave_out=["Cats"])
    factor(room), room.scan(), room.rename(named(room, "Ants").id, "")
    assert contents(monday) == before
    room.set_truth(named(room, "Bats").id, Truth("I2,I1", 30))
    after = contents(monday)
    assert after.pop("rps-class.json")
    assert after == before


def test_decisions_survive_more_rounds_more_rows_and_a_move(monday, folder):
    room = opened(monday)
    room.set_heading("Stats 1", "3 March")
    room.set_prior({"d1": 30})
    room.rename(named(room, "Bats").id, "Table 2")
    room.set_truth(named(room, "Dogs").id, Truth("I2,I1", "none"))
    room.set_holder(named(room, "Ants").id, "B")
    room.set_left_out(named(room, "Cats").id, True)

    save(monday / "b.json", "Renamed by its observer", rounds(2, 120))
    form(monday / "form.csv", ("Eels", rounds(5)), ("Dogs", rounds(4, 110)), ("Cats", rounds(3)))
    room = opened(shutil.move(monday, folder / "moved"))
    assert (room.state.title, room.state.date, room.prior().d1) == ("Stats 1", "3 March", 30)
    assert [(g.name, g.counted, g.session.truth) for g in room.state.groups] == [
        ("Ants", True, Truth("I2,I1", 50)),
        ("Table 2", True, None),
        ("Eels", True, None),
        ("Dogs", True, Truth("I2,I1", "none")),
        ("Cats", False, None),
    ]


def test_an_unnamed_line_keeps_its_decisions_when_a_second_arrives(folder):
    (folder / "paper.txt").write_text(rounds(1))
    room = opened(folder)
    room.set_left_out(room.state.groups[0].id, True)
    (folder / "paper.txt").write_text(f"{rounds(1)}\n{rounds(2)}\n")
    assert counted(opened(folder)) == [rounds(2)]


def test_every_decision_can_be_undone_and_the_undoing_is_saved(monday):
    room = opened(monday)
    ants = named(room, "Ants").id
    decisions = [
        lambda: room.set_heading("T", "D"),
        lambda: room.rename(ants, "x"),
        lambda: room.rename(ants, "y"),
        lambda: room.set_prior({"m": 40}),
        lambda: room.set_truth(ants, Truth("I1,I1", 3)),
        lambda: room.set_holder(ants, "A"),
        lambda: room.set_prediction(ants, 30),
        lambda: room.set_left_out(ants, True),
    ]
    history = []
    for decide in decisions:
        history.append(room.snapshot())
        decide()
        assert opened(monday).snapshot() == room.snapshot() != history[-1]
    while history:
        room.undo()
        assert opened(monday).snapshot() == room.snapshot() == history.pop()
    with pytest.raises(UserError, match="no decision"):
        room.undo()


@pytest.mark.parametrize("name", ["0.json", "z.json"])
def test_a_sessions_own_prior_never_reaches_the_class(monday, name):
    save(monday / name, "Keen", rounds(9))
    before = factor(opened(monday))
    save(monday / name, "Keen", rounds(9), prior={"d1": 1})
    room = opened(monday)
    assert (room.prior(), factor(room), named(room, "Keen").session.prior) == (USUAL, before, {})


def test_one_long_game_changes_only_kmax(monday):
    before = factor(opened(monday))
    save(monday / "long.json", "Long", rounds(9, 1000))
    assert opened(monday).prior() == Prior(100, 3, 50, 1000, 2000)
    without = opened(monday, leave_out=["long"])
    assert (without.prior(), factor(without)) == (USUAL, before)
    assert without.prior(named(without, "Long").id).kmax == 2000


def test_the_defaults_are_for_the_median_length(folder):
    for n in (100, 300, 400):
        save(folder / f"{n}.json", str(n), rounds(n, n))
    room = opened(folder)
    assert room.prior() == Prior(100, 3, 150, 9000, 800)
    assert room.class_prior.origin() == "defaults for 300 rounds"


def test_flags_come_before_the_class_file_until_the_prior_is_set(monday):
    opened(monday).set_prior({"d1": 30, "d2": 6})
    room = opened(monday, flags={"d1": 7})
    assert room.prior() == Prior(7, 6, 50, 1000, 200)
    assert room.class_prior.origin() == "d1 = 7 from flags; d2 = 6 from the class file"
    room.set_prior({"d1": 8})
    room.set_prior({"d1": 80})
    assert room.prior() == opened(monday).prior() == Prior(80, 3, 50, 1000, 200)
    room.undo()
    assert (room.prior().d1, opened(monday).prior().d1, room.prior().d2) == (7, 30, 6)


def test_a_saved_kmax_gives_way_to_a_longer_game(monday):
    opened(monday).set_prior({"kmax": 150})
    assert opened(monday).prior().kmax == 150
    save(monday / "long.json", "Long", rounds(9, 160))
    assert opened(monday).prior().kmax == 320


def test_the_first_folder_holds_the_class_file_and_clashing_names_show_theirs(monday, folder):
    save(folder / "friday" / "a.json", "Ants", rounds(7))
    room = opened(monday, folder / "friday")
    room.set_left_out(named(room, "Ants (friday)").id, True)
    assert [path.parent for path in folder.glob("*/rps-class.json")] == [monday]
    again = opened(monday, folder / "friday")
    assert [g.name for g in again.state.groups if g.counted][:2] == ["Ants (monday)", "Bats"]
    assert not named(again, "Ants (friday)").counted


def test_a_class_of_single_files_keeps_the_groups_added_to_it(monday):
    paths = monday / "a.json", monday / "b.json"
    opened(*paths).add(NewGroup(Session("../Eels", rounds(5))))
    assert [g.name for g in opened(*paths).state.groups] == ["Ants", "Bats", "../Eels"]
    assert len(opened(monday / "form.csv").state.groups) == 2


def test_a_new_group_gets_no_decision_of_a_deleted_one(folder):
    room = opened(folder)
    (group,) = room.add(NewGroup(Session("Eels", rounds(5))))
    room.set_left_out(group.id, True)
    group.path.unlink()
    assert room.add(NewGroup(Session("Eels", rounds(6))))[0].counted


def test_leave_out_names_one_group_or_says_why_not(monday):
    save(monday / "c.json", "Bats", rounds(8))
    assert [g.file for g in opened(monday, leave_out=["bats"]).state.groups if g.left_out] == [
        "b.json"
    ]
    assert opened(monday, leave_out=["Bats"]).run_flags() == ["--leave-out=b.json"]
    with pytest.raises(UserError, match="no group is called 'Rats'"):
        opened(monday, leave_out=["Rats"])
    room = opened(monday, leave_out=["c.json", "Dogs"])
    assert room.run_flags() == ["--leave-out=c.json", "--leave-out=Dogs"]
    room.set_left_out(named(room, "Dogs").id, False)
    assert named(room, "Dogs").counted
    room.undo()
    assert not named(room, "Dogs").counted


def test_a_bad_row_can_be_corrected_and_the_rest_are_read(folder):
    typo = rounds(2)[:50] + "Q" + rounds(2)[51:]
    form(folder / "form.csv", ("Ants", rounds(1)), ("Bats", typo), ("Cats", rounds(3)))
    room = opened(folder)
    (bad,) = room.unread
    assert (bad.name, len(counted(room))) == ("Bats", 2)
    room.add(NewGroup(Session("Bats", rounds(2)), correcting=bad))
    again = opened(folder)
    assert (again.state.unread, len(counted(again))) == ((), 3)
    room.undo()
    assert (room.unread, len(counted(room))) == ((bad,), 2)


def test_the_reading_of_an_ambiguous_sheet_is_remembered(folder):
    (folder / "lines.txt").write_text("\n".join(rounds(i, 35 + i) for i in range(4)))
    room = opened(folder)
    (sheet,) = room.unread
    assert sheet.file.question
    room.choose_reading(sheet, ReadOptions(lines="groups"))
    assert len(opened(folder).state.groups) == 4
    assert len(opened(folder, options=ReadOptions(lines="rounds")).state.groups) == 1


def test_pooled_answers_stay_with_their_groups_and_are_reused(monday):
    save(monday / "0.json", "Copy", rounds(1)[:50])
    save(monday / "bb.json", "Sharp", "AXB" * 17 + "AXA" * 17)
    room = opened(monday, leave_out=["Bats"])
    result = analyse_class(*room.snapshot())
    chances = {each.group.name: each.pooled and each.pooled.p_change for each in result.groups}
    assert (chances.pop("Copy"), chances.pop("Bats")) == (None, None)
    assert max(chances, key=chances.get) == "Sharp"

    room.rename(named(room, "Sharp").id, "Keen")
    again = pool_class(fit_class(*room.snapshot(), earlier=result), earlier=result)
    assert again.pooled is result.pooled
    room.set_prior({"d1": 9})
    again = pool_class(fit_class(*room.snapshot(), earlier=result), earlier=result)
    assert again.pooled.log10_bayes_factor == factor(room) != result.pooled.log10_bayes_factor


def test_a_prior_from_flags_can_be_kept(monday):
    opened(monday, flags={"d1": 30}).set_prior({"d1": 30})
    assert opened(monday).prior().d1 == 30
