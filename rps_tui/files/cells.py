"""Turns a file's bytes into sheets, and a sheet into rows of cells, whatever they hold."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.files.workbook import UNREADABLE, read_tabs

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
NOT_UNICODE = (
    "the text is not Unicode and was read as Windows-1252; if names look wrong, save it as "
    "CSV UTF-8"
)
SAMPLE = 100_000  # So many characters at the start of a text show how it is laid out.
DELIMITERS = "\t;,|"
LINE_LENGTH = limits.Limit(20 * limits.ROUNDS.most, "characters a line, and 100,000 rounds a game")
LINES = limits.Limit(10_000_000, "lines, 100,000 rounds a game and 5,000,000 draws in all")
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
OTHER_KINDS: dict[bytes | tuple[bytes, ...], str] = {
    b"\x1f\x8b": "a compressed file, such as R's .rds or .RData",
    (b"X\n\0", b"RDX"): "R's own format (.rds or .RData)",
    b"\x93NUMPY": "a NumPy array (.npy)",
    (b"\x80\x04", b"\x80\x05"): "a Python pickle",
    (b"\x89HDF", b"CDF\x01", b"CDF\x02"): "a netCDF or HDF5 file",
    b"{\\rtf": "rich text (RTF)",
    b"%PDF": "a PDF",
}

# Colour codes, code fences and Markdown's rule under a header come along with copied text.
_COPIED = re.compile(r"\x1b\[[\d;]*m|(?<=\n)(?:```\w*|\|? ?:?---+:? ?\|[-:| ]*)$", re.M)
_FILLED = re.compile(r"[^\s,;|]")
_ENCLOSED = re.compile(r'"[^"]*"?|\[[\d, ]*\]|\'')
_QUOTED_LINE = re.compile(r'^"((?:[^"\n]|"")*+)"[,;\t]*$', re.M)
# Programs put no space after a delimiter, so "Hale, Iris" has none.
_TIGHT_DELIMITER = re.compile(r"[,;](?! )")
_DECIMAL_OR_NAME = re.compile(r"-?\d+,\d+|[^\d@,]+,[^\W\d_a-z][^\W\d_A-Z][^\d@,]*")
_WORD = re.compile(r'"([^"]*)"|(\S+)')


class NotCsv(UserError):
    """The file is of a kind that we do not read, such as .rds or .npz."""

    def __init__(self, kind: str, what_to_do: str = "save it as CSV (UTF-8), xlsx or ods") -> None:
        super().__init__(f"it is {kind}; {what_to_do}")
        self.kind = kind


class Row(NamedTuple):
    line: int
    cells: list[str]  # Stripped. Empty cells at the end are dropped, unless one is the whole row.


@dataclass(frozen=True)
class Sheet:
    """A text file, or one tab of a workbook."""

    text: str = ""
    tab: str = ""
    tab_rows: list[Row] | None = None
    notes: tuple[str, ...] = ()

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line that holds more than separators, with its number."""
        if self.tab_rows is not None:
            return ((line, "\t".join(cells)) for line, cells in self.tab_rows)
        lines = enumerate(_lines(self.text), 1)
        return ((number, line.rstrip("\n")) for number, line in lines if _FILLED.search(line))

    def rows(self) -> Iterator[Row]:
        """Yield the rows that are not empty. In text without a delimiter, a line is one cell."""
        if self.tab_rows is not None:
            return iter(self.tab_rows)
        if delimiter := _delimiter([line[:2000] for _, line in islice(self.lines(), 200)]):
            return _delimited(self.text, delimiter)
        return (Row(number, [_unquoted(line.strip())]) for number, line in self.lines())


def read_rows(data: bytes) -> list[Row]:
    """Return the rows of a text table, or of a workbook's first visible tab that has any."""
    return [row for sheet in read_sheets(data)[:1] for row in sheet.rows() if any(row.cells)]


def read_sheets(data: bytes) -> list[Sheet]:
    """Return the sheets that are not empty in a text file, a workbook or a zip of CSV files."""
    limits.FILE_BYTES.check(len(data))
    for start, kind in OTHER_KINDS.items():
        if data.startswith(start):
            raise NotCsv(kind)
    if data.startswith(ZIP):
        sheets = _unzip(data)
    else:
        sheets = _tabs(data) if data.startswith(OLD_EXCEL) else [_decode(data)]
    return [sheet for sheet in sheets if next(sheet.lines(), None)]


def text_sheet(text: str, tab: str = "", notes: tuple[str, ...] = ()) -> Sheet:
    """Return a text as a sheet, with plain line ends and without the marks that copying adds."""
    limits.FILE_BYTES.check(len(text))
    if "\0" in text:
        raise NotCsv("neither text nor a workbook")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip()
    LINES.check(text.count("\n"))
    if any(mark in text for mark in ("\x1b", "```", "---")):
        text = _COPIED.sub("", f"\n{text}")[1:]
    if '"' in text[:SAMPLE] and _is_quoted_csv(text[:SAMPLE].split("\n")[:200]):
        text = _QUOTED_LINE.sub(lambda line: line[1].replace('""', '"'), text)
    return Sheet(text, tab, notes=notes)


