"""What a group's observer, its players and the model each say about its game.

The model is worked out from the rounds alone. It never sees a guess or what the players say.
"""

from dataclasses import dataclass
from typing import Literal

from rps_tui.classroom.answers import answer
from rps_tui.classroom.answers.results import ClassResult
from rps_tui.classroom.groups import Group
from rps_tui.game.session import Change, Truth
from rps_tui.inference.pooled import PooledGroup

Winner = Literal["model", "observers", "tie"]

# Who is reading. "board" stands for all that the class can see, which includes the report and the
# phones. Only "script", which is `class --json`, gets guesses and truths before the reveal.
Reader = Literal["board", "script"]


@dataclass(frozen=True)
class Claims:
    """What is said of one group. None means that it has not been said, or may not be shown yet.

    A guess or a true round at or past the end of the game is "none": no change within its rounds.
    """

    name: str
    n: int
    prediction: Change | None = None
    observer: Change | None = None
    model: Change | None = None
    truth: Change | None = None
    interval: answer.PooledRound | None = None  # The model's, if there was a change.
    p_a_free: float = 0.5
    holder: str | None = None  # "A" or "B", if the players said that just one of them was free.
    guess_is_hidden: bool = False  # There is a guess, but it waits for the reveal.

    def as_round(self, change: Change) -> int:
        """Return a claim as a number. "No change" counts as the game's last round."""
        return self.n if change == "none" else change

    def miss(self, claim: Change | None) -> int | None:
        """Return how many rounds a claim is from the truth, or None if either is missing."""
        if claim is None or self.truth is None:
            return None
        return abs(self.as_round(claim) - self.as_round(self.truth))

    @property
    def winner(self) -> Winner | None:
        """Whose guess was closer to the truth. None unless both guesses and the truth are known."""
        model, observer = self.miss(self.model), self.miss(self.observer)
        if model is None or observer is None:
            return None
        if model == observer:
            return "tie"
        return "model" if model < observer else "observers"

    @property
    def interval_held(self) -> bool | None:
        """Whether the model's 90% interval held the true round. None unless the group changed."""
        if self.interval is None or not isinstance(self.truth, int):
            return None
        return self.interval.low <= self.truth <= self.interval.high


def group_claims(group: Group, pooled: PooledGroup | None, reader: Reader) -> Claims:
    """Return one group's claims. Until the class is pooled, the model has none."""
    game = group.session
    truth = (game.truth or Truth()) if reader == "script" else group.shown_truth
    hidden = game.guess is not None and not group.revealed and reader != "script"
    return Claims(
        name=group.name,
        n=game.n,
        prediction=game.prediction,
        observer=None if hidden else _within(game.guess, game.n),
        model=(answer.model_guess(pooled) or "none") if pooled else None,
        truth=_within(truth.change, game.n),
        interval=answer.change_round(pooled) if pooled else None,
        p_a_free=pooled.p_a_free if pooled else 0.5,
        holder=truth.free_player,
        guess_is_hidden=hidden,
    )


def class_claims(result: ClassResult, reader: Reader) -> list[Claims]:
    """Return the claims of every counted group, in the order of `result.counted`."""
    return [group_claims(each.group, each.pooled, reader) for each in result.counted]


def _within(change: Change | None, n: int) -> Change | None:
    return "none" if isinstance(change, int) and change >= n else change
