"""The question about what a phone sent after its turn had ended, and the instructor's answer."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from rps_tui.errors import UserError
from rps_tui.game import turns
from rps_tui.game.pasted_lines import TYPED_LINE
from rps_tui.game.session import Session, Turn, Undone

_ROUNDS_TO_BE_SURE = 6  # After a slip, so many rounds seldom agree by chance.


class Step(NamedTuple):
    """One round of a phone's message, or one that it has deleted, at its place in the game."""

    place: int  # How many of the game's rounds stand before it.
    old: str  # What was accepted, or "" if the round is new.
    new: str  # What the phone has now, or "" if it deleted the round.


@dataclass(frozen=True)
class Question:
    """A phone's late changes, as they would fit into the game.

    Suppose that AXB was accepted from a phone, another has added XX, and the first then sends AXBA.
    The only change is Step(3, "", "A"), and the game that would result is AXBAXX.
    """

    turn: Turn
    outcomes: str  # The game's, without these changes.

    @cached_property
    def steps(self) -> list[Step]:
        places = _places(self.turn, len(self.outcomes))
        pairs = _aligned(self.turn.rounds, self.turn.late or "")
        accepted_before = accumulate((len(old) for old, _ in pairs), initial=0)
        return [Step(places[i], *pair) for i, pair in zip(accepted_before, pairs, strict=False)]

    @property
    def changes(self) -> list[Step]:
        return [step for step in self.steps if step.old != step.new]

    @property
    def is_near_end_of_line(self) -> bool:
        """Say whether too little of a pasted line follows a change to show what the slip was.

        If a line ends AXB and the phone has AXA, the phone may have a wrong round, or have
        skipped the B, or have an extra A.
        """
        end = len(self.turn.rounds) if self.turn.phone == TYPED_LINE else self.turn.pasted
        return any(end - _ROUNDS_TO_BE_SURE <= step.place < end for step in self.changes)

    @cached_property
    def result(self) -> str:
        return "".join(letter for letter, _ in self.marked_result)

    @cached_property
    def marked_result(self) -> list[tuple[str, bool]]:
        """The rounds of the game that would result, each with whether it is new or corrected."""
        kept = [[(letter, False)] for letter in self.outcomes] + [[]]
        added: list[list[tuple[str, bool]]] = [[] for _ in kept]
        for place, old, new in self.changes:
            if old and place < len(self.outcomes):
                kept[place] = [(letter, True) for letter in new]
            elif new:
                added[place].append((new, True))
        return [each for pair in zip(added, kept, strict=True) for part in pair for each in part]


def first_question(session: Session) -> Question | None:
    """Return the oldest question that is open, if there is one."""
    return next((Question(turn, session.outcomes) for turn in session.late_turns), None)


def applied(session: Session, asked: Question) -> Session:
    """Return the session with the late changes made. The game may have grown since the question."""
    turn, question = _as_it_is_now(session, asked)
    # The game's phone may hold unsent rounds. If another phone's go at the end, they could be the
    # same ones, so the instructor must be asked about those too.
    at_the_end = any(step.place + len(step.old) >= session.n for step in question.changes)
    goes_on = turn.phone == turns.present(session).phone or not at_the_end
    end = (lambda ending: replace(ending, goes_on_after=len(ending.rounds))) if goes_on else None
    return _answered(turns.with_new_rounds(session, question.result, end), question, moved=True)


def edited(session: Session, asked: Question, outcomes: str) -> Session:
    """Return the session with the instructor's own result, and any rounds logged meanwhile."""
    if outcomes == asked.result:
        return applied(session, asked)
    _, question = _as_it_is_now(session, asked)
    if not session.outcomes.startswith(asked.outcomes):
        raise UserError("this game was corrected while you edited it, so nothing was changed")
    outcomes += session.outcomes[len(asked.outcomes) :]
    moved = len(outcomes) != session.n
    return _answered(turns.with_new_rounds(session, outcomes), question, moved)


def dropped(session: Session, asked: Question) -> Session:
    """Return the session without the late changes. New rounds among them are kept in `undone`."""
    _, question = _as_it_is_now(session, asked)
    new = [step for step in question.changes if not step.old]
    if new:
        run = Undone(new[0].place, "".join(step.new for step in new))
        session = replace(session, undone=(*session.undone, run))
    return _answered(session, question, moved=False)


