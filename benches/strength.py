"""How well the bots play, and what they show about the game.

    python -m benches.strength [ROW ...] [--games N] [--seed S]

Bots with a time budget need a quiet machine: there is one game on each core at a time.
"""

import json
import random
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import colorcore as cc
from colorcore.base.extras import require
from colorcore.bots import Bot, GreedyBot, SearchBot
from colorcore.cli.bot_specs import bot_from
from colorcore.matches.intervals import intervals
from colorcore.matches.standings import by_deal, shares_of


class OpenSpielBot:
    """OpenSpiel's Python ISMCTS on our adapter, with random rollouts, stopped by the clock.

    Doubts go its way: setting up its state is free, it may finish the simulation that crosses the
    deadline, and where visits are equal it plays the better value instead of drawing lots.
    """

    # The default of OpenSpiel's MCTS example, whose games have rewards from -1 to 1 too.
    UCT_C = 2.0

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.simulations: list[int] = []
        self._dice = np.random.RandomState()

    def choose(self, view: cc.View) -> int:
        ismcts = require("open_spiel.python.algorithms.ismcts", "openspiel")
        mcts = require("open_spiel.python.algorithms.mcts", "openspiel")
        if len(actions := view.legal_actions()) == 1:
            return actions[0]
        state = self._state(view)
        evaluator = mcts.RandomRolloutEvaluator(1, self._dice)
        bot = ismcts.ISMCTSBot(
            state.get_game(), evaluator, self.UCT_C, 2**62, random_state=self._dice
        )

        def resample(root: Any, player: int) -> Any:
            if time.perf_counter() > deadline and bot._root_node.child_info:
                raise TimeoutError
            return root.resample_from_infostate(player, self._dice.random)

        bot.set_resampler(resample)
        deadline = time.perf_counter() + self.seconds
        with suppress(TimeoutError):
            bot.run_search(state)
        self.simulations.append(bot._root_node.total_visits + 1)
        children = bot._root_node.child_info
        return int(max(children, key=lambda a: (children[a].visits, children[a].value())))

    def _state(self, view: cc.View) -> Any:
        """An OpenSpiel state that the player cannot tell from the real one."""
        require("colorcore.adapters.openspiel", "openspiel")
        record = json.loads(view.sample(self._dice.randint(2**31)).to_json())
        game = require("pyspiel", "openspiel").load_game("colorcore", {"players": view.players})
        state = game.new_initial_state()
        bag, deck, moves = (record[key][::-1] for key in ("bag", "deck", "moves"))
        while moves or state.is_chance_node():
            if state.is_chance_node():
                draws = {state.action_to_string(a).split()[-1]: a for a in state.legal_actions()}
                state.apply_action(draws[(deck if ">" in next(iter(draws)) else bag).pop()])
            else:
                state.apply_action(state.view(state.current_player()).action_of(moves.pop()))
        assert state.view(view.player) == view
        return state


def rate(shares: NDArray[np.float64]) -> str:
    """The mean of independent values from 0 to 1, with its interval."""
    low, high = intervals(shares[:, None])[0]
    return f"{shares.mean():.1%} ({low:.1%} to {high:.1%})"


def seat_rate(result: cc.Standings, seat: int) -> str:
    low, high = result.seat_intervals[seat]
    return f"player {seat} wins {result.by_seat[:, seat].mean():.1%} ({low:.1%} to {high:.1%})"


def mean(values: NDArray[np.float64]) -> str:
    reach = 1.96 * values.std(ddof=1) / np.sqrt(len(values)) if len(values) > 1 else np.inf
    return f"{values.mean():.3f} +- {reach:.3f}"


def positions(games: int, seed: int) -> Iterator[cc.View]:
    """Every position with a choice in some greedy games."""
    dice = random.Random(seed)
    for _ in range(games):
        game, bot = cc.Game(seed=dice.getrandbits(64)), GreedyBot(dice.getrandbits(64))
        while not game.is_over:
            view = game.view(game.current_player)
            if len(view.legal_actions()) > 1:
                yield view
            game.play(bot.choose(view))


def milliseconds(bot: Bot, games: int, seed: int) -> NDArray[np.float64]:
    taken = []
    for view in positions(games, seed):
        start = time.perf_counter()
        bot.choose(view)
        taken.append(1000 * (time.perf_counter() - start))
    return np.array(taken)


def against(seconds: float, others: list[Bot], games: int, seed: int, _: Bot) -> None:
    result = cc.arena([SearchBot(seconds=seconds), *others], games, seed=seed)
    print(result)
    if len(others) > 1:
        low, high = result.intervals[0] * len(result.names)
        share = result.win_rates[0] * len(result.names)
        print(f"{share:.2f} ({low:.2f} to {high:.2f}) times an even share")


