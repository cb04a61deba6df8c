"""Finds a game that was handed in twice, so that its evidence is not counted twice."""

from collections import defaultdict
from collections.abc import Sequence

from rps_tui.game.outcomes import MISSED, tallies
from rps_tui.game.session import Session

_TELLING = 20  # Rounds. Two fair games agree on so many once in three thousand million times.


def twins(games: Sequence[Session]) -> dict[int, int]:
    """For each copy's index, the index of the game that is counted: the longest, then the first."""
    counted: dict[str, list[int]] = defaultdict(list)
    copies = {}
    for i in sorted(range(len(games)), key=lambda i: -games[i].n):
        game = games[i]
        # Only games with one name or one start need comparing.
        keys = "name " + game.name.casefold(), "start " + game.outcomes[:_TELLING]
        same = (j for key in keys for j in counted[key] if _same_game(game, games[j]))
        if (original := next(same, None)) is not None:
            copies[i] = original
        else:
            for key in keys:
                counted[key].append(i)
    return copies


def _same_game(short: Session, long: Session) -> bool:
    same_name = short.name.casefold() == long.name.casefold()
    counts = tallies(short.outcomes)
    if short.n and long.outcomes.startswith(short.outcomes):
        # Two lopsided games can agree by chance.
        return same_name or (sum(counts) >= _TELLING and sum(counts) - max(counts) >= 5)
    # Under one name, a paper sheet and a session may differ by a slip or two.
    both = [
        a == b for a, b in zip(short.outcomes, long.outcomes, strict=False) if MISSED not in a + b
    ]
    return same_name and len(both) >= _TELLING and sum(both) >= 0.9 * len(both)
