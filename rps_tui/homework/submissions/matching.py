"""Gives each submitted file to its student by the surest `Rule`, or lists it with the cause."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rps_tui.homework.homework_file import SetGame
from rps_tui.homework.roster.spelling import match_key, words
from rps_tui.homework.roster.student import PARTICIPANT, Student
from rps_tui.homework.submissions.labels import Claim, Labels, Rule
from rps_tui.homework.submissions.listing import Submitted
from rps_tui.homework.submissions.uploads import System, Upload, Uploader, split_path

_NOBODY: frozenset[str] = frozenset()


class Handed(NamedTuple):
    """A file that was handed in, with the parts of its path."""

    file: Submitted
    upload: Upload


@dataclass
class SortedFiles:
    by_student: dict[str, list[Handed]] = field(default_factory=lambda: defaultdict(list))
    unmatched: dict[str, str] = field(default_factory=dict)  # Path -> why it is not marked.
    passed_over: list[str] = field(default_factory=list)  # No one student's, and not draws.
    notes: list[str] = field(default_factory=list)  # For the instructor.
    moodle_numbers: dict[str, str] = field(default_factory=dict)  # By id, in this assignment.


@dataclass
class _Bundle:
    """All the files of one uploader, or one file that has none."""

    uploader: Uploader | None
    draws: list[Handed] = field(default_factory=list)  # Those that may hold draws.
    others: list[Handed] = field(default_factory=list)
    written: dict[str, Claim] = field(default_factory=dict)  # Whom each file's own path names.


def sort_files(games: Sequence[SetGame], submitted: Sequence[Submitted]) -> SortedFiles:
    """Give each file to its one student, or list it as unmatched or passed over."""
    labels, found = Labels(games), SortedFiles()
    bundles: dict[Uploader | str, _Bundle] = {}
    for file in submitted:
        upload = split_path(file.path, labels.names)
        bundle = bundles.setdefault(upload.uploader or file.path, _Bundle(upload.uploader))
        (bundle.draws if upload.may_hold_draws else bundle.others).append(Handed(file, upload))
        bundle.written[file.path] = labels.claim(f"{upload.folders}{upload.own}")
    matcher = _Matcher(games, labels, [key for key in bundles if isinstance(key, Uploader)])
    if matcher.is_another_assignment:
        found.notes.append(
            "Most participant numbers in this download are not on the roster, which must be the "
            "worksheet of another assignment. Files were matched by names and ids instead."
        )
    else:
        found.moodle_numbers = {game.id: game.student.participant for game in games}

    claimed: dict[str, list[tuple[Rule, _Bundle]]] = defaultdict(list)
    for bundle in bundles.values():
        rule, students = matcher.claim(bundle)
        if len(students) == 1:
            claimed[min(students)].append((rule, bundle))
        else:
            _leave_out(found, bundle, matcher.why_unmatched(bundle, students))
    for game in games:
        _give(found, game, claimed[game.id])
    found.unmatched = dict(sorted(found.unmatched.items()))
    return found


def _give(found: SortedFiles, game: SetGame, claims: list[tuple[Rule, _Bundle]]) -> None:
    """Give a student the files of the surest rule that finds draws, unless two uploaded them."""
    uploaders: dict[Rule, set[Uploader | None]] = defaultdict(set)
    for rule, bundle in claims:
        if bundle.draws:
            uploaders[rule].add(bundle.uploader)
    surest = min(uploaders, default=max(Rule))
    for rule, bundle in claims:
        if rule > surest and (bundle.uploader or bundle.draws):
            cause = "who has a file that is more surely theirs. Remove the wrong one"
            _leave_out(found, bundle, f"fits {game.student}, {cause}")
        elif len(uploaders[rule] - {None}) > 1:
            cause = "but so does another uploader's file. Remove the wrong one"
            _leave_out(found, bundle, f"fits {game.student}, {cause}")
        else:
            found.by_student[game.id] += bundle.draws + bundle.others
            found.notes += _doubtful_names(game, bundle, rule)
            if bundle.uploader:
                _note_uploader(found, game, bundle.uploader, rule)


def _doubtful_names(game: SetGame, bundle: _Bundle, rule: Rule) -> Iterator[str]:
    """Yield a note for each file whose own name leaves a doubt that it is this student's."""
    surest = min(claim.rule for claim in bundle.written.values())
    for file, _ in bundle.draws:
        named = bundle.written[file.path]
        if rule > Rule.UPLOADERS_NAME and surest >= Rule.NAME_WITHIN:
            yield f"{file.path} was matched to {game.student} by a name or id among other words."
        elif named.rule < Rule.NAME_WITHIN and game.id not in named.students:
            yield f"{file.path} is named after another student, but {game.student} uploaded it."


