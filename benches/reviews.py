"""Measures how far ratings and reviews can be trusted.

python -m benches.reviews mistakes
python -m benches.reviews mixes
python -m benches.reviews calibration --chart docs/images/calibration.png

`check` is a short run of all three. The exit status is 1 if a figure is clearly off its target.
"""

import argparse
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import colorcore as cc
from colorcore.bots import Bot, GreedyBot, NetBot, SearchBot
from colorcore.reference import BOX

Floats = NDArray[np.float64]

# The win chances were fitted to deals below this one.
FIRST_DEAL = 3_000_000
POSITIONS = 8
SAMPLES = 16
PLAY_OUTS = 200
# A hint has more samples than this, even at the start of a game.
MIX_SAMPLES = 48
MIX_POSITIONS = 4
OUTCOMES = 8
TWO_COLORS = [tile for tile in sorted({*BOX}) if len({*tile}) == 2]
MIXES = {
    "5 tiles": ["RRG", "GGB", "BBY", "RYY", "RGB"],
    "12 tiles": BOX[:24:2],
    "32 two-colour tiles": (TWO_COLORS * 3)[:32],
    "32 tiles, over half red": ["RRG", "RRB", "RRY", "RGB"] * 8,
}
PLAYERS: dict[str, Callable[[int], Bot]] = {"net": NetBot, "greedy": GreedyBot}
REVIEWED: dict[str, tuple[Callable[[int], Bot], int]] = {
    "GreedyBots": (GreedyBot, 1),
    "SearchBots, 200 simulations": (lambda seed: SearchBot(simulations=200, seed=seed), 2),
}
TABLES: dict[str, tuple[Callable[[int], Bot], int]] = {
    "2 NetBots": (NetBot, 2),
    "3 NetBots": (NetBot, 3),
    "4 NetBots": (NetBot, 4),
    "2 SearchBots": (lambda seed: SearchBot(simulations=20, seed=seed), 2),
    "2 GreedyBots": (GreedyBot, 2),
}


def played(
    bot: Bot, players: int, deal: int, mix: Sequence[str] | None = None
) -> tuple[cc.Game, list[tuple[cc.View, int]]]:
    """A game, and each of its moves with its mover's view. The removal rules take turns."""
    rules = cc.Rules("edge" if deal % 2 else "slide", mix)
    game = cc.Game(players, seed=deal, rules=rules)
    moves = []
    while not game.is_over:
        view = game.view(game.current_player)
        game.play(bot.choose(view))
        moves.append((view, view.action_of(game.history[-1])))
    return game, moves


def forecasts(table: str, deals: range) -> Iterator[tuple[int, float, float, float]]:
    """For some moves of each game: the deal, the part played, the win chance, and the outcome."""
    make_bot, players = TABLES[table]
    for deal in deals:
        game, moves = played(make_bot(deal), players, deal)
        rater = SearchBot(simulations=SAMPLES, seed=deal)
        for index in random.Random(deal).sample(range(len(moves)), POSITIONS):
            view, action = moves[index]
            won = (view.player in game.winners) / len(game.winners)
            yield deal, index / len(moves), rater.rate(view, [action]).win_chances[0], won


