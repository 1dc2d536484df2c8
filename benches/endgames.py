"""How large an endgame `solve` finishes within a second.

python -m benches.endgames [--positions N] [--seed S]
"""

import time
from argparse import ArgumentParser

import numpy as np

import colorcore as cc
from colorcore.bots import Bot, GreedyBot, RandomBot

# Random players keep most of their cards, and every card multiplies the work.
SIZES = {GreedyBot: (18, 22, 24, 26), RandomBot: (18, 20, 22)}


def endgame(bot: Bot, tiles: int, seed: int) -> cc.Game:
    game = cc.Game(seed=seed)
    while game.phase == cc.Phase.BUILD or len(game.board.placements) > tiles:
        game.play(bot.choose(game.view(game.current_player)))
    return game


def seconds(game: cc.Game) -> float:
    start = time.perf_counter()
    try:
        cc.solve(game, seconds=1)
    except TimeoutError:
        return np.inf
    return time.perf_counter() - start


def main() -> None:
    parser = ArgumentParser(prog="python -m benches.endgames", description=__doc__.split("\n")[0])
    parser.add_argument("--positions", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1000)
    arguments = parser.parse_args()
    for kind, sizes in SIZES.items():
        for tiles in sizes:
            games: list[cc.Game] = []
            seed = arguments.seed
            while len(games) < arguments.positions:
                game, seed = endgame(kind(seed), tiles, seed), seed + 1
                # A field may never have been that large.
                games += [game] * (len(game.board.placements) == tiles)
            taken = np.array([seconds(game) for game in games])
            print(
                f"{tiles} tiles after {kind.__name__}'s play, "
                f"{np.mean([game.card_counts for game in games]):.1f} cards a hand: "
                f"{np.isfinite(taken).sum()} of {len(games)} within a second, "
                f"median {1000 * np.median(taken):.0f} ms",
                flush=True,
            )


if __name__ == "__main__":
    main()
