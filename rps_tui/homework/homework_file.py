"""The format of instructor/homework.json: all that `set` decided, and all that `mark` needs."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.homework.roster import STUDENTS, Student, match_key
from rps_tui.inference.prior import Prior

VERSION = 1
PLACE = Path("instructor", "homework.json")

_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


@dataclass(frozen=True)
class SetGame:
    """One student's game, with its truth."""

    id: str  # Names this student's folder and files.
    student: Student
    outcomes: str
    change: int  # The last round of the old strategy.
    cards: str


@dataclass(frozen=True)
class Homework:
    seed: int
    prior: Prior
    practice: str  # The outcomes of the game that the starter scripts test themselves on.
    id_heading: str
    games: tuple[SetGame, ...]


def is_safe_id(text: str) -> bool:
    """Whether a text can name a file on any system, and stand between quotes in a script."""
    return bool(re.fullmatch(r"[^\W_]([\w.@-]{0,68}[^\W_])?", text)) and not _DEVICE.match(text)


def dumps(homework: Homework) -> bytes:
    record = {"version": VERSION, **asdict(homework), "seed": str(homework.seed)}
    return (json.dumps(record, indent=1, ensure_ascii=False) + "\n").encode()


def load(folder: Path) -> Homework:
    """The homework that was set in a folder, or a UserError that names the file."""
    with disk.naming_errors(folder / PLACE):
        if not (folder / PLACE).exists():
            raise UserError("no such file. Give the folder that `homework set` wrote.")
        data = disk.read(folder / PLACE)
        try:
            record = json.loads(data)
            if _typed(record, "version", int) <= VERSION:
                return _homework(record)
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            why = f"it has no {error}" if isinstance(error, KeyError) else error
            raise UserError(f"this homework is damaged ({why}). Restore it from a copy.") from None
        raise UserError(
            f"this homework has format version {record['version']}, from a newer rps-tui. "
            "Upgrade rps-tui to use it."
        )


def _homework(record: dict[str, Any]) -> Homework:
    if record["version"] != VERSION or not _typed(record, "seed", str).isdecimal():
        raise ValueError("its version or seed is wrong")
    STUDENTS.check(len(_typed(record, "games", list)))
    games = tuple(map(_game, record["games"]))
    if not games or len({match_key(game.id) for game in games}) < len(games):
        raise ValueError("its students are missing or repeated")
    prior = Prior(**record["prior"])
    if any(not 1 < len(text) <= prior.kmax for text in (game.outcomes for game in games)):
        raise ValueError("a game has too few or too many rounds")
    practice = _outcomes(record, "practice")
    if any(len(game.outcomes) != len(practice) for game in games):
        raise ValueError("its games differ in length")
    return Homework(int(record["seed"]), prior, practice, _typed(record, "id_heading", str), games)


def _game(record: dict[str, Any]) -> SetGame:
    if not is_safe_id(_typed(record, "id", str)):
        raise ValueError("an id cannot name a file")
    fields = record["student"]
    aliases = _typed(fields, "aliases", list)
    student = Student(
        _typed(fields, "roster_id", str),
        _typed(fields, "name", str),
        tuple(_typed({"aliases": alias}, "aliases", str) for alias in aliases),
        _typed(fields, "participant", str),
    )
    if not re.fullmatch(r"\d*", student.participant):
        raise ValueError("a participant is not a number")
    truth = _typed(record, "change", int), _typed(record, "cards", str)
    return SetGame(record["id"], student, _outcomes(record, "outcomes"), *truth)


def _outcomes(record: dict[str, Any], key: str) -> str:
    if not re.fullmatch("[AXB]+", _typed(record, key, str)):
        raise ValueError(f"{key} must be letters A, X and B")
    return record[key]


def _typed(record: dict[str, Any], key: str, kind: type) -> Any:
    """The value of a key, which must be of this type."""
    if type(record[key]) is not kind:
        raise TypeError(f"{key} is of the wrong kind")
    return record[key]
