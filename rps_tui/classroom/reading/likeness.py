"""Says whether two records are the same game, both to find copies and to place a saved decision.

A slip is a round that was changed, added or dropped: AXBBA is one slip from AXBA. Two unrelated
games of 100 rounds are about 45 slips apart. Games that are mostly one outcome agree by chance far
more easily, so only the rounds with the other outcomes raise the number of slips that is allowed.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from rps_tui.game.outcomes import MISSED, tallies
from rps_tui.game.session import name_key

_OPENING = 100  # Rounds that are compared.
_EQUAL_IS_ENOUGH = 50  # With so many rounds, equal records are one game even if they are all A.
_EQUAL_IS_ENOUGH_UNNAMED = 8  # The same for two records that both have no name.
_SWAP = str.maketrans("AB", "BA")
_name_key = lru_cache(maxsize=8192)(name_key)  # Each name is compared with many others.


class Identity(NamedTuple):
    """What a record is known by, such as ("Owls", "AXBBA"). Its file's name is no part of it."""

    name: str  # Empty if the game has no name of its own.
    opening: str  # Its first rounds, from `opening_of`.
    game_id: str = ""  # The id of its game, if a phone logged it.
    number: int = 1  # Tells apart records that are equal in all the rest.


class Likeness(NamedTuple):
    """How alike two records of one game are. A greater value is closer."""

    one_phone: bool
    agreement: int  # The rounds compared, less two for each slip.
    one_name: bool
    same_way_round: bool  # Whether they agree on which player is A.
    nearness_of_length: int


Alike = dict[Identity, dict[Identity, Likeness]]


def opening_of(outcomes: str) -> str:
    """Return the first rounds, which are the ones that are compared: "AX?B" gives "AXB".

    Missed rounds are dropped, because one observer may mark a miss that another skips.
    """
    return outcomes.replace(MISSED, "")[:_OPENING]


def likeness(one: Identity, other: Identity) -> Likeness | None:
    """Say how alike two records are, or return None if they are different games."""
    short, long = sorted((one.opening, other.opening), key=lambda rounds: (len(rounds), rounds))
    one_phone = one.game_id == other.game_id != ""
    two_phones = bool(one.game_id and other.game_id) and not one_phone
    one_name = _name_key(one.name) == _name_key(other.name) and not two_phones
    allowed = _allowed_slips(short, named_alike=one_name and one.name != "")
    if one_name and (short == long or len(short) >= _EQUAL_IS_ENOUGH_UNNAMED):
        allowed = max(allowed, 0)
    straight, swapped = _slips(short, long, allowed), _slips(short, long.translate(_SWAP), allowed)
    slips = min(straight, swapped)
    if slips > allowed and not one_phone:
        return None
    agreement = len(short) - 2 * slips
    return Likeness(one_phone, agreement, one_name, straight <= swapped, len(short) - len(long))


@lru_cache(maxsize=2)  # A new decision seldom brings a new identity, so the result is reused.
def find_alike(
    identities: frozenset[Identity], earlier: frozenset[tuple[Identity, Identity]]
) -> Alike:
    """Return, for each identity, the others that are the same game.

    `earlier` pairs a record with what it was before a correction. For example, a session that was
    cut from 100 rounds to 5 is still the same game as a sheet that has the 100.
    """
    alike: Alike = {identity: {} for identity in identities}
    by_opening = defaultdict(list)
    for identity in identities:
        by_opening[identity.opening].append(identity)
    lengths = {len(opening) for opening in by_opening}
    for one, other in _pairs_worth_testing(identities):
        if other not in alike[one] and (found := likeness(one, other)):
            alike[one][other] = alike[other][one] = found
    for now, then in earlier:
        held = (each for n in lengths for each in by_opening.get(then.opening[:n], ()))
        for other in held:
            if other != now and (found := likeness(then, other)):
                alike[now][other] = alike[other][now] = max(found, alike[now].get(other, found))
    return alike


def _pairs_worth_testing(identities: frozenset[Identity]) -> Iterator[tuple[Identity, Identity]]:
    """Yield every pair that `likeness` could accept. This is far quicker than trying all."""
    by_name, by_phone = defaultdict(list), defaultdict(list)
    longest_first = sorted(identities, key=lambda each: len(each.opening), reverse=True)
    for at, identity in enumerate(longest_first):
        by_name[_name_key(identity.name)].append(identity)
        by_phone[identity.game_id or at].append(identity)
    for same_phone in by_phone.values():
        yield from combinations(same_phone, 2)
    for namesakes in by_name.values():
        yield from _near_pairs(namesakes, named_alike=True)
    yield from _near_pairs(longest_first, named_alike=False)


def _near_pairs(
    longest_first: list[Identity], named_alike: bool
) -> Iterator[tuple[Identity, Identity]]:
    """Yield the pairs in which the shorter is near the start of the longer, either way round."""
    starts: list[str] = []
    for identity in longest_first:
        opening = identity.opening
        if starts and len(starts[0]) > len(opening):
            starts = [start[: len(opening)] for start in starts]
        # A dropped round counts twice between strings of one length: once more at their end.
        cutoff = 2 * _allowed_slips(opening, named_alike)
        for way in (opening, opening.translate(_SWAP)) if starts and cutoff >= 0 else ():
            near = process.extract(
                way, starts, scorer=Levenshtein.distance, score_cutoff=cutoff, limit=None
            )
            yield from ((identity, longest_first[at]) for _, _, at in near)
        starts.append(opening)


@lru_cache(maxsize=8192)
def _allowed_slips(opening: str, named_alike: bool) -> int:
    """Return how many slips a copy of this game may have, or -1 if it is too short to tell.

    No two of 217 real games, cut to any length from 20 rounds, are this close.
    """
    varied = len(opening) - max(tallies(opening))
    allowed = max((varied - 10) // 4, 0 if len(opening) >= _EQUAL_IS_ENOUGH else -1)
    return max(allowed, varied // 5) if named_alike else allowed


def _slips(short: str, long: str, allowed: int) -> int:
    """Count the slips from `short` to the best-fitting start of `long`, up to `allowed` + 1."""
    n = len(short)
    if allowed < 0 or long.startswith(short):
        return 0
    if Levenshtein.distance(short, long[:n]) > 2 * allowed:
        return allowed + 1
    ends = range(n - allowed, n + allowed + 1)
    return min(Levenshtein.distance(short, long[:end], score_cutoff=allowed) for end in ends)
