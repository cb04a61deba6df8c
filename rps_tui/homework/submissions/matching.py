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


class HandedIn(NamedTuple):
    """A file that was handed in, with the parts of its path."""

    file: Submitted
    upload: Upload


@dataclass
class SortedFiles:
    by_student: dict[str, list[HandedIn]] = field(default_factory=lambda: defaultdict(list))
    unmatched: dict[str, str] = field(default_factory=dict)  # Path -> why it is not marked.
    skipped: list[str] = field(default_factory=list)  # Files without draws that have no owner.
    notes: list[str] = field(default_factory=list)  # For the instructor.
    moodle_numbers: dict[str, str] = field(default_factory=dict)  # By id, in this assignment.


@dataclass
class _Bundle:
    """All the files of one uploader, or one file that has none."""

    uploader: Uploader | None
    draws: list[HandedIn] = field(default_factory=list)  # Those that may hold draws.
    others: list[HandedIn] = field(default_factory=list)
    path_claims: dict[str, Claim] = field(default_factory=dict)  # Whom each path names.


def sort_files(games: Sequence[SetGame], submitted: Sequence[Submitted]) -> SortedFiles:
    """Give each file to its one student, or list it as unmatched or skipped."""
    labels, found = Labels(games), SortedFiles()
    bundles: dict[Uploader | str, _Bundle] = {}
    for file in submitted:
        upload = split_path(file.path, labels.names)
        bundle = bundles.setdefault(upload.uploader or file.path, _Bundle(upload.uploader))
        (bundle.draws if upload.may_hold_draws else bundle.others).append(HandedIn(file, upload))
        bundle.path_claims[file.path] = labels.claim(f"{upload.folders}{upload.own_path}")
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
    """Give a student their files, from all the bundles that claim them.

    Only the surest rule that finds draws counts: "draws-7301.csv" wins over "Ann Lee.csv". If two
    uploaders claim the student by that rule, neither is believed.
    """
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
    surest = min(claim.rule for claim in bundle.path_claims.values())
    for file, _ in bundle.draws:
        named = bundle.path_claims[file.path]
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
    found.skipped += [file.path for file, _ in bundle.others]


class _Matcher:
    """Finds whom each bundle of one download fits."""

    def __init__(self, games: Sequence[SetGame], labels: Labels, uploaders: list[Uploader]) -> None:
        self._students, self._labels = {game.id: game.student for game in games}, labels
        self._participants = {game.student.participant: frozenset([game.id]) for game in games}
        systems = {uploader.system for uploader in uploaders}
        # If the roster has the uploaders' numbers, an uploader with another number cannot be any
        # student who has one. One number may fit by chance, so we need half of them to fit.
        fitting = len(list(filter(self._by_number, uploaders)))
        has_numbers = 2 * fitting >= len(uploaders)
        self._known_by_number = {
            game.id for game in games if has_numbers and _has_number(game.student, systems)
        }
        self.is_another_assignment = (
            any(self._participants) and "Moodle" in systems and not has_numbers
        )
        if self.is_another_assignment:
            self._participants = {}
        self._known = _NOBODY.union(
            *map(self._by_number, uploaders), *map(self._by_name, uploaders)
        )

    def claim(self, bundle: _Bundle) -> Claim:
        """The students whom a bundle fits. Who uploaded it counts for more than any file's name."""
        uploader, in_paths = bundle.uploader, _NOBODY
        for file, _ in bundle.draws or bundle.others:
            claim = bundle.path_claims[file.path]
            in_paths |= claim.students
        if uploader is None:
            return claim
        named = self._by_name(uploader)
        if numbered := self._by_number(uploader):
            return Claim(Rule.UPLOADERS_NUMBER, numbered & named or numbered | named)
        named, in_paths = named - self._known_by_number, in_paths - self._known_by_number
        if named & in_paths or not in_paths:
            return Claim(Rule.UPLOADERS_NAME, named & in_paths or named)
        # The uploader may be on the roster under a longer or a shorter name.
        alike = self._most_alike(uploader, in_paths)
        if named:
            return Claim(Rule.UPLOADERS_NAME, named | in_paths & alike)
        return Claim(Rule.DRAWS_ID, in_paths | alike)

    def why_unmatched(self, bundle: _Bundle, students: frozenset[str]) -> str:
        fits = " and ".join(str(self._students[each]) for each in sorted(students)[:4])
        if students:
            return f"fits {fits}"
        if uploader := bundle.uploader:
            who = f"{uploader.name} ({uploader.number})".removesuffix(" ()")
            return f"was uploaded by {who}, who is not on the roster"
        return "fits nobody on the roster"

    def _by_number(self, uploader: Uploader) -> frozenset[str]:
        """The students who have an uploader's number. Blackboard gives a username in its place."""
        if uploader.system == "Moodle":
            return self._participants.get(uploader.number, _NOBODY)
        return self._labels.owners(uploader.number) if uploader.number else self._by_name(uploader)

    def _by_name(self, uploader: Uploader) -> frozenset[str]:
        """The students who have an uploader's name.

        Blackboard may put part of the title first, so for "3_nreed" we also try "nreed".
        """
        parts = uploader.name.split("_")
        tails = (self._labels.owners("_".join(parts[at:])) for at in range(len(parts)))
        return next(filter(None, tails), _NOBODY)

    def _most_alike(self, uploader: Uploader, in_paths: frozenset[str]) -> frozenset[str]:
        """The students whose names share the most letters, in whole words, with an uploader's.

        The uploader "Nina Reed" is most like "Nina Maria Reed". Students who are known to be other
        uploaders are left out, unless a file names them.
        """
        key = match_key(uploader.name) if _has_name(uploader) else ""
        letters = {
            each: sum(len(word) for word in words(self._students[each].name) if word in key)
            for each in self._students.keys() - self._known | in_paths | self._by_name(uploader)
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
