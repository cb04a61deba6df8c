"""The list of groups on the joining screen: names and progress, and no outcome."""

from collections.abc import Sequence

from rich.text import Text
from textual import getters
from textual.widgets import DataTable

from rps_tui.drawing.layout import fit_width
from rps_tui.phones.store import PhoneGroup
from rps_tui.ui.base_app import LessonApp

_ROUNDS_WIDTH, _PHONE_WIDTH = 9, 10
_LONGEST_NAME = 44


class PhoneTable(DataTable[Text]):
    app = getters.app(LessonApp)

    def __init__(self) -> None:
        super().__init__(cursor_type="row", cell_padding=0)
        self._shown: dict[str, PhoneGroup] = {}
        self._cells: dict[str, list[Text]] = {}
        self._drawn_for: object = None

    @property
    def chosen(self) -> PhoneGroup | None:
        groups = list(self._shown.values())
        return groups[self.cursor_row] if self.cursor_row < len(groups) else None

    def show(self, groups: Sequence[PhoneGroup]) -> None:
        """Bring the rows up to date, redrawing only what has changed."""
        name_width = min(max(self.size.width - _ROUNDS_WIDTH - _PHONE_WIDTH - 1, 6), _LONGEST_NAME)
        chosen, self._shown = self.chosen, {group.id: group for group in groups}
        cells = {group.id: self._row(group, name_width) for group in groups}
        layout = list(cells), name_width, self.app.chart_style
        if layout != self._drawn_for:
            self._drawn_for = layout
            at = list(cells).index(chosen.id) if chosen and chosen.id in cells else self.cursor_row
            self._rebuild(cells, name_width)
            self.move_cursor(row=at)
        else:
            for key, row in cells.items():
                for column, old, new in zip(self.columns, self._cells[key], row, strict=True):
                    if new != old:
                        self.update_cell(key, column, new)
        self._cells = cells

    def on_resize(self) -> None:
        self.show(list(self._shown.values()))

    def _rebuild(self, cells: dict[str, list[Text]], name_width: int) -> None:
        self.clear(columns=True)
        self.add_column(" Group", width=name_width)
        self.add_column("Rounds".rjust(_ROUNDS_WIDTH), width=_ROUNDS_WIDTH)
        self.add_column(" Phone", width=_PHONE_WIDTH)
        for key, row in cells.items():
            self.add_row(*row, key=key)

    def _row(self, group: PhoneGroup, name_width: int) -> list[Text]:
        words, style = _phone_status(group)
        segments = self.app.chart_style.segments(Text(f" {words}", style))
        return [
            fit_width(("!" if group.rounds_set_aside else " ") + group.name, name_width),
            Text(f"{group.rounds}/{group.planned}".rjust(_ROUNDS_WIDTH)),
            Text.assemble(*((part.text, part.style or "") for part in segments)),
        ]


def _phone_status(group: PhoneGroup) -> tuple[str, str]:
    """Return a word or two on a group's phone, and their style."""
    if group.problem:
        return "NOT SAVED", "bad"
    finished = group.rounds >= group.planned
    if not group.in_touch:
        return "silent", "faint" if finished else "bad"
    return ("finished", "strong") if finished else ("in touch", "")
