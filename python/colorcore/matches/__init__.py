"""Many whole games between bots: the arena, self-play, and where their games run."""
