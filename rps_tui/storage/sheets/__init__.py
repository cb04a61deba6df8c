"""Score sheets: anything but a session that holds outcomes.

bytes -> sheets of cells     cells.py, workbook.py
sheet -> an entry a group    printed.py, lines.py, or table.py with columns.py and layouts.py
entry -> letters             rounds.py

reader.py runs these steps and turns a doubt into a question. words.py has every known word.
"""
