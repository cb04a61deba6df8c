"""The class files of all a class's folders, as one list of decisions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from rps_tui.classroom.decisions import ADDED_TO, PRIOR, AnyDecision, Decisions
from rps_tui.classroom.reading.records import Place, relative_path
from rps_tui.classroom.storage.class_file import ClassFile

_INSTANT = timedelta(microseconds=1)


class ClassFiles:
    """Reads every folder's class file. New decisions go to the first, which is the class's own."""

    def __init__(self, folders: Sequence[Path]) -> None:
        different: dict[Path, Path] = {}
        for folder in folders:
            different.setdefault(folder.resolve(), folder)
        self._files = [ClassFile(folder) for folder in different.values()]
        # The files' lists and their sum, as one value, because two threads ask for it.
        self._merged: tuple[list[Decisions], Decisions] = [], Decisions()

    def refresh(self) -> None:
        """Take in others' decisions. Raises a UserError as `ClassFile.refresh` does."""
        for file in self._files:
            file.refresh()

    @property
    def decisions(self) -> Decisions:
        """All the folders' decisions, merged. It stays the same object until one changes."""
        lists = [file.decisions for file in self._files]
        merged_from, decisions = self._merged
        if lists != merged_from:
            decisions = Decisions(*lists[:1], *map(self._seen_from_first, self._files[1:]))
            self._merged = lists, decisions
        return decisions

    @property
    def priors(self) -> dict[Path, Mapping[str, float]]:
        """The saved prior of each folder that has one."""
        return {f.folder: prior for f in self._files if (prior := f.decisions.value(PRIOR, None))}

    @property
    def problem(self) -> str | None:
        return next((file.problem for file in self._files if file.problem), None)

    def unsaved_lines(self) -> list[str]:
        """Try once more to save, and return the decisions that are still in no file."""
        if self.problem:
            self.refresh()
        return [line for file in self._files for line in file.unsaved_lines()]

    def save(self, new: Sequence[AnyDecision], folder: Path | None = None) -> None:
        """Save decisions as later than all that are known, even by another computer's clock.

        Undoing saves old decisions again. They keep their order, and come after the new ones.
        """
        self.refresh()
        now = max([datetime.now(UTC), *(decision.at + _INSTANT for decision in self.decisions)])
        times = {at: now + i * _INSTANT for i, at in enumerate(sorted({each.at for each in new}))}
        file = next(file for file in self._files if folder in (None, file.folder))
        file.save(replace(decision, at=times[decision.at]) for decision in new)

    def _seen_from_first(self, file: ClassFile) -> Iterator[AnyDecision]:
        """Yield another folder's decisions, with their files named from the first folder."""
        for decision in file.decisions:
            if not isinstance(place := decision.about, Place):
                yield decision
            elif decision.setting is not ADDED_TO:
                path = relative_path(file.folder / place.file, self._files[0].folder)
                yield replace(decision, about=place._replace(file=path))
