"""What the phones' server and the joining screen need from the board."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from rps_tui.classroom.adding import save_lines_from_files
from rps_tui.classroom.answers.results import ClassResult
from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.groups import Group
from rps_tui.errors import UserError

DIFFERS = "! A phone or a line differs from this game. m shows how."  # On both screens.


@dataclass(frozen=True)
class BoardLink:
    """The board's class, and functions that call the board. Use them only on the app's thread."""

    classroom: Classroom
    on_change: Callable[[], None]  # Phones' games have changed on disk.
    after_decision: Callable[[], None]
    pooled: Callable[[], ClassResult | None]
    ask_to_reveal: Callable[[], Awaitable[None]]

    def groups_by_phone(self) -> dict[str, Group]:
        """Return the class's groups by game id. For copies, give the one that counts."""
        groups = sorted(self.classroom.state.groups, key=lambda group: group.copy_of is None)
        return {group.session.game_id: group for group in groups if group.session.game_id}

    def copies_by_phone(self) -> dict[str, str]:
        """Return, by game id, the name of another record of that game.

        Both of a pair are listed, since which of them counts can change with every round. Once the
        instructor has left one out, neither is listed.
        """
        groups = (group for group in self.classroom.state.groups if not group.left_out)
        pairs = [(group, group.copy_of) for group in groups if group.copy_of]
        return {
            one.session.game_id: other.name
            for pair in pairs
            for one, other in (pair, pair[::-1])
            if one.session.game_id and one.session.game_id != other.session.game_id
        }

    def group(self, game_id: str) -> Group:
        """Return a phone's group, which may have joined since the last scan."""
        self.classroom.scan()
        if (group := self.groups_by_phone().get(game_id)) is None:
            raise UserError("that group is no longer in the class's folder")
        return group

    def group_to_change(self, game_id: str) -> Group:
        """Return a phone's group, once its session has every round that the board shows."""
        return save_lines_from_files(self.classroom, self.group(game_id))