def _as_it_is_now(session: Session, asked: Question) -> tuple[Turn, Question]:
    """Return the turn, and the question about the message that was shown, in the present game."""
    turn = turns.find(session, asked.turn.phone, asked.turn.number)
    if turn is None or turn.rounds != asked.turn.rounds:
        raise UserError("these late changes were settled meanwhile, so nothing was changed")
    return turn, Question(replace(turn, late=asked.turn.late), session.outcomes)


def _answered(session: Session, question: Question, moved: bool) -> Session:
    """Note that this message has been dealt with, so that it is not asked about again.

    If `moved`, rounds were added or deleted, so each ended turn's `offsets` are brought up to date.
    """
    moves = _Moves(question.changes if moved else [], len(question.outcomes))
    updated, is_later = [], False
    for turn in turns.received(session).turns:
        if (turn.phone, turn.number) == (question.turn.phone, question.turn.number):
            updated.append(_accepted(turn, question, moves))
            is_later = True
        elif session.phone_owns and turn == turns.present(session):
            updated.append(turn)  # Its rounds are the game's.
        else:
            *rounds, end = _places(turn, len(question.outcomes))
            # Where two turns add rounds at one place, those of the earlier turn come first.
            places = [*map(moves.after_added, rounds), moves.of(end, after_added=is_later)]
            updated.append(replace(turn, offsets=_offsets(places)))
    return turns.with_turns(session, *updated)


def _accepted(turn: Turn, question: Question, moves: "_Moves") -> Turn:
    """Return the turn with the message that was shown as the one to compare later ones with."""
    shown, newest = question.turn.late or "", turn.rounds if turn.late is None else turn.late
    places, added = [], Counter[int]()
    for place, old, new in question.steps:
        if old and new:
            places.append(moves.after_added(place))
        elif new:
            places.append(min(moves.of(place) + added[place], moves.after_added(place)))
            added[place] += 1
    places.append(moves.after_added(_places(turn, len(question.outcomes))[-1]))
    late = None if newest == shown else newest
    pasted = len(shown) if turn.pasted else 0
    return Turn(turn.number, turn.phone, turn.sequence, shown, late, _offsets(places), pasted)


class _Moves:
    """Says where each place in a game is, once some changes have been made."""

    def __init__(self, changes: list[Step], n: int) -> None:
        self._added = Counter(step.place for step in changes if not step.old)
        deleted = {step.place for step in changes if not step.new}
        sizes = (self._added[place] + (place not in deleted) for place in range(n))
        self._starts = list(accumulate(sizes, initial=0))

    def of(self, place: int, after_added: bool = False) -> int:
        return self._starts[place] + after_added * self._added[place]

    def after_added(self, place: int) -> int:
        return self.of(place, after_added=True)


def _places(turn: Turn, n: int) -> list[int]:
    """List where a turn's rounds stand in a game of n rounds, and last where more would go."""
    offsets, offset, places = dict(turn.offsets), 0, []
    for i in range(len(turn.rounds) + 1):
        offset = offsets.get(i, offset)
        places.append(min(max(i + offset, 0), n))
    return places


def _offsets(places: list[int]) -> tuple[tuple[int, int], ...]:
    """Return the short form of `_places`: [0, 1, 7, 8] gives ((2, 5),)."""
    offsets = [0, *(place - i for i, place in enumerate(places))]
    return tuple((i, now) for i, now in enumerate(offsets[1:]) if now != offsets[i])


def _aligned(accepted: str, late: str) -> list[tuple[str, str]]:
    """Pair each accepted round with its late version, using as few corrections as possible.

    Whatever is left at the end counts as new rounds.
    "AXB" and "ABBX" give A-A, X-B, B-B, and X with "".
    """
    end = turns.matching_start(accepted, late)
    pairs: list[tuple[str, str]] = []
    for block in Levenshtein.opcodes(accepted, late[:end]):
        old, new = (
            accepted[block.src_start : block.src_end],
            late[block.dest_start : block.dest_end],
        )
        pairs += [(old[i : i + 1], new[i : i + 1]) for i in range(max(len(old), len(new)))]
    return pairs + [("", letter) for letter in late[end:]]
