"""One group's game, and what is known about it."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rps_tui import limits, wording
from rps_tui.errors import UserError
from rps_tui.game.outcomes import LETTERS, MISSED, OUTCOMES

PLANNED = 100
DEALS = ("I1,I2", "I2,I1", "I1,I1", "I2,I2")  # A's card, then B's; I1 is the free one.

Change = int | Literal["none"]  # The last round of the old strategy, or that there was no change.

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_INVISIBLE = re.compile(
    r"(?P<needed>\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f)"  # Such as the flag of Wales.
    r"|[\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb"
    r"\U00013430-\U0001343f\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e007f]"
)
# A joiner means something only after a letter of a joining script, or an emoji.
_LOOSE_JOINERS = re.compile(r"(?:^|(?<=[\s\x00-\u05ff]))[\u200c\u200d]+")
_BLANK_LETTERS = dict.fromkeys((0x115F, 0x1160, 0x3164, 0xFFA0), " ")  # Hangul's fillers.
_PLAIN_MARKS = str.maketrans("‘’‚‛ʼ`´′“”„‟″‐‑‒–—", "''''''''" + '"""""' + "-----")


@dataclass(frozen=True)
class Truth:
    """What really happened. None stands for a part that nobody has told."""

    cards: str | None = None
    change: Change | None = None
    theta1: tuple[float, ...] | None = None
    theta2: tuple[float, ...] | None = None

    @property
    def free_player(self) -> str | None:
        """The player who held the free card, if exactly one did."""
        return {"I1,I2": "A", "I2,I1": "B"}.get(self.cards or "")


@dataclass(frozen=True)
class Undone:
    """A run of rounds that was taken back, and how many rounds stood before it."""

    after: int
    outcomes: str


@dataclass(frozen=True)
class Turn:
    """A stretch of time in which one phone logged a game, and what that phone has sent about it.

    A phone always sends its whole game, so `rounds` and `late` both start at round 1.
    """

    number: int = -1  # From 0. It is -1 for late changes that belong to no phone's turn.
    phone: str = ""  # A label for the phone. It is empty if an older release did not record one.
    sequence: int = 0  # The phone's count of its changes, in the newest message of this turn.
    rounds: str = ""  # What was last accepted from the phone.
    late: str | None = None  # Its newest rounds, if they differ and came after the turn had ended.
    # Where its rounds now stand in the game: (35, 5) moves all after round 35 on by five.
    offsets: tuple[tuple[int, int], ...] = ()
    pasted: int = 0  # How many of the accepted rounds a pasted line gave.
    # If the phone kept the game when this turn ended: what it logs after this round still counts.
    goes_on_after: int | None = None


@dataclass(frozen=True)
class Received:
    """What a session has received from its phones."""

    turns: tuple[Turn, ...]  # Oldest first. The last one is the present turn.
    taken: bool = False  # Whether the laptop has taken the game from its phone.
    told: int = 0  # The phone's count of the players' answers, which they may correct.


@dataclass(frozen=True)
class Session:
    """One group's game. A Session that exists is valid, and its name is safe to show."""

    name: str = ""
    outcomes: str = ""
    planned: int = PLANNED
    prior: Mapping[str, float] = field(default_factory=dict)  # Only what the user set.
    truth: Truth | None = None
    prediction: Change | None = None  # What the group expected, before play.
    guess: Change | None = None  # What the observer saw in the rounds, before any analysis.
    undone: tuple[Undone, ...] = ()
    from_sheet: str | None = None  # If it goes on from a score sheet: the outcomes there.
    game_id: str | None = None  # Only a game from a phone has one. It is no secret.
    revision: int = 0  # Grows with each change to a phone's game, so the later copy has the higher.
    received: Received | None = None

    def __post_init__(self) -> None:
        limits.ROUNDS.check(len(self.outcomes))
        limits.ROUNDS.check(self.planned, "planned")
        if self.planned < 1:
            raise UserError("the planned length must be 1 round or more", "planned")
        if stray := self.outcomes.lstrip(LETTERS):
            at = len(self.outcomes) - len(stray) + 1
            raise UserError(f"round {at} is {stray[0]!r}, which is not A, X, B or ?")
        object.__setattr__(self, "name", one_line(self.name))

    @property
    def n(self) -> int:
        return len(self.outcomes)

    @property
    def finished(self) -> bool:
        return self.n >= self.planned

    @property
    def has_told(self) -> bool:
        """Whether the players have said, through their phone, what really happened."""
        return self.received is not None and self.received.told > 0

    @property
    def lost_runs(self) -> list[Undone]:
        """The runs of undone rounds that are not back in their place."""
        return [run for run in self.undone if not self.outcomes.startswith(run.outcomes, run.after)]

    @property
    def is_served(self) -> bool:
        """Whether this is a phone's own game, and not one that the laptop logged on from a line."""
        return bool(self.game_id) and self.from_sheet is None

    @property
    def phone_owns(self) -> bool:
        """Whether a phone may change the rounds. Any edit, even in a text editor, ends that."""
        had = self.received
        return had is not None and not had.taken and had.turns[-1].rounds == self.outcomes

    @property
    def late_turns(self) -> list[Turn]:
        """The turns with late changes, about which the instructor has still to decide."""
        turns = self.received.turns if self.received else ()
        return [turn for turn in turns if turn.late is not None]

    def summary(self) -> str:
        counts = [f"{letter} {self.outcomes.count(letter):,}" for letter in OUTCOMES]
        if missed := self.outcomes.count(MISSED):
            counts.append(f"{missed:,} missed")
        return f"{wording.count(self.n, 'round')} ({', '.join(counts)})"


def one_line(text: str) -> str:
    """Return users' text on one line, without the codes that steer a terminal or hide in a name.

    Control codes become spaces. Direction overrides and other invisible characters are dropped,
    except for the joiners and flag tags without which some names and emoji are misspelt.
    """
    text = text.translate(_BLANK_LETTERS)
    if not text.isprintable():
        text = _INVISIBLE.sub(lambda found: found["needed"] or "", _CONTROLS.sub(" ", text))
        text = _LOOSE_JOINERS.sub("", text)
    return " ".join(text.split())


def name_key(name: str) -> str:
    """Return a name without its case or typography, so that equal keys mean one name."""
    return unicodedata.normalize("NFKC", one_line(name).translate(_PLAIN_MARKS)).casefold()
