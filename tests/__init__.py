"""A package, so that its helpers are found before any other `tests` on the path."""
