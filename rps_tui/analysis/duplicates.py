"""Finds a game that was handed in twice, so that its evidence is not counted twice."""

from collections import defaultdict
from collections.abc import Sequence

from rps_tui.game.outcomes import MISSED, tallies
from rps_tui.game.session import Session

_TELLING = 20  # Rounds. Two fair games agree on so many once in three thousand million times.


def find_duplicates(games: Sequence[Session]) -> dict[int, int]:
    """For each copy's index, the index of the game that is counted.

    That is the session which goes on from a sheet, or else the longest, and then the first.
    """
    successors = {game.from_sheet: i for i, game in enumerate(games) if game.from_sheet}
    counted: dict[object, list[int]] = defaultdict(list)
    copies = {}
    for i in sorted(range(len(games)), key=lambda i: -games[i].n):
        game = games[i]
        later = None if game.from_sheet else successors.get(game.outcomes)
        if later is not None and (games[later].name == game.name or _varied(game.outcomes)):
            copies[i] = later
            continue
        # Only games that share a name, or a stretch in the same place, need comparing.
        stretches = ((at, game.outcomes[at : at + _TELLING]) for at in range(0, 100, _TELLING))
        keys = [game.name.casefold(), *(key for key in stretches if _varied(key[1]))]
        keys.append(game.outcomes[:_TELLING] if _varied(game.outcomes) else game.name.casefold())
        same = (j for key in keys for j in counted[key] if _same_game(game, games[j]))
        if (original := next(same, None)) is not None:
            copies[i] = original
        else:
            for key in keys:
                counted[key].append(i)
    return copies


def _varied(outcomes: str) -> bool:
    """Two lopsided games can agree by chance."""
    counts = tallies(outcomes)
    return sum(counts) >= _TELLING and sum(counts) - max(counts) >= 5


def _same_game(short: Session, long: Session) -> bool:
    same_name = short.name.casefold() == long.name.casefold()
    if short.n and long.outcomes.startswith(short.outcomes):
        return same_name or _varied(short.outcomes)
    # A paper sheet and a session may differ by a round left out, or by a slip or two.
    pairs = list(zip(short.outcomes, long.outcomes, strict=False))
    start = next((i for i, (a, b) in enumerate(pairs) if a != b), 0)
    if 0 < long.n - short.n <= 2 and long.outcomes.endswith(short.outcomes[start:]):
        return _varied(short.outcomes)
    both = [(a, b) for a, b in pairs if MISSED not in (a, b)]
    slips = sum(a != b for a, b in both)
    if same_name:
        return len(both) >= _TELLING and slips <= len(both) / 10
    # Under two names, only if the slips are few beside the rounds that could have differed.
    counts = tallies("".join(a for a, _ in both))
    return slips <= (sum(counts) - max(counts) - _TELLING) / 10