def _note_uploader(found: SortedFiles, game: SetGame, uploader: Uploader, rule: Rule) -> None:
    if uploader.system == "Moodle":
        found.moodle_numbers[game.id] = uploader.number
    if rule > Rule.UPLOADERS_NAME and _has_name(uploader):
        found.notes.append(
            f"The uploader {uploader.name} is not on the roster under that name, "
            f"and was matched to {game.student} by a file's name."
        )


def _leave_out(found: SortedFiles, bundle: _Bundle, cause: str) -> None:
    found.unmatched |= {file.path: cause for file, _ in bundle.draws}
    found.passed_over += [file.path for file, _ in bundle.others]


class _Matcher:
    """Finds whom each bundle of one download fits."""

    def __init__(self, games: Sequence[SetGame], labels: Labels, uploaders: list[Uploader]) -> None:
        self._students, self._labels = {game.id: game.student for game in games}, labels
        self._participants = {game.student.participant: frozenset([game.id]) for game in games}
        systems = {uploader.system for uploader in uploaders}
        # If the roster has the uploaders' numbers, a stranger is none of the students with one.
        # One number may fit by chance, so half must.
        fitting = len(list(filter(self._by_number, uploaders)))
        numbered = 2 * fitting >= len(uploaders)
        self._no_stranger = {
            game.id for game in games if numbered and _has_number(game.student, systems)
        }
        self.is_another_assignment = (
            any(self._participants) and "Moodle" in systems and not numbered
        )
        if self.is_another_assignment:
            self._participants = {}
        self._known = _NOBODY.union(
            *map(self._by_number, uploaders), *map(self._by_name, uploaders)
        )

    def claim(self, bundle: _Bundle) -> Claim:
        """Whom a bundle fits. The system's word on who uploaded it comes before any file's name."""
        uploader, written = bundle.uploader, _NOBODY
        for file, _ in bundle.draws or bundle.others:
            claim = bundle.written[file.path]
            written |= claim.students
        if uploader is None:
            return claim
        named = self._by_name(uploader)
        if numbered := self._by_number(uploader):
            return Claim(Rule.UPLOADERS_NUMBER, numbered & named or numbered | named)
        named, written = named - self._no_stranger, written - self._no_stranger
        if named & written or not written:
            return Claim(Rule.UPLOADERS_NAME, named & written or named)
        # The uploader may be on the roster under a longer or a shorter name.
        alike = self._most_alike(uploader, written)
        if named:
            return Claim(Rule.UPLOADERS_NAME, named | written & alike)
        return Claim(Rule.DRAWS_ID, written | alike)

    def why_unmatched(self, bundle: _Bundle, students: frozenset[str]) -> str:
        fits = " and ".join(str(self._students[each]) for each in sorted(students)[:4])
        if students:
            return f"fits {fits}"
        if uploader := bundle.uploader:
            who = f"{uploader.name} ({uploader.number})".removesuffix(" ()")
            return f"was uploaded by {who}, who is not on the roster"
        return "fits nobody on the roster"

    def _by_number(self, uploader: Uploader) -> frozenset[str]:
        """The students of an uploader's number, for which Blackboard has the username."""
        if uploader.system == "Moodle":
            return self._participants.get(uploader.number, _NOBODY)
        return self._labels.owners(uploader.number) if uploader.number else self._by_name(uploader)

    def _by_name(self, uploader: Uploader) -> frozenset[str]:
        """The students of an uploader's name, which in Blackboard may follow part of a title."""
        parts = uploader.name.split("_")
        tails = (self._labels.owners("_".join(parts[at:])) for at in range(len(parts)))
        return next(filter(None, tails), _NOBODY)

    def _most_alike(self, uploader: Uploader, written: frozenset[str]) -> frozenset[str]:
        """The students with most of their name in an uploader's, but for other known uploaders."""
        key = match_key(uploader.name) if _has_name(uploader) else ""
        letters = {
            each: sum(len(word) for word in words(self._students[each].name) if word in key)
            for each in self._students.keys() - self._known | written | self._by_name(uploader)
        }
        most = max(2, *letters.values())
        return frozenset(each for each in letters if letters[each] == most)


def _has_number(student: Student, systems: Container[System]) -> bool:
    """Whether the roster may hold the number, or the username, that a system gives a student."""
    if "Blackboard" in systems:
        return student.roster_id != student.name
    return (student.participant or student.roster_id).isdecimal()


def _has_name(uploader: Uploader) -> bool:
    """False under anonymous marking, where each uploader is "Participant"."""
    return not PARTICIPANT.fullmatch(f"{uploader.name} 1")
