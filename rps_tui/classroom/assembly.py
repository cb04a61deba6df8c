"""Makes the groups that are shown: each record, with its game's name, truth and standing."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from rps_tui.classroom.decisions import CARDS, CHANGE, GUESS, LEFT_OUT, NAME, PREDICTION, REVEALED
from rps_tui.classroom.games import Game, Games, turned
from rps_tui.classroom.groups import Group, GroupId
from rps_tui.classroom.records import Record
from rps_tui.game.session import Change, Truth


def make_groups(records: Sequence[Record], games: Games) -> tuple[Group, ...]:
    """Return a group for each record, in order."""
    names = _names([games.game_of[r] for r in records if games.game_of[r].counted is r])
    groups: dict[Record, Group] = {}
    for game, name in names.items():
        first = groups[game.counted] = _group(game, game.counted, name, None)
        for copy in game.records:
            if copy is not game.counted:
                own_name = copy.name != game.counted.name and not game.value(NAME)
                groups[copy] = _group(game, copy, copy.name if own_name else name, first)
    return tuple(groups[record] for record in records)


def _group(game: Game, record: Record, name: str, copy_of: Group | None) -> Group:
    """Return a record's group. What one copy of a game knows holds for the others."""
    copies = [record.game, *(copy.game for copy in game.records)]
    entered = Truth(_entered_cards(game, record), game.value(CHANGE))
    session = replace(
        record.game,
        name=name,
        prior={},
        truth=_truth(game, record, entered),
        prediction=_first(game.value(PREDICTION), *(copy.prediction for copy in copies)),
        guess=_first(game.value(GUESS), *(copy.guess for copy in copies)),
    )
    return Group(
        GroupId(record.place, record.identity),
        session,
        record.file.path,
        record.source,
        record.file.notes,
        entered=entered,
        left_out=bool(game.value(LEFT_OUT)),
        renamed=bool(game.value(NAME)),
        revealed=bool(game.value(REVEALED)),
        copy_of=copy_of,
        file=record.place.file,
    )


def _entered_cards(game: Game, record: Record) -> str | None:
    """Return the cards that the instructor entered, with A and B as this record has them."""
    if (applied := game.applied(CARDS)) is None:
        return None
    return game.turn_cards(turned(applied.decision.value, applied.swapped), applied.record, record)


def _truth(game: Game, record: Record, entered: Truth) -> Truth | None:
    """Return the instructor's truth, over that of the files."""
    cards, change = entered.cards, entered.change
    for copy in (record, *game.records):
        if told := copy.game.truth:
            cards = cards or game.turn_cards(told.cards, copy, record)
            change = change or told.change
    # A simulated game's chances hold only for its own cards and round.
    own = record.game.truth or Truth()
    return record.game.truth if (cards, change) == (own.cards, own.change) else Truth(cards, change)


def _first(*values: Change | None) -> Change | None:
    return next(filter(None, values), None)


def _names(games: Sequence[Game]) -> dict[Game, str]:
    """Give each game a name of its own. One that clashes gains its folder, or else a number."""
    names = {game: game.value(NAME) or game.counted.name for game in games}
    folders = defaultdict(set)
    for game, name in names.items():
        folders[name.casefold()].add(game.counted.place.file.rpartition("/")[0])
    paths = {g: g.counted.file.path for g in games if len(folders[names[g].casefold()]) > 1}
    labels = _folder_labels({path.parent for path in paths.values() if path})
    names |= {g: f"{names[g]} ({labels[path.parent]})" for g, path in paths.items() if path}
    return _numbered(names)


def _numbered(names: dict[Game, str]) -> dict[Game, str]:
    """Number repeated names. A game added on the board comes last, unless it replaced the other."""
    given, taken = {name.casefold() for name in names.values()}, set()
    numbered, numbers = dict(names), defaultdict[str, Iterator[int]](lambda: count(2))
    added = {names[game].casefold() for game in names if game.added}

    def place(game: Game) -> tuple[bool, list[float]]:
        replaced = bool(game.value(LEFT_OUT)) and names[game].casefold() in added
        return replaced, sorted(game.added.values())

    for game in sorted(names, key=place):
        name = names[game]
        if name.casefold() in taken:
            others = (f"{name} ({number})" for number in numbers[name.casefold()])
            numbered[game] = next(other for other in others if other.casefold() not in given)
        taken.add(name.casefold())
    return numbered


def _folder_labels(folders: Collection[Path]) -> dict[Path, str]:
    """Return the last part of each folder's path, or as many as it takes to tell them apart."""
    parts = {folder: folder.resolve().parts for folder in folders}
    different = len(set(parts.values()))
    size = next(n for n in count(1) if len({p[-n:] for p in parts.values()}) == different)
    return {folder: "/".join(p[-size:]) for folder, p in parts.items()}
