"""A CSV file that a spreadsheet opened in one column, and then saved again."""

import csv

import pytest

from rps_tui.files.cells import read_rows
from tests.sheets.helpers import as_csv, xlsx

ROWS = [["group", "round", "outcome"], ["Owls", "1", "A"], ['Ann, "Bo"', "1", "X"], ["Z", "1", "B"]]


def cells(data):
    return [row.cells for row in read_rows(data)]


@pytest.mark.parametrize("first", ",;")
@pytest.mark.parametrize("second", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_it_gives_the_rows_that_it_had(first, second, quoting):
    lines = as_csv(ROWS, delimiter=first, quoting=quoting).splitlines()
    assert cells(as_csv([[line] for line in lines], delimiter=second).encode()) == ROWS


def test_saved_as_a_workbook_it_keeps_its_rows_and_their_numbers():
    column = [[], *([line] for line in as_csv(ROWS).splitlines())]
    assert read_rows(xlsx({"Sheet1": column})) == list(enumerate(ROWS, 2))


@pytest.mark.parametrize(
    "column",
    [
        ["Hale, Iris", "Novak, Tom"],
        ["Name", "Hale,Iris", "Novak,Tom"],
        ["Hale,Iris", "de Luca,Émile Jo"],
        ["theta", "0,31", "0,45"],
        ["0,31", "0,45"],
    ],
)
def test_a_real_column_keeps_its_commas(column):
    rows = [[cell] for cell in column]
    assert cells(as_csv(rows).encode()) == rows
    assert cells(xlsx({"Sheet1": rows})) == rows
