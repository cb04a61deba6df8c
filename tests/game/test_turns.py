"""Whose rounds go into a phone's game, and what is asked about the rest."""

import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_tui.errors import UserError
from rps_tui.game import late_changes, pasted_lines, turns
from rps_tui.game.late_changes import Step, first_question
from rps_tui.game.session import Received, Session, Truth, Turn, Undone

PLAYED = "".join(random.Random(1).choices("AXB", k=100))
ROUNDS = st.text("AXB?", max_size=30)


def logged(rounds):
    return Session("Owls", rounds, game_id="id", received=Received((Turn(0, "old", 1, rounds),)))


def send(session, phone, number, rounds):
    turn = turns.find(session, phone, number)
    return turns.with_message(session, turn, turn.sequence + 1, rounds)


def handed_over(rounds, more):
    return send(turns.handed_over(logged(rounds), "new", 1), "new", 1, rounds + more)


def apply(session):
    return late_changes.applied(session, first_question(session))


def paste(session, rounds, **fields):
    return pasted_lines.with_line(session, Session("Owls", rounds, **fields))


@pytest.mark.parametrize(
    ("sent", "undone"),
    [
        ("AXBBAXXBAA", []),
        ("AXBBAXA", [(6, "XB")]),
        ("BXBBAXXB", [(0, "A")]),
        ("A?XBBAXXB", []),
        ("ABBAXXB", [(1, "X")]),
    ],
)
def test_only_the_rounds_that_a_phone_takes_back_are_undone(sent, undone):
    session = send(logged("AXBBAXXB"), "old", 0, sent)
    assert (session.outcomes, session.undone) == (sent, tuple(Undone(*run) for run in undone))


def test_rounds_taken_back_one_by_one_make_one_run():
    session = logged("AXBBAXXB")
    for n in (7, 6, 5):
        session = send(session, "old", 0, "AXBBAXXB"[:n])
    assert session.undone == (Undone(5, "XXB"),)


@pytest.mark.parametrize("unsent", ["ABBXA", "A", "AXXB"])
def test_late_rounds_that_look_like_the_new_phones_are_all_kept(unsent):
    session = send(handed_over(PLAYED[:35], "AXXB"), "old", 0, PLAYED[:35] + unsent)
    assert first_question(session).changes == [Step(35, "", letter) for letter in unsent]
    assert apply(session).outcomes == PLAYED[:35] + unsent + "AXXB"
    assert apply(session).late_turns == []


def test_one_late_correction_is_one_change():
    session = send(
        handed_over(PLAYED[:40], PLAYED[40:50]), "old", 0, f"{PLAYED[:9]}?{PLAYED[10:40]}"
    )
    assert first_question(session).changes == [Step(9, PLAYED[9], "?")]
    assert apply(session).outcomes == f"{PLAYED[:9]}?{PLAYED[10:50]}"


@given(ROUNDS, ROUNDS, ROUNDS, ROUNDS)
def test_after_one_hand_over_the_suggestion_is_exact(accepted, more, late, later):
    session = handed_over(accepted, more)
    for sent in (late, late + later):
        session = send(session, "old", 0, sent)
        session = apply(session) if session.late_turns else session
        assert session.outcomes == sent + more


def test_late_changes_are_renumbered_for_those_applied_since():
    session = turns.handed_over(handed_over("AAA", "XX"), "third", 2)
    session = send(send(session, "third", 2, "AAAXX?"), "new", 1, "AAAXBB")
    session = apply(send(session, "old", 0, "AAAAA"))
    assert first_question(session).changes == [Step(6, "X", "B"), Step(7, "", "B")]
    assert apply(session).outcomes == "AAAAAXBB?"


def test_an_answer_is_about_the_message_that_was_shown():
    session = send(handed_over("AAA", "XX"), "old", 0, "AAAB")
    asked = first_question(session)
    session = send(send(session, "old", 0, "AAAB?"), "new", 1, "AAAXXX")
    assert first_question(late_changes.applied(session, asked)).result == "AAAB?XXX"
    assert late_changes.edited(session, asked, "BAAAXX").outcomes == "BAAAXXX"
    dropped = late_changes.dropped(session, asked)
    assert (first_question(dropped).result, dropped.undone) == ("AAA?XXX", (Undone(3, "B"),))
    with pytest.raises(UserError, match="settled meanwhile"):
        late_changes.applied(dropped, asked)
    with pytest.raises(UserError, match="corrected while you edited"):
        late_changes.edited(send(session, "new", 1, "BAAXXX"), asked, "AAAXXB")


def test_the_games_phone_logs_on_through_an_answer_about_earlier_rounds():
    session = apply(send(handed_over("AAA", "XX"), "old", 0, "AAAB"))
    for sent in ("AAAXX?", "AAAXX?A", "AAAXXB"):
        session = send(session, "new", 1, sent)
    assert (session.outcomes, session.late_turns, session.phone_owns) == ("AAABXXB", [], True)
    assert first_question(send(session, "new", 1, "?AAXXB")).result == "?AABXXB"


def test_both_phones_rounds_at_the_end_may_be_the_same_ones_so_each_is_asked_about():
    session = apply(send(handed_over("AAA", ""), "old", 0, "AAABX"))
    session = send(session, "new", 1, "AAABX")
    assert (session.outcomes, first_question(session).result) == ("AAABX", "AAABXBX")


@pytest.mark.parametrize(("returns_with", "game"), [(33, 90), (90, 90), (93, 93)])
def test_a_phone_takes_a_pasted_line_or_goes_on_from_it(returns_with, game):
    session = send(paste(logged(PLAYED[:30]), PLAYED[:90]), "old", 0, PLAYED[:returns_with])
    assert (session.outcomes, session.late_turns, session.phone_owns) == (PLAYED[:game], [], True)


