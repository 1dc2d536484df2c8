"""The strong player."""

import copy
from dataclasses import dataclass
from typing import Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.bots.evaluator import Evaluator, flat_evaluator
from colorcore.bots.protocol import Identity, checked_view
from colorcore.engine.game import View

_DEFAULT_SECONDS = 0.1
_MAX_SIMULATIONS = 10**9
_MAX_BATCH = 4096


@dataclass(frozen=True, eq=False)
class Analysis:
    """Every legal action (n,), the simulations credited to it, and its mean reward.

    The first of the most visited is the choice. An action without visits has the value -1.
    """

    actions: NDArray[np.int64]
    visits: NDArray[np.int64]
    values: NDArray[np.float32]


class SearchBot:
    """Information-set tree search, with greedy rollouts or guided by `evaluator`.

    The budget for each action is `seconds` (0.1 if neither is given) or `simulations`. With
    `simulations`, the choice depends on `seed` and the view alone, not on `threads`.

    `evaluator(observations, masks)` gets up to `batch_size` positions and returns priors
    (n, NUM_ACTIONS) and expected rewards (n, players), each position's mover first.
    `root_noise`, from 0 to 1, varies the first moves that are tried, as self-play needs.
    """

    def __init__(
        self,
        *,
        seconds: float | None = None,
        simulations: int | None = None,
        seed: SupportsIndex | None = None,
        threads: int | None = 1,
        evaluator: Evaluator | None = None,
        batch_size: int = 64,
        root_noise: float = 0.0,
    ) -> None:
        if seconds is not None and simulations is not None:
            raise SetupError("give a budget in seconds or in simulations, not both")
        if evaluator is not None and not callable(evaluator):
            raise checks.wrong_type("evaluator", "a function", evaluator)
        self._seconds: float | None = None
        self._simulations = 0
        if simulations is None:
            self._seconds = checks.seconds(_DEFAULT_SECONDS if seconds is None else seconds)
        else:
            self._simulations = checks.integer("simulations", simulations, 1, _MAX_SIMULATIONS)
        self._seed = checks.seed(seed)
        self._threads = checks.threads(threads)
        self._evaluator = evaluator
        self._batch_size = checks.integer("batch_size", batch_size, 1, _MAX_BATCH)
        self._root_noise = checks.real("root_noise", root_noise, 1)

    def analyze(self, view: View) -> Analysis:
        """Searches for the view's player, who must be to move."""
        state, guidance = checked_view(view), None
        if self._evaluator is not None:
            guidance = flat_evaluator(self._evaluator, view.players), self._batch_size
        budget = self._seconds, self._simulations
        actions, visits, values = _native.search(
            state, budget, self._seed, self._threads, self._root_noise, guidance
        )
        return Analysis(
            np.array(actions, np.int64), np.array(visits, np.int64), np.array(values, np.float32)
        )

    def choose(self, view: View) -> int:
        """The id of the best action found. A forced one takes no time."""
        legal = checked_view(view).legal_actions()
        if len(legal) == 1:
            return legal[0]
        analysis = self.analyze(view)
        return int(analysis.actions[analysis.visits.argmax()])

    def identity(self) -> Identity:
        """Its name, with its settings."""
        guide = self._evaluator
        return Identity(SearchBot.__repr__(self), guide, self._threads, releases_gil=guide is None)

    def for_game(self, seed: SupportsIndex) -> Self:
        """The same bot with another seed."""
        bot = copy.copy(self)
        bot._seed = checks.seed(seed)
        return bot

    def __repr__(self) -> str:
        timed = self._seconds is not None
        settings = [f"seconds={self._seconds}" if timed else f"simulations={self._simulations}"]
        if self._threads != 1:
            settings.append(f"threads={self._threads}")
        if self._evaluator is not None:
            name = getattr(self._evaluator, "__qualname__", type(self._evaluator).__qualname__)
            settings.append(f"evaluator={name}, batch_size={self._batch_size}")
        if self._root_noise:
            settings.append(f"root_noise={self._root_noise}")
        return f"{type(self).__name__}({', '.join(settings)})"
