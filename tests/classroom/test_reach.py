"""How far a decision reaches: leaving out a spare record must not leave out the real game."""

import random
from dataclasses import dataclass

import pytest

from rps_tui.classroom.classroom import NewGroup
from rps_tui.game.session import Session, Truth
from tests.classroom.classes import counted, form, opened, rounds, save

ONE, TWO = rounds(1), rounds(2)


def phone(folder, id, outcomes, name="Owls", **fields):
    save(folder / f"{id}.json", name, outcomes, game_id=id, revision=len(outcomes), **fields)


def in_file(room, file):
    return next(group for group in room.state.groups if group.file == file)


def standing(folder):
    """Each record's name, and whether it counts, is a copy or is left out."""
    return [
        (group.name, "out" if group.left_out else "copy" if group.copy_of else "counts")
        for group in opened(folder).state.groups
    ]


def drop_as_spare(room, file):
    room.rename(in_file(room, file).id, "Spare")
    return room.toggle_left_out(in_file(room, file).id)


@pytest.mark.parametrize("decided_at", [0, 6, 15, 100])
def test_leaving_out_and_renaming_one_phone_never_affects_another(folder, decided_at):
    for id in "ab":
        phone(folder, id, ONE[:decided_at])
    drop_as_spare(opened(folder), "a.json")
    for id in "ab":
        phone(folder, id, ONE)
    assert standing(folder) == [("Spare", "out"), ("Owls", "counts")]


@pytest.mark.parametrize("had", [0, 6, 89])
def test_a_phone_that_was_left_out_early_does_not_take_the_form_along(folder, had):
    phone(folder, "a", ONE[:had])
    drop_as_spare(opened(folder), "a.json")
    form(folder / "form.csv", ("Owls", ONE))
    assert standing(folder) == [("Spare", "out"), ("Owls", "counts")]
    phone(folder, "a", ONE)
    assert standing(folder) == [("Spare", "out"), ("Owls", "counts")]
    (folder / "a.json").unlink()
    assert standing(folder) == [("Owls", "counts")]


@pytest.mark.parametrize("id", ["a", None])
@pytest.mark.parametrize(("had", "of"), [(90, 100), (89, 100), (270, 300), (269, 300)])
def test_a_decision_reaches_a_copy_only_with_nine_tenths_of_its_rounds(folder, id, had, of):
    save(folder / "a.json", "Owls", rounds(1, had), game_id=id)
    form(folder / "form.csv", ("Owls", rounds(1, of)))
    drop_as_spare(opened(folder), "a.json")
    reached = had * 10 == of * 9
    assert standing(folder)[1] == (("Spare", "out") if reached else ("Owls", "counts"))


def test_a_deleted_row_does_not_pass_its_decisions_to_a_much_longer_phone(folder):
    form(folder / "form.csv", ("Owls", ONE[:30]))
    drop_as_spare(opened(folder), "form.csv")
    (folder / "form.csv").unlink()
    phone(folder, "a", ONE)
    assert standing(folder) == [("Owls", "counts")]
    assert opened(folder).warnings == ["2 saved decisions are about games that are not here"]


def test_a_decision_follows_a_sheet_into_the_session_that_goes_on_from_it(folder):
    form(folder / "form.csv", ("Owls", ONE[:30]))
    room = opened(folder)
    room.rename(room.state.groups[0].id, "Table 1")
    save(folder / "more.json", "Owls", ONE, from_sheet=ONE[:30])
    assert standing(folder) == [("Table 1", "copy"), ("Table 1", "counts")]


@pytest.mark.parametrize("older_is_there", [True, False])
@pytest.mark.parametrize("has", [0, 9, 10])
def test_a_phone_with_under_ten_rounds_inherits_nothing(folder, older_is_there, has):
    form(folder / "form.csv", ("Owls", ONE))
    room = opened(folder)
    owls = room.state.groups[0].id
    room.rename(owls, "Table 1"), room.set_guess(owls, 40), room.set_holder(owls, "A")
    room.reveal(), room.set_left_out(owls, True)
    if not older_is_there:
        (folder / "form.csv").unlink()
    phone(folder, "a", ONE[:has])
    new = in_file(opened(folder), "a.json")
    found = new.name, new.session.guess, new.session.truth, new.revealed, new.left_out
    inherited = "Table 1", 40, Truth("I1,I2"), True, True
    assert found == (inherited if has == 10 else ("Owls", None, None, False, False))


def test_the_reveal_includes_a_new_phone_that_is_a_copy_and_its_undoing_nothing_else(folder):
    form(folder / "form.csv", ("Owls", ONE))
    room = opened(folder)
    room.reveal()
    phone(folder, "a", "")
    room.scan(), room.reveal()
    assert [group.revealed for group in room.state.groups] == [True, True]
    room.undo()
    assert [group.revealed for group in room.state.groups] == [False, True]


def test_x_says_what_counts_afterwards(folder):
    phone(folder, "a", ONE, "Ants")
    phone(folder, "b", ONE[:95])
    form(folder / "form.csv", ("Bats", TWO), ("Cats", rounds(3)), ("Cats", rounds(3)))
    room = opened(folder)
    said = [room.toggle_left_out(room.state.groups[row].id) for row in (0, 0, 1, 1, 2, 3)]
    assert said == [
        "Ants is left out. The game counts as Owls in b.json.",
        "Ants counts again.",
        "Owls is left out. The game counts as Ants in a.json.",
        "Owls is back, as a copy. The game counts as Ants in a.json.",
        "Bats is left out.",
        "Cats is left out, and so is its copy in form.csv, entry 3.",
    ]


