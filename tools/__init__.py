"""Commands for those who work on colorcore. They are not part of the package."""
