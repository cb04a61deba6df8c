"""Decides whose rounds go into a phone's game.

One phone at a time logs a game, and that is its turn. The newest message of the present turn
replaces the rounds. A hand-over, an edit on the laptop, a pasted line and the instructor's answer
to late changes each end the turn. A message about an ended turn is compared only with what was
last accepted in that turn, and the instructor is asked about any difference (`late_changes.py`).
It is never matched against the game: with three letters, short stretches agree by chance.
"""

from collections.abc import Callable
from dataclasses import replace

from rps_tui.game.session import Received, Session, Turn, Undone

_NEAR_ROUNDS = 10  # How many rounds may have been inserted or deleted, at most, by corrections.


def received(session: Session) -> Received:
    """Return what a session has from its phones. One that has nothing belongs to the laptop."""
    return session.received or Received((Turn(0, rounds=session.outcomes),), taken=True)


def present(session: Session) -> Turn:
    return received(session).turns[-1]


def find(session: Session, phone: str, number: int) -> Turn | None:
    """Return a phone's turn with this number, if the session has one."""
    turns = {(turn.phone, turn.number): turn for turn in received(session).turns}
    return turns.get((phone, number)) or turns.get(("", number))


def with_turns(session: Session, *turns: Turn) -> Session:
    return replace(session, received=replace(received(session), turns=turns))


def with_changed(session: Session, old: Turn, new: Turn) -> Session:
    return with_turns(session, *(new if turn == old else turn for turn in received(session).turns))


def labelled(session: Session, phone: str) -> Session:
    """Put this phone's label on every turn that has none. Older releases stored no labels."""
    turns = received(session).turns
    return with_turns(session, *(replace(turn, phone=turn.phone or phone) for turn in turns))


def with_ended(session: Session, turn: Turn) -> Session:
    """Return the session with one more turn, just before the present one."""
    *earlier, last = received(session).turns
    return with_turns(session, *earlier, turn, last)


# Ending a turn


def taken(session: Session) -> Session:
    """Return the session as the laptop's, so that its phone stops."""
    return replace(session, received=replace(received(session), taken=True))


def handed_over(session: Session, phone: str, number: int) -> Session:
    """Return the session with a new turn, in which this phone goes on from the present rounds."""
    started = with_next_turn(session, Turn(number, phone, rounds=session.outcomes))
    return replace(started, received=replace(received(started), taken=False))


def with_next_turn(session: Session, turn: Turn) -> Session:
    """Return the session with a new present turn. Whatever an earlier one still brings is late."""
    ended = (replace(each, goes_on_after=None) for each in received(session).turns)
    return with_turns(session, *ended, turn)


def owners_turns(session: Session) -> list[Turn]:
    """List the turns that the game's phone may be in. It learns of a new one only when it calls."""
    if not session.phone_owns:
        return []
    *earlier, last = received(session).turns
    not_yet_left = [turn for turn in earlier if turn.goes_on_after is not None]
    return [last] if last.sequence else [*not_yet_left, last]


def with_new_rounds(
    session: Session, outcomes: str, end: Callable[[Turn], Turn] | None = None
) -> Session:
    """Return the session with its rounds replaced by the laptop.

    If a phone owns the game, its turn ends and it gets a new one. `end` is called on each Turn that
    ends, and returns the Turn to store. It can set `goes_on_after`, so that rounds which the phone
    logs before it hears of the change are added. Without `end`, they become late changes.
    """
    changed, last = with_outcomes(session, outcomes), present(session)
    if not session.phone_owns:
        return taken(changed)
    ending = owners_turns(session)
    turns = (
        end(turn) if end and turn in ending else replace(turn, goes_on_after=None)
        for turn in received(session).turns
    )
    return with_turns(changed, *turns, Turn(last.number + 1, last.phone, rounds=outcomes))


