"""One group's ending in whole sentences, each of which says whose view it gives.

The group's phone, its part of the report and its slide all use them.
"""

from dataclasses import dataclass
from functools import cached_property

from rps_tui import wording
from rps_tui.analysis.verdict import between
from rps_tui.classroom.answers import answer
from rps_tui.classroom.answers.claims import Claims, group_claims
from rps_tui.classroom.answers.three_answers import closer_in_group
from rps_tui.classroom.groups import Group
from rps_tui.game.session import Change
from rps_tui.inference.pooled import PooledGroup

_FAIRLY_SURE = 2 / 3  # Below this chance, the model says that it is not sure, or says nothing.
_SHOW_WHO_WAS_FREE = ("drops paper", "plays scissors")  # Other strategies favour neither player.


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
        if 1 - _FAIRLY_SURE < self.pooled.p_change < _FAIRLY_SURE:
            return f"The model is not sure, but its best guess is that {view}."
        return f"The model thinks that {view}."

    def details(self, named: bool, with_strategy: bool = True) -> list[str]:
        """The paragraphs that follow the main answer. Unless `named`, none mentions a move.

        Turn `with_strategy` off for a class in which no player seems to have been free.
        """
        guesses = [self._new_strategy(named), self._likely_holder()] if with_strategy else []
        paragraphs = (
            [self._predicted_and_guessed()],
            [self.what_happened(), self._who_was_free()],
            [closer_in_group(self.claims, self.observer)],
            [self._how_sure(), *guesses],
        )
        return [" ".join(filter(None, sentences)) for sentences in paragraphs if any(sentences)]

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
        return f"{self._teller(self.group.entered.change)} said that {what}."

    def rows(self) -> dict[str, tuple[str, Change]]:
        """The rows of the group's picture: a label and a round, for each side that has spoken.

        For example: {"guess": ("You guessed round 45", 45)}.
        """
        claims = self.claims
        sides = {
            "model": ("The model says", claims.model if claims.interval else None),
            "prediction": (f"{self._predictor()} predicted", claims.prediction),
            "guess": (f"{self.observer.capitalize()} guessed", claims.observer),
            "truth": (f"{self._teller(self.group.entered.change)} said", claims.truth),
        }
        return {
            side: (f"{who} {_in_words(change)}", change)
            for side, (who, change) in sides.items()
            if change is not None
        }

    def _teller(self, entered: object) -> str:
        """Who told a part of the truth, given what the instructor entered for that part."""
        if entered is not None:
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
        place = between(claims.interval.low, claims.interval.high)
        return f"{said} If there was one, it is 90% sure that the change came {place}."

    def _predicted_and_guessed(self) -> str:
        rows = self.rows()
        times = {"prediction": "Before the game", "guess": "At the end"}
        said = (f"{time}, {rows[side][0].lower()}." for side, time in times.items() if side in rows)
        return " ".join(said)

    def _who_was_free(self) -> str:
        truth, teller = self.group.shown_truth, self._teller(self.group.entered.cards)
        if truth.free_player:
            return f"{teller} said that {_was_free(truth.free_player)}."
        return f"{teller} said that both cards were the same." if truth.cards else ""

    def _new_strategy(self, named: bool) -> str:
        """How play changed, if the model is fairly sure and the truth does not contradict it."""
        pooled, truth = self.pooled, self.group.shown_truth
        if not (pooled and pooled.strategy) or "none" in (self.claims.model, self.claims.truth):
            return ""
        if truth.cards and truth.free_player != answer.likelier_holder(pooled.p_a_free):
            return ""
        strategy = max(pooled.strategy, key=pooled.strategy.__getitem__)
        if pooled.strategy[strategy] < _FAIRLY_SURE:
            return ""
        who = "the free player" if strategy in _SHOW_WHO_WAS_FREE else "the players"
        sure = wording.percent(pooled.strategy[strategy])
        how = answer.strategy_label(strategy, named)
        return f"In that case, it is also {sure} sure that {who} then {how}."

    def _likely_holder(self) -> str:
        """Who was free, if the model is fairly sure and nobody has told."""
        claims = self.claims
        sure = max(claims.p_a_free, 1 - claims.p_a_free)
        if sure < _FAIRLY_SURE or self.group.shown_truth.cards or claims.truth == "none":
            return ""
        holder = "A" if claims.p_a_free > 0.5 else "B"
        return f"The model is {wording.percent(sure)} sure that {_was_free(holder)}."


def _was_free(player: str) -> str:
    return f"player {player} was free to play every move"


def _in_words(change: Change) -> str:
    """Return "round 45" or "no change"."""
    return "no change" if change == "none" else f"round {change:,}"
