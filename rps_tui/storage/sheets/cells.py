"""Bytes to rows of cells."""

from rps_tui.storage.sheets.grid import Row, pages_of, rows_of


def read_rows(data: bytes) -> list[Row]:
    """The rows of a text table, or of a workbook's first visible tab that has any."""
    pages = [page for page in pages_of(data) if page.text.strip()]
    return list(rows_of(pages[0])) if pages else []
