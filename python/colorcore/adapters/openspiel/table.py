"""States that version 1 serialised name this module, and in it the class of their data."""

from colorcore import _native

Table = _native.Chance
