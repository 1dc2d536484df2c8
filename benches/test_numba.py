"""A user's loop in Numba, against the engine's own and against Python's."""

import random

import numba

import colorcore as cc
import colorcore.adapters.numba

DEALS = [cc.Game(seed=seed).view(0) for seed in range(10)]


@numba.njit
def play_out(view, games):
    """Plays uniform games, each with draws of its own as in a rollout, and counts the actions."""
    played = 0
    for seed in range(games):
        game = view.sample(seed)
        while not game.is_over:
            actions = game.actions
            game.play(actions[random.randrange(len(actions))])
            played += 1
    return played


def compiled():
    return sum(play_out(view, 1000) for view in DEALS)


def test_compiled_loop_against_rollout(race):
    def theirs():
        return sum(int(view.rollout(4000, threads=1).lengths.sum()) for view in DEALS)

    race("a loop over game.actions in @njit, against rollout", compiled, theirs, unit="actions")


def test_compiled_loop_against_python(race):
    def theirs():
        played = 0
        for seed in range(2000):
            game = DEALS[seed % 10].sample(seed)
            while not game.is_over:
                game.play(random.choice(game.actions))
                played += 1
        return played

    race("a loop over game.actions in @njit, against Python", compiled, theirs, unit="actions")
