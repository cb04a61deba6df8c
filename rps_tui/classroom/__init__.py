"""A class: its games, decisions, copies, results, pictures, report and kit."""
