"""Sets the homework: gives each new student a game, and writes the folder."""

import re
import secrets
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path

from rps_tui import limits
from rps_tui.analysis.fitting import fit
from rps_tui.errors import UserError
from rps_tui.game.session import Session
from rps_tui.homework import games, output
from rps_tui.homework.matching import owners_by_label
from rps_tui.inference.prior import Prior
from rps_tui.report import homework as pages
from rps_tui.storage import files, homework_file
from rps_tui.storage.homework_file import Homework, SetGame, is_safe_id
from rps_tui.storage.roster import STUDENTS, Roster, Student, match_key

KMAX = limits.Limit(10_000, "for kmax in homework, where a sampler weighs every k")
CLASS_ZIP = "for-the-class.zip"


def open_or_start(folder: Path, seed: int | None, chosen: Mapping[str, float]) -> Homework:
    """The homework already set in a folder, or a new one with no students."""
    if (folder / homework_file.PLACE).exists():
        homework = homework_file.load(folder)
        kept = {"seed": homework.seed, **asdict(homework.prior)}
        for name, value in {"seed": seed, **chosen}.items():
            if value is not None and value != kept[name]:
                raise UserError(
                    f"{files.display_path(folder)} was set with another --{name}, and its games "
                    "must not change. Leave the flag out, or choose a new folder."
                )
        return homework
    if any((folder / name).exists() for name in ("students", "instructor", CLASS_ZIP)):
        raise UserError(
            f"{files.display_path(folder / homework_file.PLACE)} is missing, so the games in that "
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
) -> Homework:
    """Add the roster's new students. Those already there keep their ids and games."""
    old, new = homework.id_heading, roster.id_heading
    if old and new and match_key(old) != match_key(new):
        raise UserError(
            f'this homework has its ids from the column "{old}", and this roster from "{new}". '
            "Use the same kind of roster, or choose a new folder."
        )
    by_key = {match_key(game.student.roster_id): game for game in homework.games}
    STUDENTS.check(len(by_key.keys() | {match_key(each.roster_id) for each in roster.students}))
    taken = {match_key(game.id) for game in homework.games}
    for student in progress(roster.students):
        key = match_key(student.roster_id)
        if key in by_key:
            if new or not old:  # A bare list knows less of a student than the table did.
                by_key[key] = replace(by_key[key], student=student)
            continue
        file_id = next(text for text in _file_ids(student) if match_key(text) not in taken)
        taken.add(match_key(file_id))
        by_key[key] = _set_game(
            file_id, student, games.choose_game(homework.seed, key, homework.prior)
        )
    return replace(homework, id_heading=old or new, games=tuple(by_key.values()))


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
    """The number under which games.csv files a student. The starter scripts work out the same.

    It keeps the class list out of a file that everybody gets.
    """
    key = 0
    for char in text:
        if char.isalnum() or not char.isascii():
            code = ord(char.lower() if char.isascii() else char)
            key = (key * 1_000_003 + code) % 2_147_483_647
    return key


def _set_game(file_id: str, student: Student, game: Session) -> SetGame:
    assert game.truth and game.truth.cards and isinstance(game.truth.change, int)
    return SetGame(file_id, student, game.outcomes, game.truth.change, game.truth.cards)


def _without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text)
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


def _file_ids(student: Student) -> Iterator[str]:
    """Names for a student's folder, best first, that are safe on any system."""
    text = _without_accents(student.participant or student.roster_id).replace("'", "")
    stem = re.sub(r"[^\w.@]+|\.{2,}", "-", text).strip("-._@")[:50].strip("-._@")
    if not is_safe_id(stem):
        stem = f"id-{stem}".strip("-")
    yield stem
    yield from (f"{stem}-{number}" for number in count(2))


def _game_csv(game: SetGame) -> bytes:
    rows = (f"{number},{letter}\n" for number, letter in enumerate(game.outcomes, 1))
    return f"round,outcome\n{''.join(rows)}".encode()


def _games_csv(homework: Homework) -> bytes:
    """Every game, under the key of each label that belongs to its student alone."""
    owners = owners_by_label(homework.games)
    by_key: dict[int, set[str]] = {}
    for game in homework.games:
        for label in {game.id, *game.student.labels()}:
            if owners[match_key(label)] == {game.id}:
                for spelling in (label, label.lower(), _without_accents(label)):
                    by_key.setdefault(lookup_key(spelling), set()).add(game.outcomes)
    rows = (f"{key},{min(found)}\n" for key, found in sorted(by_key.items()) if len(found) == 1)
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