def against_openspiel(games: int, seed: int, bot: Bot) -> None:
    against(0.1, [OpenSpielBot(0.1)], games, seed, bot)
    peer = OpenSpielBot(0.1)
    ours, theirs = (milliseconds(each, 1, seed).mean() for each in (SearchBot(seconds=0.1), peer))
    print(
        f"an action, over one more game: SearchBot {ours:.0f} ms; ISMCTS {theirs:.0f} ms with its "
        f"set-up, and a median of {np.median(peer.simulations):.0f} simulations"
    )


def ladder(games: int, seed: int, _: Bot) -> None:
    searches = {f"search, {ms} ms": SearchBot(seconds=ms / 1000) for ms in (1, 5, 20)}
    print(cc.tournament({"greedy": GreedyBot(), **searches}, games, seed=seed))


def budgets(games: int, seed: int, _: Bot) -> None:
    for budget in (5, 20, 100):
        taken = milliseconds(SearchBot(seconds=budget / 1000, seed=seed), games, seed)
        slack = max(2, budget / 10)
        median, late = np.percentile(taken, [50, 99])
        print(
            f"{budget} ms, {len(taken)} actions: median {median:.1f}, 99th percentile {late:.1f}, "
            f"longest {taken.max():.1f}; at most {slack:g} ms over: "
            f"{rate((taken <= budget + slack).astype(float))}; "
            f"more than that under: {np.mean(taken < budget - slack):.1%}"
        )


def first_player(players: int, games: int, seed: int, bot: Bot) -> None:
    result = cc.arena([bot] * players, games, seed=seed)
    print(f"{result.games:,} games of {result.names[0]}; an even share is {1 / players:.1%}")
    for seat in range(players):
        print(seat_rate(result, seat))


def removal(games: int, seed: int, bot: Bot) -> None:
    """Both readings meet the same deals, so their differences are taken deal by deal."""
    figures, moves = [], []
    for reading in ("slide", "edge"):
        result = cc.arena([bot, bot], games, seed=seed, rules=cc.Rules(reading), records=True)
        moves.append([json.loads(record)["moves"] for record in result.records])
        scores = by_deal(result.scores.mean(axis=1), 2)
        lengths = by_deal(np.array([len(game) for game in moves[-1]]), 2)
        first = by_deal(shares_of(result.scores)[result.seats == 0], 2)
        figures.append(np.array([scores, lengths, 100 * first]))
        print(f"{reading}: score {mean(scores)}, moves {mean(lengths)}, {seat_rate(result, 0)}")
    points, length, lead = map(mean, figures[1] - figures[0])
    print(f"edge less slide: score {points}, moves {length}, player 0's percentage {lead}")
    alike = by_deal(np.array([slide == edge for slide, edge in zip(*moves, strict=True)]), 2)
    print(f"{result.games:,} games of {result.names[0]} each; alike move for move: {rate(alike)}")


# What a row measures, its usual number of games, and how.
ROWS: dict[str, tuple[str, int, Callable[[int, int, Bot], None]]] = {
    "greedy-100ms": ("100 ms against GreedyBot", 400, partial(against, 0.1, [GreedyBot()])),
    "ismcts": ("against OpenSpiel's ISMCTS, 100 ms each", 100, against_openspiel),
    "greedy-5ms": ("5 ms against GreedyBot", 400, partial(against, 0.005, [GreedyBot()])),
    "itself": ("100 ms against 5 ms", 400, partial(against, 0.1, [SearchBot(seconds=0.005)])),
    "three": ("20 ms against two GreedyBots", 402, partial(against, 0.02, [GreedyBot()] * 2)),
    "four": ("20 ms against three GreedyBots", 400, partial(against, 0.02, [GreedyBot()] * 3)),
    "ladder": ("ratings of GreedyBot and three budgets", 200, ladder),
    "budget": ("how well a time budget is kept", 5, budgets),
    **{
        f"first-{players}": (f"the seats of {players}", 60_000, partial(first_player, players))
        for players in (2, 3, 4)
    },
    "removal": ("slide against edge", 40_000, removal),
}


def main() -> None:
    parser = ArgumentParser(prog="python -m benches.strength", description=__doc__.split("\n")[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)} (default: all)")
    parser.add_argument("--games", type=int, help="default: the row's own number")
    parser.add_argument("--seed", type=int, help="default: a fresh one")
    parser.add_argument("--bot", default="greedy", help="who plays in first-N and removal")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]!r}; there are {', '.join(ROWS)}")
    if arguments.games is not None and arguments.games < 1:
        parser.error("--games must be at least 1")
    seed = random.getrandbits(32) if arguments.seed is None else arguments.seed
    for name in arguments.rows or ROWS:
        title, games, measure = ROWS[name]
        print(f"## {name}: {title} (seed {seed})", flush=True)
        start = time.perf_counter()
        measure(arguments.games or games, seed, bot_from(arguments.bot))
        print(f"took {time.perf_counter() - start:.0f} s\n", flush=True)


if __name__ == "__main__":
    main()
