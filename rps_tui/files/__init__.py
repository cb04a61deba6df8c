"""Files: whole writes, sessions, autosave, and bytes to cells."""
