"""The app with a guide at the foot of every screen, for a student who learns alone."""

from functools import partial

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding

from rps_tui.drawing.layout import Picture
from rps_tui.drawing.style import ChartStyle
from rps_tui.errors import UserError
from rps_tui.game.match import RiggedMatch
from rps_tui.ui.analysis.screen import AnalysisScreen
from rps_tui.ui.app import RpsApp
from rps_tui.ui.dialogs.form import FormDialog
from rps_tui.ui.lesson.state import Lesson
from rps_tui.ui.play import MOVE_BINDINGS
from rps_tui.ui.screen import SCREEN_KEYS, LessonScreen
from rps_tui.ui.tour.responses import Situation
from rps_tui.ui.tour.steps import GO_ON, STEPS, Question
from rps_tui.ui.tour.tour import Tour
from rps_tui.ui.widgets.fields import ChoiceField, Field, TextField
from rps_tui.ui.widgets.text_panel import TextPanel
from rps_tui.views.match import score

_WARNING = (
    "This tour takes about 20 minutes. You play a rigged game, and then use a Gibbs sampler to "
    "find when you changed how you played. F10 quits, and rps-tui learn goes on from there.\n\n"
    "It SPOILS the game: if your class has not played it yet, press Esc to quit."
)
_WATCH_SECONDS = 0.5


class RiggedScreen(LessonScreen):
    MODE = "play"
    BINDINGS = [*MOVE_BINDINGS]

    app: "TourApp" = getters.app(RpsApp)  # type: ignore[assignment]

    def compose_body(self) -> ComposeResult:
        yield TextPanel(id="score")

    def help_text(self) -> str:
        return "Rock beats Scissors, Scissors beats Paper, and Paper beats Rock. You are player A."

    def draw_frame(self) -> None:
        super().draw_frame()
        self.query_one("#score", TextPanel).show(partial(_score, self.app.tour.match))

    def action_play(self, move: str) -> None:
        self.app.tour.play(move)


def _score(match: RiggedMatch, width: int, height: int) -> Picture:
    """Draw the score without its opening prompt: the guide says when to play."""
    picture = score(match, width, height)
    return picture if match.outcomes else picture[:-1]


class TourApp(RpsApp):
    CSS_PATH = "../app.tcss"
    MODES = {**RpsApp.MODES, "play": RiggedScreen}
    KEYS_NOT_TYPED = "<>"
    BINDINGS = [
        Binding("greater_than_sign", "tour(1)", "Next", tooltip="the tour's next step"),
        Binding("less_than_sign", "tour(-1)", tooltip="the step before", show=False),
    ]

    def __init__(self, lesson: Lesson, tour: Tour, style: ChartStyle | None = None) -> None:
        super().__init__(lesson, "play", style, lambda _: self._welcome())
        self.tour = tour
        self._warning_is_open = True
        self._begun = False
        self._response: str | None = None  # Once this step's task is done.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Turn off the keys that would close the warning without an answer, which ends the tour."""
        return not self._warning_is_open or action in ("quit", "restyle")

    async def _welcome(self) -> None:
        progress = self.tour.progress
        resume = f"go on from step {self.tour.index + 1}"
        begun = progress.yours or progress.answers
        options = (resume, "start again") if begun else ("start the tour",)
        field = ChoiceField("choice", "Enter will", options)
        dialog = FormDialog("Before you begin", _WARNING, [field], lambda v: v["choice"] != resume)
        await self.push_screen(dialog, self._begin)

    async def _begin(self, again: bool | None) -> None:
        if again is None:
            self.exit()
            return
        self._warning_is_open = False
        try:
            self.tour.begin(again)
        except UserError as error:
            self.lesson.exit_lines.append(f"rps-tui: the tour cannot keep its files: {error}")
            self.exit(return_code=2)
            return
        self._begun = True
        self.set_interval(_WATCH_SECONDS, self._notice_finished_task)
        await self._open_step()

    async def _open_step(self) -> None:
        step, self._response = self.tour.step, None
        self._begun = False  # Until the step's screen is as it should be found.
        await self.go(step.mode)
        # Leaving the board selects one of its groups, so select the student's game again.
        if step.mode in ("prior", "analyse"):
            self.tour.view_own_game()
            self.main_screen.enter()
        if step.view:
            await self.press_key(step.view)
        screen = self.main_screen
        if isinstance(screen, AnalysisScreen) and step.name in ("sweep", "samples"):
            screen.rewind()
        self._begun = True
        self.update_notices()

    async def action_tour(self, by: int) -> None:
        question = self.tour.step.question
        if by > 0 and question and self._response is None:
            await self.ask(self._question_dialog(question))
        else:
            self.tour.move(by)
            await self._open_step()

    def _question_dialog(self, question: Question) -> FormDialog[bool]:
        field: Field = TextField("answer", question.label)
        if question.options:
            field = ChoiceField("answer", question.label, question.options)
        return FormDialog(
            "Your turn", self.tour.question_text(), [field], lambda v: self.tour.answer(v["answer"])
        )

    def _situation(self) -> Situation:
        screen = self.main_screen
        common = (
            self.lesson,
            self.tour.progress.answers,
            self.current_mode,
            getattr(screen, "view", 0),
        )
        if not isinstance(screen, AnalysisScreen):
            return Situation(*common)
        finished = bool(screen.snapshot and screen.snapshot.finished)
        return Situation(*common, screen.options.steps, finished, screen.revealed)

    def _notice_finished_task(self) -> None:
        # On quitting, the screens close before this timer stops.
        if self.is_running and self._response is None and self.tour.step.is_done(self._situation()):
            self.update_notices()

    def guide(self) -> list[Text]:
        if not self._begun:
            return []
        step, now = self.tour.step, self._situation()
        if step.is_done(now) and (self._response is None or step.name == "prior"):
            with self.reporting_errors():
                self._response = ""  # So that reporting an error does not come here again.
                self._response = step.response(now)
        said, task = (self._response, GO_ON) if self._response else (step.text, step.task)
        if task != GO_ON and not step.question and self.current_mode != step.mode:
            task = f"{SCREEN_KEYS[step.mode].upper()} goes back to this step's screen."
        number = f"Step {self.tour.index + 1} of {len(STEPS)}"
        return [Text.assemble((number, "chosen"), f" {said} ", (task, "draws"))]
