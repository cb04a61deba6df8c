"""A student's way through the tour. It is saved at every change, so it can be left and resumed."""

from pathlib import Path

import numpy as np

from rps_tui import parsing
from rps_tui.errors import UserError
from rps_tui.files import disk, samples
from rps_tui.game.match import RiggedMatch
from rps_tui.game.session import DEALS, Truth
from rps_tui.ui.lesson.state import Lesson
from rps_tui.ui.tour import progress
from rps_tui.ui.tour.progress import Progress
from rps_tui.ui.tour.steps import FEWEST_ROUNDS, NEVER, ROUNDS, STEPS, Step


class Tour:
    """Keeps its progress, the student's game and a copy of the sample class in `folder`."""

    def __init__(self, lesson: Lesson, folder: Path) -> None:
        self._lesson, self._folder = lesson, folder
        self._game_path = folder / "your-game.json"
        self.progress = progress.load(folder / "progress.json")
        if self.progress.step not in range(len(STEPS)):
            self.progress = Progress()
        self.match = self._match()

    @property
    def step(self) -> Step:
        return STEPS[self.progress.step]

    def begin(self, again: bool) -> None:
        """Set the lesson up for the saved step or, with `again`, for the first."""
        lesson, game = self._lesson, self._game_path
        if again:
            self.progress = Progress()
            self.match = self._match()
        self._save()
        with disk.naming_errors(game):
            if again and game.exists():
                kept = game.rename(next(disk.unused_paths(self._folder, "earlier-game", ".json")))
                lesson.exit_lines.append(f"Your earlier game is in {kept}")
            game.unlink(missing_ok=True)  # It is made again from the saved moves.
        samples.copy_to(self._folder / "samples", force=True)
        lesson.open_class([self._folder / "samples" / "class"])
        lesson.open(game)
        lesson.log.amend(name="Your game", outcomes=self.match.outcomes, truth=self._truth())
        lesson.viewed.set_prior(self.progress.prior)
        lesson.secret_shown = True
        lesson.verdict_hidden = self.progress.step <= _index("verdict")

    def play(self, move: str) -> None:
        if self.step.name != "play" or len(self.match.yours) >= ROUNDS:
            raise UserError("the game is over. Press > to go on")
        self.view_own_game()
        self.match.play(move)
        self.progress.yours, self.progress.its = self.match.yours, self.match.its
        self._lesson.log.log(self.match.outcomes[-1])
        self._save()

    def answer(self, text: str) -> bool:
        """Record the answer to this step's question, or raise a UserError that says what fits."""
        name, rounds = self.step.name, len(self.match.yours)
        if name == "caught on":
            never = text.lower() in (NEVER, "none", "no")
            text = NEVER if never else _whole(text, 1, rounds - 1, f", or {NEVER}")
        elif name == "count":
            text = _whole(text, 0, 12, "")
        self.progress.answers[name] = text
        self.view_own_game()
        self._lesson.log.amend(truth=self._truth())
        self._save()
        return True

    def move(self, by: int) -> None:
        """Go to the next step or, with -1, to the one before."""
        lesson = self._lesson
        if by > 0 and len(self.match.yours) < FEWEST_ROUNDS:
            raise UserError(f"play at least {FEWEST_ROUNDS} rounds first, with r, p and s")
        self.view_own_game()
        if by > 0:
            lesson.prior()  # Raises while the form holds a mistake.
        self.progress.prior = dict(lesson.viewed.chosen_prior)
        self.progress.step = min(max(self.progress.step + by, 0), len(STEPS) - 1)
        lesson.verdict_hidden = self.progress.step <= _index("verdict")
        self._save()

    def view_own_game(self) -> None:
        """Go back to the student's game, from any other that they have opened or started."""
        if self._lesson.log.autosaver.path != self._game_path.resolve():
            self._lesson.open(self._game_path)
        self._lesson.view_logged_game()

    def question_text(self) -> str:
        """This step's question and, where it asks for a round, the student's moves by round."""
        assert self.step.question
        rows = [self.step.question.text]
        if self.step.name == "caught on":
            yours, rows = self.match.yours, [*rows, "", "Your moves:"]
            for start in range(0, len(yours), 20):
                tens = (yours[at : at + 10] for at in (start, start + 10))
                rows.append(f"from round {start + 1:2}  {' '.join(tens)}")
        return "\n".join(rows)

    def _match(self) -> RiggedMatch:
        rng = np.random.default_rng(self._lesson.settings.seed)
        return RiggedMatch(rng, self.progress.yours, self.progress.its)

    def _truth(self) -> Truth | None:
        told = self.progress.answers.get("caught on")
        return Truth(DEALS[0], "none" if told == NEVER else int(told)) if told else None

    def _save(self) -> None:
        progress.save(self._folder / "progress.json", self.progress)


def _index(name: str) -> int:
    return [step.name for step in STEPS].index(name)


def _whole(text: str, least: int, most: int, otherwise: str) -> str:
    try:
        if least <= (number := parsing.whole(text)) <= most:
            return str(number)
    except UserError:
        pass
    raise UserError(f"type a number from {least} to {most}{otherwise}")
