import io
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import psutil
import pytest

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.files.cells import OLD_EXCEL
from rps_tui.sheets.reader import read_sheet
from tests.sheets.helpers import ONE, TWO, xlsx


def ods(tabs):
    def row(cells):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        inside = "".join(map(cell.format, cells)) or "<table:table-cell/>"
        return f"<table:table-row>{inside}</table:table-row>"

    body = "".join(
        f'<table:table table:name="{name}">{"".join(map(row, rows))}</table:table>'
        for name, rows in tabs.items()
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:spreadsheet>{body}</office:spreadsheet>",
        }
    )


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


def rounds(cells):
    return [("Round", "Outcome"), *enumerate(cells, 1)]


@pytest.mark.parametrize("write", [xlsx, ods])
def test_a_tab_a_group(write):
    tabs = {"Read me": [["Fill in one tab each"]], "Bären": rounds(ONE), "Sheet2": rounds(TWO)}
    reading = read_sheet(write(tabs), "book")
    assert {game.name: game.outcomes for game in reading.games} == {"Bären": ONE, "book": TWO}
    assert reading.notes == ("skipped tab 'Read me', which has no rounds",)


@pytest.mark.parametrize("write", [xlsx, ods])
def test_a_bad_cell_is_named_by_its_tab_and_row(write):
    tabs = {"One": rounds(ONE), "Two": [(), (), *rounds("AXSB")]}
    reading = read_sheet(write(tabs), "book")
    assert [game.name for game in reading.games] == ["One"]
    assert reading.bad_rows[0].message.startswith("tab 'Two': the value 'S' in round 3 (line 6)")


def test_a_hidden_tab_is_no_group():
    tabs = {"old": rounds(TWO), "One": rounds(ONE)}
    assert [game.name for game in read_sheet(xlsx(tabs, hidden="old"), "book").games] == ["One"]


def test_instructions_and_a_drop_down_list_are_not_groups():
    tabs = {
        "Help": [["Type A, X or B for each round"]],
        "One": rounds(ONE),
        "List": [*map(list, "AXB")],
    }
    reading = read_sheet(xlsx(tabs), "book")
    assert ([game.name for game in reading.games], reading.bad_rows) == (["One"], ())


def test_an_error_value_keeps_its_round():
    reading = read_sheet(xlsx({"One": [["outcome"], ["A"], ["#N/A"], ["B"]]}), "book")
    assert reading.games[0].outcomes == "A?B"


def test_a_zip_of_a_form():
    data = zipped({"Results.csv": f"Timestamp,Group,Results\n10:30,Owls,{ONE}\n"})
    assert [(game.name, game.outcomes) for game in read_sheet(data, "f").games] == [("Owls", ONE)]


@pytest.mark.parametrize("stray", ["XFD1048576", "CZ800000"], ids=["impossible", "2.7 GB"])
def test_a_far_stray_cell_is_refused_before_it_takes_gigabytes(stray):
    data, peak = xlsx({"One": rounds(ONE)}, stray=stray), 0
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(read_sheet, data, "book")
        while not wait([reading], timeout=0.02).done:
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    peak = max(peak, child.memory_info().rss)
    assert "very far from the rest" in str(reading.exception())
    assert peak < 1e9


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