def with_edit(on_disk: Session, before: Session, after: Session) -> Session:
    """Apply the instructor's edit, from `before` to `after`, to a session that may have moved on.

    An edit of the rounds takes the game. What came in meanwhile becomes late changes.
    """
    settings = {
        name: getattr(after, name)
        for name in ("name", "planned", "prior", "truth")
        if getattr(after, name) != getattr(before, name)
    }
    undone = [run for run in on_disk.undone if run in after.undone or run not in before.undone]
    undone += [run for run in after.undone if run not in before.undone]
    edited = replace(on_disk, **settings, undone=tuple(undone))
    if after.outcomes == before.outcomes:
        return edited
    if on_disk.outcomes != before.outcomes:
        turn = present(on_disk)
        if not on_disk.phone_owns:
            turn = Turn(phone=f"laptop {len(received(on_disk).turns)}")
            edited = with_ended(edited, turn)
        unseen = replace(turn, rounds=before.outcomes, late=on_disk.outcomes)
        edited = with_changed(edited, turn, unseen)
    return replace(taken(edited), outcomes=after.outcomes)


# Messages


def with_message(session: Session, turn: Turn, sequence: int, rounds: str) -> Session:
    """Return the session after a phone has sent these rounds, as its newest in this turn.

    In the present turn they replace the game's rounds. In an ended turn they are kept as late
    changes, unless the phone still owns the game and has only logged more.
    """
    rounds, heard = padded(turn, rounds), replace(turn, sequence=sequence)
    accepted = replace(heard, rounds=rounds)
    if session.phone_owns and turn == present(session):
        return with_changed(with_outcomes(session, rounds), turn, replace(accepted, pasted=0))
    if (kept := turn.goes_on_after) is not None and _only_goes_on(session, turn, rounds):
        outcomes = session.outcomes[: session.n - len(turn.rounds[kept:])] + rounds[kept:]
        last = present(session)
        session = with_changed(with_outcomes(session, outcomes), turn, accepted)
        return with_changed(session, last, replace(last, rounds=outcomes))
    late = replace(heard, late=None if rounds == turn.rounds else rounds)
    return with_changed(session if session.phone_owns else taken(session), turn, late)


def padded(turn: Turn, rounds: str) -> str:
    """Add the pasted rounds that a phone lacks: if AXBBA ended this turn, AXB gives AXBBA."""
    line = turn.rounds[: turn.pasted]
    return rounds + line[matching_start(rounds, line) :] if line else rounds


def matching_start(rounds: str, longer: str, prefer_all: bool = False) -> int:
    """Return the length of the start of `longer` that is most like `rounds`.

    For AXBAB and AXXBABBA it is 6, since AXBAB lacks only one round of AXXBAB.
    With `prefer_all`, the whole of `longer` wins a tie.
    """
    from rapidfuzz.distance import Levenshtein  # The first frame comes sooner without it.

    near = range(min(len(rounds), len(longer)) - _NEAR_ROUNDS, len(rounds) + _NEAR_ROUNDS)
    return min(
        (end for end in near if 0 <= end <= len(longer)),
        key=lambda end: (
            Levenshtein.distance(rounds, longer[:end]),
            prefer_all and end < len(longer),
            abs(end - len(rounds)),
        ),
    )


def _only_goes_on(session: Session, turn: Turn, rounds: str) -> bool:
    """Say whether the phone still owns the game, and has changed no round up to `goes_on_after`."""
    settled = turn.rounds[: turn.goes_on_after]
    return turn.late is None and turn in owners_turns(session) and rounds.startswith(settled)


def with_outcomes(session: Session, outcomes: str) -> Session:
    """Return the session with these outcomes, and the rounds that they replace in `undone`."""
    run, runs = only_in(session.outcomes, outcomes), list(session.undone)
    if run.outcomes:
        if runs and runs[-1].after == session.n and run.after == len(outcomes):
            run = Undone(run.after, run.outcomes + runs.pop().outcomes)  # Undo after undo.
        runs.append(run)
    return replace(session, outcomes=outcomes, undone=tuple(runs))


def only_in(outcomes: str, other: str) -> Undone:
    """Return the part of `outcomes` that `other` lacks: AXBBA and AXA give Undone(2, "BB")."""
    start = _rounds_in_common(outcomes, other)
    end = _rounds_in_common(outcomes[start:][::-1], other[start:][::-1])
    return Undone(start, outcomes[start : len(outcomes) - end])


def _rounds_in_common(one: str, other: str) -> int:
    """Count the rounds before the first difference."""
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))
