"""A game with people and bots in its seats, as the terminal and the browser both play it."""
