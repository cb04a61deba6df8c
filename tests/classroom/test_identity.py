"""Decisions stay with their games, and what one copy knows holds for the others."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rps_tui.game.session import Truth, Undone
from tests.classroom.classes import counted, form, opened, rounds, save, slip, swapped

ONE, TWO, THREE = rounds(1), rounds(2), rounds(3)


@settings(max_examples=25, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.permutations(range(6)), st.integers(1, 6), st.integers(0, 29), st.booleans())
def test_decisions_follow_games_however_rows_of_one_name_change(folder, order, kept, at, reopen):
    (folder / "rps-class.json").unlink(missing_ok=True)
    form(folder / "form.csv", *(("Team", rounds(i, 30)) for i in range(4)))
    room = opened(folder)
    for i, group in enumerate(room.state.groups[:3]):
        room.set_truth(group.id, Truth(change=i + 1))
    form(folder / "form.csv", *(("Team", slip(rounds(i, 60), at)) for i in order[:kept]))
    room.scan()
    found = [g.session.truth for g in (opened(folder) if reopen else room).state.groups]
    assert found == [Truth(change=i + 1) if i < 3 else None for i in order[:kept]]


def test_a_row_deleted_while_the_class_is_open_misleads_no_dialog_and_no_undo(folder):
    form(folder / "form.csv", ("Team", ONE), ("Team", TWO), ("Team", THREE))
    room = opened(folder)
    first, second, _ = room.state.groups
    room.set_left_out(first.id, True)
    room.set_left_out(first.id, False)
    form(folder / "form.csv", ("Team", TWO), ("Team", THREE))
    room.scan()
    room.undo()
    assert counted(room) == [TWO, THREE]
    room.set_left_out(second.id, True)
    assert counted(room) == counted(opened(folder)) == [THREE]


def test_decisions_follow_a_renamed_file_and_not_its_old_name(folder):
    save(folder / "a.json", "Owls", ONE)
    room = opened(folder)
    room.set_left_out(room.state.groups[0].id, True)
    (folder / "a.json").rename(folder / "b.json")
    save(folder / "a.json", "Owls", TWO)
    assert [(g.file, g.left_out) for g in opened(folder).state.groups] == [
        ("a.json", False),
        ("b.json", True),
    ]


def test_a_session_keeps_its_decisions_when_most_rounds_are_taken_back(folder):
    save(folder / "a.json", "Owls", ONE)
    room = opened(folder)
    room.rename(room.state.groups[0].id, "Table 1")
    save(folder / "a.json", "Owls", ONE[:5] + TWO, undone=(Undone(5, ONE[5:]),))
    assert opened(folder).state.groups[0].name == "Table 1"


def test_deleting_a_repeated_row_that_was_left_out_leaves_its_game_in(folder):
    form(folder / "form.csv", ("Owls", ONE), ("Owls", ONE))
    room = opened(folder)
    room.set_left_out(room.state.groups[0].id, True)
    form(folder / "form.csv", ("Owls", ONE))
    assert counted(opened(folder)) == [ONE]


def test_a_bad_row_stays_left_out_when_another_of_its_name_goes(folder):
    rows = ("Team", f"{ONE}Q{ONE}"), ("Team", f"{TWO}Q{TWO}"), ("Ants", THREE), ("Bats", ONE)
    form(folder / "form.csv", *rows)
    room = opened(folder)
    room.dismiss(room.unread[1], "left out")
    form(folder / "form.csv", *rows[1:])
    assert [row.left_out for row in opened(folder).unread] == [True]


@pytest.mark.parametrize(("copy", "cards"), [(ONE, "I1,I2"), (swapped(ONE), "I2,I1")])
def test_a_sessions_truth_holds_for_the_copy_that_is_counted(folder, copy, cards):
    save(folder / "a.json", "Owls", ONE, truth=Truth("I1,I2", 50))
    form(folder / "form.csv", ("Owls", copy + "A"))
    (group,) = (group for group in opened(folder).state.groups if group.counted)
    assert (group.file, group.session.truth) == ("form.csv", Truth(cards, 50))


def test_only_another_game_of_the_same_name_gets_a_number(folder):
    form(folder / "form.csv", ("Bees", ONE), ("Bees", slip(ONE, 3)), ("Bees", TWO))
    groups = opened(folder).state.groups
    assert [(g.name, g.counted) for g in groups] == [
        ("Bees", False),
        ("Bees", True),
        ("Bees (2)", True),
    ]
    assert not any("Bees" in note for group in groups for note in group.notes)
