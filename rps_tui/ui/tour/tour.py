"""A student's way through the tour. It is saved at every change, so it can be left and resumed."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from rps_tui import parsing
from rps_tui.classroom.storage import class_file
from rps_tui.errors import UserError
from rps_tui.files import disk, samples
from rps_tui.game.match import RiggedMatch
from rps_tui.game.session import DEALS, Truth
from rps_tui.ui.lesson.state import Lesson
from rps_tui.ui.tour import progress
from rps_tui.ui.tour.progress import Progress
from rps_tui.ui.tour.responses import NEVER, as_change
from rps_tui.ui.tour.steps import FEWEST_ROUNDS, ROUNDS, STEP_NAMES, STEPS, Step

_SAMPLE_GROUPS = 12


class Tour:
    """Keeps its progress, the student's game and a copy of the sample class in `folder`."""

    def __init__(self, lesson: Lesson, folder: Path) -> None:
        self._lesson, self._folder = lesson, folder
        self._game_path = folder / "your-game.json"
        self.progress = progress.load(folder / "progress.json")
        self.match = self._match()

    @property
    def index(self) -> int:
        return STEP_NAMES.index(self.progress.step)

    @property
    def step(self) -> Step:
        return STEPS[self.index]

    def begin(self, again: bool) -> None:
        """Set the lesson up for the saved step or, with `again`, for the first."""
        lesson, game, sample_class = self._lesson, self._game_path, self._folder / "samples/class"
        if again:
            self.progress = Progress()
            self.match = self._match()
        self._save()
        with disk.naming_errors(game):
            if again and game.exists():
                kept = game.rename(next(disk.unused_paths(self._folder, "earlier-game", ".json")))
                lesson.exit_lines.append(f"Your earlier game is in {kept}")
            game.unlink(missing_ok=True)  # It is made again from the saved moves.
            if again:
                (sample_class / class_file.NAME).unlink(missing_ok=True)  # It holds the reveal.
        samples.copy_to(self._folder / "samples", force=True)
        lesson.open_class([sample_class])
        lesson.open(game)
        lesson.log.amend(name="Your game", outcomes=self.match.outcomes)
        self._put_answers_in_game()
        lesson.viewed.set_prior(self.progress.prior)
        lesson.secret_shown = True
        self._hide_verdict_until_its_step()

    def play(self, move: str) -> None:
        if self.step.name == "predict":
            raise UserError("the game starts in the next step. Press > to go on")
        if self.step.name != "play" or len(self.match.yours) >= ROUNDS:
            raise UserError("the game is over. Press > to go on")
        self.view_own_game()
        self.match.play(move)
        self.progress.yours, self.progress.its = self.match.yours, self.match.its
        self._lesson.log.log(self.match.outcomes[-1])
        self._save()

    def answer(self, text: str) -> bool:
        """Record the answer to this step's question, or raise a UserError that says what fits."""
        name = self.step.name
        if name in ("predict", "guess", "caught on"):
            rounds = ROUNDS if name == "predict" else len(self.match.yours)
            never = text.lower() in (NEVER, "none", "no", "no change")
            text = NEVER if never else _whole(text, 1, rounds - 1, f", or {NEVER}")
        elif name == "count":
            text = _whole(text, 0, _SAMPLE_GROUPS, "")
        self.progress.answers[name] = text
        self.view_own_game()
        self._put_answers_in_game()
        self._save()
        return True

    def move(self, by: int) -> None:
        """Go to the next step or, with -1, to the one before."""
        lesson = self._lesson
        if by > 0 and self.step.name == "play" and len(self.match.yours) < FEWEST_ROUNDS:
            raise UserError(f"play at least {FEWEST_ROUNDS} rounds first, with r, p and s")
        self.view_own_game()
        if by > 0:
            lesson.prior()  # Raises while the form holds a mistake.
        self.progress.prior = dict(lesson.viewed.chosen_prior)
        self.progress.step = STEP_NAMES[min(max(self.index + by, 0), len(STEPS) - 1)]
        self._hide_verdict_until_its_step()
        self._save()

    def view_own_game(self) -> None:
        """Go back to the student's game, from any other that they have opened or started."""
        if self._lesson.log.autosaver.path != self._game_path.resolve():
            self._lesson.open(self._game_path)
        self._lesson.view_logged_game()

    def question_text(self) -> str:
        """Return this step's question. If it asks about the game, list the rounds below it."""
        assert self.step.question
        text = self.step.question.text
        if self.step.name == "guess":
            return f"{text}\n\nWho won (you are A):\n{_by_round(self.match.outcomes)}"
        if self.step.name == "caught on":
            return f"{text}\n\nYour moves:\n{_by_round(self.match.yours)}"
        return text

    def _match(self) -> RiggedMatch:
        rng = np.random.default_rng(self._lesson.settings.seed)
        return RiggedMatch(rng, self.progress.yours, self.progress.its)

    def _put_answers_in_game(self) -> None:
        answers = self.progress.answers
        told = as_change(answers.get("caught on"))
        self._lesson.log.amend(
            prediction=as_change(answers.get("predict")),
            guess=as_change(answers.get("guess")),
            truth=Truth(DEALS[0], told) if told else None,
        )

    def _hide_verdict_until_its_step(self) -> None:
        self._lesson.verdict_hidden = self.index <= STEP_NAMES.index("verdict")

    def _save(self) -> None:
        progress.save(self._folder / "progress.json", self.progress)


def _by_round(letters: str) -> str:
    return "\n".join(
        f"from round {at + 1:2}  {letters[at : at + 10]} {letters[at + 10 : at + 20]}"
        for at in range(0, len(letters), 20)
    )


def _whole(text: str, least: int, most: int, otherwise: str) -> str:
    with suppress(UserError):
        if least <= (number := parsing.whole(text)) <= most:
            return str(number)
    raise UserError(f"type a number from {least} to {most}{otherwise}")
