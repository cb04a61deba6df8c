import io
import zipfile

import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P
from openpyxl import Workbook

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.storage.sheets.reader import read_sheet
from rps_tui.storage.sheets.workbook import OLD_EXCEL
from tests.storage.sheets.helpers import ONE, TWO


def xlsx(tabs, stray=None):
    book = Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if stray:
        sheet[stray] = "."
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(tabs):
    book = OpenDocumentSpreadsheet()
    for name, rows in tabs.items():
        book.spreadsheet.addElement(sheet := Table(name=name))
        for row in rows:
            sheet.addElement(line := TableRow())
            for value in row or [""]:
                line.addElement(cell := TableCell(valuetype="string"))
                cell.addElement(P(text=str(value)))
    book.write(file := io.BytesIO())
    return file.getvalue()


def rounds(cells):
    return [("Round", "Outcome"), *enumerate(cells, 1)]


@pytest.mark.parametrize("write", [xlsx, ods])
def test_a_tab_a_group(write):
    tabs = {"Read me": [["Fill in one tab each"]], "Bären": rounds(ONE), "Sheet2": rounds(TWO)}
    reading = read_sheet(write(tabs), "book")
    assert {game.name: game.outcomes for game in reading.games} == {"Bären": ONE, "book": TWO}
    assert reading.notes == ("tab 'Read me' holds no rounds and was passed over",)


@pytest.mark.parametrize("write", [xlsx, ods])
def test_a_bad_cell_is_named_by_its_tab_and_row(write):
    tabs = {"One": rounds(ONE), "Two": [(), (), *rounds("AXSB")]}
    with pytest.raises(UserError, match=r"tab 'Two': the value 'S' in round 3 \(line 6\)"):
        read_sheet(write(tabs), "book")


def test_a_far_stray_cell_does_not_end_the_process():
    with pytest.raises(UserError, match="very far from the rest"):
        read_sheet(xlsx({"One": rounds(ONE)}, stray="XFD1048576"), "book")


@pytest.mark.parametrize(
    "data", [xlsx({"One": rounds(ONE)})[:900], OLD_EXCEL + bytes(600)], ids=["xlsx", "xls"]
)
def test_damaged(data):
    with pytest.raises(UserError, match="damaged"):
        read_sheet(data, "book")


def test_the_unpacked_size_counts():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/worksheets/sheet1.xml", bytes(limits.FILE_BYTES.most + 1))
    with pytest.raises(UserError, match="50 MB"):
        read_sheet(file.getvalue(), "book")
