"""The three answers that end the lesson: how many changed, who was closer, and when.

The board, the report, the figures and the phones all use these sentences. What the players say
is taken as the truth.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import ClassVar

from rps_tui import wording
from rps_tui.classroom.answers.answer import TOO_FEW_ROUNDS, ChangedCount, changed_count
from rps_tui.classroom.answers.claims import Claims
from rps_tui.game.session import Change
from rps_tui.inference.pooled import Pooled


@dataclass(frozen=True)
class HowMany:
    """How many groups changed, by the model and by the players' own word."""

    QUESTION: ClassVar = "How many groups changed how they played?"

    groups: int  # Those with two rounds or more. The counts below are of these.
    model: ChangedCount
    players: int | None  # How many say that they changed. None until one group has told.
    not_told: int

    @property
    def players_at_most(self) -> int:
        """What the players' count would be if every group that has not told had changed."""
        return (self.players or 0) + self.not_told

    def could_rise(self) -> str:
        """Return "up to 34 when all have told" while only some have told, and otherwise ""."""
        if self.players is None or not self.not_told:
            return ""
        return f"up to {self.players_at_most:,} when all have told"

    def games_say(self) -> str:
        if not self.groups:
            return TOO_FEW_ROUNDS
        count = self.model
        if self.groups == 1:
            return f"The only game says that play most likely {_changed(count.median)}."
        if count.low == count.high:  # So this one count has a probability of 90% or more.
            return f"The games say that {count.median or 'none'} of {self.groups:,} changed."
        at_an_end = {0: "most likely none", self.groups: f"most likely all {self.groups:,}"}
        about = at_an_end.get(count.median, f"about {count.median:,}")
        interval = f"90% interval: {count.low:,} to {count.high:,}"
        return f"The games say that {about} of {self.groups:,} changed ({interval})."

    def players_say(self) -> str:
        """Return "The players say 29; 5 groups have not told.", or "" before any has told."""
        if self.players is None:
            return ""
        if self.groups == 1:
            return f"The players say that it {_changed(self.players)}."
        rest = f"; {_have(self.not_told)} not told" if self.not_told else ""
        return f"The players say {self.players:,}{rest}."

    def sentence(self) -> str:
        return f"{self.games_say()} {self.players_say()}".rstrip()


def how_many(pooled: Pooled, groups: Sequence[Claims]) -> HowMany:
    told = [each.truth for each in groups if each.n > 1 and each.truth is not None]
    changed = sum(truth != "none" for truth in told) if told else None
    return HowMany(pooled.playing, changed_count(pooled), changed, _not_told(groups))


@dataclass(frozen=True)
class Closer:
    """In how many groups the model's guess was closer to the truth, and the observer's."""

    QUESTION: ClassVar = "Who was closer to the true round: the model or the observers?"

    model: int
    observers: int
    tie: int
    # The groups that cannot take part yet. Each is counted under the first reason that fits it.
    not_revealed: int = 0
    not_told: int = 0
    no_guess: int = 0

    @property
    def compared(self) -> int:
        return self.model + self.observers + self.tie

    def sentence(self) -> str:
        """Return the score as a sentence, or "" if no group has both a guess and a truth."""
        if not self.compared:
            return ""
        model = f"The model was closer in {wording.count(self.model, 'group')}"
        if not self.tie:
            return f"{model}, and the observers in {self.observers:,}."
        ties = "1 was a tie" if self.tie == 1 else f"{self.tie:,} were ties"
        return f"{model}, the observers in {self.observers:,}, and {ties}."

    def missing(self) -> str:
        """Say which groups are not in the score, as in "2 groups have not told.", or return ""."""
        reasons = (
            (self.not_revealed, "a hidden guess"),
            (self.not_told, "not told"),
            (self.no_guess, "no guess"),
        )
        return " ".join(f"{_have(groups)} {reason}." for groups, reason in reasons if groups)


