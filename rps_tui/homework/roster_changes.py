"""Finds which students on a new roster already have a game."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from rps_tui.errors import UserError
from rps_tui.homework.homework_file import Homework, SetGame
from rps_tui.homework.roster.lines import read_line, whole_line
from rps_tui.homework.roster.reader import Roster
from rps_tui.homework.roster.spelling import match_key, without_zeros, words
from rps_tui.homework.roster.student import Student

_ADVICE = (
    "If they are the same people, first run set on a copy of this roster that has only the "
    "earlier students, each with their earlier name or id. If they are not, list them all. You "
    "can also choose a new folder, which gives everybody a new game."
)
_ADVICE_ON_NAMES = (
    "If so, add --renamed, and they keep their game. If they are two people, list both: the "
    "earlier one as before, and the other with a new id if the roster has ids."
)
_LIKENESS = 0.65  # By difflib's ratio. "Ann Lee" and "Ann Marie Lee" have 0.71.


def with_earlier_ids(homework: Homework, roster: Roster) -> Roster:
    """The roster with each id spelt as the homework has it, where only the spelling differs.

    An id may have lost or gained leading zeros. In homework that was set before release 4.0, a
    whole line such as "552001 Iris Hale" may be the id, and "552" may stand for "552,000".
    """
    listed = _keys(student.roster_id for student in roster.students)
    earlier = {match_key(game.student.roster_id): game.student.roster_id for game in homework.games}
    gone = {key: text for key, text in earlier.items() if key not in listed}
    by_number = {without_zeros(text): text for text in gone.values()}
    # With both 07 and 007 on one side, it is not certain which of them 7 is.
    sharing = Counter(map(without_zeros, [*gone, *(listed - earlier.keys())]))
    students = []
    for student, line in zip(roster.students, roster.lines, strict=True):
        number = without_zeros(student.roster_id)
        without_thousands = re.sub(r"[.,]000$", "", student.roster_id)
        old_id = earlier.get(match_key(line)) or gone.get(without_thousands)
        if not old_id and sharing[number] == 2 and match_key(student.roster_id) not in earlier:
            old_id = by_number.get(number)
        if old_id:
            aliases = (student.roster_id, *student.aliases)
            student = replace(student, roster_id=old_id, aliases=aliases)
        students.append(student)
    return replace(roster, students=tuple(students))


def earlier_games(
    homework: Homework, roster: Roster, renamed: bool = False
) -> dict[Student, SetGame]:
    """The game of each student who already has one, or a UserError if that is not certain.

    Students are found by their id, or else by a name or address. `renamed` is the instructor's
    answer that names in doubt, such as Jon Smith before and John Smith now, are one person's.
    """
    old, new = homework.id_heading, roster.id_heading
    if len(_keys([old, new])) > 1:
        raise UserError(
            f'this homework has its ids from the column "{old}", and this roster from "{new}". '
            f'Give a roster that has the column "{old}", or choose a new folder.'
        )
    left = {match_key(game.student.roster_id): game for game in homework.games}
    found, added = {}, []
    for student in roster.students:
        if game := left.pop(match_key(student.roster_id), None):
            found[student] = game
        else:
            added.append(student)
    _refuse_renumbering(homework, roster, found)
    in_doubt = {each: game for each, game in found.items() if _shares_nothing(each, game.student)}
    found |= _under_other_ids(added, list(left.values()))
    respelt = _under_like_names(added, list(left.values()), found)
    if not renamed:
        _ask_about(in_doubt | respelt)
    found |= respelt

    added = [student for student in added if student not in found]
    absent = [game.student for game in left.values() if game not in found.values()]
    if not (old and new):
        _refuse_other_kind(homework, roster, added, absent)
    return found


def _refuse_other_kind(
    homework: Homework, roster: Roster, added: list[Student], absent: list[Student]
) -> None:
    """Refuse a new kind of roster if some students came and others went: they may be the same.

    A list of ids that is followed by a list of names is such a case.
    """
    # Headings that an earlier release did not know were given a game, like any other line.
    heading = match_key(whole_line(roster.header))
    same_headings = any(match_key(each.roster_id) == heading for each in absent)
    kind_before = bool(homework.id_heading), _all_named(absent)
    kind_now = bool(roster.id_heading), _all_named(added)
    if added and absent and kind_before != kind_now and not same_headings:
        raise UserError(
            f"this is another kind of roster, and {_some(added)} on it may or may not be "
            f"{_some(absent)} from before. {_ADVICE}"
        )


def _ask_about(pairs: Mapping[Student, SetGame]) -> None:
    """Refuse the roster, and ask, if these students may or may not be the games' owners."""
    if lines := [f"  {game.student} before, and {each} now" for each, game in pairs.items()]:
        raise UserError("\n".join(["is each of these one person?", *lines, _ADVICE_ON_NAMES]))


