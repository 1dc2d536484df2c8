"""The games of an arena: who sits where, and on which deal."""

from collections.abc import Callable, Sequence
from itertools import permutations

from colorcore.engine.game import Game
from colorcore.engine.rules import Rules
from colorcore.matches.entrant import Entrant
from colorcore.matches.seeds import derive
from colorcore.matches.series import Series

# The scores by seat, the seats that won, and the record or "".
Outcome = tuple[tuple[int, ...], tuple[int, ...], str]


def _seatings(players: int) -> list[tuple[int, ...]]:
    """The bot in each seat, game after game.

    One deal's games rotate the seats. From deal to deal the order round the table changes too,
    or one bot would always move after the weakest.
    """
    orders = [(0, *rest) for rest in permutations(range(1, players))]
    return [order[turn:] + order[:turn] for order in orders for turn in range(players)]


class Match(Series[Outcome]):
    most_in_a_task = 2048

    def __init__(
        self, entrants: Sequence[Entrant], seed: int, rules: Rules | None, records: bool
    ) -> None:
        super().__init__(entrants)
        self.seed, self.rules, self.records = seed, rules, records
        self.seatings = _seatings(len(entrants))

    def play(self, number: int, give_up: Callable[[], bool]) -> Outcome | None:
        players = len(self.entrants)
        game = Game(players, seed=derive(self.seed, "deal", number // players), rules=self.rules)
        seated = [self.entrants[bot] for bot in self.seatings[number % len(self.seatings)]]
        bots = [
            entrant.for_game(derive(self.seed, f"seat {seat}", number))
            for seat, entrant in enumerate(seated)
        ]
        while not game.is_over:
            if give_up():
                return None
            seat = game.current_player
            entrant = seated[seat]
            entrant.play(entrant.ask(bots[seat], "choose", game, number), game, number)
        return game.scores, game.winners, game.to_json() if self.records else ""
