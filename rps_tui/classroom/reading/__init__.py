"""Lists the games in a class's files, and says which of them look like the same game."""
