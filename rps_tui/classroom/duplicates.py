"""Finds games that were handed in twice, so that their evidence is not counted twice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, product

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from rps_tui.game.outcomes import MISSED, tallies
from rps_tui.game.session import Session

JUST_BEGUN = 20  # Rounds. Two fair games agree on so many once in three thousand million times.

_OPENING = 100  # Rounds that are compared to pick the pairs worth a closer look.
_COMPARED = 1_000  # Rounds that the closer look compares.
_NEAREST = 10  # Games that each game is compared with closely, each way round.
_SWAP = str.maketrans("AB", "BA")


def probable_copies(games: Sequence[Session]) -> Iterator[tuple[int, int]]:
    """The indices of pairs that are probably one game."""
    for short, long in _similar_openings(games):
        if same_game(games[short], games[long]):
            yield short, long
    by_opening = defaultdict(list)
    for i, game in enumerate(games):
        by_opening[game.outcomes[:JUST_BEGUN]].append(i)
    for i, game in enumerate(games):
        for opening in {version[:JUST_BEGUN] for version in _earlier_versions(game)}:
            yield from ((i, j) for j in by_opening[opening] if corrects(game, games[j]))


def same_game(one: Session, other: Session) -> bool:
    """Whether the shorter game is a few slips from the start of the longer, either way round."""
    short, long = sorted((one.outcomes[:_COMPARED], other.outcomes[:_COMPARED]), key=len)
    same_name = _same_name(one, other)
    return any(_close(short, way, same_name) for way in (long, long.translate(_SWAP)))


def corrects(session: Session, other: Session) -> bool:
    """Whether `session` went on from the other game's rounds, or had them and took some back."""
    rounds = other.outcomes
    if session.from_sheet == rounds and other.from_sheet is None:
        return _same_name(session, other) or _varied(rounds)
    if not session.undone or session.outcomes.startswith(rounds) or not _varied(rounds):
        return False
    return any(
        (version.startswith(rounds) or rounds.startswith(version))
        and _varied(version)
        and not session.outcomes.startswith(version)
        and not set(session.undone) <= set(other.undone)
        for version in _earlier_versions(session)
    )


def sides_swapped(one: Session, other: Session) -> bool:
    """Whether two records of one game disagree on which player is A."""
    a, b = one.outcomes[:_COMPARED], other.outcomes[:_COMPARED]
    return Levenshtein.distance(a, b.translate(_SWAP)) < Levenshtein.distance(a, b)


def _earlier_versions(game: Session) -> Iterator[str]:
    """The rounds as they stood before each of the latest corrections, and on the game's sheet."""
    outcomes = game.outcomes
    for run in reversed(game.undone[-_NEAREST:]):
        outcomes = outcomes[: run.after] + run.outcomes
        yield outcomes
    if game.from_sheet:
        yield game.from_sheet


def _similar_openings(games: Sequence[Session]) -> Iterator[tuple[int, int]]:
    """Pairs (shorter, longer) worth comparing. Unrelated games differ in over 40% of rounds."""
    begun = [i for i, game in enumerate(games) if game.n >= JUST_BEGUN]
    begun.sort(key=lambda i: -games[i].n)
    by_name: dict[str, list[int]] = defaultdict(list)
    for length, places in groupby(range(len(begun)), lambda at: min(games[begun[at]].n, _OPENING)):
        openings = [games[i].outcomes[:length] for i in begun]
        for at in places:
            namesakes = by_name[games[begun[at]].name.casefold()]
            near = set(namesakes[-_NEAREST:])
            namesakes.append(at)
            for way in (openings[at], openings[at].translate(_SWAP)):
                found = process.extract(
                    way,
                    openings[:at],
                    scorer=Levenshtein.distance,
                    score_cutoff=length // 4,
                    limit=_NEAREST,
                )
                near.update(place for _, _, place in found)
            yield from product([begun[at]], (begun[place] for place in sorted(near)))


def _close(short: str, long: str, same_name: bool) -> bool:
    if _varied(short) and _lacks_a_round_or_two(short, long):
        return True
    # A missed round may have been marked in one record, and seen or passed over in the other.
    seen = [i for i, pair in enumerate(zip(short, long, strict=False)) if MISSED not in pair]
    aligned = "".join(short[i] for i in seen), "".join(long[i] for i in seen) + long[len(short) :]
    without_missed = short.replace(MISSED, ""), long.replace(MISSED, "")
    return any(_few_slips(*pair, same_name) for pair in {aligned, without_missed})


def _lacks_a_round_or_two(short: str, long: str) -> bool:
    """Whether `short` is the start of `long`, or all of it but one stretch of one or two rounds."""
    at = next((i for i, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), None)
    return at is None or (0 < len(long) - len(short) <= 2 and long.endswith(short[at:]))


def _few_slips(one: str, other: str, same_name: bool) -> bool:
    """One slip in ten under one name. Under two, fewer, and fewer still in a lopsided game."""
    short, long = sorted((one, other), key=len)
    n = len(short)
    allowed = n // 10 if same_name else (n - max(tallies(short)) - JUST_BEGUN) // 10
    if n < JUST_BEGUN or allowed < 0:
        return False
    # The shorter may have stopped early, so it is compared with each start of about its length.
    shift = min(allowed, _NEAREST)
    starts = (long[:end] for end in range(n - shift, min(n + shift, len(long)) + 1))
    return any(Levenshtein.distance(short, s, score_cutoff=allowed) <= allowed for s in starts)


def _varied(outcomes: str) -> bool:
    """Whether a game is long and mixed enough that no other would equal it by chance."""
    counts = tallies(outcomes)
    return sum(counts) >= JUST_BEGUN and sum(counts) - max(counts) >= 5


def _same_name(one: Session, other: Session) -> bool:
    return one.name.casefold() == other.name.casefold()
