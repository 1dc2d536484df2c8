"""Measures how far ratings and reviews can be trusted.

python -m benches.reviews calibration --chart docs/images/calibration.png
python -m benches.reviews agreement
"""

import argparse
import random
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import colorcore as cc
from colorcore.bots import Bot, GreedyBot, NetBot, SearchBot

Floats = NDArray[np.float64]

# The win chances were fitted to deals below this one.
FIRST_DEAL = 3_000_000
POSITIONS, SAMPLES, PLAY_OUTS = 8, 16, 24
TABLES: dict[str, tuple[Callable[[int], Bot], int]] = {
    "2 NetBots": (NetBot, 2),
    "3 NetBots": (NetBot, 3),
    "4 NetBots": (NetBot, 4),
    "2 SearchBots": (lambda seed: SearchBot(simulations=20, seed=seed), 2),
    "2 GreedyBots": (GreedyBot, 2),
}


def played(bot: Bot, players: int, deal: int) -> tuple[cc.Game, list[tuple[cc.View, int]]]:
    """A game, and each of its moves with its mover's view. The removal rules take turns."""
    rules = cc.Rules("edge" if deal % 2 else "slide")
    game, moves = cc.Game(players, seed=deal, rules=rules), []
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
        # The moves of one game share its outcome, so only whole games are independent.
        misses = wins - chances - (wins - chances).mean()
        by_game = np.bincount(np.unique(deals, return_inverse=True)[1], misses)
        reach = 1.96 * np.linalg.norm(by_game) / len(wins)
        found.append((len(wins), chances.mean(), wins.mean(), reach))
    return np.array(found)


def slope(rows: Floats, players: int) -> float:
    """The likeliest factor for the log odds, from an even game's. Above 1, they are too timid."""
    _, _, chances, wins = rows[(rows[:, 2] > 0) & (rows[:, 2] < 1)].T
    factors, even = np.geomspace(0.25, 4, 281), -np.log(players - 1)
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


def calibration(deals: range, chart: Path | None) -> None:
    tables = {}
    for table, (_, players) in TABLES.items():
        rows = np.array(list(forecasts(table, deals)))
        tables[table] = fifths(rows)
        slopes = (f"{slope(rows[rows[:, 1] * 4 // 1 == part], players):.2f}" for part in range(4))
        print(f"{table}, {len(deals)} games; slopes by quarter of the game: {' '.join(slopes)}")
        for count, chance, won, reach in tables[table]:
            print(f"{count:7.0f} moves  rated {chance:6.1%}  won {won:6.1%} ± {reach:.1%}")
    if chart:
        draw(tables, chart)


def played_out(view: cc.View, move: int, best: cc.Move) -> float:
    """The loss by another measure: whole games of `NetBot`s after each move."""
    found = view.evaluate(PLAY_OUTS, [move, best], seed=1, policy="net")
    margins = found.mean_scores[:, view.player] - found.mean_scores[:, 1 - view.player]
    return float(margins[1] - margins[0])


def agreement(deals: range, simulations: int) -> None:
    """Reviews games of `GreedyBot` against itself with two seeds."""
    same_worst, shared, confirmed, losses = 0, 0, 0, []
    for deal in deals:
        game, moves = played(GreedyBot(deal), 2, deal)
        one, other = (cc.review(game, simulations=simulations, seed=seed) for seed in (1, 2))
        same_worst += one.losses.argmax() == other.losses.argmax()
        shared += len({*one.mistakes[:5]} & {*other.mistakes[:5]})
        confirmed += len({*one.mistakes} & {*other.mistakes})
        losses += [(one.losses[at], played_out(*moves[at], one.best[at])) for at in one.mistakes]
    rated, found = np.transpose(losses)
    print(f"the same worst move in {same_worst} of {len(deals)} games")
    print(f"{shared / len(deals):.1f} of the five worst in common")
    print(f"{confirmed} of one seed's {len(losses)} mistakes are the other's too")
    reach = 1.96 * found.std() / len(found) ** 0.5
    print(f"their mean loss is {rated.mean():.1f}; played out, {found.mean():.1f} ± {reach:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["calibration", "agreement"])
    parser.add_argument("--games", type=int, help="default: 5000 a table, or 8 for agreement")
    parser.add_argument("--first-deal", type=int, default=FIRST_DEAL, help="0, to fit the chances")
    parser.add_argument("--chart", type=Path, help="where to draw the calibration")
    parser.add_argument("--simulations", type=int, default=15_000, help="for each review")
    arguments = parser.parse_args()
    first = arguments.first_deal
    if arguments.measure == "calibration":
        calibration(range(first, first + (arguments.games or 5000)), arguments.chart)
    else:
        agreement(range(first, first + (arguments.games or 8)), arguments.simulations)


if __name__ == "__main__":
    main()
