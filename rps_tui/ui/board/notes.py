"""The words under the board: about the row under the cursor, and about marked groups."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from rps_tui import wording
from rps_tui.classroom.answers.answer import caveat_lines
from rps_tui.classroom.answers.results import ClassResult, GameResult
from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.groups import Group
from rps_tui.classroom.pictures.board import CAVEAT, LONG_RUN
from rps_tui.classroom.reading.records import Unread
from rps_tui.game.session import one_line
from rps_tui.ui.phones.link import DIFFERS


def unread_row(unread: Unread) -> Text:
    why = "not counted: left out" if unread.left_out else unread.why
    return Text(f"! {unread.name}: {why}", "bad")


def about_unread(unread: Unread) -> list[Text]:
    keys = "x puts it back." if unread.left_out else "x leaves it out."
    if unread.row or unread.file.question:
        keys = f"Enter {'corrects it' if unread.row else 'shows the choice'}; {keys}"
    return [Text(_why(unread), "bad"), Text(keys)]


def _why(unread: Unread) -> str:
    return unread.file.question.doubt if unread.file.question else unread.message


def about_group(
    classroom: Classroom, group: Group, own: GameResult | None, has_caveat: bool
) -> list[Text]:
    lines = [Text("; ".join([f"{group.source}: {group.session.summary()}", *group.notes]), "faint")]
    if group.left_out:
        lines.append(Text("Left out. x puts it back."))
    elif counting := classroom.next_counting(group.id):
        others = [copy for copy in classroom.copies(group.id) if copy.id != group.id]
        same = f"The same game as {others[0].name} in {others[0].source}. " if others else ""
        if group.copy_of:
            same = f"Not counted: {group.why_not_counted}. "
        lines.append(Text(f"{same}k {counting[0]}."))
    if own and own.long_run and group.counted:
        run = f"{LONG_RUN} {own.long_run}. Was a key held down? x leaves it out."
        lines.append(Text(run, "bad"))
    if group.session.late_turns:
        lines.append(Text(DIFFERS, "bad"))
    if has_caveat:
        lines.append(Text(f"{CAVEAT} The model fits this game badly. Enter shows why.", "bad"))
    if classroom.skipped:
        names = ", ".join(path.name for path in classroom.skipped[:8])
        lines.append(Text(f"These files were skipped: {one_line(names)}", "faint"))
    return lines


def about_late_changes(groups: Sequence[Group]) -> list[Text]:
    """Return a notice if any group has late changes that still need an answer."""
    late = [group.name for group in groups if group.session.late_turns and not group.left_out]
    if not late:
        return []
    who = f"{late[0]} has" if len(late) == 1 else f"{len(late):,} groups have"
    return [Text(f"! {who} late changes. In view 1, press m on the row.", "bad")]


def about_pooled(result: ClassResult, has_caveat: Mapping[GameResult, bool]) -> list[Text]:
    """Return the caveat on the class's answer, and name any odd games that could sway it."""
    runs = [each for each in result.counted if each.own.long_run]
    odd = [each for each in result.counted if has_caveat.get(each.own) and each not in runs]
    lines = []
    if len(runs) == 1:
        lines.append(f"{LONG_RUN} {runs[0].group.name} has {runs[0].own.long_run}.")
    elif runs:
        lines.append(f"{LONG_RUN} {len(runs)} groups have a long run of one outcome.")
    if odd:
        who = odd[0].group.name if len(odd) == 1 else wording.count(len(odd), "group")
        lines.append(f"{CAVEAT} The model fits {who} badly.")
    caveats = caveat_lines(result.pooled) if result.pooled else []
    return [*map(Text, caveats), *([Text(" ".join(lines), "bad")] if lines else [])]
