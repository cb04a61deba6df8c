"""Decisions stay with their games, and what one copy knows holds for the others."""

import random
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rps_tui.game.session import Truth, Undone
from tests.classroom.classes import (
    counted,
    factor,
    form,
    named,
    opened,
    rounds,
    save,
    slip,
    swapped,
)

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


def disturb(rng, game):
    """The same game, extended, slightly corrected, or with A and B the other way round."""
    name, outcomes, seed, turned = game
    more = rounds(seed, 150)[len(outcomes) : len(outcomes) + rng.choice([0, 0, 20])]
    outcomes += swapped(more) if turned else more
    outcomes = slip(outcomes, *rng.sample(range(len(outcomes)), rng.choice([0, 0, 1])))
    turn = rng.random() < 0.2
    name = rng.choice([name, name, "Team"])
    return name, swapped(outcomes) if turn else outcomes, seed, turned ^ turn


def write_class(rng, folder, games):
    """Write games under new names, as sessions and as rows in any order, some of them twice."""
    for path in folder.glob("game-*"):
        path.unlink()
    rows = []
    for name, outcomes, *_ in games:
        for _ in range(rng.choice([1, 1, 2])):
            if rng.random() < 0.4:
                save(folder / f"game-{rng.random()}.json", name, outcomes)
            else:
                rows.append((name, outcomes))
    for _ in range(rng.choice([1, 2]) if rows else 0):
        form(folder / f"game-{rng.random()}.csv", *rng.sample(rows, len(rows)))


@pytest.mark.parametrize("seed", range(15))
def test_each_decision_stays_on_its_game_and_on_no_other(folder, seed):
    rng, decided = random.Random(seed), {}
    games = [
        (f"T{i % 5}", rounds(i, rng.randint(60, 100)), i, False) for i in range(seed, seed + 8)
    ]
    for step in range(4):
        write_class(rng, folder, games)
        room = opened(folder)
        assert sorted(g.session.outcomes for g in room.state.groups if not g.copy_of) == sorted(
            outcomes for _, outcomes, *_ in games
        )
        for _, outcomes, game, turned in games:
            copies = [g for g in room.state.groups if g.session.outcomes == outcomes]
            for group in copies:
                name = group.name if group.renamed else None
                holder = group.entered.free_player
                holder = swapped(holder) if holder and turned else holder
                assert (name, holder, group.left_out) == decided.get(game, (None, None, False))
            if rng.random() < 0.3:
                name, holder, out = decided[game] = (
                    f"{game}.{step}",
                    rng.choice("AB"),
                    step % 2 == 0,
                )
                room.rename(rng.choice(copies).id, name)
                room.set_holder(rng.choice(copies).id, swapped(holder) if turned else holder)
                room.set_left_out(rng.choice(copies).id, out)
        assert room.warnings == []
        games = [disturb(rng, game) for game in games]


def test_decisions_outlast_a_newer_export_an_undo_and_the_old_exports_deletion(folder):
    form(folder / "form.csv", ("rude", ONE), ("Bats", TWO))
    room = opened(folder)
    owls = room.state.groups[0].id
    room.rename(owls, "Owls"), room.set_holder(owls, "B"), room.set_left_out(owls, True)
    form(folder / "form (1).csv", ("rude", ONE), ("Bats", TWO), ("Cats", THREE))
    room.scan()
    room.set_left_out(room.state.groups[0].id, False)
    room.undo()
    (folder / "form.csv").unlink()
    owls = named(opened(folder), "Owls")
    assert (owls.left_out, owls.session.truth) == (True, Truth("I2,I1"))


