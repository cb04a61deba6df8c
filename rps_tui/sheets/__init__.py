"""Reads score sheets. A score sheet is any file or text with outcomes that is not a session.

The rest of the package calls opening.py. From there, reader.py tries these in order:

1. Lines from a phone's page. phone_search.py finds them, and phone_lines.py merges them.
2. R's output and code, in printed.py.
3. Lines of letters. line_scanner.py sorts the lines, blocks.py and names.py find the names, and
   parts.py and lines.py decide which lines make a game.
4. A table. table.py and header.py find its header, columns.py gives each column a role, doubts.py
   asks about what is unclear, and layouts.py collects each group's cells.

Then rounds.py and notation.py turn each group's cells into its rounds, and answers.py reads what
follows its #. words.py lists every word that the reader knows.

In a table, only the headings decide the layout. If the cells disagree with them, the reader asks
the user and does not guess.

Some words have a fixed meaning here:

run     many rounds written together, such as AXBAB
title   a line above the rounds that is skipped
remark  the text after a #
topic   what a heading says that its column holds, such as "time" for Timestamp
role    what the reader uses a column for: outcome, group, round, a or b
kind    what a cell looks like, such as "numbers" or "moves"
"""
