"""Finds which students on a roster already have a game, though the roster may be of a new kind."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rps_tui.errors import UserError
from rps_tui.homework.homework_file import Homework, SetGame
from rps_tui.homework.roster import Roster, Student, match_key

_CURE = (
    "If they are the same, first run set on a copy of this roster that has only the earlier "
    "students, each with their earlier name or id. If not, list both. Or choose a new folder."
)


def earlier_games(homework: Homework, roster: Roster) -> dict[Student, SetGame]:
    """The game of each student who has one, or a UserError if that is not certain."""
    old, new = homework.id_heading, roster.id_heading
    if old and new and match_key(old) != match_key(new):
        raise UserError(
            f'this homework has its ids from the column "{old}", and this roster from "{new}". '
            "Use the same kind of roster, or choose a new folder."
        )
    left = {match_key(game.student.roster_id): game for game in homework.games}
    found = {
        student: left.pop(key)
        for student in roster.students
        if (key := match_key(student.roster_id)) in left
    }
    found |= _under_other_ids([each for each in roster.students if each not in found], left)

    added = [student for student in roster.students if student not in found]
    absent = [game.student for game in left.values() if game not in found.values()]
    if added and absent and (bool(old) != bool(new) or _all_named(added) != _all_named(absent)):
        raise UserError(
            f"this is another kind of roster, and {_some(added)} on it may or may not be "
            f"{_some(absent)} from before. {_CURE}"
        )
    return found


def _under_other_ids(
    students: Sequence[Student], games: dict[str, SetGame]
) -> dict[Student, SetGame]:
    """Pair students with games by a shared name, id or address. Refuse a pair that is in doubt."""
    labels = [(game, _keys(game.student.labels()), _given(game.student)) for game in games.values()]
    pairs = []
    for student in students:
        all_keys, given = _keys(student.labels()), _given(student)
        alike = [game for game, keys, own in labels if given & keys or own & all_keys]
        same_id = [game for game in alike if _ids(game.student) & _ids(student)]
        pairs += [(student, game) for game in same_id or alike]
    uses = Counter(each for pair in pairs for each in pair)
    for student, game in pairs:
        ids, earlier_ids = _ids(student), _ids(game.student)
        if uses[student] > 1 or uses[game] > 1 or (ids and earlier_ids and not ids & earlier_ids):
            now = _some([each for each, other in pairs if other == game])
            before = _some([other.student for each, other in pairs if each == student])
            raise UserError(
                f"cannot tell whether {now} on this roster is {before} from before. {_CURE}"
            )
    return dict(pairs)


def _keys(texts: Iterable[str]) -> set[str]:
    return {match_key(text) for text in texts} - {""}


def _given(student: Student) -> set[str]:
    """The keys of the name, ids and addresses, just as the roster gives them."""
    return _keys([student.name, student.roster_id, *student.aliases])


def _ids(student: Student) -> set[str]:
    return _given(student) - {match_key(student.name)}


def _all_named(students: Sequence[Student]) -> bool:
    return all(student.name for student in students)


def _some(students: Sequence[Student]) -> str:
    shown = [
        f"{each.name} ({each.roster_id})" if each.name and _ids(each) else each.roster_id
        for each in students
    ]
    return " or ".join(shown if len(shown) <= 4 else [*shown[:3], f"{len(shown) - 3} others"])
