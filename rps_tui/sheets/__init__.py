"""Score sheets: anything but a session that holds outcomes.

bytes -> sheets of cells     cells.py, workbook.py
sheet -> candidates          printed.py, lines.py, or table.py with columns.py and layouts.py
candidate -> letters         entries.py, rounds.py

A candidate is one way to read a sheet. reader.py tries them all, and asks if their games differ.
words.py has every known word.
"""
