"""Games for the tests of training: played out, or at the limits of what an observation holds."""

from random import Random

import colorcore as cc
from colorcore.reference import BOX, CARDS

# A game with these can end before the fourth player's first turn.
NINE_TILES = cc.Rules(tiles=BOX[:9])


def positions(game, seed=0):
    """The game itself before each random move, and at its end."""
    chooser = Random(seed)
    yield game
    while not game.is_over:
        game.play(chooser.choice(game.legal_actions()))
        yield game


def with_full_hands(board, rules=None, scores=(1000, 1000)):
    """Both players hold ten cards."""
    return cc.Game.from_position(
        board,
        tiles=[[], []],
        cards=[CARDS[:10], CARDS[10:20]],
        scores=scores,
        phase="dismantle",
        current_player=0,
        rules=rules,
    )


def chain(step, turn=0):
    """32 tiles in a line. Along `(2, 0)` it is 64 wide, and its red hexagons are one region."""
    board = [f"RRG@{step[0] * n},{step[1] * n}/{turn}" for n in range(32)]
    return with_full_hands(board, cc.Rules(tiles=["RRG"] * 32))


def extremes():
    """The widest fields in six directions, and the fullest bag of one kind."""
    steps = [(2, 0), (0, 2), (-2, 2), (-2, 0), (0, -2), (2, -2)]
    return [*map(chain, steps), cc.Game(seed=0, rules=cc.Rules(tiles=["RGB"] * 32))]
