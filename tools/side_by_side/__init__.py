"""Plays the core and the reference through the same games, and compares what they show."""
