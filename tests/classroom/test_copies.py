import itertools
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rps_tui.classroom.classroom import NewGroup
from rps_tui.classroom.reading.likeness import Identity, find_alike, likeness, opening_of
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


def pairs(identities):
    alike = find_alike(frozenset(identities), frozenset())
    return {frozenset((one, other)) for one in alike for other in alike[one]}


def are_copies(one, other, names=("a", "b")):
    return bool(pairs([Identity(names[0], opening_of(one)), Identity(names[1], opening_of(other))]))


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
        ONE[:10] + "?" * 6 + ONE[16:],
        "".join(o + "?" * (i % 3 == 0) for i, o in enumerate(ONE)),
        ONE + rounds(3, 2000),
    ],
)
def test_a_copy_is_found_under_any_name(copy):
    assert are_copies(ONE, copy)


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


@pytest.mark.parametrize(("later", "counts"), [(40, 100), (89, 100), (90, 90)])
def test_a_later_copy_counts_only_if_it_has_nine_tenths_of_the_rounds(folder, later, counts):
    form(folder / "form.csv", ("Owls", ONE), ("Owls", ONE[:later]))
    assert counted(opened(folder)) == [ONE[:counts]]


def test_each_retyped_correction_is_the_one_counted(folder):
    save(folder / "a.json", "Owls", ONE)
    room = opened(folder)
    for typed in (slip(ONE, 1), slip(ONE, 2), slip(ONE, 3)[:-1]):
        room.add(NewGroup(Session("The owls", typed)))
        assert counted(room) == counted(opened(folder)) == [typed]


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


def test_a_replaced_group_is_not_counted_however_different(folder):
    form(folder / "form.csv", ("Owls", slip(ONE, 1)), ("Owls", ONE))
    room = opened(folder)
    room.add(NewGroup(Session("owls", TWO[:30]), replacing=room.namesakes("OWLS")[0].id))
    assert counted(opened(folder)) == [TWO[:30]]
    assert room.undo() == "adding owls (still in the folder, but not counted)"
    assert counted(opened(folder)) == [ONE]
    assert (folder / "group-owls.json").exists()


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


def test_a_short_game_is_known_only_under_its_name():
    assert are_copies(ONE[:9], ONE, ("owls", "Owls"))
    assert not are_copies(ONE[:9], ONE)
    assert not are_copies("AXB", ONE, ("", ""))
    assert not are_copies(ONE, TWO, ("Owls", "Owls"))


@pytest.mark.parametrize("name", ["Ann\u2019s  café", "ANN'S CAFE\u0301"])
def test_a_name_is_the_same_however_it_was_typed(folder, name):
    form(folder / "form.csv", ("Ann's café", ONE), (name, ONE[:9]), (name, TWO))
    room = opened(folder)
    assert [g.name.endswith(" (2)") for g in room.state.groups if g.counted] == [False, True]
    assert len(room.namesakes(name)) == 2


def test_lopsided_games_agree_only_if_they_are_long_and_equal():
    assert not are_copies(ONE[:12] + "A" * 88, slip(ONE[:12], 0) + "A" * 88)
    assert not are_copies("A" * 40, "A" * 40)
    assert are_copies("A" * 50, "A" * 50)


def test_the_quick_search_finds_every_pair_that_the_test_accepts():
    rng, identities = random.Random(1), set()
    for _ in range(250):
        game = rng.choice([ONE, TWO, "A" * 30 + ONE[:70]])[: rng.choice([0, 5, 12, 20, 45, 100])]
        for _ in range(rng.choice([0, 1, 3, 8, 14])):
            at = rng.randrange(len(game) + 1)
            game = game[:at] + rng.choice(["", "A", "X"]) + game[at + rng.randrange(2) :]
        game = rng.choice([game, swapped(game)])[:100]
        identities.add(
            Identity(rng.choice(["", "a", "A", "b"]), game, rng.choice(["", "", "p", "q"]))
        )
    tested = {frozenset(p) for p in itertools.combinations(identities, 2) if likeness(*p)}
    assert pairs(identities) == tested != set()


