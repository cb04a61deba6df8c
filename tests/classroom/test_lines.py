"""The lines that phones' pages write: all those with one id are one game."""

import random

import pytest

from rps_tui.classroom.adding import add_games, read_typed, to_replace
from rps_tui.files import sessions
from rps_tui.game import late_changes, turns
from rps_tui.game.session import Received, Truth, Turn
from rps_tui.sheets.opening import NO_OPTIONS
from tests.classroom.classes import chat, counted, download, line, named, opened, rounds, save, slip

ONE, TWO = rounds(1), rounds(2)


def paste(room, text, correcting=None):
    found = read_typed(room, text, NO_OPTIONS)
    assert (to_replace(room, found), found.bad_rows) == ([], ())
    return add_games(room, found, False, correcting).message


@pytest.mark.parametrize("route", ["form", "chat"])
def test_fifty_groups_go_from_prediction_to_reveal_with_nothing_typed(folder, route):
    names = ["Owls", "Owls", *(f"Table {i}" for i in range(2, 50))]
    truths = [Truth(("I1,I2", "I2,I1")[i % 2], 30 + i) for i in range(50)]
    guessed = [
        line(name, rounds(i), i, 103, f"prediction={i + 1} guess={i + 20}")
        for i, name in enumerate(names)
    ]
    told = [  # Having seen the model's answer, each group has improved its guess.
        line(name, rounds(i), i, 105, f"guess={30 + i} free={'AB'[i % 2]} change={30 + i}")
        for i, name in enumerate(names)
    ]
    random.Random(1).shuffle(told)
    room = opened(folder)

    def hand_in(lines, file):
        paste(room, chat(lines)) if route == "chat" else download(folder / file, lines)
        room.scan()
        assert room.state == opened(folder).state
        assert (len(room.state.groups), room.unread, room.warnings) == (50, (), [])
        return room.state.groups

    before = hand_in(guessed, "form.csv")
    assert [group.name for group in before[:3]] == ["Owls", "Owls (2)", "Table 2"]
    early = hand_in(guessed + told[:5], "form (1).csv")
    assert {(group.revealed, group.shown_truth) for group in early} == {(False, Truth())}
    room.reveal()
    after = hand_in(guessed + told, "form (2).csv")
    assert [(g.id, g.name) for g in after] == [(g.id, g.name) for g in before]
    assert [
        (g.counted, g.session.outcomes, g.session.prediction, g.session.guess, g.shown_truth)
        for g in after
    ] == [(True, rounds(i), i + 1, i + 20, truths[i]) for i in range(50)]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_lines_make_the_same_game_in_any_order_and_from_any_source(folder, order):
    lines = [
        line("owls", ONE[:50], 1, 50),
        line("Owls", ONE, 1, 102, "guess=40"),
        line("The owls", ONE[:60], 1, 150, "guess=55 free=B"),
    ]
    download(folder / "form.csv", [lines[order[0]]])
    for index in order[1:]:
        paste(opened(folder), lines[index])
    (game,) = (group.session for group in opened(folder).state.groups)
    assert (game.name, game.outcomes, game.guess) == ("The owls", ONE[:60], 40)
    assert game.truth == Truth("I2,I1")


def test_decisions_follow_a_game_through_later_lines_and_stay_off_its_copy(folder):
    download(folder / "form.csv", [line("rude", "", 1, 1), line("rude", "", 2, 1)])
    room = opened(folder)
    first, second = (group.id for group in room.state.groups)
    room.rename(first, "Table 1"), room.set_left_out(second, True)
    (folder / "form.csv").unlink()
    download(folder / "new.csv", [line("Spare", ONE, 2, 101), line("Owls", ONE[:95], 1, 96)])
    room.scan()
    assert (room.group(first).name, room.group(first).counted) == ("Table 1", True)
    assert (room.group(second).name, room.group(second).left_out) == ("Spare", True)


def test_a_paste_says_what_it_did_and_undoing_leaves_out_only_its_new_games(folder):
    room, owls = opened(folder), line("Owls", ONE, 1, 101)
    assert paste(room, owls) == "Saved Owls in pasted-01.txt."
    assert paste(room, owls) == "Already there: Owls."
    more = chat([owls, line("Owls", ONE, 1, 102, "guess=9"), line("Bats", TWO, 2, 101)])
    assert paste(room, more) == "Saved Bats in pasted-02.txt. Updated Owls."
    room.undo()
    assert counted(opened(folder)) == [ONE]


@pytest.mark.parametrize("name", ["{}", "PK", "Owls, Inc", 'The "A" team', "10.30 pm", "猫; 犬"])
def test_a_pasted_name_is_read_back_as_it_was(folder, name):
    paste(opened(folder), chat([line(name, ONE, 1, 101)]))
    assert named(opened(folder), name).session.outcomes == ONE


def test_a_class_of_single_files_keeps_its_pasted_lines(folder):
    save(folder / "a.json", "Ants", TWO)
    paste(opened(folder / "a.json"), line("Owls", ONE, 1, 101))
    assert counted(opened(folder / "a.json")) == [TWO, ONE]


