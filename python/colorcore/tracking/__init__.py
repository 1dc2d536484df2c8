"""Following a game at a real table, in Python and in the terminal."""
