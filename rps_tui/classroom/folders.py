"""The class files of all a class's folders, as one list of decisions."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from rps_tui.classroom.class_file import ClassFile
from rps_tui.classroom.decisions import Decision, Decisions, Matter, merged, value_of
from rps_tui.classroom.records import Place, relative_path

PRIOR = Matter("prior")


class ClassFiles:
    """Reads every folder's class file. New decisions go to the first, which is the class's own."""

    def __init__(self, folders: Sequence[Path]) -> None:
        different: dict[Path, Path] = {}
        for folder in folders:
            different.setdefault(folder.resolve(), folder)
        self._files = [ClassFile(folder) for folder in different.values()]
        # The files' lists and their sum, as one value, because two threads ask for it.
        self._merged: tuple[list[Decisions], Decisions] = [], {}

    def refresh(self) -> None:
        """Take in others' decisions. Raises a UserError for a file that is damaged at first."""
        for file in self._files:
            file.refresh()

    @property
    def decisions(self) -> Decisions:
        """The latest decision on each matter. It stays the same object until one changes."""
        lists = [file.decisions for file in self._files]
        merged_from, decisions = self._merged
        if lists != merged_from:
            decisions = merged([*lists[:1], *map(self._seen_from_first, self._files[1:])])
            self._merged = lists, decisions
        return decisions

    @property
    def priors(self) -> dict[Path, Mapping[str, float]]:
        """The saved prior of each folder that has one."""
        return {f.folder: prior for f in self._files if (prior := value_of(f.decisions, PRIOR))}

    @property
    def problem(self) -> str | None:
        return next((file.problem for file in self._files if file.problem), None)

    def unsaved_lines(self) -> list[str]:
        """Try once more to save, and return the decisions that are still in no file."""
        if self.problem:
            self.refresh()
        return [line for file in self._files for line in file.unsaved_lines()]

    def save(self, values: Mapping[Matter, Any], folder: Path | None = None) -> None:
        """Save new values, as later than all that are known, even by another computer's clock."""
        self.refresh()
        known = (decision.at + timedelta(microseconds=1) for decision in self.decisions.values())
        at = max([datetime.now(UTC), *known])
        file = next(file for file in self._files if folder in (None, file.folder))
        file.save({matter: Decision(at, value) for matter, value in values.items()})

    def _seen_from_first(self, file: ClassFile) -> Decisions:
        """Return another folder's decisions, with their files named from the first folder."""

        def moved(about: Any) -> Any:
            if not isinstance(about, Place):
                return about
            return about._replace(
                file=relative_path(file.folder / about.file, self._files[0].folder)
            )

        decisions = file.decisions.items()
        return {Matter(s, moved(about)): d for (s, about), d in decisions if s != "added_to"}