def fifths(rows: Floats) -> Floats:
    """For each fifth of the range: the count, the mean chance, the part won, and its 95% reach."""
    found = []
    for fifth in range(5):
        deals, _, chances, wins = rows[np.minimum(rows[:, 2] * 5 // 1, 4) == fifth].T
        if not len(deals):
            continue
        # The moves of one game share its outcome, so only whole games are independent.
        misses = wins - chances - (wins - chances).mean()
        by_game = np.bincount(np.unique(deals, return_inverse=True)[1], misses)
        reach = 1.96 * np.linalg.norm(by_game) / len(wins)
        found.append((len(wins), chances.mean(), wins.mean(), reach))
    return np.array(found)


def slope(rows: Floats, players: int) -> float:
    """The likeliest factor for the log odds, from an even game's. Above 1, they are too timid."""
    _, _, chances, wins = rows[(rows[:, 2] > 0) & (rows[:, 2] < 1)].T
    factors = np.geomspace(0.25, 4, 281)
    even = -np.log(players - 1)
    odds = even + np.outer(factors, np.log(chances / (1 - chances)) - even)
    return float(factors[(wins * odds - np.logaddexp(0, odds)).sum(axis=1).argmax()])


def draw(tables: dict[str, Floats], out: Path) -> None:
    figure = Figure(figsize=(5.6, 5.2), layout="constrained")
    axes = figure.subplots()
    axes.fill_between([0, 100], [-5, 95], [5, 105], color="#e4e9ee", label="within 5 points")
    for (table, found), marker in zip(tables.items(), "os^Dv", strict=False):
        _, chances, wins, reaches = 100 * found.T
        axes.errorbar(chances, wins, reaches, marker=marker, markersize=4, lw=1, label=table)
    axes.set(xlim=(0, 100), xlabel="mean win chance in each fifth of the range, %")
    axes.set(ylim=(0, 100), ylabel="games won, %, with 95% intervals")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(out, dpi=100, metadata={"Software": None})


def calibration(first: int, games: int, chart: Path | None) -> bool:
    deals = range(first, first + games)
    tables = {}
    fine = True
    for table, (_, players) in TABLES.items():
        rows = np.array(list(forecasts(table, deals)))
        tables[table] = fifths(rows)
        slopes = (f"{slope(rows[rows[:, 1] * 4 // 1 == part], players):.2f}" for part in range(4))
        print(f"{table}, {len(deals)} games; slopes by quarter of the game: {' '.join(slopes)}")
        fine &= show_fifths(rows)
    if chart:
        draw(tables, chart)
    return fine


def is_clearly_off(miss: float, reach: float, target: float) -> bool:
    """Whether the whole 95% interval of a miss lies beyond its target."""
    return abs(miss) - reach > target


def show_fifths(rows: Floats) -> bool:
    found = fifths(rows)
    for count, chance, won, reach in found:
        print(f"{count:7.0f} moves  rated {chance:6.1%}  won {won:6.1%} ± {reach:.1%}", flush=True)
    return not any(is_clearly_off(won - chance, reach, 0.05) for _, chance, won, reach in found)


def mixed_forecasts(mix: str, policy: str, deals: range) -> Iterator[tuple[float, ...]]:
    """As `forecasts`. The outcome is the mean of several games on from the real hands."""
    for deal in deals:
        game, moves = played(PLAYERS[policy](deal), 2, deal, MIXES[mix])
        rater = SearchBot(simulations=MIX_SAMPLES, seed=deal)
        for index in random.Random(deal).sample(range(len(moves)), MIX_POSITIONS):
            view, action = moves[index]
            rest = game.at(index + 1).rollout(OUTCOMES, seed=deal, policy=policy, threads=1)
            chance = rater.rate(view, [action]).win_chances[0]
            yield deal, index / len(moves), chance, rest.win_rates[view.player]


def mixes(first: int, games: int) -> bool:
    fine = True
    for mix, tiles in MIXES.items():
        # A game of few tiles is quick.
        deals = range(first, first + games * min(32 // len(tiles), 2))
        for policy in PLAYERS:
            print(f"{mix}, {len(deals)} games of the policy {policy}")
            fine &= show_fifths(np.array(list(mixed_forecasts(mix, policy, deals))))
    return fine


def lead(scores: Floats, player: int) -> float:
    return float(scores[player] - scores[1 - player])


def played_out(game: cc.Game, moves: list[cc.Move], seed: int) -> tuple[float, float]:
    """What the first move loses in games of `NetBot`s, from uniform hands and from the real."""
    player = game.current_player
    uniform = game.view(player).evaluate(PLAY_OUTS, moves, seed=seed, policy="net").mean_scores
    real = []
    for move in moves:
        after = game.copy()
        after.play(move)
        real.append(after.rollout(PLAY_OUTS // 2, seed=seed, policy="net").scores.mean(axis=0))
    return lead(uniform[1] - uniform[0], player), lead(real[1] - real[0], player)


def mistakes(first: int, games: int, simulations: int | None) -> bool:
    """Strong players make few mistakes, so they play twice as many games."""
    fine = True
    for name, (make_bot, factor) in REVIEWED.items():
        rows = []
        for deal in range(first, first + factor * games):
            game, _ = played(make_bot(deal), 2, deal)
            found = cc.review(game, simulations=simulations, seed=deal, progress=False)
            for at in found.mistakes:
                pair = [game.history[at], found.best[at]]
                rows.append((found.losses[at], *played_out(game.at(at), pair, 100 * deal + at)))
        said, uniform, real = np.reshape(rows, (-1, 3)).T
        print(f"{name}: {len(said)} mistakes in {factor * games} games")
        if len(said) < 2:
            continue
        print(f"  said to lose {said.mean():.2f}")
        for hands, lost in [("uniform", uniform), ("the real", real)]:
            reach = 1.96 * (lost - said).std(ddof=1) / len(said) ** 0.5
            print(f"  played out from {hands} hands {lost.mean():.2f} ± {reach:.2f}", flush=True)
            fine &= not is_clearly_off(lost.mean() - said.mean(), reach, 0.5)
    return fine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["mistakes", "mixes", "calibration", "check"])
    parser.add_argument("--games", type=int, help="default: 8, 1000 or 5000")
    parser.add_argument("--first-deal", type=int, default=FIRST_DEAL, help="0, to fit the chances")
    parser.add_argument("--chart", type=Path, help="where to draw the calibration")
    parser.add_argument(
        "--simulations", type=int, help="for each review; 140000 is like the default"
    )
    arguments = parser.parse_args()
    first = arguments.first_deal
    # Each with its games in a whole run, and in a check.
    measures: dict[str, tuple[Callable[[int], bool], int, int]] = {
        "mistakes": (lambda games: mistakes(first, games, arguments.simulations), 8, 2),
        "mixes": (lambda games: mixes(first, games), 1000, 100),
        "calibration": (lambda games: calibration(first, games, arguments.chart), 5000, 300),
    }
    if arguments.measure == "check":
        results = [measure(few) for measure, _, few in measures.values()]
    else:
        measure, games, _ = measures[arguments.measure]
        results = [measure(arguments.games or games)]
    if not all(results):
        raise SystemExit("a figure is clearly off its target")


if __name__ == "__main__":
    main()
