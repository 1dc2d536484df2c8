"""The strong player."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from typing import Self, SupportsFloat, SupportsIndex

import numpy as np

from colorcore import _native
from colorcore.base import checks, subclasses
from colorcore.base.errors import SetupError
from colorcore.base.pickling import State, Versioned
from colorcore.base.public import public
from colorcore.bots.analysis import Analysis
from colorcore.bots.guide import (
    Constants,
    Evaluator,
    Floats,
    Guide,
    LazyLeaves,
    Leaves,
    ask_evaluator,
    ask_guide,
)
from colorcore.bots.protocol import Identity, checked_view
from colorcore.bots.rating import Rating
from colorcore.engine.game import View
from colorcore.engine.moves import MoveLike
from colorcore.engine.weights import Weights, network_from, network_settings, stored, unstored

_DEFAULT_SECONDS = 0.1
_MAX_BATCH = 4096
_MAX_CONSTANT = 10**6
# How many actions are rated if none are given.
_FEW = 5

_Ask = Callable[[Leaves, int], tuple[Floats, Floats]]


@public("colorcore.bots")
class SearchBot(Versioned):
    """The strongest bot: an information-set tree search, with the shipped network or with yours.

    A `guide` gets `Leaves`, and returns two arrays or tensors of any precision. The first has a
    logit for each of `leaves.actions`. One that is `-inf`, or 50 below its leaf's highest, is never
    tried. The second has the expected rewards (n, players), from -1 to 1, with each leaf's mover
    first. A wrong shape, a NaN or another infinity raises `SetupError`.

    The arguments from `grouped` to `read_hands` apply only to a guided search.

    Args:
        seconds: The time for each action. It is 0.1 if there is no other budget.
        simulations: A count in place of `seconds`. The choice then depends only on the seed, the
            view and the guide's answers.
        seed: Seeds the search.
        threads: How many threads search together.
        evaluator: The dense form of a guide. It gets `(observations, masks)`, and returns priors
            (n, `NUM_ACTIONS`) and the same rewards. Priors are weights of at least 0, not logits.
        batch_size: The most leaves in one call of the guide, or one for each view if that is more.
        root_noise: From 0 to 1. It varies which actions are tried, as self-play needs.
        guide: Your network, in place of the shipped one and of rollouts.
        grouped: Whether the guide rates groups of placements, or else every legal move.
        considered: The most actions that are tried at the root.
        value_scale: How much values count against logits. The best value adds `value_scale *
            (visit_offset + most visits)` more to a logit than the worst.
        visit_offset: See `value_scale`.
        read_hands: Whether the shipped network guesses the other hands. Otherwise they are drawn
            uniformly.
        weights: The file of a network like the shipped one, to take its place.

    Examples:
        >>> game = cc.Game(seed=7)
        >>> bot = cc.bots.SearchBot(simulations=50, seed=1)
        >>> game.play(bot.choose(game.view(0)))
        >>> print(bot.analyze(game.view(0)).visits.sum())
        50
    """

    _OWN = (
        "_seconds",
        "_simulations",
        "_seed",
        "_threads",
        "_evaluator",
        "_batch_size",
        "_root_noise",
        "_guide",
        "_constants",
        "_weights",
    )

    def __init__(
        self,
        *,
        seconds: SupportsFloat | None = None,
        simulations: SupportsIndex | None = None,
        seed: SupportsIndex | None = None,
        threads: SupportsIndex | None = 1,
        evaluator: Evaluator | None = None,
        batch_size: SupportsIndex = 64,
        root_noise: SupportsFloat = 0.0,
        guide: Guide | None = None,
        grouped: bool = True,
        considered: SupportsIndex = 16,
        value_scale: SupportsFloat = 0.1,
        visit_offset: SupportsFloat = 50.0,
        read_hands: bool = False,
        weights: Weights = None,
    ) -> None:
        self._seconds, self._simulations = checks.budget(seconds, simulations, _DEFAULT_SECONDS)
        for name, function in [("evaluator", evaluator), ("guide", guide)]:
            if function is not None and not callable(function):
                raise checks.wrong_type(name, "a function", function)
        if evaluator is not None and guide is not None:
            raise SetupError("give a guide or an evaluator, not both")
        self._seed = checks.seed(seed)
        self._threads = checks.threads(threads)
        self._evaluator = evaluator
        self._batch_size = checks.integer("batch_size", batch_size, 1, _MAX_BATCH)
        self._root_noise = checks.real("root_noise", root_noise, 1)
        self._guide = guide
        self._constants = Constants(
            checks.flag("grouped", grouped),
            checks.integer("considered", considered, 1, _native.NUM_ACTIONS),
            checks.real("value_scale", value_scale, _MAX_CONSTANT),
            checks.real("visit_offset", visit_offset, _MAX_CONSTANT),
            checks.flag("read_hands", read_hands),
        )
        if self._network is None and (changed := self._changed_constants()):
            raise SetupError(f"{changed[0]} needs a guide or an evaluator")
        if self._network is not None and weights is not None:
            raise SetupError("a search with a guide or an evaluator has no use for weights")
        self._weights = network_from(weights)

    @property
    def _network(self) -> object:
        return self._evaluator if self._guide is None else self._guide

    def _changed_constants(self) -> list[str]:
        usual, own = asdict(Constants()), asdict(self._constants)
        return [f"{name}={value}" for name, value in own.items() if value != usual[name]]

    def analyze(self, view: View) -> Analysis:
        """Searches for the view's player, who must be to move."""
        return self._search([(checked_view(view), self._seed)])[0]

    def analyze_many(
        self, views: Iterable[View], *, seeds: Iterable[SupportsIndex] | None = None
    ) -> list[Analysis]:
        """Analyzes many views at once, so that they share calls of the guide.

        The views have the same number of players, and each gets the whole budget. With
        `simulations`, each result is that of `analyze`. `seeds` has one for each view, in place of
        the bot's; use it to give equal views different noise.
        """
        if isinstance(views, (str, bytes)) or not isinstance(views, Iterable):
            raise checks.wrong_type("views", "a sequence of views", views)
        checked = [checked_view(view) for view in views]
        if seeds is None:
            return self._search([(view, self._seed) for view in checked])
        if not isinstance(seeds, Iterable):
            raise checks.wrong_type("seeds", "a sequence of integers", seeds)
        own = [
            checks.integer("each seed", seed, 0, checks.MAX_SEED)
            for seed in islice(seeds, len(checked) + 1)
        ]
        if len(own) != len(checked):
            raise SetupError(f"seeds must have one entry for each of the {len(checked)} views")
        return self._search(list(zip(checked, own, strict=True)))

    def _guidance(self) -> tuple[_Ask, Constants] | None:
        """How to ask the user's network, if there is one, and the constants that go with it."""
        if self._guide is not None:
            return partial(ask_guide, self._guide), self._constants
        if self._evaluator is not None:
            return partial(ask_evaluator, self._evaluator), replace(self._constants, grouped=False)
        return None

    def _answer(
        self, work: _native.GuidedSearch | _native.GuidedRating, ask: _Ask, players: int
    ) -> None:
        while leaves := work.leaves():
            work.answer(*ask(LazyLeaves.of(leaves, self._threads), players))

    def _search(self, views: list[tuple[View, int]]) -> list[Analysis]:
        budget, threads, noise = (self._seconds, self._simulations), self._threads, self._root_noise
        if (guidance := self._guidance()) is None:
            found = (
                _native.search(view, self._weights, budget, seed, threads, noise)
                for view, seed in views
            )
            return [Analysis(*columns) for columns in found]
        ask, constants = guidance
        search = _native.GuidedSearch(views, budget, self._batch_size, noise, constants)
        if views:
            self._answer(search, ask, views[0][0].players)
        return [Analysis(*columns) for columns in search.analyses()]

    def rate(self, view: View, actions: Iterable[MoveLike] | None = None) -> Rating:
        """Rates any legal moves of the view's player, with equal effort on the same samples.

        Without `actions`, half of the budget finds the best few, and they come best first. With a
        guide or an evaluator, the win chances are its values, and the margins come from games that
        it plays to their end.
        """
        if actions is not None:
            return self._rate(checked_view(view), checks.items("actions", actions))
        half = subclasses.shallow_copy(self)
        half._seconds = self._seconds and self._seconds / 2
        half._simulations, half._root_noise = (self._simulations + 1) // 2, 0
        rating = half._rate(view, half._best_few(checked_view(view), _FEW))
        # The last key decides. A guide's values say more than a few games by its logits.
        keys = [-rating.win_chances, -rating.margins]
        return rating._in_order(np.lexsort(keys if self._network is None else keys[::-1]))

    def _best_few(self, view: View, most: int) -> list[int]:
        if 0 < len(legal := view.legal_actions()) <= most:
            return legal
        found = self.analyze(view)
        rows = (-found.visits).argsort(kind="stable")[:most]
        return [int(found.actions[row]) for row in rows if found.visits[row]]

    def _rate(self, view: View, moves: Sequence[MoveLike], *, play_out: bool = False) -> Rating:
        """With `play_out`, the network plays every sample to the end."""
        budget = self._seconds, self._simulations
        if (guidance := self._guidance()) is None:
            found = _native.rate(
                view, self._weights, moves, budget, self._seed, self._threads, play_out
            )
        else:
            ask, constants = guidance
            work = _native.GuidedRating(
                view, moves, budget, self._seed, self._batch_size, constants
            )
            self._answer(work, ask, view.players)
            found = work.ratings()
        actions, (chances, margins, errors, gap_errors), samples = found
        named = tuple(map(view.move_of, actions))
        return Rating(actions, chances, margins, errors, gap_errors, samples, named)

    def choose(self, view: View) -> int:
        """The id of the best action found. A forced one takes no time."""
        legal = checked_view(view).legal_actions()
        if len(legal) == 1:
            return legal[0]
        analysis = self.analyze(view)
        return int(analysis.actions[analysis.visits.argmax()])

    def identity(self) -> Identity:
        """Its name, with its settings."""
        guide = self._network
        return Identity(SearchBot.__repr__(self), guide, self._threads, releases_gil=guide is None)

    def for_game(self, seed: SupportsIndex) -> Self:
        """The same bot with another seed."""
        bot = subclasses.shallow_copy(self)
        bot._seed = checks.seed(seed)
        return bot

    def _state(self) -> State:
        plain = {"constants": asdict(self._constants), "weights": stored(self._weights)}
        return super()._state() | plain

    def _restore(self, state: State, version: int) -> None:
        # The first release had none of these.
        state = {"guide": None, "constants": Constants(), "weights": None, **state}
        if version:
            state["constants"] = Constants(**state["constants"])
        super()._restore({**state, "weights": unstored(state["weights"])}, version)

    def __repr__(self) -> str:
        timed = self._seconds is not None
        settings = [f"seconds={self._seconds}" if timed else f"simulations={self._simulations}"]
        if self._threads != 1:
            settings.append(f"threads={self._threads}")
        if (network := self._network) is not None:
            name = getattr(network, "__qualname__", type(network).__qualname__)
            kind = "evaluator" if self._guide is None else "guide"
            settings.append(f"{kind}={name}, batch_size={self._batch_size}")
        if self._root_noise:
            settings.append(f"root_noise={self._root_noise}")
        settings += self._changed_constants() + network_settings(self._weights)
        return f"{type(self).__name__}({', '.join(settings)})"
