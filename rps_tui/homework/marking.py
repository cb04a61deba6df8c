"""Marks each student: chooses one of their files, and checks its draws."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby
from typing import Literal

from rps_tui.analysis.fitting import fit
from rps_tui.errors import UserError
from rps_tui.homework.checking import advice
from rps_tui.homework.checking.check import LEAST_ESS, Check, check
from rps_tui.homework.checking.mistakes import Mistake
from rps_tui.homework.draws.reader import StudentDraws, read_draws
from rps_tui.homework.games import distance
from rps_tui.homework.homework_file import Homework, SetGame
from rps_tui.homework.submissions.labels import Labels
from rps_tui.homework.submissions.matching import HandedIn
from rps_tui.inference.exact import Posterior
from rps_tui.wording import natural_order, sentence

MarkResult = Literal["agrees", "disagrees", "too few", "unreadable", "missing"]
RESULTS: tuple[MarkResult, ...] = ("agrees", "disagrees", "too few", "unreadable", "missing")

MOST_FILES_TRIED = 10  # For one student.
_FEWEST_DRAWS = 10  # Fewer numbers in a small text file are a time or a grade, not draws.
_PRACTICE = ""  # Stands for the practice game among the students' ids, none of which is empty.


@dataclass(frozen=True)
class Mark:
    """One student's result."""

    game: SetGame
    result: MarkResult
    finding: str  # For the student too, so it names nobody.
    file: str | None = None
    check: Check | None = None
    fits_game_of: str | None = None  # The id of another student, if the draws fit their game.
    not_marked: tuple[str, ...] = ()  # This student's other files that may hold draws.
    skipped: tuple[str, ...] = ()  # This student's files that hold none.
    tied: tuple["Mark", ...] = ()  # The marks of other files that have the same time.
    notes: tuple[str, ...] = ()  # What was assumed or skipped in reading the file.

    @property
    def mistake(self) -> Mistake | None:
        return self.check.mistake if self.check else None

    @property
    def advice(self) -> str | None:
        """What the student should do next, or None if their draws agree."""
        if self.check:
            return self.check.advice
        return f"Hand in the file that the starter script saves, as draws-{self.game.id}.csv."

    @property
    def tie(self) -> str:
        """A sentence for the instructor about files with the same time as the marked one, or ""."""
        others = ", ".join(f"{mark.file} ({mark.result})" for mark in self.tied)
        return others and f"The same time as {others}. The last by name was marked."


def commonest_mistakes(marks: Sequence[Mark]) -> list[tuple[Mistake, int]]:
    """Each mistake that was named, with its number of students, commonest first."""
    return Counter(mark.mistake for mark in marks if mark.mistake).most_common()


class Marker:
    """Marks students one at a time, with the exact answers to all the games at hand."""

    def __init__(self, homework: Homework) -> None:
        self._homework, self._labels = homework, Labels(homework.games)

    @cached_property
    def models(self) -> dict[str, Posterior]:
        """The exact posterior of each game, by its student's id."""
        outcomes = {game.id: game.outcomes for game in self._homework.games}
        outcomes[_PRACTICE] = self._homework.practice
        return {owner: fit(text, self._homework.prior) for owner, text in outcomes.items()}

    def mark(self, game: SetGame, handed: Sequence[HandedIn]) -> Mark:
        """Choose one of a student's files and mark it.

        The files are tried in the order of `_rank`, until one holds draws for the student's game.
        Of files with the same time, the last by name is marked, and the others' results are kept.
        """
        waiting = [each for each in handed if each.upload.may_hold_draws]
        waiting.sort(key=lambda each: natural_order(each.file.path.rpartition(".")[0]))
        waiting = sorted(waiting, key=partial(self._rank, game))[::-1]
        tried = self._try_in_order(game, waiting[:MOST_FILES_TRIED])
        marks = list(filter(None, tried.values()))
        nothing = Mark(game, "missing", "No file of draws was found.")
        best = max(marks, key=lambda m: (_holds_own_draws(m), bool(m.check)), default=nothing)
        # A note beside the marked file must not be reported as more draws.
        for each in waiting[:MOST_FILES_TRIED]:
            if each.file.path not in tried and each.upload.may_be_note(0):
                tried[each.file.path] = self._mark_file(game, each)
        kept = [file.path for file, _ in waiting if tried.get(file.path, True)]
        return replace(
            best,
            fits_game_of=best.fits_game_of or None,
            not_marked=tuple(path for path in kept if path != best.file),
            skipped=tuple(file.path for file, _ in handed if file.path not in kept),
            tied=tuple(mark for mark in filter(_holds_own_draws, marks) if mark is not best),
        )

    def _try_in_order(self, game: SetGame, files: Sequence[HandedIn]) -> dict[str, Mark | None]:
        """Mark files, by their paths, until one holds draws for the student's game."""
        tried: dict[str, Mark | None] = {}
        for _, same_time in groupby(files, partial(self._rank, game)):
            tried |= {each.file.path: self._mark_file(game, each) for each in same_time}
            if any(map(_holds_own_draws, filter(None, tried.values()))):
                break
        return tried

    def _rank(self, game: SetGame, handed: HandedIn) -> tuple[int, ...]:
        """A sorting key that is highest for the file to mark.

        A file without "practice" in its name comes first, then one named as the starter script
        names it, and then the newest.
        """
        own = handed.upload.own_path
        # It is counted, because the assignment's own title may put it in every file's name.
        practice = own.stem.lower().count("practice")
        as_saved = self._labels.is_starters_name(own, game)
        return -practice, as_saved, handed.upload.order, *handed.file.modified

    def _mark_file(self, game: SetGame, handed: HandedIn) -> Mark | None:
        """The mark for one file, or None if it is the game under another name, or only a note."""
        file, is_note = handed.file, False
        try:
            data = file.read()
            is_note = handed.upload.may_be_note(len(data))
            if b"outcome" in data[:40].partition(b"\n")[0]:
                return None
            draws = read_draws(data)
        except UserError as error:
            return None if is_note else Mark(game, "unreadable", sentence(str(error)), file.path)
        if is_note and draws.k.size < _FEWEST_DRAWS:
            return None
        found, other_id = check(self.models[game.id], draws.k, draws.theta, draws.numbered), None
        if (
            found.result == "disagrees"
            and (other_id := self._other_game(game, draws, found)) is not None
        ):
            which = "the practice game" if other_id == _PRACTICE else "a different game"
            finding = f"These draws fit {which}, not yours."
            found = replace(found, finding=finding, mistake=None, advice=advice.OWN_GAME)
        return Mark(
            game, found.result, found.finding, file.path, found, other_id, notes=draws.notes
        )

    def _other_game(self, game: SetGame, draws: StudentDraws, found: Check) -> str | None:
        """The id of another student whose game the draws agree with, `_PRACTICE`, or None."""
        nearest = min(self.models, key=lambda id_: distance(self.models[id_].k_pmf, found.k_pmf))
        if nearest != game.id and check(self.models[nearest], draws.k, {}).result == "agrees":
            return nearest
        return None


def _holds_own_draws(mark: Mark) -> bool:
    """False for practice draws, and for a file too short to be judged, such as a summary."""
    enough = mark.check is not None and mark.check.diagnostics.draws >= LEAST_ESS
    return enough and mark.fits_game_of != _PRACTICE
