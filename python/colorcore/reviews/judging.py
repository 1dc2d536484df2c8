"""Finding a rival for each move of a game, and measuring the move against it.

The best of several ratings looks better than it is, by their noise and by what the network
misjudges. So one pass picks the rivals by ratings, and a second plays whole games after the move
and after its rival. `losses.py` weighs the two.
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
from colorcore.engine.rules import Phase
from colorcore.reviews.losses import Estimate, estimates
from colorcore.reviews.result import Review, view_before

_DEFAULT_SECONDS = 10
# The parts of the budget that find candidates and pick the rivals. The rest plays games out.
_FINDING = 0.15
_PICKING = 0.15
_CANDIDATES = 4
# In a budget of simulations, a game that is played out counts as this many.
_GAME_COST = 4
# A mistake loses this many errors and points, over this many samples.
_CLEAR = 2
_MIN_LOSS = 1
_MIN_SAMPLES = 12
# Fewer samples than that may agree by chance, so their error counts as at least this many points.
_UNSURE = 3
# Beyond this loss, in points, a move is measured no longer than others.
_GRAVE = 4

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
    def of(cls, rating: Rating, best: int) -> "_Verdict":
        """The move is the first that is rated, and `best` is its rival's row."""
        chances = rating.win_chances
        loss = rating.margins[best] - rating.margins[0]
        # One of the two has the highest margin, and so a gap without error.
        error = rating.gap_errors[[0, best]].max() if best else 0
        action = int(rating.actions[best])
        return cls(action, loss, error, chances[0], chances[best], rating.samples)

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

    def bot(self, part: float, seed: int, cost: int = 1) -> SearchBot:
        left = max(1 - self.spent, part)
        self.spent += part
        if self._end is None:
            simulations = max(round(part * self._simulations / cost), 1)
            return SearchBot(simulations=simulations, seed=seed, threads=self._threads)
        seconds = max((self._end - time.monotonic()) * part / left, 1e-6)
        return SearchBot(seconds=seconds, seed=seed, threads=self._threads)


def _pick_rival(view: View, action: int, budget: _Budget, part: float, seed: int) -> _Verdict:
    actions = budget.bot(_FINDING * part, seed)._best_few(view, _CANDIDATES)
    rivals = [other for other in actions if other != action]
    rating = budget.bot(_PICKING * part, seed).rate(view, [action, *rivals])
    # The move itself wins a tie.
    return _Verdict.of(rating, int(rating.margins.argmax()))


def _need(view: View, rated: _Verdict) -> float:
    """The worse a move may be, the more it matters how bad. A longer game is slower and noisier."""
    to_lay = len(view.bag_tiles) if view.phase is Phase.BUILD else 0
    tile_actions = 2 * to_lay + len(view.board.placements)
    return min(1 + rated.loss + rated.error, _GRAVE) ** 2 * tile_actions


def _play_out(view: View, action: int, rated: _Verdict, bot: SearchBot) -> _Verdict:
    pair = [action, rated.best]
    rating = bot._rate(view, pair, play_out=True)
    if rating.samples < _MIN_SAMPLES and rated.loss >= _MIN_LOSS:
        # On a slow machine the first pass may have left no time, and a blunder must still show.
        bot = SearchBot(simulations=2 * _MIN_SAMPLES, seed=bot._seed, threads=bot._threads)
        rating = bot._rate(view, pair, play_out=True)
    played = _Verdict.of(rating, 1)
    if played.samples < _MIN_SAMPLES:
        return played._replace(error=max(played.error, _UNSURE))
    return played


def _weighed(action: int, rated: _Verdict, played: _Verdict, found: Estimate) -> _Verdict:
    """The move's own win chance is the rating's, which is the less noisy."""
    chance = rated.win_chance
    if found.loss <= 0:
        return _Verdict(action, 0, 0, chance, chance, played.samples)
    gains = (one.best_win_chance - one.win_chance for one in (rated, played))
    best_chance = min(max(chance + found.blend(*gains), 0), 1)
    return _Verdict(rated.best, found.loss, found.error, chance, best_chance, played.samples)


def _judge(
    moves: Sequence[tuple[View, int]], budget: _Budget, seed: int, report: Progress
) -> list[_Verdict]:
    verdicts = []
    for view, action in moves:
        verdicts.append(_pick_rival(view, action, budget, 1 / len(moves), seed))
        report(budget.spent)
    rated = {move: verdict for move, verdict in enumerate(verdicts) if verdict.loss > 0}
    needs = {move: _need(moves[move][0], verdict) for move, verdict in rated.items()}
    share = (1 - budget.spent) / (sum(needs.values()) or 1)
    played = {}
    for move, need in needs.items():
        bot = budget.bot(share * need, seed ^ 1 << 63, _GAME_COST)
        played[move] = _play_out(*moves[move], rated[move], bot)
        report(min(budget.spent, 1))
    measures = [(rated[move].loss, played[move].loss, played[move].error) for move in rated]
    for move, found in zip(rated, estimates(measures), strict=True):
        verdicts[move] = _weighed(moves[move][1], rated[move], played[move], found)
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
    """Judges each move of a game by what its player could know. The game need not be over.

    Args:
        game: A game, or a view such as a tracker's. Of a view, only its player's moves are judged.
        seconds: The time for the whole game. It is 10 unless `simulations` is given.
        seed: Seeds the samples.
        simulations: A count in place of the time. The result then depends on `seed` and the game
            alone.
        threads: How many to use. The default is every core.
        progress: Shows a bar on a terminal or in a notebook. A function in its place is called with
            the part that is done, from 0 to 1, and may raise an exception to stop the review.

    Examples:
        >>> game = cc.Game(seed=7)
        >>> for _ in range(4):
        ...     game.play(game.legal_actions()[0])
        >>> cc.review(game, simulations=100, seed=1).movers
        array([0, 0, 1, 1])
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
