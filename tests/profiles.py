"""Parameters of which `make test` runs a few. The rest are marked `long`, and CI runs them."""

import pytest


def long(value):
    return pytest.param(value, marks=pytest.mark.long)


def mostly_long(values, every):
    """Every value, with all but the first of each `every` marked."""
    return [long(value) if index % every else value for index, value in enumerate(values)]
