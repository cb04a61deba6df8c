"""The game that the Prior and Analysis screens show, and where its prior and truth are kept."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from rps_tui.errors import UserError
from rps_tui.game.session import Session, Truth
from rps_tui.inference.prior import Prior, with_defaults
from rps_tui.sheets.opening import NO_OPTIONS
from rps_tui.ui.lesson.game_log import GameLog

if TYPE_CHECKING:  # The observer screen starts sooner without the class.
    from rps_tui.classroom.classroom import Classroom
    from rps_tui.classroom.groups import ClassState, Group, GroupId


@dataclass
class PriorTrial:
    """Prior values from flags or the Prior screen. They apply to any single game until saved."""

    flags: Mapping[str, float]
    typed: Mapping[str, float] | None = None


class ViewedGame:
    """A game in no file, such as the demonstration or a match. Changes stay in memory."""

    path: Path | None = None
    options = NO_OPTIONS  # How that file was read...
    notes: Sequence[str] = ()  # ...and what the reader assumed.
    # Its class and its id there. None until the instructor has pooled the class.
    in_class: "tuple[ClassState, GroupId] | None" = None

    def __init__(self, trial: PriorTrial, session: Session, back: str | None = None) -> None:
        self.back = back  # The screen that Escape returns to.
        self.name_in_file = session.name
        self._trial, self._session = trial, session

    @property
    def session(self) -> Session:
        return self._session

    @property
    def lengths(self) -> tuple[int, int]:
        """The rounds that the prior's defaults follow, and the rounds that kmax must cover."""
        return self.session.n, self.session.n

    @property
    def chosen_prior(self) -> Mapping[str, float]:
        """The values that are not left to their defaults."""
        typed = self._trial.typed
        return {**self.session.prior, **self._trial.flags} if typed is None else typed

    def prior_defaults(self, chosen: Mapping[str, float]) -> dict[str, float]:
        """All five values, given the chosen ones."""
        return with_defaults(self.session.n, chosen)

    def prior(self) -> Prior:
        return Prior.for_game(self.session.n, self.chosen_prior)

    def set_prior(self, chosen: Mapping[str, float]) -> None:
        self._trial.typed = chosen

    def change_prior_to(self, prior: Prior) -> None:
        """Switch to this prior. Values that do not change go on following their defaults."""
        old, new = asdict(self.prior()), asdict(prior)
        changed = {name for name in new if new[name] != old[name]}
        if "m" in changed:
            changed.add("v")  # Left to its default, v would follow m.
        self.set_prior({**self.chosen_prior, **{name: new[name] for name in changed}})

    def keep_prior(self) -> Path | None:
        """Save the prior, and return the file that holds it."""
        raise UserError("this game is in no file, so its prior cannot be kept")

    def set_truth(self, truth: Truth) -> None:
        self._session = replace(self._session, truth=truth)


class LoggedGame(ViewedGame):
    """The observer's own game. Its truth is saved at once, and its prior on request."""

    def __init__(self, trial: PriorTrial, log: GameLog) -> None:
        super().__init__(trial, log.session)
        self._log, self.notes, self.options = log, log.notes, log.options

    @property
    def session(self) -> Session:
        return self._log.session

    @property
    def path(self) -> Path | None:  # type: ignore[override]
        return self._log.autosaver.origin

    def keep_prior(self) -> Path | None:
        self.prior()  # Raises if it is not valid.
        self._log.amend(prior=dict(self.chosen_prior))
        self._trial.flags, self._trial.typed = {}, None
        return self._log.autosaver.path

    def set_truth(self, truth: Truth) -> None:
        self._log.amend(truth=truth)


class ViewedGroup(ViewedGame):
    """A class's group as it was when picked. Its prior and truth are saved in the class file."""

    def __init__(self, classroom: "Classroom", group_id: "GroupId | None", pooled: bool) -> None:
        group = classroom.group(group_id) if group_id else None
        super().__init__(
            PriorTrial({}), _without_hidden_truth(group) if group else Session(), "class"
        )
        self.classroom, self.group_id = classroom, group_id
        if group:
            self.path, self.notes = group.path, group.notes
            self.name_in_file = classroom.record(group.id).game.name
            self.options = classroom.options_for(group.path) if group.path else NO_OPTIONS
            self.in_class = (classroom.state, group.id) if pooled else None

    @property
    def lengths(self) -> tuple[int, int]:
        prior = self.classroom.class_prior
        return prior.median_length, prior.longest_length

    @property
    def chosen_prior(self) -> Mapping[str, float]:
        return self.classroom.class_prior.chosen

    def prior_defaults(self, chosen: Mapping[str, float]) -> dict[str, float]:
        return self.classroom.class_prior.with_defaults(chosen)

    def prior(self) -> Prior:
        return self.classroom.prior(self.group_id)

    def set_prior(self, chosen: Mapping[str, float]) -> None:
        self.classroom.set_prior(chosen)

    def keep_prior(self) -> Path | None:
        from rps_tui.classroom.storage import class_file

        self.classroom.set_prior(self.chosen_prior)
        if self.classroom.problem:
            raise UserError(self.classroom.problem)
        return self.classroom.folder / class_file.NAME if self.chosen_prior else None

    def set_truth(self, truth: Truth) -> None:
        assert self.group_id
        self.classroom.set_truth(self.group_id, truth)
        super().set_truth(truth)


def _without_hidden_truth(group: "Group") -> Session:
    """Return a group's session. What its players told waits for the reveal, as on the board."""
    truth = group.session.truth
    if group.revealed or truth is None or truth.theta1:  # Only a simulated truth has thetas.
        return group.session
    return replace(group.session, truth=group.entered if group.entered != Truth() else None)
