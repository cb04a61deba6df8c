from hypothesis import given
from hypothesis import strategies as st

from rps_tui.game.history import History
from rps_tui.game.session import Session, Undone


def test_a_held_backspace_loses_nothing_even_after_new_rounds():
    history = History(Session(outcomes="AXBBA"))
    for _ in range(4):
        history.undo()
    history.log("B")
    assert history.session.outcomes == "AB"
    assert history.lost_run() == Undone(1, "XBBA")


def test_a_paste_and_an_edit_are_each_one_step():
    history = History(Session(outcomes="A"))
    history.log("XXB")
    history.edit("BXXB")
    seen = []
    for step in (history.undo, history.undo, history.redo, history.redo):
        step()
        seen.append(history.session.outcomes)
    assert seen == ["AXXB", "A", "AXXB", "BXXB"]


@given(st.lists(st.text("AXB?", min_size=1, max_size=3), max_size=12), st.integers(0, 15))
def test_redo_reverses_undo(entries, times):
    history = History(Session())
    for entry in entries:
        history.log(entry)
    for _ in range(sum(history.undo() for _ in range(times))):
        assert history.redo()
    assert history.session.outcomes == "".join(entries)
    assert history.lost_run() is None
