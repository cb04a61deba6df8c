"""What `report` and `export` share: their flags, and the class as they show it."""

from dataclasses import replace

from rps_tui import wording
from rps_tui.analysis.fitting import prior_for
from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.documents.report import waiting_for_reveal
from rps_tui.classroom.groups import ClassState
from rps_tui.cli import arguments, class_inputs
from rps_tui.cli.output import note
from rps_tui.errors import UserError
from rps_tui.inference.prior import Prior


def add_arguments(parser: arguments.Parser, out: str) -> None:
    """Add the flags of both commands. `out` says what `--out` names."""
    class_inputs.add_writing_arguments(parser, out)
    parser.add_argument(
        "--reveal",
        action="store_true",
        help="show the guesses and truths of games that are not yet revealed, for this run only",
    )


def snapshot(classroom: Classroom, reveal: bool) -> tuple[ClassState, Prior]:
    """The class and its prior. A class of one game keeps the prior that is in that game's file."""
    state, prior = classroom.snapshot()
    if not any(group.counted for group in state.groups):
        raise UserError("every group is left out, so there is nothing to write")
    if reveal:
        state = replace(state, groups=tuple(replace(one, revealed=True) for one in state.groups))
    elif waiting := waiting_for_reveal(state):
        note(
            f"Not revealed yet: {wording.count(waiting, 'group')}. To show their guesses and "
            "truths, press e on the class board, or add --reveal."
        )
    if state.is_one_game:
        prior = prior_for(classroom.record(state.groups[0].id).game, classroom.class_prior.chosen)
    return state, prior