def test_a_left_out_game_stays_out_under_any_files_name(folder):
    save(folder / "phone-01.json", "Owls", ONE[:4], game_id="p", revision=4)
    form(folder / "form.csv", ("Bats", TWO), ("Cats", THREE))
    (folder / "held.txt").write_text("A" * 100)
    room = opened(folder)
    for name in ("Owls", "Bats", "held"):
        room.set_left_out(named(room, name).id, True)
    (folder / "phone-01.json").unlink()
    save(folder / "table 1.json", "The owls", rounds(9), game_id="p", revision=108)
    form(folder / "form.csv", ("Bats", swapped(TWO)), ("Cats", THREE))
    (folder / "held.txt").rename(folder / "table 2.txt")
    assert counted(opened(folder)) == [THREE]


@pytest.mark.parametrize("tuesdays", ["", ONE[:3], TWO])
def test_a_copied_folders_decisions_wait_for_their_own_games(folder, tuesdays):
    save(folder / "monday" / "phone-01.json", "Owls", ONE, game_id="p", revision=100)
    room = opened(folder / "monday")
    owls = room.state.groups[0].id
    room.rename(owls, "Table 1"), room.set_holder(owls, "A"), room.set_left_out(owls, True)
    tuesday = shutil.copytree(folder / "monday", folder / "tuesday")
    save(tuesday / "phone-01.json", "Owls", tuesdays, game_id="q", revision=len(tuesdays))
    room = opened(tuesday)
    assert [(g.name, g.session.truth, g.counted) for g in room.state.groups] == [
        ("Owls", None, True)
    ]
    assert room.warnings == ["3 saved decisions are about games that are not here"]
    room.rename(room.state.groups[0].id, "Table 2")
    shutil.copy(folder / "monday" / "phone-01.json", tuesday / "back.json")
    assert named(opened(tuesday), "Table 1").left_out


def test_the_decisions_of_several_folders_add_up_in_either_order(folder):
    monday, tuesday = folder / "monday", folder / "tuesday"
    save(monday / "a.json", "Ants", ONE)
    form(tuesday / "form.csv", ("rude", TWO), ("Cats", THREE))
    (tuesday / "bad.json").write_text("{")
    room = opened(tuesday)
    room.rename(named(room, "rude").id, "Bats")
    room.set_left_out(named(room, "Cats").id, True)
    room.dismiss(room.unread[0], "left out")
    room.set_prior({"d1": 30})
    rooms = opened(monday, tuesday), opened(tuesday, monday)
    for room in rooms:
        assert {g.name for g in room.state.groups if g.counted} == {"Ants", "Bats"}
        assert (room.state.unread, room.prior().d1, room.warnings) == ((), 30, [])
    assert factor(rooms[0]) == pytest.approx(factor(rooms[1]))


def test_priors_that_disagree_give_way_to_the_defaults_until_one_is_set(folder):
    folders = folder / "monday", folder / "tuesday"
    for d1, path in enumerate(folders, 1):
        save(path / "a.json", path.name, rounds(d1))
        opened(path).set_prior({"d1": d1})
    room = opened(*folders)
    assert (room.prior().d1, "disagree" in room.warnings[0]) == (100, True)
    room.set_prior({"d1": 7})
    assert opened(*reversed(folders)).prior().d1 == 7
    room.undo()
    assert [opened(path).prior().d1 for path in folders] == [1, 2]


def test_undoing_leaves_another_apps_decisions_alone(folder):
    form(folder / "form.csv", ("Ants", ONE), ("Bats", TWO))
    mine, theirs = opened(folder), opened(folder)
    mine.rename(mine.state.groups[0].id, "Mine")
    theirs.set_left_out(theirs.state.groups[0].id, True)
    mine.undo()
    assert named(opened(folder), "Ants").left_out


def test_a_reveal_is_of_the_games_that_are_there(folder):
    save(folder / "a.json", "Ants", ONE, truth=Truth("I1,I2", 40))
    room = opened(folder)
    assert room.state.groups[0].shown_truth == Truth()
    room.reveal()
    save(folder / "b.json", "Bats", TWO, truth=Truth("I1,I2", 40))
    assert [g.shown_truth for g in opened(folder).state.groups] == [Truth("I1,I2", 40), Truth()]
    room.undo()
    assert not any(group.revealed for group in opened(folder).state.groups)
