"""Sorts a class's records into games, and gives each saved decision to its game."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from rps_tui.classroom.decisions import ADDED, SEPARATE, AnyDecision, Decisions
from rps_tui.classroom.grouping.copies import Applied, Copies
from rps_tui.classroom.reading.likeness import Alike, Identity, find_alike
from rps_tui.classroom.reading.records import Record


class Games:
    """A class's games. The order of the records and decisions makes no difference to them.

    For example, a phone's session and a form's row with the same rounds get the same `Copies`.
    """

    def __init__(
        self, records: Sequence[Record], decisions: Decisions, unsaved: Iterable[AnyDecision] = ()
    ) -> None:
        """`unsaved` are decisions for this run only, which stand beside the saved ones."""
        self.records = {record.identity: record for record in records}
        about_games = [d for d in (*decisions, *unsaved) if isinstance(d.about, Identity)]
        about_games.sort(key=lambda decision: decision.precedence)  # The last one wins.
        self._alike = _alike(records, about_games)
        # If one of two games that were counted apart is deleted, the other gets none of its
        # decisions. So the deleted one stays among those that a decision can be about.
        known = {*self.records, *self._separate_and_gone(decisions)}
        self._new_phones = {record.identity for record in records if record.is_new_phone}
        found = [(decision, *self._find(decision.about, known)) for decision in about_games]
        self._separate = {record: d.value for d, record, _ in found if d.setting is SEPARATE}
        self.copies_of = self._sort(records)
        self._absent = [each[0] for each in found if not self._apply(*each)]
        self._note_additions({r: d for d, r, _ in found if r and d.setting is ADDED})

    @cached_property
    def absent(self) -> int:
        """How many decisions are about games that are not there, and were not taken back."""
        absent = Decisions(self._absent)

        def overruled(decision: AnyDecision) -> bool:
            rivals = (absent.get(decision.setting, other) for other in self._alike[decision.about])
            return any(rival and rival.precedence > decision.precedence for rival in rivals)

        standing = (d for d in absent if d.value is not None and d.setting is not ADDED)
        return sum(not overruled(decision) for decision in standing)

    def is_separate(self, record: Record) -> bool:
        """Say whether the instructor has made a record a game of its own."""
        return bool(self._separate.get(record))

    def resembling(self, record: Record) -> list[Record]:
        """Return the other records that look like the same game, closest first."""
        alike = self._alike[record.identity]
        closest_first = sorted(alike, key=lambda other: (alike[other], other), reverse=True)
        return [self.records[other] for other in closest_first if other in self.records]

    def _note_additions(self, latest: dict[Record, AnyDecision]) -> None:
        for record, added in latest.items():
            if added.value:
                self.copies_of[record].added[record] = added.at.timestamp()

    def _find(self, about: Identity, known: set[Identity]) -> tuple[Record | None, bool]:
        """Return the record that a decision goes to, and whether it has A and B swapped.

        A phone that has just joined gets only the decisions that were made about that phone.
        """
        if about in self.records:
            return self.records[about], False
        among = {
            other
            for other in (about, *self._alike[about])
            if other in known and (other not in self._new_phones or other.game_id == about.game_id)
        }
        closest, swapped = self._closest(about, among)
        return self.records.get(closest) if closest else None, swapped

    def _apply(self, decision: AnyDecision, record: Record | None, swapped: bool) -> bool:
        """Give a decision to a record's game, and say whether it reaches any record there."""
        if record is None:
            return False
        copies = self.copies_of[record]
        applied: Applied[Any] = Applied(
            decision, record, swapped, self._grown_into(decision.about, copies)
        )
        copies.apply(applied)
        return any(map(applied.reaches, copies.records))

    def _grown_into(self, about: Identity, copies: Copies) -> frozenset[Record]:
        """Return what a record has become since a decision was made about it.

        A phone's record is known by its id. Any other has become the copy that is most like it
        and is no phone's, and the sessions that go on from that copy.
        """
        same_kind = {r.identity: r for r in copies.records if r.identity.game_id == about.game_id}
        if about.game_id:
            return frozenset(same_kind.values())
        closest, _ = self._closest(about, same_kind)
        if closest is None:
            return frozenset()
        own = same_kind[closest]
        return frozenset(r for r in same_kind.values() if r is own or r.corrects(own))

    def _sort(self, records: Sequence[Record]) -> dict[Record, Copies]:
        """Let each record, longest first, join the closest game whose first record it matches.

        Only the first is compared, or a short record that is like two games would join them up.
        """
        firsts: dict[Identity, Record] = {}
        copies_of: dict[Record, Copies] = {}

        def order(record: Record) -> tuple[bool, int, bool, Identity]:
            # A phone's few rounds can match a form's row by name, but never another phone's.
            is_phone = bool(record.identity.game_id)
            return not self.is_separate(record), -record.game.n, is_phone, record.identity

        for record in sorted(records, key=order):
            closest, swapped = self._closest(record.identity, firsts)
            if closest and not self.is_separate(record):
                copies_of[record] = copies_of[firsts[closest]]
                copies_of[record].swapped[record] = swapped
            else:
                firsts[record.identity], copies_of[record] = record, Copies(record)
        return copies_of

    def _separate_and_gone(self, decisions: Decisions) -> Iterator[Identity]:
        """Yield each deleted record that had been counted apart from one that is still there."""
        together = defaultdict(list)
        for each in decisions.on(SEPARATE):
            if each.value:
                together[each.at, self._closest(each.about, self.records)[0]].append(each.about)
        for (_, record), claimants in together.items():
            if record and len(claimants) > 1:
                owner, _ = self._closest(record, claimants)
                yield from (claimant for claimant in claimants if claimant != owner)

    def _closest(
        self, identity: Identity, among: Container[Identity]
    ) -> tuple[Identity | None, bool]:
        """Return the most alike of `among`, if one is the same game, and whether A and B swap."""
        if identity in among:
            return identity, False
        found = [(like, other) for other, like in self._alike[identity].items() if other in among]
        if not found:
            return None, False
        like, other = max(found, key=lambda f: (f[0], f[1].number == identity.number, f[1]))
        return other, not like.same_way_round


def _alike(records: Sequence[Record], decisions: Sequence[AnyDecision]) -> Alike:
    """Compare the records with each other, and with the games that the decisions are about."""
    identities = [record.identity for record in records] + [each.about for each in decisions]
    earlier = ((record.identity, then) for record in records for then in record.earlier_identities)
    return find_alike(frozenset(identities), frozenset(earlier))
