"""Marks a class: sorts its files by student, and checks each student's draws."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from rps_tui.analysis.check import Check, check
from rps_tui.analysis.fitting import fit
from rps_tui.analysis.mistakes import Mistake
from rps_tui.errors import UserError
from rps_tui.homework.games import distance
from rps_tui.homework.matching import Matcher, may_hold_draws, upload_number
from rps_tui.inference.exact import Posterior
from rps_tui.storage.draws import StudentDraws, read_draws
from rps_tui.storage.homework_file import Homework, SetGame
from rps_tui.storage.submissions import Submitted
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
    notes: tuple[str, ...] = ()  # What the reader assumed.

    @property
    def mistake(self) -> Mistake | None:
        return self.check.mistake if self.check else None


@dataclass
class SortedFiles:
    by_student: dict[str, list[Submitted]] = field(default_factory=dict)
    # Both give the ids that each path fits.
    unmatched: dict[str, set[str]] = field(default_factory=dict)
    passed_over: dict[str, set[str]] = field(default_factory=dict)


def sort_files(homework: Homework, submitted: Sequence[Submitted]) -> SortedFiles:
    """Give each file to its one student, or list it as unmatched or passed over."""
    matcher, found = Matcher(homework.games), SortedFiles()
    for file in submitted:
        students = matcher.students(file.path)
        if not may_hold_draws(file.path):
            found.passed_over[file.path] = students
        elif len(students) == 1:
            found.by_student.setdefault(min(students), []).append(file)
        else:
            found.unmatched[file.path] = students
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
        """Mark the newest file that holds draws. If none does, say what is wrong with one."""
        newest_first = sorted(submitted, key=_age, reverse=True)
        tried = []
        for file in newest_first[:MOST_FILES_TRIED]:
            if mark := self._mark_file(game, file):
                tried.append(mark)
                if _holds_own_draws(mark):
                    break
        if not tried:
            return Mark(game, "missing", "No file of draws was found.")
        best = max(tried, key=lambda mark: (_holds_own_draws(mark), mark.check is not None))
        others = tuple(file.path for file in newest_first if file.path != best.file)
        return replace(best, fits=best.fits or None, not_marked=others)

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


def _age(file: Submitted) -> tuple[object, ...]:
    """A sorting key that puts older files first."""
    return upload_number(file.path), file.modified, natural_order(file.path.rpartition(".")[0])


def _holds_own_draws(mark: Mark) -> bool:
    enough = mark.check is not None and mark.check.diagnostics.draws >= _FEWEST_DRAWS
    return enough and mark.fits != _PRACTICE