def _refuse_renumbering(
    homework: Homework, roster: Roster, by_id: Mapping[Student, SetGame]
) -> None:
    """Refuse a roster in which a name or an address has moved from one id to another.

    That happens when a late student is sorted into a list that is numbered 1, 2, 3.
    """
    came: dict[str, Student] = {}
    for student in roster.students:
        before = _personal(by_id[student].student) if student in by_id else set()
        came |= dict.fromkeys(_personal(student) - before, student)
    kept = {game: _personal(student) for student, game in by_id.items()}
    for game in homework.games:
        for key in came.keys() & _personal(game.student) - kept.get(game, set()):
            # If neither id is on both rosters, this may be a roster of another kind.
            if came[key] in by_id or game in kept:
                raise UserError(
                    f"{came[key]} on this roster was {game.student} before. "
                    "Games go with ids, so students would get one another's. Give everybody their "
                    "earlier id, as in instructor/truths.csv, and a late student a new one."
                )


def _under_other_ids(
    students: Sequence[Student], games: Sequence[SetGame]
) -> dict[Student, SetGame]:
    """Find the games of students whose id has changed, by a name, other id or address.

    For example, "Ann Lee" on a plain list is "7301, Ann Lee" in a table. If two students fit one
    game, or two games fit one student, the roster is refused.
    """
    earlier = [(game, _keys(game.student.labels()), _given(game.student)) for game in games]
    pairs: dict[SetGame, Student] = {}
    for student in students:
        labels, given, ids = _keys(student.labels()), _given(student), _ids(student)
        alike = [game for game, keys, own in earlier if given & keys | own & labels]
        same_id = [game for game in alike if _ids(game.student) & ids]
        fitting = same_id or alike
        for game in fitting:
            first = pairs.setdefault(game, student)
            has_other_id = ids and _ids(game.student) and not same_id
            if first != student or len(fitting) > 1 or has_other_id:
                raise UserError(
                    f"cannot tell whether {_some([first, student])} on this roster is "
                    f"{_some([each.student for each in fitting])} from before. {_ADVICE}"
                )
    return dict(zip(pairs.values(), pairs, strict=True))


def _under_like_names(
    students: Sequence[Student], games: Sequence[SetGame], paired: Mapping[Student, SetGame]
) -> dict[Student, SetGame]:
    """Pair each name that has gone with a similar new name, as Jon Smith with John Smith.

    This is only for students who had no id.
    """
    came = {key: each for each in students if each not in paired for key in _keys(each.names())}
    pairs = {}
    for game in games:
        if not (game in paired.values() or _ids(game.student)):
            for key in get_close_matches(match_key(game.student.name), came, 1, _LIKENESS):
                pairs[came[key]] = game
    return pairs


def _shares_nothing(now: Student, before: Student) -> bool:
    """Whether two students both have names, and those share no word longer than an initial."""
    shared = set(words(now.name)) & set(words(before.name))
    differ = len(_keys([now.name, before.name])) > 1
    return differ and max(map(len, shared), default=0) < 2


def _personal(student: Student) -> set[str]:
    """The `match_key` of a student's name and addresses, which stay the same if ids change."""
    addresses = re.findall(r"\S+@\S+", " ".join(student.aliases))
    return _keys([" ".join(sorted(words(student.name))), *addresses])


def _keys(texts: Iterable[str]) -> set[str]:
    return set(map(match_key, texts)) - {""}


def _given(student: Student) -> set[str]:
    """The `match_key` of a student's name, ids and addresses, without shorter or earlier names."""
    aliases = _keys(student.aliases) - _keys(student.names())
    return _keys([student.name, student.roster_id]) | aliases


def _ids(student: Student) -> set[str]:
    """The keys of the ids and addresses, or none for a student who goes by name."""
    if student.roster_id == student.name:
        return set()
    return _given(student) - _keys(student.names())


def _all_named(students: Sequence[Student]) -> bool:
    return all(student.name or read_line(student.roster_id).name for student in students)


def _some(students: Sequence[Student]) -> str:
    """A few students for a message: "Ann or Bo", or "Ann or Bo or Cy or 5 others"."""
    shown = list(map(str, dict.fromkeys(students)))
    return " or ".join(shown if len(shown) <= 4 else [*shown[:3], f"{len(shown) - 3} others"])
