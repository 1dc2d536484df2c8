"""The table in a browser. Its routes serve only its own page, and may change in any release."""
