"""One group's ending in whole sentences, each of which says whose view it gives.

The group's phone, its part of the report and its slide all use them.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from rps_tui import wording
from rps_tui.classroom import answer
from rps_tui.classroom.claims import Claims, group_claims
from rps_tui.classroom.groups import Group
from rps_tui.classroom.three_answers import closer_in_group
from rps_tui.game.session import Change
from rps_tui.inference.pooled import PooledGroup

_UNSURE = (1 / 3, 2 / 3)  # Between these chances of a change, the model says that it is not sure.


@dataclass(frozen=True)
class Story:
    """What is said of one group. A method returns "" where there is nothing to say."""

    group: Group
    pooled: PooledGroup | None  # None if the class could not be pooled.
    observer: str = "the observer"  # On the group's own phone, this is "you".

    @cached_property
    def claims(self) -> Claims:
        return group_claims(self.group, self.pooled, "board")

    def model_thinks(self) -> str:
        """The main answer, such as "The model thinks that play changed around round 49."."""
        if self.pooled is None:
            return ""
        if self.pooled.k_median is None:
            return "This game has too few rounds for the model to say anything."
        guess = answer.model_guess(self.pooled)
        view = f"play changed around round {guess:,}" if guess else "play did not change"
        if _UNSURE[0] < self.pooled.p_change < _UNSURE[1]:
            return f"The model is not sure, but its best guess is that {view}."
        return f"The model thinks that {view}."

    def details(self, named: bool, with_strategy: bool = True) -> list[str]:
        """The sentences that follow the main answer. Unless `named`, none mentions a move.

        Turn `with_strategy` off for a class in which no player seems to have been free.
        """
        sentences = (
            self._predicted_and_guessed(),
            self.what_happened(),
            closer_in_group(self.claims, self.observer),
            self._who_was_free(),
            self._how_sure(),
            self._new_strategy(named) if with_strategy else "",
        )
        return [sentence for sentence in sentences if sentence]

    def what_happened(self) -> str:
        """The truth about the change, and who told it."""
        told = self.group.shown_truth.change
        if told is None:
            return ""
        if told == "none":
            what = "play did not change"
        elif self.claims.truth == "none":
            what = f"play did not change in the {wording.count(self.group.session.n, 'round')} seen"
        else:
            what = f"play changed after round {told:,}"
        return f"{self._teller()} said that {what}."

    def rows(self) -> dict[str, tuple[str, Change]]:
        """The rows of the group's picture: a label and a round, for each side that has spoken.

        For example: {"guess": ("You guessed round 45", 45)}.
        """
        claims = self.claims
        sides = {
            "model": ("The model says", claims.model if claims.interval else None),
            "prediction": (f"{self._predictor()} predicted", claims.prediction),
            "guess": (f"{self.observer.capitalize()} guessed", claims.observer),
            "truth": (f"{self._teller()} said", claims.truth),
        }
        return {
            side: (f"{who} {in_words(change)}", change)
            for side, (who, change) in sides.items()
            if change is not None
        }

    def _teller(self) -> str:
        if self.group.entered.change is not None:
            return "The instructor"
        return "The simulation" if self.group.shown_truth.theta1 else "The players"

    def _predictor(self) -> str:
        return "You" if self.observer == "you" else "The group"

    def _how_sure(self) -> str:
        claims = self.claims
        if not (self.pooled and claims.interval):
            return ""
        said = f"The model puts the chance of a change at {wording.percent(self.pooled.p_change)}."
        if claims.model == "none":
            return said
        low, high = claims.interval.low, claims.interval.high
        place = f"after round {low:,}" if low == high else f"between rounds {low:,} and {high:,}"
        return f"{said} If there was one, it is 90% sure that it came {place}."

    def _predicted_and_guessed(self) -> str:
        rows = self.rows()
        times = {"prediction": "Before the game", "guess": "At the end"}
        said = (f"{time}, {rows[side][0].lower()}." for side, time in times.items() if side in rows)
        return " ".join(said)

    def _who_was_free(self) -> str:
        truth = self.group.shown_truth
        if truth.free_player:
            return f"Player {truth.free_player} held the free card, which allows every move."
        return "Both players held the same card." if truth.cards else ""

    def _new_strategy(self, named: bool) -> str:
        if not self.pooled or self.claims.model == "none":
            return ""
        truth = replace(self.group.shown_truth, change=self.claims.truth)
        said = answer.what_changed(self.pooled, named, truth)
        return f"The model also says: {said}" if said else ""


def in_words(change: Change) -> str:
    """Return "round 45" or "no change"."""
    return "no change" if change == "none" else f"round {change:,}"
