from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rps_tui.classroom.classroom import NewGroup
from rps_tui.classroom.duplicates import probable_copies
from rps_tui.game.session import Session, Truth, Undone
from rps_tui.sheets import opening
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

ONE, TWO = rounds(1), rounds(2)


def are_copies(one, other, same_name=False):
    pair = [Session("a", one), Session("A" if same_name else "b", other)]
    found = [bool(list(probable_copies(games))) for games in (pair, pair[::-1])]
    assert found[0] == found[1]
    return found[0]


@pytest.mark.parametrize(
    "copy",
    [
        ONE,
        ONE[:20],
        swapped(ONE),
        ONE[:4] + ONE[5:],
        swapped(ONE[:4] + ONE[5:60]),
        slip(ONE, 0, 45, 99),
        slip(ONE, 3)[:50] + ONE[51:] + "A",
        "X" + ONE[:30] + ONE[31:],
        ONE[:10] + "?" * 12 + ONE[22:],
        ONE + rounds(3, 2000),
    ],
)
def test_a_copy_is_found_under_any_name(copy):
    assert are_copies(ONE, copy)


def test_one_name_allows_one_slip_in_ten_and_two_names_fewer():
    ten, eleven = slip(ONE, *range(0, 90, 9)), slip(ONE, *range(0, 99, 9))
    assert are_copies(ONE, ten, same_name=True)
    assert not are_copies(ONE, ten)
    assert not are_copies(ONE, eleven, same_name=True)


def test_missed_rounds_are_not_slips():
    assert are_copies(ONE, "".join("?" if i % 3 == 0 else o for i, o in enumerate(ONE)), True)
    assert are_copies(ONE, "".join(o + "?" * (i % 12 == 0) for i, o in enumerate(ONE)))


@pytest.mark.parametrize("same_name", [True, False])
def test_games_that_have_only_just_begun_are_never_copies(same_name):
    assert not are_copies("AXB", "AXB", same_name)
    assert not are_copies(ONE[:19], ONE, same_name)
    assert not are_copies("", "", same_name)


def test_games_that_agree_by_chance_or_only_in_name_are_not_copies():
    assert not are_copies(ONE[:20] + "A" * 80, slip(ONE[:20], 0) + "A" * 80)
    assert not are_copies("A" * 60, "B" * 60)
    assert not are_copies("?" * 60, ONE, same_name=True)
    assert not are_copies(ONE, TWO, same_name=True)


def test_no_two_of_a_thousand_fair_games_are_taken_for_one():
    many = [Session(str(i), rounds(i, 30 + i % 71)) for i in range(1000)]
    assert list(probable_copies(many)) == []


def test_no_two_real_games_are_taken_for_one(shared):
    real = opening.open_file(shared / "data" / "people-vs-bots.csv").games
    assert list(probable_copies(real)) == []


@settings(max_examples=60)
@given(st.integers(0, 999), st.lists(st.tuples(st.integers(0, 95), st.text("AXB", max_size=2)),
       max_size=3), st.booleans())  # fmt: skip
def test_any_three_slips_leave_a_copy(seed, edits, turned):
    copy = game = rounds(seed, 130)
    for at, letters in edits:
        copy = copy[:at] + letters[:1] + copy[at + (len(letters) < 2) :]
    assert are_copies(game, swapped(copy) if turned else copy)


def test_a_copy_adds_no_evidence(folder):
    save(folder / "1.json", "one", ONE)
    save(folder / "2.json", "two", TWO)
    once = factor(opened(folder))
    (folder / "paper.txt").write_text(swapped(ONE))
    room = opened(folder)
    assert named(room, "paper").why_not_counted == "a copy of one in 1.json"
    assert factor(room) == once


def test_a_form_sent_again_counts_as_corrected(folder):
    for last in (slip(ONE, 7), ONE[:-1]):
        form(folder / "form.csv", ("Owls", ONE), ("Bats", TWO), ("Owls", last))
        assert counted(opened(folder)) == [TWO, last]


def test_an_unfinished_copy_loses_even_if_it_is_later(folder):
    form(folder / "form.csv", ("Owls", ONE), ("Owls", ONE[:40]))
    assert counted(opened(folder)) == [ONE]


def test_each_retyped_correction_is_the_one_counted(folder):
    save(folder / "a.json", "Owls", ONE)
    room = opened(folder)
    for typed in (slip(ONE, 1), slip(ONE, 2), slip(ONE, 3)[:-1]):
        room.add(NewGroup(Session("The owls", typed)))
        assert counted(room) == counted(opened(folder)) == [typed]


