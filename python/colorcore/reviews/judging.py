"""Finding a rival for each move of a game, and measuring the move against it.

The best of several noisy ratings looks better than it is. So one pass picks the rivals, and a
second measures them on samples that the first has not seen.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, SupportsFloat, SupportsIndex

import numpy as np

from colorcore import _native
from colorcore.base import checks
from colorcore.base.progress import PARTS, part_bar
from colorcore.base.public import public
from colorcore.bots.rating import Rating
from colorcore.bots.search import SearchBot
from colorcore.engine.game import Game, View
from colorcore.reviews.result import Review, view_before

_DEFAULT_SECONDS = 10
# The parts of the budget for finding candidates and for picking the rivals. The rest measures them.
_FINDING = 0.25
_PICKING = 0.3
_CANDIDATES = 4
# A mistake loses this many errors and points, over this many samples.
_CLEAR = 3
_MIN_LOSS = 1
_MIN_SAMPLES = 12
# Beyond this loss, in points, a move is measured no longer than others.
_GRAVE = 8

Progress = Callable[[float], object]


class _Verdict(NamedTuple):
    """A move against its rival, which is the move itself if none is better."""

    best: int
    loss: float
    error: float
    win_chance: float
    best_win_chance: float
    samples: int

    @classmethod
    def of(cls, rating: Rating) -> "_Verdict":
        """The move is the first that is rated, and wins a tie."""
        best = rating.margins.argmax()
        chances = rating.win_chances
        loss = rating.margins[best] - rating.margins[0]
        error = rating.gap_errors[0]
        action = int(rating.actions[best])
        return cls(action, loss, error if best else 0, chances[0], chances[best], rating.samples)

    @property
    def is_mistake(self) -> bool:
        """It is none to give up points for a surer win."""
        clear = self.samples >= _MIN_SAMPLES and self.loss >= max(_CLEAR * self.error, _MIN_LOSS)
        return clear and self.win_chance <= self.best_win_chance


class _Budget:
    """Hands out the budget in parts. The later ones make up for time that is saved or overrun."""

    def __init__(self, seconds: float | None, simulations: int, threads: int | None) -> None:
        self._end = None if seconds is None else time.monotonic() + seconds
        self._simulations = simulations
        self._threads = threads
        self.spent = 0.0

    def bot(self, part: float, seed: int) -> SearchBot:
        left = max(1 - self.spent, part)
        self.spent += part
        if self._end is None:
            simulations = max(round(part * self._simulations), 1)
            return SearchBot(simulations=simulations, seed=seed, threads=self._threads)
        seconds = max((self._end - time.monotonic()) * part / left, 1e-6)
        return SearchBot(seconds=seconds, seed=seed, threads=self._threads)


def _judge(
    moves: Sequence[tuple[View, int]], budget: _Budget, seed: int, report: Progress
) -> list[_Verdict]:
    verdicts = []
    for view, action in moves:
        actions = budget.bot(_FINDING / len(moves), seed)._best_few(view, _CANDIDATES)
        rivals = [other for other in actions if other != action]
        rating = budget.bot(_PICKING / len(moves), seed).rate(view, [action, *rivals])
        verdicts.append(_Verdict.of(rating))
        report(budget.spent)
    # The worse a move may be, the more it matters how bad it is.
    needs = {
        move: min(1 + verdict.loss + verdict.error, _GRAVE) ** 2
        for move, verdict in enumerate(verdicts)
        if verdict.loss > 0
    }
    rest = 1 - budget.spent
    total = sum(needs.values())
    fresh = seed ^ 1 << 63
    for move, need in needs.items():
        view = moves[move][0]
        pair = [moves[move][1], verdicts[move].best]
        rating = budget.bot(rest * need / total, fresh).rate(view, pair)
        if rating.samples < _MIN_SAMPLES and verdicts[move].loss >= _MIN_LOSS:
            # On a slow machine the first pass may have left no time, and a blunder must still show.
            rating = SearchBot(simulations=2 * _MIN_SAMPLES, seed=fresh).rate(view, pair)
        verdicts[move] = _Verdict.of(rating)
        report(min(budget.spent, 1))
    report(1)
    return verdicts


@contextmanager
def _reporter(progress: bool | Progress) -> Iterator[Progress]:
    if callable(progress):
        yield progress
    elif checks.flag("progress", progress):
        with part_bar("reviewing") as bar:
            yield lambda part: bar.update(round(part * PARTS) - bar.n)
    else:
        yield lambda _: None


@public("colorcore")
def review(
    game: Game | View,
    *,
    seconds: SupportsFloat | None = None,
    seed: SupportsIndex | None = None,
    simulations: SupportsIndex | None = None,
    threads: SupportsIndex | None = None,
    progress: bool | Progress = True,
) -> Review:
    """Rates each move of a game from its mover's view. The game need not be over.

    Given a view, such as a tracker's, it judges that player's moves only.

    The budget for the whole game is `seconds` (10 if neither is given) or `simulations`, with which
    the result depends on `seed` and the game alone. `progress` shows a bar on a terminal or in a
    notebook; a function in its place is called with the part that is done, from 0 to 1.
    """
    if not isinstance(game, (Game, View)):
        raise checks.wrong_type("game", "a Game or a View", game)
    budget = _Budget(
        *checks.budget(seconds, simulations, _DEFAULT_SECONDS), checks.threads(threads)
    )
    seed = checks.seed(seed)
    if isinstance(game, Game):
        game = Game._with_headers(game, game._headers)
    steps = game.steps()
    actions = _native.played(game)
    views = {
        move: view_before(game, move)
        for move, step in enumerate(steps)
        if isinstance(game, Game) or step.player == game.player
    }
    with _reporter(progress) as report:
        found = _judge([(views[move], actions[move]) for move in views], budget, seed, report)
    verdicts = dict(zip(views, found, strict=True))
    best = [step.move for step in steps]
    figures = np.full((4, len(steps)), np.nan)
    for move, verdict in verdicts.items():
        best[move] = views[move].move_of(verdict.best)
        figures[:, move] = verdict.loss, verdict.error, verdict.win_chance, verdict.best_win_chance
    mistakes = [move for move, verdict in verdicts.items() if verdict.is_mistake]
    return Review(
        game=game,
        seed=seed,
        movers=np.array([step.player for step in steps], np.int64),
        best=tuple(best),
        losses=figures[0],
        errors=figures[1],
        win_chances=figures[2],
        best_win_chances=figures[3],
        mistakes=tuple(sorted(mistakes, key=lambda move: -verdicts[move].loss)),
    )
