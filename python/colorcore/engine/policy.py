"""Ways to choose moves, as data that the core runs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self, SupportsIndex, TypeAlias

from colorcore import _native
from colorcore.base import checks, subclasses
from colorcore.base.errors import SetupError
from colorcore.base.identity import Identity
from colorcore.base.pickling import State, Versioned
from colorcore.base.public import public
from colorcore.engine.weights import Weights, network_from, network_settings, stored, unstored


class Recipe(NamedTuple):
    """All that decides how a policy plays. Its pickle and its file hold this."""

    kind: str
    # The contents of a network's file.
    network: bytes | None = None


def choice_seed(seed: int, choices: int) -> int:
    """The seed of a bot's next choice. The odd step keeps neighbouring seeds' series apart."""
    return (seed + choices * 0x9E3779B97F4A7C15) & checks.MAX_SEED


def _build(recipe: Recipe) -> _native.Policy:
    if recipe.kind == "net":
        return _native.Policy.net(unstored(recipe.network))
    return _native.Policy.named(recipe.kind)


@public("colorcore")
class Policy(Versioned):
    """A way to choose moves, which runs natively in rollouts, batches and environments.

        policy = Policy.linear(weights)
        game.rollout(1000, policy=[policy, "greedy"]).win_rates
        game.play(policy.choose(game.view(game.current_player)))

    It never changes, and compares by value. It is a bot too, and plays alike wherever it plays.
    """

    # `_series` is the seed and the number of choices of a copy from `for_game`, or else empty.
    _OWN = ("_recipe", "_core", "_series")
    _recipe: Recipe
    _core: _native.Policy
    _series: list[int]

    def __init__(self) -> None:
        raise TypeError("a Policy comes from Policy.greedy(), Policy.linear(weights) and the like")

    @classmethod
    def _of(cls, recipe: Recipe) -> Self:
        policy = object.__new__(cls)
        vars(policy).update(_recipe=recipe, _core=_build(recipe), _series=[])
        return policy

    @classmethod
    def random(cls) -> Self:
        """Picks uniformly among the legal moves."""
        return cls._of(Recipe("random"))

    @classmethod
    def greedy(cls) -> Self:
        """Plays as `GreedyBot` does."""
        return cls._of(Recipe("greedy"))

    @classmethod
    def net(cls, weights: Weights = None) -> Self:
        """Plays as `NetBot` does: by the shipped network, or by the one in the file `weights`."""
        return cls._of(Recipe("net", network=stored(network_from(weights))))

    def choose(self, view: _native.View) -> int:
        """A legal action id. The luck is fresh in each call, unless this came from `for_game`."""
        if not isinstance(view, _native.View):
            raise checks.wrong_type("view", "a View, as from game.view(player)", view)
        if not self._series:
            return self._core.choose(view, checks.seed(None))
        action = self._core.choose(view, choice_seed(*self._series))
        self._series[1] += 1
        return action

    def for_game(self, seed: SupportsIndex) -> Self:
        """An equal policy whose series of choices as a bot follows from `seed`."""
        policy = subclasses.shallow_copy(self)
        vars(policy)["_series"] = [checks.seed(seed), 0]
        return policy

    def identity(self) -> Identity:
        """Its name in a match, with its settings and a digest of its numbers."""
        return Identity(Policy.__repr__(self))

    def __repr__(self) -> str:
        recipe = self._recipe
        settings = network_settings(unstored(recipe.network))
        return f"Policy.{recipe.kind}({', '.join(settings)})"

    def __eq__(self, other: object) -> bool:
        return self._recipe == other._recipe if isinstance(other, Policy) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._recipe)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Policy never changes")

    def _state(self) -> State:
        return {**self._recipe._asdict(), "series": tuple(self._series)}

    def _restore(self, state: State, version: int) -> None:
        recipe = Recipe(*(state[name] for name in Recipe._fields))
        vars(self).update(vars(Policy._of(recipe)), _series=list(state["series"]))


Policies: TypeAlias = Policy | str | Sequence[Policy | str]

NAMED = {name: Policy._of(Recipe(name)) for name in _native.Policy.names()}


def named(argument: str, name: str) -> Policy:
    """The built-in policy of that name, in any letter case."""
    return NAMED.get(name) or NAMED[checks.word(argument, name, list(NAMED))]


def _one(argument: str, policy: object) -> _native.Policy:
    if isinstance(policy, str):
        return named(argument, policy)._core
    if isinstance(policy, Policy):
        return policy._core
    raise checks.wrong_type(argument, "a Policy or a name", policy)


def by_seat(policy: object, players: int) -> tuple[_native.Policy, ...]:
    """What the core takes for `policy=`: one policy for all seats, or one for each."""
    if isinstance(policy, (str, Policy)):
        return (_one("policy", policy),)
    if not isinstance(policy, Iterable):
        raise checks.wrong_type("policy", "a Policy, a name, or one for each seat", policy)
    given = checks.items("policy", policy, ordered=True)
    if len(given) != players:
        raise SetupError(f"policy needs an entry for each of {players} seats, not {len(given)}")
    return tuple(_one("each policy", one) for one in given)