def test_a_phone_that_disagrees_with_a_line_is_asked_about_that_round_alone():
    session = send(paste(logged(PLAYED[:30]), PLAYED), "old", 0, f"{PLAYED[:31]}?{PLAYED[32]}")
    assert (session.outcomes, first_question(session).changes) == (
        PLAYED,
        [Step(31, PLAYED[31], "?")],
    )


@pytest.mark.parametrize("paper_is_right", [True, False])
def test_no_answer_about_a_typed_line_costs_the_phones_later_rounds(paper_is_right):
    wrong = f"{PLAYED[:11]}?{PLAYED[12:]}"
    on_paper, on_phone = (PLAYED, wrong) if paper_is_right else (wrong, PLAYED)
    session = send(paste(logged(on_phone[:30]), on_paper[:35]), "old", 0, on_phone[:40])
    answer = late_changes.applied if paper_is_right else late_changes.dropped
    session = send(answer(session, first_question(session)), "old", 0, on_phone[:43])
    assert (session.outcomes, session.late_turns) == (PLAYED[:43], [])


@pytest.mark.parametrize("typed", range(38, 43))
@pytest.mark.parametrize("paper_is_right", [True, False])
@pytest.mark.parametrize("slip", ["", PLAYED[11] * 2], ids=["skipped", "doubled"])
def test_a_slip_costs_no_round_when_paper_and_phone_end_close_together(slip, paper_is_right, typed):
    def with_slip(rounds):
        return rounds[:11] + slip + rounds[12:]

    on_paper, on_phone = (str, with_slip) if paper_is_right else (with_slip, str)
    session = paste(logged(on_phone(PLAYED[:40])), on_paper(PLAYED[:typed]))
    session = send(session, "old", 0, on_phone(PLAYED[:50]))
    answer = late_changes.applied if paper_is_right else late_changes.dropped
    session = answer(session, first_question(session))
    assert (session.outcomes, session.late_turns) == (PLAYED[:50], [])


@pytest.mark.parametrize(("wrong", "unsure"), [(11, False), (33, False), (34, True), (39, True)])
def test_a_difference_in_a_lines_last_rounds_is_known_to_be_unsure(wrong, unsure):
    on_phone = f"{PLAYED[:wrong]}?{PLAYED[wrong + 1 : 46]}"
    phone_first = paste(logged(on_phone), PLAYED[:40])
    line_first = send(paste(logged(PLAYED[:5]), PLAYED[:40]), "old", 0, on_phone)
    assert first_question(phone_first).is_near_end_of_line == unsure
    assert first_question(line_first).is_near_end_of_line == unsure
    assert not first_question(
        send(handed_over(PLAYED[:40], "X"), "old", 0, on_phone)
    ).is_near_end_of_line


@pytest.mark.parametrize("extra", range(30, 39))
def test_a_line_that_lacks_a_phones_extra_tap_deletes_it_even_near_the_end(extra):
    for letter in "AXB":
        session = paste(logged(PLAYED[:extra] + letter + PLAYED[extra:39]), PLAYED[:39])
        if session.late_turns:  # Otherwise the line is simply the start of the phone's rounds.
            assert apply(session).outcomes == PLAYED[:39]
        else:
            assert set(PLAYED[extra:39]) == {letter}


def test_a_faulty_line_leaves_the_phone_alone_and_a_corrected_one_ends_the_question():
    session = paste(logged(PLAYED[:40]), PLAYED[:11] + PLAYED[12:40])
    session = send(session, "old", 0, PLAYED[:43])
    assert (session.outcomes, len(first_question(session).changes)) == (PLAYED[:43], 1)
    session = paste(session, PLAYED[:40])
    assert (session.outcomes, session.late_turns) == (PLAYED[:43], [])


def test_a_line_settles_late_rounds_that_it_holds():
    session = send(turns.taken(logged(PLAYED[:30])), "old", 0, PLAYED[:33])
    assert (paste(session, PLAYED).late_turns, paste(session, PLAYED).phone_owns) == ([], False)


def test_of_a_phones_own_lines_the_newest_counts_in_any_order():
    early = {"rounds": "AXBBX", "revision": 5, "guess": 2, "prediction": 30}
    late = {"rounds": "?XBBA", "revision": 9, "guess": 3, "truth": Truth("I1,I2", 1)}
    for lines in ((early, late), (late, early, late)):
        session = logged("AXB")
        for line in lines:
            session = paste(session, game_id="id", **line)
        assert (session.outcomes, session.prediction) == ("?XBBA", 30)
        assert (session.truth, session.has_told, session.late_turns) == (late["truth"], True, [])


def test_a_replaced_phones_line_is_its_late_changes():
    line = Session("Owls", "AAAXB", game_id="id", revision=5)
    session = handed_over("AAA", "X")
    assert first_question(pasted_lines.with_line(session, line)).result == "AAAXBX"
    new_phones = replace(line, outcomes="BAAX", revision=10_002)
    assert pasted_lines.with_line(session, new_phones).outcomes == "BAAX"


@pytest.mark.parametrize("on_paper", ["", PLAYED[25] * 2], ids=["skipped", "doubled"])
def test_one_round_more_or_less_on_paper_is_one_change(on_paper):
    session = paste(logged(PLAYED[:20]), PLAYED[:25] + on_paper + PLAYED[26:])
    session = send(session, "old", 0, PLAYED[:40])
    assert len(first_question(session).changes) == 1
    session = send(apply(session), "old", 0, PLAYED[:42])
    assert (session.outcomes, session.late_turns) == (PLAYED, [])
