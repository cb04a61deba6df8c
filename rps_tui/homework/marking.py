"""Marks a class: sorts its files by student, and checks each student's draws."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Literal

from rps_tui.analysis.fitting import fit
from rps_tui.errors import UserError
from rps_tui.homework.check import Check, check
from rps_tui.homework.draws import StudentDraws, read_draws
from rps_tui.homework.games import distance
from rps_tui.homework.homework_file import Homework, SetGame
from rps_tui.homework.matching import Matcher, may_hold_draws, upload_number, uploader
from rps_tui.homework.mistakes import Mistake
from rps_tui.homework.submissions import Submitted
from rps_tui.inference.exact import Posterior
from rps_tui.wording import natural_order, sentence

Result = Literal["agrees", "disagrees", "too few", "unreadable", "missing"]
RESULTS: tuple[Result, ...] = ("agrees", "disagrees", "too few", "unreadable", "missing")

MOST_FILES_TRIED = 10  # For one student.
_PRACTICE = ""  # Stands for the practice game among the students' ids, none of which is empty.
_FEWEST_DRAWS = 4  # A file with fewer numbers than this is more likely a note.


@dataclass(frozen=True)
class Mark:
    game: SetGame
    result: Result
    finding: str  # For the student too, so it names nobody.
    file: str | None = None
    check: Check | None = None
    fits: str | None = None  # The id of another student, whose game these draws agree with.
    not_marked: tuple[str, ...] = ()  # This student's other files that may hold draws.
    passed_over: tuple[str, ...] = ()  # This student's files that hold none.
    tied: tuple["Mark", ...] = ()  # Of other files of draws with the same time as this one.
    notes: tuple[str, ...] = ()  # What the reader assumed.

    @property
    def mistake(self) -> Mistake | None:
        return self.check.mistake if self.check else None

    @property
    def tie(self) -> str:
        """For the instructor: which files could as well have been marked, with their results."""
        others = ", ".join(f"{mark.file} ({mark.result})" for mark in self.tied)
        return others and f"The same time as {others}. The last by name was marked."


@dataclass
class SortedFiles:
    by_student: dict[str, list[Submitted]] = field(default_factory=dict)
    unmatched: dict[str, set[str]] = field(default_factory=dict)  # The ids that each path fits.
    passed_over: list[str] = field(default_factory=list)  # No one student's, and not draws.


def sort_files(homework: Homework, submitted: Sequence[Submitted]) -> SortedFiles:
    """Give each file to its one student, or list it as unmatched or passed over."""
    matcher, found = Matcher(homework.games), SortedFiles()
    fits = [(file, matcher.students(file.path)) for file in submitted]
    uploaders: dict[str, set[str]] = {}
    for file, students in fits:
        if len(students) == 1 and may_hold_draws(file.path) and (number := uploader(file.path)):
            uploaders.setdefault(min(students), set()).add(number)
    labels = {game.id: game.student.labels() for game in homework.games}

    def is_in_doubt(path: str, student: str) -> bool:
        """Whether several uploaders fit the student, and the roster lacks this one's number."""
        return len(uploaders.get(student, ())) > 1 and uploader(path) not in labels[student]

    for file, students in fits:
        if len(students) == 1 and not is_in_doubt(file.path, min(students)):
            found.by_student.setdefault(min(students), []).append(file)
        elif may_hold_draws(file.path):
            found.unmatched[file.path] = students
        else:
            found.passed_over.append(file.path)
    return found


def commonest_mistakes(marks: Sequence[Mark]) -> list[tuple[Mistake, int]]:
    """Each mistake that was named, with its number of students, commonest first."""
    return Counter(mark.mistake for mark in marks if mark.mistake).most_common()


class Marker:
    """Marks students one at a time, with the exact answers to all the games at hand."""

    def __init__(self, homework: Homework) -> None:
        self._homework = homework

    @cached_property
    def models(self) -> dict[str, Posterior]:
        """The exact posterior of each game, by its student's id."""
        outcomes = {game.id: game.outcomes for game in self._homework.games}
        outcomes[_PRACTICE] = self._homework.practice
        return {owner: fit(text, self._homework.prior) for owner, text in outcomes.items()}

    def mark(self, game: SetGame, submitted: Sequence[Submitted]) -> Mark:
        """Mark the newest file that holds draws. If none does, say what is wrong with one.

        Of files with the same time the last by name is marked, and the others' results are kept.
        """
        passed_over = [file.path for file in submitted if not may_hold_draws(file.path)]
        newest_first = sorted(
            (file for file in submitted if may_hold_draws(file.path)),
            key=lambda file: (_time(file), natural_order(file.path.rpartition(".")[0])),
            reverse=True,
        )
        tried: list[Mark] = []
        for _, same_time in groupby(newest_first[:MOST_FILES_TRIED], _time):
            for file in same_time:
                if mark := self._mark_file(game, file):
                    tried.append(mark)
                else:
                    passed_over.append(file.path)
            if any(map(_holds_own_draws, tried)):
                break
        nothing = Mark(game, "missing", "No file of draws was found.")
        best = max(
            tried, key=lambda mark: (_holds_own_draws(mark), bool(mark.check)), default=nothing
        )
        accounted = {best.file, *passed_over}
        return replace(
            best,
            fits=best.fits or None,
            not_marked=tuple(file.path for file in newest_first if file.path not in accounted),
            passed_over=tuple(passed_over),
            tied=tuple(mark for mark in tried if mark is not best and _holds_own_draws(mark)),
        )

    def _mark_file(self, game: SetGame, file: Submitted) -> Mark | None:
        """The mark for one file, or None if it is the game under another name."""
        try:
            data = file.read()
            if b"outcome" in data[:40].partition(b"\n")[0]:
                return None
            draws = read_draws(data)
        except UserError as error:
            return Mark(game, "unreadable", sentence(str(error)), file.path)
        found, fits = check(self.models[game.id], draws.k, draws.theta), None
        if (
            found.result == "disagrees"
            and (fits := self._other_game(game, draws, found)) is not None
        ):
            which = "the practice game" if fits == _PRACTICE else "a different game"
            finding = f"These draws fit {which}. Run the sampler on your own, and save those draws."
            found = replace(found, finding=finding, mistake=None)
        return Mark(game, found.result, found.finding, file.path, found, fits, notes=draws.notes)

    def _other_game(self, game: SetGame, draws: StudentDraws, found: Check) -> str | None:
        """The owner of the game that is nearest to the draws, if it is another's and they agree."""
        nearest = min(self.models, key=lambda id_: distance(self.models[id_].k_pmf, found.k_pmf))
        if nearest != game.id and check(self.models[nearest], draws.k, {}).result == "agrees":
            return nearest
        return None


def _time(file: Submitted) -> tuple[int, ...]:
    """A sorting key that puts older files first."""
    return upload_number(file.path), *file.modified


def _holds_own_draws(mark: Mark) -> bool:
    enough = mark.check is not None and mark.check.diagnostics.draws >= _FEWEST_DRAWS
    return enough and mark.fits != _PRACTICE
