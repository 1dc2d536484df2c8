"""Plays many games: where, under what watch, and into what folder."""
