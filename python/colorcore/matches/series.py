"""Numbered games, and the one loop that plays them: one after another, or many in step."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from colorcore import _native
from colorcore.base.errors import BotError, IllegalMoveError, explain
from colorcore.base.seeds import derive
from colorcore.engine.game import Game, View
from colorcore.matches.entrant import Entrant
from colorcore.matches.watch import AbandonedError, Watch

Result = TypeVar("Result")


@dataclass(eq=False)
class Bout(Generic[Result]):
    """A game under way, with who sits in each seat and the seed of that seat's bot."""

    number: int
    game: Game
    seated: Sequence[Entrant]
    seeds: Sequence[int]

    @property
    def mover(self) -> Entrant:
        return self.seated[self.game.current_player]

    def method(self, bot: Any) -> str:
        """What to ask of a bot that answers one view at a time."""
        return "choose"

    def take_move(self, view: View, move: Any) -> None:
        try:
            self.game.play(move)
        except IllegalMoveError as error:
            raise self.failure(f"chose an illegal move: {error}") from error
        except Exception as error:
            raise self.failure(f"gave no move: {error}") from error

    def take_analysis(self, view: View, analysis: Any) -> None:
        raise NotImplementedError

    def result(self) -> Result:
        raise NotImplementedError

    def failure(self, what: str) -> BotError:
        return self.mover.failure(what, self.game, self.number)

    def too_slow(self) -> BotError:
        return self.failure(f"took more than move_seconds={self.mover.move_seconds:g}")


class Series(Generic[Result]):
    """Games that give the same results wherever and in whatever order they are played."""

    # The most games whose results travel together, unless they are played in step.
    most_in_a_task: ClassVar[int]

    def __init__(self, entrants: Sequence[Entrant], seed: int, parallel_games: int) -> None:
        self.entrants, self.seed = entrants, seed
        self.in_step = parallel_games if any(entrant.takes_many for entrant in entrants) else 1
        self.timed = any(entrant.move_seconds for entrant in entrants)

    def begin(self, number: int) -> Bout[Result]:
        raise NotImplementedError

    def too_slow(self, number: int, played: Sequence[int]) -> BotError:
        """The failure of a bot that is stuck elsewhere, after these moves of a game."""
        bout = self.begin(number)
        for action in played:
            bout.game.play(action)
        return bout.too_slow()

    def close(self) -> None:
        """Ends the programs that its bots have started."""
        for entrant in self.entrants:
            entrant.close()

    def play(self, numbers: Sequence[int], watch: Watch) -> Iterator[tuple[int, Result]]:
        """Each game's number and result, as it ends."""
        if self.in_step > 1:
            yield from self._play_in_step(numbers, watch)
            return
        for number in numbers:
            bout = self.begin(number)
            bots = _seat(bout, {})
            while not bout.game.is_over:
                _move(bout, bots, watch)
            yield number, bout.result()

    def _play_in_step(self, numbers: Sequence[int], watch: Watch) -> Iterator[tuple[int, Result]]:
        # A program answers for all the games too, or there would be one for each.
        common = {
            entrant: entrant.for_game(derive(self.seed, "in step", entrant.index))
            for entrant in self.entrants
            if entrant.takes_many or entrant.is_program
        }
        playing = {bout: _seat(bout, common) for bout in map(self.begin, numbers)}
        while playing:
            waiting = defaultdict(list)
            for bout in playing:
                waiting[bout.mover].append(bout)
            # Serving the longest queue brings the games into step, so that one call has them all.
            entrant, bouts = max(waiting.items(), key=lambda queue: len(queue[1]))
            if entrant.takes_many:
                _move_together(bouts, common[entrant], watch)
            for bout in bouts:
                if not entrant.takes_many:
                    _move(bout, playing[bout], watch)
                if bout.game.is_over:
                    del playing[bout]
                    yield bout.number, bout.result()


def _seat(bout: Bout[Any], common: dict[Entrant, Any]) -> list[Any]:
    """A copy for each seat, so that a bot with a memory never holds two hands."""
    bots = []
    for entrant, seed in zip(bout.seated, bout.seeds, strict=True):
        try:
            bots.append(common[entrant] if entrant in common else entrant.for_game(seed))
        except Exception as error:
            what = f"could not be copied: {explain(error)}"
            raise entrant.failure(what, bout.game, bout.number) from error
    return bots


def _move(bout: Bout[Any], bots: Sequence[Any], watch: Watch) -> None:
    seat = bout.game.current_player
    view, method = bout.game.view(seat), bout.method(bots[seat])
    take = bout.take_move if method == "choose" else bout.take_analysis
    take(view, _ask(bout, lambda: getattr(bots[seat], method)(view), watch))


def _move_together(bouts: Sequence[Bout[Any]], bot: Any, watch: Watch) -> None:
    first, views = bouts[0], [bout.game.view(bout.game.current_player) for bout in bouts]
    # With the seed that its seat's own copy would have, a game goes as it would alone.
    seeds = [bout.seeds[view.player] for bout, view in zip(bouts, views, strict=True)]
    more = {"seeds": seeds} if first.mover.takes_seeds else {}
    analyses = _ask(first, lambda: bot.analyze_many(list(views), **more), watch, len(views))
    if not isinstance(analyses, Sequence) or len(analyses) != len(views):
        raise first.failure(f"gave no list of {len(views)} analyses for as many views")
    for bout, view, analysis in zip(bouts, views, analyses, strict=True):
        bout.take_analysis(view, analysis)


def _ask(bout: Bout[Any], question: Callable[[], Any], watch: Watch, moves: int = 1) -> Any:
    if watch.give_up():
        raise AbandonedError
    if seconds := bout.mover.move_seconds:
        watch.start(seconds * moves, bout.number, _native.played(bout.game))
    try:
        answer = question()
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        own = bout.mover.is_program and isinstance(error, BotError)
        raise bout.failure(f"failed: {error}" if own else f"raised {explain(error)}") from error
    finally:
        late = seconds and watch.stop()
    if late:
        raise bout.too_slow()
    return answer
