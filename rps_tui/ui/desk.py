"""What the screens share: the game, the prior and the sampler's settings. No Textual, no NumPy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rps_tui.errors import UserError
from rps_tui.game.history import History
from rps_tui.game.session import Session
from rps_tui.inference.prior import Prior, format_number
from rps_tui.inference.settings import Settings
from rps_tui.storage import files, games
from rps_tui.storage.autosave import Autosaver, start_saving_at
from rps_tui.storage.games import GameFile


@dataclass(frozen=True)
class ViewedGame:
    """A game that is only being looked at: the demonstration, a match, a group on the board."""

    game: Session
    back: str  # The screen that Escape returns to.
    longest: Session | None = None  # In a class, the game whose prior serves them all.
    path: Path | None = None


class Lesson:
    def __init__(self, folder: Path, flags: Mapping[str, float], settings: Settings) -> None:
        self.folder, self.settings = folder, settings
        self.history, self.autosaver = History(Session()), Autosaver(folder)
        self.visit: ViewedGame | None = None
        self.unfinished: GameFile | None = None
        self.class_paths: tuple[Path, ...] = (folder,)
        self.opponent = "frequency"
        self.draft: dict[str, str] = {}  # A group being typed in, until it is saved.
        self.news = ""  # For the next screen to show.
        self.tried: Mapping[str, float] | None = None  # The prior as the form has it.
        self.typo: UserError | None = None  # A field of the form that cannot be read.
        self._flags = flags
        self._touched = False
        self._farewell: list[str] = []

    # The game

    @property
    def own(self) -> Session:
        """The game that the observer logs to."""
        return self.history.session

    @property
    def game(self) -> Session:
        return self.visit.game if self.visit else self.own

    def save(self) -> None:
        self._touched, self.unfinished = True, None
        self.autosaver.save(self.own)

    def amend(self, **changes: Any) -> None:
        """A visited game changes in memory only."""
        if self.visit:
            self.visit = replace(self.visit, game=replace(self.visit.game, **changes))
        elif (amended := replace(self.own, **changes)) != self.own:
            self.history.session = amended
            self.save()

    def move_to(self, place: Path) -> None:
        autosaver = start_saving_at(place, self.own)
        self.autosaver.close()
        self.autosaver, self.folder = autosaver, place if place.is_dir() else place.parent

    def new_game(self) -> None:
        self._take(Session(planned=self.own.planned), Autosaver(self.folder))

    def look_for_unfinished(self) -> None:
        self.unfinished = games.unfinished_game(self.folder)

    def open(self, path: Path, group: str | None = None) -> str:
        """Returns the screen that suits what was opened."""
        with files.naming_errors(path):
            if path.suffix.lower() == ".json" and not path.exists():
                if not path.parent.is_dir():
                    raise UserError("its folder does not exist")
                self._take(Session(path.stem), Autosaver(path.absolute().parent, path))
                return "observe"
            is_folder = path.is_dir()
        sources = games.FolderScanner([path]).read() if is_folder else (games.open_file(path),)
        found = [game for source in sources for game in source.games]
        if group is None and (is_folder or len(found) > 1):
            self.open_class([path])
            return "class"
        game = found[0] if group is None else games.only_group(found, group)
        source = next(source for source in sources if game in source.games)
        self.adopt(source, game)
        is_sheet = source.session_bytes is None
        if is_sheet:
            self.news = f"Read {path.name}: {source.summary()}"
        return "analyse" if game.finished or (is_sheet and game.n) else "observe"

    def open_class(self, paths: Sequence[Path]) -> None:
        for path in paths:
            with files.naming_errors(path):
                path.stat()
        self.class_paths = tuple(paths)

    def adopt(self, source: GameFile, game: Session) -> None:
        """Make it the observer's game."""
        if source.session_bytes is None:
            game = replace(game, from_sheet=game.outcomes)
        self._take(game, Autosaver.of(source))
        if game.prior:
            self.tried = self.typo = None

    def close(self) -> list[str]:
        """The lines to print on exit: each game of this run, and where it is."""
        try:
            self._take(Session(), Autosaver(self.folder))
        except UserError:
            self._farewell += [
                f"NOT SAVED ({self.autosaver.problem}). Copy this:",
                self.own.outcomes,
            ]
            self.autosaver.close()
        if typed := self.draft.get("rounds"):
            self._farewell += ["Typed, but not added to the board:", typed]
        return self._farewell

    def _take(self, game: Session, autosaver: Autosaver) -> None:
        """Another game takes the observer's place, but never that of one which is in no file."""
        if self.autosaver.problem:
            self.autosaver.save(self.own)  # One more try.
        if self.autosaver.problem:
            raise UserError("your game is not saved. First choose another place, with ctrl+s")
        if self.autosaver.origin and (self._touched or self.own.n):
            verb = "Saved in" if self._touched else "Unchanged in"
            self._farewell += [f"{verb} {self.autosaver.origin}", self.own.outcomes]
        self.autosaver.close()
        self.history, self.autosaver = History(game), autosaver
        self.visit, self.unfinished, self._touched = None, None, False

    # The prior

    @property
    def measure(self) -> Session:
        """The game whose length and own values the prior follows."""
        return (self.visit and self.visit.longest) or self.game

    def chosen(self, game: Session | None = None) -> Mapping[str, float]:
        """The values that are not left to their defaults."""
        kept = (game or self.measure).prior
        return {**kept, **self._flags} if self.tried is None else self.tried

    def prior(self, game: Session | None = None) -> Prior:
        if self.typo:
            raise self.typo
        return Prior.for_game((game or self.measure).n, self.chosen(game))

    def prior_note(self, game: Session | None = None) -> str:
        """So that a prior which was only tried is not forgotten under a later answer."""
        values = ", ".join(f"{name} = {format_number(v)}" for name, v in self.chosen(game).items())
        return values and f"Prior: {values}"

    def keep_prior(self) -> None:
        if self.visit:
            raise UserError("this game is only being looked at, so its prior cannot be kept")
        self.prior()
        self.amend(prior=dict(self.chosen()))
        self.tried, self._flags = None, {}
