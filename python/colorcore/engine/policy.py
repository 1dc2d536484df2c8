"""Ways to choose moves, as data that the core runs."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self, SupportsFloat, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colorcore import _native
from colorcore.base import arrays, checks, subclasses
from colorcore.base.errors import SetupError
from colorcore.base.identity import Identity
from colorcore.base.pickling import State, Versioned
from colorcore.base.public import public
from colorcore.engine.policy_spec import NAMES, TUNED, PolicySpec, packed
from colorcore.engine.weights import Weights, network_from, stored


def choice_seed(seed: int, choices: int) -> int:
    """The seed of a bot's next choice. The odd step keeps neighbouring seeds' series apart."""
    return (seed + choices * 0x9E3779B97F4A7C15) & checks.MAX_SEED


def _finite(name: str, given: object, shape: tuple[int, ...] | None) -> NDArray[np.float32]:
    numbers = arrays.floats(name, given, shape, np.float32)
    if len(wrong := np.argwhere(~np.isfinite(numbers))):
        place = tuple(wrong[0].tolist())
        entry = [*place] or "it"
        raise SetupError(f"{name} must be finite in float32, but {entry} is {numbers[place]}")
    return numbers


def _in_columns(weights: Mapping[str, SupportsFloat]) -> NDArray[np.float32]:
    columns = np.zeros(_native.NUM_FEATURES, np.float32)
    for name, weight in weights.items():
        if name not in _native.FEATURE_NAMES:
            raise SetupError(f"{checks.shown(name)} is not one of FEATURE_NAMES")
        columns[_native.FEATURE_NAMES.index(name)] = _finite(f"the weight of {name}", weight, ())
    return columns


def _layer(number: int, layer: object, inputs: int) -> list[NDArray[np.float32]]:
    """Its weight and its bias."""
    name = f"layer {number}"
    if not isinstance(layer, Iterable):
        raise checks.wrong_type(name, "a pair (weight, bias)", layer)
    pair = checks.items(name, layer, ordered=True)
    if len(pair) != 2:
        raise SetupError(f"{name} must be a pair (weight, bias), but has the length {len(pair)}")
    weight = _finite(f"{name}'s weight", pair[0], None)
    if weight.shape[1:] != (inputs,):
        wanted = f"the shape (outputs, {inputs})"
        raise SetupError(f"{name}'s weight must have {wanted}, not {weight.shape}")
    bias = np.zeros(len(weight)) if pair[1] is None else pair[1]
    return [weight, _finite(f"{name}'s bias", bias, (len(weight),))]


@public("colorcore")
class Policy(Versioned):
    """A way to choose moves, which runs natively in rollouts, batches and environments.

    A policy never changes, and compares by value. It is a bot too. It sees only what its seat can
    see, and plays in the same way wherever it is used.

    Examples:
        >>> policy = cc.Policy.linear({"points": 1, "own_far_points": 2})
        >>> game = cc.Game(seed=7)
        >>> game.rollout(100, policy=[policy, "greedy"]).scores.shape
        (100, 2)
        >>> game.play(policy.choose(game.view(0)))
    """

    # `_series` is the seed and the number of choices of a copy from `for_game`, or else empty.
    _OWN = ("_spec", "_core", "_series")
    _spec: PolicySpec
    _core: _native.Policy
    _series: list[int]

    def __init__(self, *_: object) -> None:
        raise TypeError("a Policy comes from Policy.greedy(), Policy.linear(weights) and the like")

    @classmethod
    def _of(cls, spec: PolicySpec) -> Self:
        spec = spec.checked()
        policy = object.__new__(cls)
        vars(policy).update(_spec=spec, _core=spec.build(), _series=[])
        return policy

    @classmethod
    def random(cls) -> Self:
        """Picks uniformly among the legal moves."""
        return cls._of(PolicySpec("random"))

    @classmethod
    def greedy(cls) -> Self:
        """Plays as `GreedyBot` does."""
        return cls._of(PolicySpec("greedy"))

    @classmethod
    def fast(cls) -> Self:
        """The tuned rollout policy: far stronger than greedy, and far quicker than the network."""
        return cls._of(PolicySpec("fast", parameters=TUNED))

    @classmethod
    def net(cls, weights: Weights = None) -> Self:
        """Plays as `NetBot` does: by the shipped network, or by the one in the file `weights`."""
        return cls._of(PolicySpec("net", network=stored(network_from(weights))))

    @classmethod
    def linear(
        cls, weights: ArrayLike | Mapping[str, SupportsFloat], *, looks: SupportsIndex = 0
    ) -> Self:
        """Plays `found.actions[(found.features @ weights).argmax()]` for `found = view.outcomes()`.

        `weights` may also be a dict from some of `FEATURE_NAMES`. The others then get 0.

        Ties are broken at random. A row stands for a group of placements that differ in shape. With
        `looks`, the policy also scores that many other placements, mostly of the best groups.
        """
        given = _in_columns(weights) if isinstance(weights, Mapping) else weights
        numbers = packed(_finite("weights", given, (_native.NUM_FEATURES,)))
        return cls._of(PolicySpec("linear", (), numbers, checks.index("looks", looks)))

    @classmethod
    def mlp(cls, layers: Iterable[tuple[Any, Any]], *, looks: SupportsIndex = 0) -> Self:
        """The same as `linear`, with a network in place of the weights.

            Policy.mlp([(layer.weight, layer.bias) for layer in sequential[::2]])

        Each layer is `(weight, bias)`, shaped as in `torch.nn.Linear`, and a bias may be `None`.
        ReLU lies between the layers, and the last has one output. There can be up to 8 layers of up
        to 512 units.
        """
        widths = [_native.NUM_FEATURES]
        numbers = b""
        for number, layer in enumerate(checks.items("layers", layers, ordered=True)):
            weight, bias = _layer(number, layer, widths[-1])
            widths.append(len(bias))
            numbers += packed(weight) + packed(bias)
        return cls._of(PolicySpec("mlp", tuple(widths), numbers, checks.index("looks", looks)))

    def exploring(self, *, epsilon: SupportsFloat = 0.0, temperature: SupportsFloat = 0.0) -> Self:
        """A copy that plays a uniform move with the chance `epsilon`.

        Otherwise it draws from a softmax of its scores divided by `temperature`. At a temperature
        of 0 it plays the best. Both numbers replace those of an earlier call.
        """
        epsilon = checks.real("epsilon", epsilon, 1)
        temperature = checks.real("temperature", temperature)
        return self._of(self._spec._replace(epsilon=epsilon, temperature=temperature))

    @property
    def parameters(self) -> NDArray[np.float32]:
        """The numbers of a linear, MLP or fast policy in one flat array. Other policies have none.

        An MLP has each layer's weight, row by row, and then its bias.
        """
        return self._spec.numbers()

    def with_parameters(self, array: ArrayLike) -> Self:
        """A copy with other `parameters`, as an optimiser gives them."""
        if not self._spec.parameters:
            raise SetupError(f"a {self._spec.kind} policy has no parameters")
        numbers = _finite("parameters", array, self.parameters.shape)
        return self._of(self._spec._replace(parameters=packed(numbers)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes one `.npz` file, and adds no suffix. If that fails, an older file stays whole."""
        from colorcore.records import policies

        policies.write(path, self._spec)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads what `save` wrote, or raises `RecordError`."""
        from colorcore.records import document, policies

        name = checks.path(path)
        with document.reading(name):
            return cls._of(policies.read(name))

    def choose(self, view: _native.View) -> int:
        """A legal action id. To make its random choices repeat, use `for_game`."""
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
        return Identity(self._spec.name())

    def __repr__(self) -> str:
        return self._spec.name()

    def __eq__(self, other: object) -> bool:
        return self._spec == other._spec if isinstance(other, Policy) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._spec)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Policy never changes")

    def __delattr__(self, name: str) -> None:
        raise AttributeError("a Policy never changes")

    def _state(self) -> State:
        return {**self._spec._asdict(), "series": tuple(self._series)}

    def _restore(self, state: State, version: int) -> None:
        spec = PolicySpec(*(state[name] for name in PolicySpec._fields))
        vars(self).update(vars(Policy._of(spec)), _series=list(state["series"]))


Policies: TypeAlias = Policy | str | Sequence[Policy | str]

NAMED = {name: Policy.fast() if name == "fast" else Policy._of(PolicySpec(name)) for name in NAMES}


def _one(argument: str, policy: object) -> _native.Policy:
    if isinstance(policy, str):
        return (NAMED.get(policy) or NAMED[checks.word(argument, policy, NAMES)])._core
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
