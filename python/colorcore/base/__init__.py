"""The floor that every other part stands on: errors, checks of arguments, and small services."""
