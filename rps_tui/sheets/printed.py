"""What R, Python, editors and our own screen print: R's console, code, and decoration."""

import re
from dataclasses import replace

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.files.cells import Sheet, split_spaces
from rps_tui.sheets import words
from rps_tui.sheets.rounds import Entry, Part, many_rounds, shown

# One dash between separators is a missed round, so a rule needs three in a row.
_RULE = re.compile(r"^(?=.*?[-=_~*\u2013\u2014─═]{3})[-=_~*\u2013\u2014─═+:|,; \t]+$", re.M)
_CUT_SHORT = re.compile(r"^# .{0,9} \d[\d,]{0,9} more rows?\b|^ *\.{2,3}(?: +\.{2,3})* *$", re.M)
_TYPES = re.compile(
    r"^(?:# A tibble: .*|(?: +<(?:int|dbl|chr|fct|lgl|ord|date|dttm)>)+ *"
    r"|(?:Name: .{1,99}, )?dtype: \w+|Categories \(\d.*)$",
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


def strip_decoration(sheet: Sheet, notes: list[str]) -> Sheet:
    """The sheet without ruled lines and printed types. Lines keep their numbers."""
    text = sheet.text.rstrip(" ·")  # The app's history shows a dot for each round still to come.
    if (".." in text or "more row" in text) and (cut := _CUT_SHORT.search(text)):
        raise UserError(
            f"line {_line(cut)} says that rows were left out; print all of them, or save as CSV"
        )
    if any(mark * 3 in text for mark in "-=_~*\u2013\u2014─═") and (rule := _RULE.search(text)):
        notes.append(f"ruled line {_line(rule)} passed over; a missed round is ?")
        text = _RULE.sub("", text)
    if text.startswith('"x"\n'):
        notes.append("the x in the first line read as R's heading, not as a draw")
        text = text.replace("x", "outcome", 1)
    rows = sheet.tab_rows and [r for r in sheet.tab_rows if not _RULE.match(" ".join(r.cells))]
    if "<" in text or "dtype" in text or "Categories" in text:
        text = _TYPES.sub("", text)
    return replace(sheet, text=text, tab_rows=rows)


def unwrap_code(sheet: Sheet) -> Sheet:
    """The sheet with each R or Python vector as a line of letters after an empty name."""

    def letters(vector: re.Match[str]) -> str:
        values = re.sub(r"\n\+?", " ", vector["values"])
        if vector["dput"] and vector["levels"]:  # A factor's values are positions in its levels.
            levels = {f"{at}L": level for at, level in enumerate(vector["levels"].split(","), 1)}
            values = re.sub(r"\d+L", lambda code: levels.get(code[0], code[0]), values)
        return f": {values}" + "\n" * vector[0].count("\n")

    if "(" not in sheet.text and "[" not in sheet.text:
        return sheet
    text = _VECTOR.sub(letters, _NUMPY_STRING.sub(r"\1", sheet.text))
    if call := _CALL.search(text):
        raise UserError(
            f"line {_line(call)} is code that is not a plain list of A, X and B; print the "
            "outcomes and copy what is printed"
        )
    return replace(sheet, text=text)


def read_console(sheet: Sheet, notes: list[str]) -> list[Entry]:
    """An entry for each vector that R printed as [1] "A" "X", or none if this is not R's output."""
    if sheet.tab_rows is None and "] " not in sheet.text:
        return []
    if not any(_INDEXED.fullmatch(line) for _, line in sheet.lines()):
        return []
    entries: list[Entry] = []
    name, seen, whole_games = "", 0, False
    for number, line in sheet.lines():
        text = line.removeprefix("## ").strip()  # R Markdown's mark before output.
        if indexed := _INDEXED.fullmatch(text):
            index, cells = int(indexed[1]), split_spaces(words.unremarked(indexed[2]))
            if index not in (1, seen + 1):
                raise UserError(
                    f"line {number} starts at [{index}], but {seen} values stand before it; "
                    "copy all of R's output"
                )
            if index == 1:
                whole_games = all(len(cell) > 2 and words.is_run(cell) for cell in cells)
            for seen, cell in enumerate(cells, index):
                if seen == 1 or whole_games:
                    entries.append(Entry(name, decode=many_rounds) if whole_games else Entry(name))
                entries[-1].parts.append(Part(number, None, cell))
            limits.GROUPS.check(len(entries))
            limits.ROUNDS.check(seen)
            name = ""
        elif text.startswith("$"):
            name = text.strip("$`")
        elif not _NOT_OUTPUT.match(text):
            if entries or words.is_run(text):
                raise UserError(f"line {number}, {shown(text)}, is not R's output; delete it")
            notes.append(f"title in line {number} passed over")
    return entries


def _line(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1
