"""What a phone sends, and what that does to its session.

A phone numbers its taps, and sends them all each time. The session records how many it accounts
for, in the same write as the rounds. So a request that is repeated, late or out of order holds
nothing new, and one that is lost is made good by the next.

The reply is the session's `taps` and `outcomes`. A phone whose taps are all counted, and whose
outcomes still differ, has been corrected: it takes the laptop's outcomes as its new `base`.
`page/game.js` is that other half.
"""

import json
import re
from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate

from rps_tui.errors import UserError
from rps_tui.files import phone_games
from rps_tui.game.outcomes import LETTERS
from rps_tui.game.session import Session
from rps_tui.limits import Limit

UNDO = "<"

ROUNDS = Limit(2_000, "rounds a game on a phone")
TAPS = Limit(5_000, "taps a game on a phone")
NAME = Limit(40, "characters a group's name")
REQUEST_BYTES = Limit(8_192, "bytes a request")


@dataclass(frozen=True)
class Log:
    """A phone's game: the outcomes `base` after its first `start` taps, and the taps since."""

    start: int = 0
    base: str = ""
    taps: str = ""

    @property
    def total(self) -> int:
        return self.start + len(self.taps)

    @property
    def outcomes(self) -> str:
        return reduce(_after_tap, self.taps, self.base)


@dataclass(frozen=True)
class Message:
    """One request. `code` and `name` matter only until the phone has joined."""

    secret: str
    log: Log
    code: str = ""
    name: str = ""


def check_planned(rounds: int) -> int:
    """Return a planned length if a phone can log so many rounds, or raise a UserError."""
    if rounds < 1:
        raise UserError("a game needs 1 round or more", "rounds")
    ROUNDS.check(rounds, "rounds")
    return rounds


def read_message(body: bytes) -> Message:
    """Parse a request, or raise a UserError if it is malformed or past a limit."""
    try:
        record = json.loads(body)
    except (ValueError, RecursionError):
        record = None
    match record:
        case {
            "secret": str(secret),
            "start": int(start),
            "base": str(base),
            "taps": str(taps),
            "code": str(code),
            "name": str(name),
        } if (
            re.fullmatch("[0-9a-f]{32}", secret)
            and start >= 0
            and not base.strip(LETTERS)
            and not taps.strip(LETTERS + UNDO)
        ):
            log = Log(int(start), base, taps)
            TAPS.check(log.total)
            ROUNDS.check(max(len(base), len(log.outcomes)))
            return Message(secret, log, code, name)
    raise UserError("this is not a request from the observer's page")


def apply_log(session: Session, log: Log) -> Session:
    """Return the session with those of the phone's taps that it does not yet account for."""
    if log.total <= session.taps:
        return session
    counted = max(session.taps - log.start, 0)
    common, tapped = replace(log, taps=log.taps[:counted]).outcomes, log.outcomes
    passed_through = session.outcomes in accumulate(log.taps[counted:], _after_tap, initial=common)
    older_than_the_base = session.taps < log.start
    session = replace(session, taps=log.total)
    if passed_through:  # Nobody changed the file, or only to what the phone had, as a paste does.
        return phone_games.with_outcomes(session, tapped)
    if older_than_the_base:  # An old copy was put back. The rounds are all that we can compare.
        common = tapped[: session.n]
    return phone_games.merge(session, common, tapped)


def _after_tap(outcomes: str, tap: str) -> str:
    return outcomes[:-1] if tap == UNDO else outcomes + tap
