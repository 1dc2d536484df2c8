"""Bots against each other: the arena, tournaments, and their statistics."""
