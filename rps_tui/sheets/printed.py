"""Reads text that a program printed: R's console, R and Python code, and ruled lines."""

import re
from dataclasses import replace

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.files.cells import SAMPLE, Sheet, split_spaces
from rps_tui.sheets import words
from rps_tui.sheets.messages import Notes
from rps_tui.sheets.notation import many_rounds
from rps_tui.sheets.rounds import GroupCells, Part
from rps_tui.wording import shown

# One dash between separators is a missed round, so a rule needs three in a row.
_RULES = [mark * 3 for mark in "-=_~*\u2013\u2014─═"]
_RULE = re.compile(r"^(?=.*?[-=_~*\u2013\u2014─═]{3})[-=_~*\u2013\u2014─═+:|,; \t]+$", re.M)
_CUT_SHORT = re.compile(
    r"^# .{0,9} \d[\d,]{0,9} more rows?\b(?!.*,[AXB?]$)|^ *\.{2,3}(?: +\.{2,3})* *$", re.M
)
_NUMBERED = re.compile(r"^ *(?:[^\W\d]{4,9} )?\d+(?:[-\u2013]\d+)?[.):]?", re.M)
_DASH_AFTER_NUMBER = re.compile(
    rf"({_NUMBERED.pattern}) *[-\u2013\u2014](?: +(?=\D)|(?=[^\d\s]? *$))", re.M
)
_TYPES = re.compile(
    r"^(?:# A tibble: .*|(?: +<(?:int|dbl|chr|fct|lgl|ord|date|dttm)>)+ *"
    r"|(?:Name: .{1,99}, )?dtype: \w+|Categories \(\d.*)(?<!,[AXB?])$",
    re.M,
)
_VECTOR = re.compile(
    r"^(?:> ?)?(?:[\w.]{1,99} ?(?:<-|=) ?)?"
    r"(?:(?:as\.|np\.|pd\.)?(?:factor|array|Series|structure)\()?"
    r"(?:c\(|\[(?=[\"']))(?P<values>[^()\[\]]*)[)\]]"
    r"(?:,[\s+]*(?:(?:levels|\.Label) ?= ?c\((?P<levels>[^()]{0,200})\)|dtype=[\w<'\"]+))?"
    r'(?P<dput>,\s+class = "factor")?\)? *(?:#.*)?$',
    re.M,
)
_NUMPY_STRING = re.compile(r"np\.str_\(('.')\)")
_CALL = re.compile(r"^[\w. =<(-]{0,99}\b(?:c|rep|structure|array)\((?!.*: [AXBaxb?]+$)", re.M)
_INDEXED = re.compile(r"(?:## )? {0,9}\[(\d{1,9})\] ([^:]*)")
_NOT_OUTPUT = re.compile(r"[>+#]|\[\[\d+\]\]|(\d+ )?Levels:")


def strip_decoration(sheet: Sheet, notes: Notes) -> Sheet:
    """Return the sheet without ruled lines, or printed types such as `<chr>`.

    Each line keeps its number, so that messages can point to it.
    """
    text = sheet.text.rstrip(" ·")  # The app's history shows a dot for each round still to come.
    if _has(text, "..", "more row") and (cut := _CUT_SHORT.search(text)):
        raise UserError(
            f"line {_line(cut)} says that rows were left out; print all of them, or save as CSV"
        )
    if _has(text, *_RULES) and (rule := _RULE.search(text)):
        notes.add("skipped ruled line {}; write ? for a missed round", _line(rule))
        text = _RULE.sub("", text)
    if text.startswith('"x"\n'):
        notes.add("read the x in the first line as R's heading, not as a draw")
        text = text.replace("x", "outcome", 1)
    rows = sheet.tab_rows and [r for r in sheet.tab_rows if not _RULE.match(" ".join(r.cells))]
    if _has(text, "<", "dtype", "Categories"):
        text = _TYPES.sub("", text)
    return replace(sheet, text=_without_list_dashes(text), tab_rows=rows)


