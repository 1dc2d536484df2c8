"""The limits on a search's budget."""

from numbers import Real

from colorcore import checks
from colorcore.errors import SetupError

MAX_SECONDS = 86_400
MAX_SIMULATIONS = 10**9


def real(name: str, value: object, most: float, *, zero: bool = True) -> float:
    if isinstance(value, bool) or not isinstance(value, (int, float, Real)):
        raise checks.wrong_type(name, "a number", value)
    if not 0 <= value <= most or not (zero or value):  # type: ignore[operator]
        wanted = f"0 to {most}" if zero else f"above 0 and at most {most}"
        raise SetupError(f"{name} must be {wanted}, not {checks.shown(value)}")
    return float(value)


def checked_seconds(value: object) -> float:
    return real("seconds", value, MAX_SECONDS, zero=False)
