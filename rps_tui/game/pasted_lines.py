"""Adds a pasted line, such as "Owls: AXB?A", to a phone's game.

A line is the game from round 1. It is given as a Session. If a phone's page wrote it, `game_id` is
the line's id, and `revision` is its v, which tells in which turn and at which change it was made.
"""

import re
from dataclasses import replace
from functools import partial

from rps_tui.game import turns
from rps_tui.game.session import Session, Turn, name_key

V_PER_TURN = 10_000  # v = turn * V_PER_TURN + sequence, so a later turn's line is the newer one.
TYPED_LINE = "typed line"  # In a Turn, this stands for a phone if the late changes are a line's.


def with_line_from_file(session: Session, line: Session) -> Session:
    """Return a session with what its own line adds, where a file such as a form holds that line.

    It counts as if it had been pasted. So its rounds go in, or they become late changes.
    """
    if session.is_served and _turn_of(session, line):
        return with_line(session, line)
    # The session has no turn for this line, as when the instructor logged on from an earlier one.
    goes_on = line.outcomes.startswith(session.outcomes) and line.outcomes != session.from_sheet
    return replace(
        session,
        outcomes=line.outcomes if goes_on else session.outcomes,
        prediction=session.prediction or line.prediction,
        guess=session.guess or line.guess,
        truth=session.truth or line.truth,
    )


def with_line(session: Session, line: Session) -> Session:
    """Return a phone's session with the rounds and answers that a line adds to it."""
    turn, sequence = _turn_of(session, line), line.revision % V_PER_TURN
    if turn is None:
        return _with_answers(_with_typed_rounds(session, line.outcomes), line, newer=False)
    newest = turn.rounds if turn.late is None else turn.late
    newer = sequence > turn.sequence
    if newer or (sequence == turn.sequence and turns.padded(turn, line.outcomes) != newest):
        session = _with_own_rounds(session, turn, sequence, line.outcomes)
    return _with_answers(session, line, newer and turn.phone == turns.present(session).phone)


def _turn_of(session: Session, line: Session) -> Turn | None:
    """Return the turn in which one of this game's phones wrote the line, if one did."""
    number = line.revision // V_PER_TURN
    found = (turn for turn in turns.received(session).turns if turn.number == number)
    return next(found, None) if line.game_id == session.game_id else None


def _with_typed_rounds(session: Session, rounds: str) -> Session:
    """Add the rounds of a line that no phone of this game wrote, such as one typed from paper.

    Rounds past the game's end go in at once. Where the line differs from rounds that the game has
    already, those stay, and the instructor is asked. A newer line replaces that question.
    """
    if session.received:
        others = (turn for turn in session.received.turns if turn.phone != TYPED_LINE)
        session = turns.with_turns(session, *others)
    known, typed = _same_stretch(session.outcomes, rounds)
    if typed != known:
        session = turns.with_ended(session, Turn(phone=TYPED_LINE, rounds=known, late=typed))
    more = rounds[len(typed) :]
    return _with_pasted(session, session.outcomes + more) if more else session


def _same_stretch(game: str, line: str) -> tuple[str, str]:
    """Cut the game or the line, whichever goes further, so that both end at the same round.

    Their lengths cannot say which that is, since one may have doubled or skipped a round.
    The game AXXBAB and the line AXBABA give AXXBAB and AXBAB.
    """
    from rapidfuzz.distance import Levenshtein  # The first frame comes sooner without it.

    line_cut = game, line[: turns.matching_start(game, line)]
    # Paper that is just short of the game has more likely skipped a round than stopped.
    game_cut = game[: turns.matching_start(line, game, prefer_all=True)], line
    likelier_first = (line_cut, game_cut) if len(line) > len(game) else (game_cut, line_cut)
    return min(likelier_first, key=lambda pair: Levenshtein.distance(*pair))


def _with_own_rounds(session: Session, turn: Turn, sequence: int, rounds: str) -> Session:
    """Take the rounds of a phone's own line, or else keep them as its late changes."""
    rounds = turns.padded(turn, rounds)
    may_log = turn == turns.present(session) or turn in turns.owners_turns(session)
    if not (may_log and turn.late is None and turn.rounds == session.outcomes != rounds):
        return turns.with_message(session, turn, sequence, rounds)
    heard = turns.with_changed(session, turn, replace(turn, sequence=sequence))
    return _with_pasted(heard, rounds)


def _with_pasted(session: Session, rounds: str) -> Session:
    """Replace the game's rounds with pasted ones, to which later messages are then compared."""
    if not session.phone_owns:
        last = turns.present(session)
        session = turns.with_changed(turns.taken(session), last, _ended_by(rounds, last))
    return turns.with_new_rounds(session, rounds, partial(_ended_by, rounds))


def _ended_by(line: str, turn: Turn) -> Turn:
    ended = Turn(turn.number, turn.phone, turn.sequence, line, pasted=len(line))
    late = line if turn.late is None else turns.padded(ended, turn.late)
    return replace(ended, late=None if late == line else late, goes_on_after=len(line))


def _with_answers(session: Session, line: Session, newer: bool) -> Session:
    """Fill in the answers that the session lacks. A newer line corrects all but the guess."""
    first, second = (line, session) if newer else (session, line)
    # A line cannot have : or # in a name.
    same_name = name_key(re.sub("[:#]", " ", session.name)) == name_key(line.name)
    session = replace(
        session,
        name=session.name if same_name else first.name or second.name,
        prediction=first.prediction or second.prediction,
        guess=session.guess or line.guess,
        truth=first.truth or second.truth,
    )
    if line.truth and line.game_id == session.game_id and not session.has_told:
        return replace(session, received=replace(turns.received(session), told=1))
    return session
