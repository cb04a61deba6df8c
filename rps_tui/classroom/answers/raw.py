"""Counts how well the free players did, with no model. This is the board's view 4.

A game is used only if its players have said who was free. If we took the free player to be the
model's guess, or whoever won more, even pure luck would look like a lead.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from statistics import median_high

from rps_tui import wording
from rps_tui.game.outcomes import MISSED, tallies
from rps_tui.game.session import Truth

RESULTS = ("wins", "draws", "losses")  # The free player's, in the order of the counts.

_AS_IF_A_WERE_FREE = {"A": {}, "B": str.maketrans("AB", "BA")}
_GAIN = {"A": 1, "X": 0, "B": -1, MISSED: 0}


@dataclass(frozen=True)
class RawPicture:
    groups: int
    lead: tuple[float, ...]  # The mean of wins less losses so far, from round 0.
    before: tuple[int, ...]  # Up to each group's stated round, or all through if it never changed.
    after: tuple[int, ...]

    def headline(self) -> str:
        """Say where the free players stood at the end."""
        lead, groups = self.lead[-1], wording.count(self.groups, "group")
        where = (
            f"{abs(lead):.1f} wins {'ahead' if lead > 0 else 'behind'}"
            if round(lead, 1)
            else "level"
        )
        return f"The free players ended {where}, on average over {groups}"


def raw_picture(games: Iterable[tuple[str, Truth | None]]) -> RawPicture | None:
    """Return the picture of the games whose free player is known, or None if there are none."""
    turned = [
        (outcomes.translate(_AS_IF_A_WERE_FREE[truth.free_player]), truth.change)
        for outcomes, truth in games
        if outcomes and truth and truth.free_player
    ]
    if not turned:
        return None
    before, after = [], []
    for outcomes, change in turned:
        if change is not None:
            k = len(outcomes) if change == "none" else change
            before.append(outcomes[:k])
            after.append(outcomes[k:])
    lead = _mean_lead([outcomes for outcomes, _ in turned])
    return RawPicture(
        len(turned), lead, tuple(tallies("".join(before))), tuple(tallies("".join(after)))
    )


def _mean_lead(games: list[str]) -> tuple[float, ...]:
    """Return the mean lead after each round, as a running total of each round's mean gain.

    Averaging the games' leads instead would make the line jump where a short game ends.
    """
    rounds = median_high(map(len, games))  # Further on, most groups have stopped.
    played = ([_GAIN[game[i]] for game in games if i < len(game)] for i in range(rounds))
    return tuple(accumulate((sum(gains) / len(gains) for gains in played), initial=0.0))
