"""Sets the homework: gives each new student a game, and writes the folder."""

import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from itertools import count, filterfalse, product
from pathlib import Path

from rps_tui import limits
from rps_tui.analysis.fitting import fit
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.session import Session
from rps_tui.homework import games, homework_file, output, pages
from rps_tui.homework.homework_file import Homework, SetGame, is_safe_id
from rps_tui.homework.roster.reader import STUDENTS, Roster
from rps_tui.homework.roster.spelling import match_key, without_accents
from rps_tui.homework.roster.student import Student
from rps_tui.homework.roster_changes import earlier_games
from rps_tui.inference.prior import Prior

KMAX = limits.Limit(10_000, "for kmax in homework, where a sampler weighs every k")
CLASS_ZIP = "for-the-class.zip"
# How a student may type what the roster has.
_SPELLINGS: tuple[Callable[[str], str], ...] = (str, str.lower, str.upper, without_accents)
_APOSTROPHES = "'\u2018\u2019"


def open_or_start(folder: Path, seed: int | None, chosen: Mapping[str, float]) -> Homework:
    """The homework already set in a folder, or a new one with no students."""
    if (folder / homework_file.PLACE).exists():
        homework = homework_file.load(folder)
        kept = {"seed": homework.seed, **asdict(homework.prior)}
        for name, value in {"seed": seed, **chosen}.items():
            if value is not None and value != kept[name]:
                raise UserError(
                    f"{disk.display_path(folder)} was set with another --{name}, and its games "
                    "must not change. Leave the flag out, or choose a new folder."
                )
        return homework
    if any((folder / name).exists() for name in ("students", "instructor", CLASS_ZIP)):
        raise UserError(
            f"{disk.display_path(folder / homework_file.PLACE)} is missing, so the games in that "
            "folder would be replaced. Restore it, or choose a new folder."
        )
    prior = Prior.for_game(games.ROUNDS, chosen)
    KMAX.check(prior.kmax)
    seed = secrets.randbits(128) if seed is None else seed  # Too long for a student to guess.
    # No student's key is empty, so nobody gets the practice game.
    return Homework(seed, prior, games.choose_game(seed, "", prior).outcomes, "", ())


def with_students(
    homework: Homework,
    roster: Roster,
    progress: Callable[[Sequence[Student]], Iterable[Student]] = iter,
    renamed: bool = False,
) -> Homework:
    """Add the roster's new students. Those already there keep their ids and games."""
    earlier = earlier_games(homework, roster, renamed)
    STUDENTS.check(len(homework.games) + len(roster.students) - len(earlier))
    by_id = {match_key(game.id): game for game in homework.games}
    for student in progress(roster.students):
        if game := earlier.get(student):
            # A bare list knows less of a student than a table did.
            if roster.id_heading or not homework.id_heading:
                by_id[match_key(game.id)] = replace(game, student=_updated(game.student, student))
            continue
        file_id = next(text for text in _file_ids(student) if match_key(text) not in by_id)
        chosen = games.choose_game(homework.seed, match_key(student.roster_id), homework.prior)
        by_id[match_key(file_id)] = _set_game(file_id, student, chosen)
    heading = homework.id_heading or roster.id_heading
    return replace(homework, id_heading=heading, games=tuple(by_id.values()))


def _updated(before: Student, now: Student) -> Student:
    """The student as the roster now has them, with their earlier ids and names as aliases."""
    name = now.name or before.name
    known = dict.fromkeys([*now.aliases, before.roster_id, before.name, *before.aliases])
    aliases = filterfalse({"", now.roster_id, name}.__contains__, known)
    return replace(now, name=name, aliases=tuple(aliases))


def write_folder(folder: Path, homework: Homework) -> None:
    """Write the folder. A page or script that is already there may have been edited, and stays."""
    instructor = folder / "instructor"
    output.write(folder / homework_file.PLACE, homework_file.dumps(homework))
    output.write(instructor / "truths.csv", output.table(_truths(homework)))
    all_games = _games_csv(homework)
    output.write(instructor / "games.csv", all_games)

    practice = fit(homework.practice, homework.prior)
    _write_missing(instructor, pages.solutions(practice, homework.games[0].id))
    for game in homework.games:
        handouts = {"game.csv": _game_csv(game), **pages.handouts(practice, game.id)}
        _write_missing(folder / "students" / game.id, handouts)
    for_all = {"games.csv": all_games, **pages.handouts(practice, None)}
    output.write(folder / CLASS_ZIP, output.zipped(for_all))


def lookup_key(text: str) -> int:
    """The number that stands for an id or a name in games.csv: "A" and "a" both give 97.

    The starter scripts work out the same number. Using numbers keeps the class list out of a file
    that everybody gets.
    """
    key = 0
    # Bytes have letter case in ASCII alone, as the scripts do.
    for char in re.findall(r"[a-z0-9]|[^\0-\x7f]", text.encode().lower().decode()):
        key = (key * 1_000_003 + ord(char)) % 2_147_483_647
    return key


def _set_game(file_id: str, student: Student, game: Session) -> SetGame:
    assert game.truth and game.truth.cards and isinstance(game.truth.change, int)
    return SetGame(file_id, student, game.outcomes, game.truth.change, game.truth.cards)


def _file_ids(student: Student) -> Iterator[str]:
    """Yield names for a student's folder that are safe on any system, best first.

    "Zoë O'Neil" gives "Zoe-ONeil", then "Zoe-ONeil-2", and so on.
    """
    text = without_accents(student.participant or student.roster_id).replace("'", "")
    stem = re.sub(r"[^\w.@]+|\.{2,}", "-", text).strip("-._@")[:50].strip("-._@")
    if not is_safe_id(stem):
        stem = f"id-{stem}".strip("-")
    yield stem
    yield from (f"{stem}-{number}" for number in count(2))


def _game_csv(game: SetGame) -> bytes:
    rows = (f"{number},{letter}\n" for number, letter in enumerate(game.outcomes, 1))
    return f"round,outcome\n{''.join(rows)}".encode()


def _games_csv(homework: Homework) -> bytes:
    """The table in which a starter script looks up a student's game.

    Each game stands under the `lookup_key` of each of its student's labels. A label that two
    students have gets "shared" in place of a game.
    """
    by_label: dict[int, set[str]] = {}
    by_id: dict[int, set[str]] = {}  # An id is its student's alone, even if it is another's name.
    for game in homework.games:
        labels = {game.id, *game.student.labels()}
        for by_key, texts in ((by_label, labels), (by_id, {game.student.roster_id})):
            for text, spell, mark in product(texts, _SPELLINGS, _APOSTROPHES):
                typed = re.sub(f"[{_APOSTROPHES}]", mark, spell(text))
                by_key.setdefault(lookup_key(typed), set()).add(game.outcomes)
    rows = (
        f"{key},{min(found) if len(found) == 1 else 'shared'}\n"
        for key, found in sorted((by_label | by_id).items())
    )
    return f"key,outcomes\n{''.join(rows)}".encode()


def _truths(homework: Homework) -> list[dict[str, object]]:
    return [
        {
            **output.identity(homework, game),
            "folder": game.id,
            "true k": game.change,
            "cards of A and B": game.cards,
            "outcomes": game.outcomes,
        }
        for game in homework.games
    ]


def _write_missing(folder: Path, contents: Mapping[str, bytes]) -> None:
    for name, data in contents.items():
        if not (folder / name).exists():
            output.write(folder / name, data)