@pytest.mark.parametrize(
    "stale",
    [
        "owls (Laptop's conflicted copy 2026-03-01).json",
        "owls.sync-conflict-20260301-101500-ABCDEFG.json",
        "owls (copia in conflitto di PC 2026-03-01).json",
        "owls-DESKTOP-4F2K9.json",
    ],
)
@pytest.mark.parametrize("corrected", [slip(ONE, 5)[:80], "AXB"])
def test_a_conflict_copy_always_loses(folder, stale, corrected):
    save(folder / stale, "Owls", ONE)
    save(folder / "owls.json", "Owls", corrected)
    assert counted(opened(folder)) == [corrected]


@pytest.mark.parametrize("kept", [ONE[:99], ONE[:30], ONE[:30] + TWO[:70], ONE[:5] + TWO[:9]])
def test_the_session_that_took_rounds_back_is_counted(folder, kept):
    after = next(i for i in range(100) if kept[i : i + 1] != ONE[i])
    save(folder / "a.json", "early", ONE)
    save(folder / "b.json", "late", kept, undone=(Undone(after, ONE[after:]),))
    assert counted(opened(folder)) == [kept]


def test_an_undo_that_both_copies_share_decides_nothing(folder):
    undone = (Undone(30, slip(ONE, 30)[30:32]),)
    save(folder / "a.json", "Owls", ONE[:60], undone=undone)
    save(folder / "b.json", "Owls", ONE, undone=undone)
    assert counted(opened(folder)) == [ONE]


@pytest.mark.parametrize("sheet", [ONE, "AXBBA"])
def test_a_session_that_goes_on_from_a_sheet_is_counted(folder, sheet):
    (folder / "green.txt").write_text(sheet)
    save(folder / "later.json", "green", sheet[3:], from_sheet=sheet)
    assert counted(opened(folder)) == [sheet[3:]]


def test_two_phones_are_two_games_and_one_phone_is_one(folder):
    save(folder / "a.json", "Owls", ONE, phone="p1", taps=100)
    save(folder / "b.json", "Owls", ONE, phone="p2", taps=100)
    (folder / "paper.txt").write_text(ONE)
    assert counted(opened(folder)) == [ONE, ONE]
    (folder / "paper.txt").unlink()
    save(folder / "c.json", "Owls", ONE[:9], phone="p1", taps=191)
    assert [g.id.file for g in opened(folder).state.groups if g.counted] == ["b.json", "c.json"]


def test_the_other_copy_or_both_can_be_counted(folder):
    other = slip(ONE, 7)
    form(folder / "form.csv", ("Owls", ONE), ("Owls", other))
    room = opened(folder)
    first, second = room.state.groups
    assert first.why_not_counted == "a copy of Owls in form.csv, entry 2"
    room.count_only(first.id)
    assert counted(opened(folder)) == [ONE]
    room.count_separately(second.id)
    assert counted(opened(folder)) == [ONE, other]
    room.undo(), room.undo()
    assert counted(opened(folder)) == [other]


def test_a_replaced_group_is_not_counted_however_different(folder):
    form(folder / "form.csv", ("Owls", slip(ONE, 1)), ("Owls", ONE))
    room = opened(folder)
    room.add(NewGroup(Session("owls", TWO[:30]), replacing=room.namesakes("OWLS")[0].id))
    assert counted(opened(folder)) == [TWO[:30]]
    assert room.undo() == "adding owls"
    assert counted(opened(folder)) == [ONE]
    assert (folder / "group-owls.json").exists()


def test_a_copy_does_not_take_the_place_of_a_game_that_is_left_out(folder):
    form(folder / "form.csv", ("Owls", ONE), ("Bats", TWO))
    room = opened(folder)
    room.set_left_out(named(room, "Owls").id, True)
    form(folder / "form.csv", ("Owls", ONE), ("Bats", TWO), ("Owls", slip(ONE, 1)))
    room.scan()
    assert counted(room) == [TWO]
    room.set_left_out(room.state.groups[2].id, False)
    assert counted(room) == [TWO, slip(ONE, 1)]
    room.set_left_out(room.state.groups[0].id, True)
    assert counted(room) == [TWO, slip(ONE, 1)]


def test_a_correction_keeps_the_name_and_truth_of_its_game(folder):
    form(folder / "form.csv", ("rude", ONE))
    room = opened(folder)
    (group,) = room.state.groups
    room.rename(group.id, "Table 1")
    room.set_truth(group.id, Truth("I1,I2", 40))
    form(folder / "form.csv", ("rude", ONE), ("rude", swapped(ONE)))
    room.scan()
    assert room.state.groups[1].session == replace(
        group.session, name="Table 1", outcomes=swapped(ONE), truth=Truth("I2,I1", 40)
    )
