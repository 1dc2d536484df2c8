"""The limits on a search's budget."""

from numbers import Real

from colorcore import checks
from colorcore.errors import SetupError

MAX_SECONDS = 86_400
MAX_SIMULATIONS = 10**9


def real(name: str, value: object, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, (int, float, Real)):
        raise checks.wrong_type(name, "a number", value)
    if not 0 <= value <= most:  # type: ignore[operator]
        raise SetupError(f"{name} must be 0 to {most}, not {checks.shown(value)}")
    return float(value)


def checked_seconds(value: object) -> float:
    seconds = real("seconds", value, MAX_SECONDS)
    if not seconds:
        raise SetupError("seconds must be more than 0")
    return seconds
