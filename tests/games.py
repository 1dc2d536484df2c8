"""Games at various points, and other helpers that the tests of the API share."""

import copy
import json
import pickle
import random
import subprocess
import sys
import textwrap
from pathlib import Path

import colorcore as cc
from colorcore import reference

DATA = Path(__file__).parent / "data"
BOX, CARDS = list(reference.BOX), list(reference.CARDS)

# Three tiles in a row. The sizes are R 4, G 2, B 1, Y 1, and x2,0 would split the field.
ROW = ["RRG@0,0/0", "RRB@2,0/0", "GGY@4,0/0"]


def advanced(game, moves, seed=0):
    """`game` after that many more random moves, or at its end."""
    rng = random.Random(seed)
    for _ in range(moves):
        if not game.is_over:
            game.play(rng.choice(game.legal_actions()))
    return game


def played(moves, players=2, seed=1, **settings):
    return advanced(cc.Game(players, seed=seed, **settings), moves, seed)


def view_of(game):
    return game.view(game.current_player)


def played_greedily(moves=0, seed=0):
    game, bot = cc.Game(seed=seed), cc.bots.GreedyBot(seed)
    while len(game.history) < moves and not game.is_over:
        game.play(bot.choose(view_of(game)))
    return game


def building(board=ROW, **changes):
    """A position made by hand in the first phase."""
    given = {
        "tiles": [["RGB", "BBY"], ["RYY", "RYY"]],
        "cards": [["R>G:B", "B>R:G", "R>Y:G"], 4],
        "scores": [3, 5],
        "phase": "build",
        "current_player": 0,
        "played_cards": ["Y>R:G", "G>Y:R", "Y>B:G"],
        "seed": 1,
    }
    return cc.Game.from_position(board, **{**given, **changes})


def dismantling(board=ROW, **changes):
    """A position made by hand in the second phase."""
    return building(board, **{"phase": "dismantle", "tiles": [[], []], **changes})


def blundered():
    """A finished game that player 0 loses, for scoring 1 where they could score 4."""
    game = dismantling(cards=[["R>B:G", "B>Y:R"], []], scores=[3, 6])
    for move in ("x4,0", "R>B:G", "x0,0", "x2,0"):
        game.play(move)
    return game


def assorted():
    """Games of every kind, by name."""
    return {
        "deal": played(0),
        "mid_turn": played(9, 3),
        "dismantling": played(41, 4, rules=cc.Rules("edge")),
        "over": played(99),
        "small_mix": played(3, rules=cc.Rules(tiles=BOX[::3])),
        "by_hand": advanced(building(), 7),
        "by_hand_late": advanced(building(), 35),
        "by_hand_dismantling": advanced(dismantling(), 1),
    }


def edited(stored, **changes):
    """The JSON of a game or a view, with other values for some keys."""
    return json.dumps({**json.loads(stored.to_json()), **changes})


def copies(value):
    pickles = (pickle.dumps(value, protocol) for protocol in (0, 2, pickle.HIGHEST_PROTOCOL))
    return [copy.copy(value), copy.deepcopy(value), *map(pickle.loads, pickles)]


def in_child(code, *arguments):
    """Runs Python code in a new process."""
    command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)
