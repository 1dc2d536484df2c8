"""Games played in the engine, as someone at the table would report them."""

import random
from collections import Counter

import colorcore as cc


def lively(players=2, seed=1, rules=None):
    """A whole random game in which cards are often played, so that either end of a phase occurs."""
    game, rng = cc.Game(players, seed=seed, rules=rules), random.Random(seed)
    eagerness = rng.random()
    while not game.is_over:
        cards = [card for card in game.cards(game.current_player) if game.is_legal(cc.Score(card))]
        plays_card = cards and rng.random() < eagerness
        game.play(cc.Score(rng.choice(cards)) if plays_card else rng.choice(game.actions))
    return game


def set_up(game, player):
    start = game.at(0)
    tiles = [start.tiles(seat) for seat in range(game.players)]
    tile = start.board.placements[0].tile
    return {"hand": start.cards(player), "tiles": tiles, "start": tile, "rules": game.rules}


def events(game, player):
    """What is due, what is entered, and the number of moves after which the view is whole again."""
    for count, move in enumerate(game.history):
        before, after = game.at(count), game.at(count + 1)
        tiles = tuple((Counter(before.bag_tiles) - Counter(after.bag_tiles)).elements())
        cards = tuple(sorted({*after.cards(player)} - {*before.cards(player)}))
        yield "move", move, None if tiles or cards else count + 1
        if tiles or cards:
            yield "tiles" if tiles else "cards", tiles or cards, count + 1


def enter(tracker, need, entry):
    if need == "move":
        tracker.play(entry)
    else:
        (tracker.draw if need == "tiles" else tracker.deal)(*entry)


def tracked(game, player=0, entries=None):
    tracker = cc.Tracker(game.players, player, **set_up(game, player))
    for need, entry, _ in list(events(game, player))[:entries]:
        enter(tracker, need, entry)
    return tracker
