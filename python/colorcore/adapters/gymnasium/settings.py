"""The arguments that the single and the vector environment share, checked."""

from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from colorcore import _native
from colorcore.adapters.bounds import observation_bounds
from colorcore.adapters.episodes import next_seed
from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.bots import Bot, GreedyBot, NetBot, RandomBot
from colorcore.bots.protocol import is_built_in, is_repeatable
from colorcore.engine.policy import NAMED, Policy
from colorcore.engine.rules import Rules, checked_players

Opponents: TypeAlias = Bot | str | Sequence[Bot | str]

ILLEGAL_REWARD = -1.0
# With very few tiles, a game can end before a late seat's first turn. It is then dealt again.
MOST_DEALS = 100
_BASELINES = {"random": RandomBot, "greedy": GreedyBot, "net": NetBot}


def _opponent(given: object) -> Bot | str:
    """A baseline is kept as the name of its policy, which a batch can play natively."""
    if isinstance(given, str):
        return checks.word("an opponent", given, list(NAMED))
    if isinstance(given, type) or not isinstance(given, Bot):
        raise checks.wrong_type("an opponent", "a Policy, a name or a bot with choose(view)", given)
    # A bot with settings, such as weights of its own, is not the policy.
    alike = (name for name, kind in _BASELINES.items() if type(given) is kind)
    return next((name for name in alike if repr(given) == repr(_BASELINES[name](0))), given)


class Settings:
    """Who plays what, and for which reward."""

    def __init__(
        self,
        players: SupportsIndex,
        opponents: Opponents,
        seat: SupportsIndex | None,
        reward: str,
        rules: Rules | None,
        copy: bool,
    ) -> None:
        self.players = checked_players(players, rules)
        self.rules = rules
        self.seat = None if seat is None else checks.integer("seat", seat, 0, self.players - 1)
        self.reward = checks.word("reward", reward, ("win", "points", "lead"))
        self.copy = checks.flag("copy", copy)
        others = self.players - 1
        # An array has a method `choose`, so it would pass for a bot.
        if isinstance(opponents, str) or not isinstance(opponents, (Sequence, np.ndarray)):
            opponents = [opponents] * others
        if len(opponents) != others:
            raise SetupError(
                f"opponents needs an entry for each of {others} other seats, not {len(opponents)}"
            )
        # In the order of play, from the seat after the agent's.
        self.opponents = [_opponent(opponent) for opponent in opponents]

    @property
    def policies(self) -> list[_native.Policy | None]:
        """By opponent, the policy by which the core plays it, or `None` for a bot."""
        found = (NAMED[one] if isinstance(one, str) else one for one in self.opponents)
        # A subclass may choose in its own way.
        return [one._core if type(one) is Policy else None for one in found]

    def arguments(self) -> dict[str, Any]:
        """Those that make these settings again."""
        return dict(vars(self))

    def seats(self, count: int, generator: np.random.Generator) -> NDArray[np.int64]:
        """The agent's seat in each of `count` new games."""
        if self.seat is not None:
            return np.full(count, self.seat, np.int64)
        return generator.integers(self.players, size=count)

    def earned(self, scores: NDArray[np.int32], seats: NDArray[np.int64]) -> NDArray[np.int32]:
        """What a dense reward has added up to in each game: the agent's points, or their lead."""
        own = np.arange(self.players) == seats[:, None]
        best_other = np.where(own, 0, scores).max(1) if self.reward == "lead" else 0
        earned: NDArray[np.int32] = scores[own] - best_other
        return earned

    def bots(self, generator: np.random.Generator) -> list[Bot]:
        """The opponents. Those that can be are seeded afresh, so that episodes repeat."""
        bots: list[Bot] = []
        for opponent in self.opponents:
            seed = next_seed(generator)
            if isinstance(opponent, str):
                bots.append(NAMED[opponent].for_game(seed))
            elif is_repeatable(opponent):
                bots.append(opponent.for_game(seed))
            else:
                bots.append(opponent)
        return bots

    def renewed(self, bots: list[Bot], generator: np.random.Generator) -> list[Bot]:
        """`bots` for one more game. Only a user's bot can have a memory of its game."""
        return [
            given.for_game(next_seed(generator))
            if is_repeatable(given) and not is_built_in(type(given))
            else bot
            for given, bot in zip(self.opponents, bots, strict=True)
        ]


def id_spaces() -> tuple["spaces.Box[Any]", "spaces.Discrete[np.int64]"]:
    """The observation, and the action ids."""
    return spaces.Box(*observation_bounds()), spaces.Discrete(_native.NUM_ACTIONS)


def never_to_move() -> SetupError:
    return SetupError(f"the game ended before the agent's first move, {MOST_DEALS} times running")