def who_was_closer(groups: Sequence[Claims]) -> Closer:
    wins = Counter(each.winner for each in groups)
    waiting = [each for each in groups if each.winner is None and each.n > 1]
    shown = [each for each in waiting if not each.guess_is_hidden]
    return Closer(
        wins["model"],
        wins["observers"],
        wins["tie"],
        not_revealed=len(waiting) - len(shown),
        not_told=sum(each.truth is None for each in shown),
        no_guess=sum(each.truth is not None and each.observer is None for each in shown),
    )


def closer_in_group(group: Claims, observer: str = "the observer") -> str:
    """Say who was closer in one group, or return "" if it lacks a guess or a truth.

    For example: "The model was closer: it was 4 rounds off, and the observer was 12 rounds off."
    On the observer's own phone, `observer` is "you".
    """
    by_model, by_observer = group.miss(group.model), group.miss(group.observer)
    if by_model is None or by_observer is None:
        return ""
    was = f"{observer} {'were' if observer == 'you' else 'was'}"
    if group.winner == "tie":
        said = f"It was a tie: {observer} and the model were both {_off(by_model)}."
    elif group.winner == "model":
        said = f"The model was closer: it was {_off(by_model)}, and {was} {_off(by_observer)}."
    else:
        said = f"{was} closer: {_off(by_observer)}, while the model was {_off(by_model)}."
    if "none" in (group.model, group.observer, group.truth) and (by_model or by_observer):
        said += f' "No change" counts as round {group.n:,}.'
    return wording.sentence(said)


@dataclass(frozen=True)
class When:
    """When the changes came: as predicted, by the model, and by the players' own word.

    Each is a median round, or "none" for no change, or None if there is nothing to go on.
    """

    QUESTION: ClassVar = "When did the players change how they played?"

    predicted: Change | None
    games: Change | None
    players: Change | None
    predictions: tuple[Change, ...]  # Each group's, where it has one.
    truths: tuple[Change, ...]
    not_told: int

    def you_predicted(self) -> str:
        if self.predicted == "none":
            return f"{'Most of you' if len(self.predictions) > 1 else 'You'} predicted no change."
        return f"You predicted round {self.predicted:,}." if self.predicted else ""

    def games_say(self) -> str:
        if self.games == "none":
            return "The games show no clear change."
        unit = "" if isinstance(self.predicted, int) else "round "
        return f"The games say about {unit}{self.games:,}." if self.games else ""

    def players_say(self) -> str:
        if self.players == "none":
            return f"{'Most' if len(self.truths) > 1 else 'The'} players say they did not change."
        unit = "" if isinstance(self.games, int) else "round "
        return f"The players say {unit}{self.players:,}." if self.players else ""

    def sentence(self) -> str:
        """Return what was predicted, what the games say and what the players say, in that order."""
        return " ".join(filter(None, (self.you_predicted(), self.games_say(), self.players_say())))

    def missing(self) -> str:
        """Return "5 groups have not told." once some have told, and otherwise ""."""
        return f"{_have(self.not_told)} not told." if self.truths and self.not_told else ""


def when(pooled: Pooled, groups: Sequence[Claims]) -> When:
    predictions = tuple(each.prediction for each in groups if each.prediction is not None)
    truths = tuple(each.truth for each in groups if each.n > 1 and each.truth is not None)
    games: Change | None = pooled.typical_change
    if pooled.playing and changed_count(pooled).low == 0:
        games = "none"  # Perhaps no group changed, and then that round comes from the prior alone.
    not_told = _not_told(groups)
    return When(_typical(predictions), games, _typical(truths), predictions, truths, not_told)


def _typical(changes: Sequence[Change]) -> Change | None:
    """Return "none" if over half say so, and otherwise the median of the rounds that are named."""
    if not changes:
        return None
    rounds = [change for change in changes if change != "none"]
    return "none" if 2 * len(rounds) < len(changes) else math.ceil(median(rounds))


def _not_told(groups: Sequence[Claims]) -> int:
    return sum(each.n > 1 and each.truth is None for each in groups)


def _changed(groups: int) -> str:
    return "changed" if groups else "did not change"


def _have(groups: int) -> str:
    return "1 group has" if groups == 1 else f"{groups:,} groups have"


def _off(rounds: int) -> str:
    return f"{wording.count(rounds, 'round')} off" if rounds else "exactly right"