def test_a_chosen_copy_gives_way_while_it_is_left_out(folder):
    phone(folder, "a", ONE[:50])
    phone(folder, "b", ONE)
    room = opened(folder)
    room.next_counting(in_file(room, "a.json").id)[1]()
    room.toggle_left_out(in_file(room, "a.json").id)
    assert counted(room) == [ONE]
    assert room.next_counting(in_file(room, "b.json").id) is None
    room.undo()
    assert counted(room) == [ONE[:50]]


def test_replacing_and_the_flag_take_every_copy(folder):
    for id, n in ("a", 50), ("b", 50), ("c", 3):
        phone(folder, id, ONE[:n])
    form(folder / "early.csv", ("Owls", ONE[:55]))
    by_flag, room = opened(folder, leave_out=["Owls"]), opened(folder)
    assert (counted(by_flag), by_flag.run_flags()) == ([], ["--leave-out=Owls"])
    form(folder / "form.csv", ("Owls", ONE))
    by_flag.scan()
    assert counted(by_flag) == []
    (folder / "form.csv").unlink()
    room.add(NewGroup(Session("Owls", TWO), replacing=room.namesakes("Owls")[0].id))
    form(folder / "form.csv", ("Owls", ONE))
    assert counted(opened(folder)) == [TWO]
    room.undo()
    assert counted(opened(folder)) == [ONE]


def test_a_guess_on_any_copy_is_kept_and_a_spares_comes_last(folder):
    phone(folder, "a", ONE[:20], guess=10, prediction=5)
    phone(folder, "b", ONE[:50], guess=40, truth=Truth("I1,I2"))
    form(folder / "form.csv", ("Owls", ONE))
    room = opened(folder)
    drop_as_spare(room, "a.json")
    real = in_file(room, "form.csv")
    assert (real.session.guess, real.session.prediction) == (40, 5)
    room.set_guess(in_file(room, "a.json").id, 12)
    assert in_file(room, "form.csv").session.guess == 12


@dataclass
class Table:
    """What one group really played, how it was logged, and what the instructor means for it."""

    name: str
    played: str
    phone_stops: int | None  # None if its observer uses paper.
    spare_stops: int | None  # None if no second student joins.
    spare_dropped_at: int
    guess: int | None = None
    wanted: bool = True

    def write_phones(self, folder, now, prefix):
        for kind, stops in ("real", self.phone_stops), ("spare", self.spare_stops):
            if stops is not None:
                path, id = folder / f"{prefix}-{self.name}-{kind}.json", f"{kind}{self.name[-1]}"
                name = self.name.upper() if kind == "spare" else self.name
                save(path, name, self.played[: min(now, stops)], game_id=id, revision=now)

    def rows(self, room):
        return [
            group
            for group in room.state.groups
            if room.record(group.id).name.casefold() == self.name.casefold()
        ]


def decide_at_random(rng, room, table, now):
    rows = table.rows(room)
    if now == table.spare_dropped_at and table.spare_stops is not None:
        (spare,) = (row for row in rows if row.session.game_id == f"spare{table.name[-1]}")
        room.rename(spare.id, f"Spare of {table.name}"), room.toggle_left_out(spare.id)
    if rows and rng.random() < 0.3:  # A slip, taken back at once.
        before, row = room.state, rng.choice(rows).id
        room.toggle_left_out(row) if rng.random() < 0.7 else room.rename(row, "Slip")
        room.undo()
        assert room.state == before
    if rows and now == 100 and rng.random() < 0.5:
        table.guess = rng.randint(1, 99)
        longest = max(rows, key=lambda row: row.session.n)
        room.set_guess(rng.choice(room.copies(longest.id)).id, table.guess)
    if now == 100 and rng.random() < 0.2:
        table.wanted = False
        while counts := [row for row in table.rows(room) if row.counted]:
            said = room.toggle_left_out(counts[0].id)
            assert ("The game counts" in said) == any(row.counted for row in table.rows(room))


@pytest.mark.parametrize("seed", range(12))
def test_every_game_that_was_played_counts_once_unless_the_instructor_meant_otherwise(folder, seed):
    rng, moments = random.Random(seed), [0, 6, 15, 60, 100]
    tables = [
        Table(
            f"Table {i}",
            rounds(10 * seed + i),
            rng.choice([None, 3, 40, 100, 100]),
            rng.choice([None, 0, 8, 50, 100]),
            rng.choice(moments[:-1]),
        )
        for i in range(6)
    ]
    by_form = [(t.name, t.played) for t in tables if t.phone_stops != 100 or rng.random() < 0.5]

    def write(now):
        for path in folder.glob("file*"):
            path.unlink()
        for table in tables:
            table.write_phones(folder, now, f"file{rng.randrange(9)}")
        for i in range(rng.randint(1, 2) if now == 100 else 0):
            form(folder / f"file{i}.csv", *rng.sample(by_form, len(by_form)))

    for now in moments:
        write(now)
        room = opened(folder)
        for table in tables:
            decide_at_random(rng, room, table, now)
            real = [
                row for row in table.rows(room) if row.session.game_id == f"real{table.name[-1]}"
            ]
            assert not any(row.renamed or (row.left_out and table.wanted) for row in real)
    for table in rng.sample(tables, 3):
        table.spare_stops = None  # Its file is deleted.
    write(100)
    found = [
        (g.name, g.session.outcomes, g.session.guess)
        for g in opened(folder).state.groups
        if g.counted
    ]
    assert sorted(found) == [(t.name, t.played, t.guess) for t in tables if t.wanted]