def test_no_two_of_a_thousand_fair_games_are_taken_for_one():
    assert not pairs(Identity(str(i), rounds(i, 30 + i % 71)) for i in range(1000))


def test_no_two_real_games_are_taken_for_one_at_any_length(shared):
    real = opening.open_file(shared / "data" / "people-vs-bots.csv").games
    for n in range(20, 121):
        assert not pairs(Identity(game.name, opening_of(game.outcomes[:n])) for game in real), n


def test_the_names_of_files_make_no_copies(folder):
    for i, end in enumerate(("", "-LAPTOP-7Q2K9", " (conflicted copy)")):
        save(folder / f"rps-2026-03-03-1010{end}.json", "", rounds(i))
    assert len(counted(opened(folder))) == 3


@pytest.mark.parametrize("copy", [ONE, slip(ONE, 3, 30, 60, 90)])
def test_one_game_on_two_phones_counts_once(folder, copy):
    save(folder / "a.json", "Owls", ONE, game_id="p1", revision=100)
    save(folder / "b.json", "Bats", copy, game_id="p2", revision=100)
    assert len(counted(opened(folder))) == 1


def test_two_phones_that_have_just_begun_are_two_games_and_one_phone_is_one(folder):
    save(folder / "a.json", "Owls", ONE[:6], game_id="p1", revision=6)
    save(folder / "b.json", "Owls", ONE[:6], game_id="p2", revision=6)
    save(folder / "c.json", "Owls", TWO[:3], game_id="p1", revision=15)
    assert [g.file for g in opened(folder).state.groups if g.counted] == ["b.json", "c.json"]


@pytest.mark.parametrize("other", [slip(ONE, 7), ONE, ONE + "AXB"])
def test_the_other_copy_or_both_can_be_counted_and_each_step_undone(folder, other):
    form(folder / "form.csv", ("Owls", ONE), ("Owls", other))
    room, seen = opened(folder), []

    def counts():
        return [group.counted for group in opened(folder).state.groups]

    for _ in range(4):
        seen.append(counts())
        room.next_counting(room.state.groups[0].id)[1]()
    assert seen == [[False, True], [True, False], [True, True], [False, True]]
    while seen:
        room.undo()
        assert counts() == seen.pop()


def test_both_stay_counted_once_each_when_the_form_is_exported_again(folder):
    rows = ("Owls", ONE), ("Bats", slip(ONE, 7))
    form(folder / "form.csv", *rows)
    room = opened(folder)
    for _ in range(2):
        room.next_counting(room.state.groups[0].id)[1]()
    form(folder / "form (1).csv", *rows)
    assert sorted(counted(opened(folder))) == sorted([ONE, slip(ONE, 7)])


def test_a_copy_does_not_take_the_place_of_a_game_that_is_left_out(folder):
    form(folder / "form.csv", ("Owls", ONE), ("Bats", TWO))
    room = opened(folder)
    room.set_left_out(named(room, "Owls").id, True)
    form(folder / "form.csv", ("Owls", ONE), ("Bats", TWO), ("Owls", slip(ONE, 1)))
    room.scan()
    assert counted(room) == [TWO]
    room.set_left_out(room.state.groups[2].id, False)
    assert counted(room) == [TWO, slip(ONE, 1)]


@pytest.mark.parametrize("other", [slip(ONE, 7), ONE])
def test_of_two_counted_apart_the_one_that_goes_takes_its_decisions_along(folder, other):
    form(folder / "form.csv", ("Owls", ONE), ("Owls", other))
    room = opened(folder)
    for _ in range(2):
        room.next_counting(room.state.groups[0].id)[1]()
    room.rename(room.state.groups[0].id, "First")
    room.set_left_out(room.state.groups[1].id, True)
    form(folder / "form.csv", ("Owls", ONE))
    room = opened(folder)
    assert named(room, "First").counted
    assert room.warnings == ["2 saved decisions are about games that are not here"]