def test_a_bad_line_loses_its_row_when_another_file_has_a_later_one(folder):
    download(folder / "form.csv", [line("Owls", f"{ONE}Q", 1, 101), line("Bats", TWO, 2, 101)])
    room = opened(folder)
    paste(room, line("Owls", ONE[:50], 1, 50))
    assert [row.name for row in room.unread] == ["Owls"]
    paste(room, line("Owls", ONE, 1, 102))
    assert room.unread == ()
    again = chat([line("Owls", f"{ONE}Q", 1, 101), line("Bats", TWO, 2, 101)])
    assert paste(room, again) == "Already there: Bats."


def test_the_notes_of_a_file_without_rows_stay_on_the_board(folder):
    (folder / "chat.txt").write_text(f"{line('Owls', ONE, 1, 101)}\nBats: {TWO}\n")
    download(folder / "form.csv", [line("Owls", ONE, 1, 102)])
    (group,) = opened(folder).state.groups
    assert any("chat.txt" in note and "Bats" in note for note in group.notes)


def serve(folder, outcomes, sequence, edited_to=None):
    received = Received((Turn(0, "a", sequence, outcomes),))
    outcomes = edited_to or outcomes
    save(
        folder / "phone-01.json", "Owls", outcomes, game_id=f"{1:012x}", guess=7, received=received
    )


@pytest.mark.parametrize("pasted", [True, False])
@pytest.mark.parametrize(("v", "counts"), [(20, ONE[:30]), (104, ONE)])
def test_a_served_phones_line_is_one_game_with_its_session(folder, pasted, v, counts):
    serve(folder, ONE[:30], 31)
    room, text = opened(folder), line("Owls", ONE[:v], 1, v, "prediction=20 guess=45")
    paste(room, text) if pasted else download(folder / "form.csv", [text])
    (group,) = opened(folder).state.groups
    game, on_disk = group.session, sessions.loads(group.path.read_bytes())
    assert (group.file, game.outcomes, game.prediction, game.guess) == (
        "phone-01.json",
        counts,
        20,
        7,
    )
    assert on_disk.outcomes == (counts if pasted else ONE[:30])
    assert not list(folder.glob("pasted*"))


def test_a_line_for_a_game_that_the_laptop_edited_becomes_late_changes(folder):
    serve(folder, ONE[:30], 31, edited_to=slip(ONE[:30], 4))
    said = paste(opened(folder), line("Owls", ONE, 1, 101))
    assert said == "Updated Owls. Owls has late changes: choose it and press m."


@pytest.mark.parametrize("paper", [slip(ONE, 50), ONE[:50] + ONE[51:], ONE[:51] + ONE[50:]])
def test_paper_that_goes_on_from_a_phone_with_a_slip_is_asked_about(folder, paper):
    serve(folder, ONE[:60], 61)
    said = paste(opened(folder), f"Owls: {paper}")
    assert said == "Updated Owls. Owls has late changes: choose it and press m."
    (group,) = opened(folder).state.groups
    back = turns.with_message(group.session, turns.find(group.session, "a", 0), 71, ONE[:70])
    for game in (group.session, back):
        assert (game.outcomes, len(game.late_turns)) == (ONE, 1)
        assert late_changes.first_question(game).result == paper


@pytest.mark.parametrize("length", [60, 55, 30])
def test_paper_that_differs_from_a_phone_is_asked_about_even_if_it_is_no_longer(folder, length):
    serve(folder, ONE[:60], 61)
    said = paste(opened(folder), f"Owls: {slip(ONE, 15)[:length]}")
    assert said == "Updated Owls. Owls has late changes: choose it and press m."
    (group,) = opened(folder).state.groups
    assert group.session.outcomes == ONE[:60]
    assert late_changes.first_question(group.session).result == slip(ONE, 15)[:60]


def test_a_correction_on_the_laptop_outlasts_the_line_that_tells(folder):
    download(folder / "form.csv", [line("Owls", ONE, 1, 101)])
    save(folder / "form.json", "Owls", ONE[:80], game_id=f"{1:012x}", revision=101, from_sheet=ONE)
    room = opened(folder)
    paste(room, line("Owls", ONE, 1, 103, "free=A"))
    (game,) = (group.session for group in room.state.groups)
    assert (game.outcomes, game.truth) == (ONE[:80], Truth("I1,I2"))


@pytest.mark.parametrize("had", [0, 6, 30])
def test_a_line_without_an_id_never_goes_into_a_phone_that_is_left_out(folder, had):
    save(folder / "phone-01.json", "Owls", ONE[:had], game_id="p", revision=had)
    room = opened(folder)
    room.set_left_out(room.state.groups[0].id, True)
    assert paste(room, f"Owls: {ONE}") == "Saved Owls in group-owls.json."
    assert paste(room, f"Owls: {ONE}") == "Already there: Owls."
    assert [(g.session.n, g.counted) for g in room.state.groups] == [(100, True), (had, False)]


def test_a_repeated_line_without_an_id_still_brings_its_answers(folder):
    room = opened(folder)
    for answers in ("", " # guess=40", " # free=B"):
        paste(room, f"Owls: {ONE}{answers}")
    assert paste(room, f"Owls: {ONE} # guess=40 free=B") == "Already there: Owls."
    (group,) = (group for group in room.state.groups if group.counted)
    assert (group.session.guess, group.session.truth) == (40, Truth("I2,I1"))
    assert group.session.truth and group.shown_truth == Truth()
