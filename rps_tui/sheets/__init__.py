"""Score sheets: anything but a session that holds outcomes.

One rule: headings choose the layout; cells may make the reader ask, but never choose.

text      printed.py (R and code), lines.py (named lines and bare letters)
a table   table.py finds the header, columns.py gives each column a role by its heading,
          doubts.py asks about what that leaves open, and layouts.py collects each group's cells
then      rounds.py puts one group's cells together as a game, or names the fault

reader.py runs these steps, opening.py is what the rest of the package calls, and words.py has
every known word.
"""