def split_spaces(text: str) -> list[str]:
    """Split a line at its spaces, except inside quotes: `1 "A wins"` gives two cells."""
    return [quoted or bare for quoted, bare in _WORD.findall(text)] if '"' in text else text.split()


def _decode(data: bytes, tab: str = "") -> Sheet:
    from charset_normalizer import from_bytes

    # The library judges by what prose looks like, which garbles a few names among many letters.
    # So the threshold is lifted, and of the encodings that fit, our own order decides.
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=100)
    if not matches:
        raise NotCsv("neither text nor a workbook")
    best = min(matches, key=lambda match: ENCODINGS.index(match.encoding))
    return text_sheet(str(best), tab, (NOT_UNICODE,) if best.encoding == "cp1252" else ())


def _unzip(data: bytes) -> list[Sheet]:
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.FILE_BYTES.check(sum(member.file_size for member in archive.infolist()))
            names = [name for name in archive.namelist() if not name.startswith("__MACOSX")]
            if "content.xml" in names or any(name.startswith("xl/") for name in names):
                return _tabs(data)
            if tables := [name for name in names if name.lower().endswith(".csv")]:
                limits.GROUPS.check(len(tables))
                return [_decode(archive.read(n), n[:-4] if tables[1:] else "") for n in tables]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, OverflowError, OSError, EOFError):
        raise UserError(UNREADABLE) from None
    if any(name.endswith(".npy") for name in names):
        raise NotCsv("an archive of NumPy arrays (.npz)")
    raise NotCsv("a document or a zip, with no workbook or CSV file in it")


def _tabs(data: bytes) -> list[Sheet]:
    return [_tab(name, [Row(*row) for row in rows]) for name, rows in read_tabs(data)]


def _tab(name: str, rows: list[Row]) -> Sheet:
    """Return a workbook's tab as a sheet. One with a line of CSV in each row becomes that text."""
    if all(len(row.cells) == 1 for row in rows) and _is_csv([row.cells[0] for row in rows[:200]]):
        cells = {row.line: row.cells[0] for row in rows}
        return Sheet("\n".join(cells.get(line, "") for line in range(1, max(cells) + 1)), name)
    return Sheet("", name, rows)


def _is_quoted_csv(lines: list[str]) -> bool:
    """Say whether a spreadsheet opened a CSV file in one column, and then saved it again.

    Each line is then one cell. The spreadsheet puts it in quotes if it holds a quote or the
    spreadsheet's own delimiter: `Owls,1,A` comes back as `"Owls,1,A"`.
    """
    lines = [line for line in lines[:-1] or lines if _FILLED.search(line)]  # The last may be cut.
    one_cell_each = all('"' not in line or _QUOTED_LINE.match(line) for line in lines)
    quoted = [line for line in lines if _QUOTED_LINE.match(line)]
    cells = [line.rstrip(",;\t") for line in lines]
    return one_cell_each and any(map(_TIGHT_DELIMITER.search, quoted)) and _is_csv(cells)


def _is_csv(cells: list[str]) -> bool:
    """Say whether a column's cells are lines of CSV, as `k,theta` above `45,0.3` are.

    A column of values such as `0,31` or `Hale,Iris` is not, with or without a heading.
    """
    counts = [len(_TIGHT_DELIMITER.findall(cell)) for cell in cells]
    if 2 * sum(map(bool, counts)) <= len(counts):
        return False
    plain_column = all(_DECIMAL_OR_NAME.fullmatch(cell.strip('"')) for cell in cells)
    return max(counts) > 1 or (counts[0] > 0 and not plain_column)


def _lines(text: str) -> Iterator[str]:
    """Yield the lines one at a time, so that a limit is reached before memory runs out."""
    for line in io.StringIO(text):
        if len(line) > LINE_LENGTH.most:
            LINE_LENGTH.check(len(line))
        yield line


def _delimiter(lines: list[str]) -> str:
    """Return the character between the cells of these lines, or "" if they are one column."""
    sample = [_ENCLOSED.sub("_", line) for line in lines if not line.startswith(("# ", "##"))]
    counts = {mark: sum(mark in line for line in sample) for mark in DELIMITERS}
    mark = max(counts, key=counts.__getitem__)  # In a tie with ; or a tab, commas are decimal ones.
    return mark if counts[mark] >= (1 if len(sample) < 3 else 2) else ""


def _delimited(text: str, delimiter: str) -> Iterator[Row]:
    # Strict, or a quote that is left open would swallow the later rounds unseen.
    reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for raw in reader:
            cells = list(map(str.strip, raw))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error) and '"' not in text:
            limits.ROUNDS.check(csv.field_size_limit())
        raise UserError(
            f'line {line} has a quote (") that is not closed at the end of its cell; correct it'
        ) from None


def _unquoted(line: str) -> str:
    return line[1:-1].strip() if line[0] == '"' == line[-1] and line.count('"') == 2 else line
