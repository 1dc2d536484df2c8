"""The two rollout policies as bots."""

from typing import ClassVar, Self, SupportsIndex

from colorcore.base import checks
from colorcore.bots.protocol import state_of
from colorcore.engine.game import View


class _PolicyBot:
    _policy: ClassVar[str]

    def __init__(self, seed: SupportsIndex | None = None) -> None:
        self._seed = checks.seed(seed)
        self._choices = 0

    def choose(self, view: View) -> int:
        """A legal action id. Bots with the same seed make the same series of choices."""
        # The odd step keeps the series of neighbouring seeds apart.
        seed = (self._seed + self._choices * 0x9E3779B97F4A7C15) & checks.MAX_SEED
        action = state_of(view).choose(self._policy, seed)
        self._choices += 1
        return action

    def _reseeded(self, seed: int) -> Self:
        """A fresh bot of this kind, for one game of a series that must repeat."""
        return type(self)(seed)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class RandomBot(_PolicyBot):
    """Picks uniformly among the legal moves."""

    _policy = "random"


class GreedyBot(_PolicyBot):
    """Shapes the field for its own cards, one action ahead, and plays a card when it pays."""

    _policy = "greedy"