def _without_list_dashes(text: str) -> str:
    """Turn `1 - A` into `1 A`. The dash is punctuation if it follows every round's number."""
    labels = [
        label
        for label in _NUMBERED.finditer(text, 0, SAMPLE)
        if words.first_round(label[0].strip(" .):")) is not None
    ]
    dashes = [_DASH_AFTER_NUMBER.match(text, label.start()) for label in labels]
    if len(dashes) > 2 and not dashes[0]:
        del dashes[0]  # A title may start with a date.
    if all(dashes) and any(dash and text[dash.end() : dash.end() + 1].strip() for dash in dashes):
        return _DASH_AFTER_NUMBER.sub(r"\1 ", text)
    return text


def unwrap_code(sheet: Sheet) -> Sheet:
    """Rewrite each R or Python vector as a line of letters: `c("A", "X")` gives `: "A", "X"`."""

    def letters(vector: re.Match[str]) -> str:
        values = re.sub(r"\n\+?", " ", vector["values"])
        if vector["dput"] and vector["levels"]:  # A factor's values are positions in its levels.
            levels = {f"{at}L": level for at, level in enumerate(vector["levels"].split(","), 1)}
            values = re.sub(r"\d+L", lambda code: levels.get(code[0], code[0]), values)
        return f": {values}" + "\n" * vector[0].count("\n")

    if not _has(sheet.text, "(", "["):
        return sheet
    text = _VECTOR.sub(letters, _NUMPY_STRING.sub(r"\1", sheet.text))
    if call := _CALL.search(text):
        raise UserError(
            f"line {_line(call)} is code that is not a plain list of A, X and B; print the "
            "outcomes and copy what is printed"
        )
    return replace(sheet, text=text)


def read_console(sheet: Sheet, notes: Notes) -> list[GroupCells]:
    """Return a group for each vector that R printed, such as `[1] "A" "X"`, or [] if none."""
    possible = sheet.tab_rows or "] " in sheet.text
    if not (possible and any(_INDEXED.fullmatch(line) for _, line in sheet.lines())):
        return []
    vectors: list[GroupCells] = []
    name = ""
    for number, line in sheet.lines():
        text = line.removeprefix("## ").strip()  # R Markdown's mark before output.
        if indexed := _INDEXED.fullmatch(text):
            _add_values(vectors, name, number, indexed)
            name = ""
        elif text.startswith("$"):
            name = text.strip("$`")
        elif not _NOT_OUTPUT.match(text):
            if vectors or words.is_run(text):
                raise UserError(f"line {number}, {shown(text)}, is not R's output; delete it")
            notes.add("skipped the title in line {}", number)
    return [game for vector in vectors for game in _games_in(vector)]


def _add_values(vectors: list[GroupCells], name: str, line: int, indexed: re.Match[str]) -> None:
    """Add a printed line's values. `[1]` starts a vector, and other numbers continue one."""
    index, seen = int(indexed[1]), len(vectors[-1].parts) if vectors else 0
    if index == 1:
        vectors.append(GroupCells(name))
    elif index != seen + 1:
        raise UserError(
            f"line {line} starts at [{index}], but {seen} values come before it; "
            "copy all of R's output"
        )
    vectors[-1].parts += [
        Part(line, None, c) for c in split_spaces(words.without_remark(indexed[2]))
    ]
    limits.GROUPS.check(len(vectors))
    limits.ROUNDS.check(len(vectors[-1].parts))


def _games_in(vector: GroupCells) -> list[GroupCells]:
    """Return a vector as one game, or as a game for each value if the values are runs."""
    if all(len(part.cell) > 2 and words.is_run(part.cell) for part in vector.parts[:2]):
        return [GroupCells(vector.name, [part], many_rounds) for part in vector.parts]
    return [vector]


def _has(text: str, *marks: str) -> bool:
    """Say whether any mark is in the text. This quick test saves running a slow pattern."""
    return any(mark in text for mark in marks)


def _line(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1
