"""The engine against OpenSpiel's games on hexagons, and against itself."""

import random

import pyspiel

import colorcore as cc

GAMES = 50_000


def rollouts(games, *, threads=1, policy="random", count=len):
    """Work for a race. Each round starts from ten deals, so that no one deal decides."""
    deals = [cc.Game(seed=seed) for seed in range(10)]
    return lambda: sum(
        count(deal.rollout(games // 10, policy=policy, threads=threads).lengths) for deal in deals
    )


def native_playouts(name, games):
    """OpenSpiel's random playouts, which run in C++ from end to end."""
    game = pyspiel.load_game(name)
    start = game.new_initial_state()
    # A search of one simulation does nothing but evaluate its root, by this many playouts.
    evaluator = pyspiel.RandomRolloutEvaluator(games, 1)
    search = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 100, False, 1, False)
    # The evaluator does not report lengths, so they are sampled apart from the timed work.
    sample = 1000
    mean_length = python_loop(game.new_initial_state, sample)() / sample

    def work():
        assert search.mcts_search(start).explore_count == 1
        return games * mean_length

    return work


def python_loop(new_state, games):
    def work():
        actions = 0
        for _ in range(games):
            state = new_state()
            while not state.is_terminal():
                state.apply_action(random.choice(state.legal_actions()))
                actions += 1
        return actions

    return work


def test_rollout_against_havannah(race):
    ours = rollouts(GAMES, count=lambda lengths: int(lengths.sum()))
    race("rollout, against havannah's", ours, native_playouts("havannah", 5000), unit="actions")


def test_two_threads_against_one(race):
    ours, theirs = rollouts(4 * GAMES, threads=2), rollouts(4 * GAMES)
    race("rollout, two threads against one", ours, theirs, unit="games")


def test_ten_times_the_games(race):
    ours, theirs = rollouts(10 * GAMES), rollouts(GAMES)
    race("rollout, ten times the games", ours, theirs, unit="games", rounds=5)


def test_greedy_against_uniform(race):
    ours, theirs = rollouts(GAMES // 25, policy="greedy"), rollouts(GAMES)
    race("greedy rollouts, against uniform ones", ours, theirs, unit="games")


def test_python_loop_against_havannah(race):
    def ours():
        actions = 0
        for seed in range(1000):
            game = cc.Game(seed=seed)
            while not game.is_over:
                game.play(random.choice(game.legal_actions()))
                actions += 1
        return actions

    theirs = python_loop(pyspiel.load_game("havannah").new_initial_state, 500)
    race("a Python loop over legal_actions(), against havannah's", ours, theirs, unit="actions")


def test_actions_loop_against_havannah(race):
    def ours():
        actions = 0
        for seed in range(1000):
            game = cc.Game(seed=seed)
            while not game.is_over:
                game.play(random.choice(game.actions))
                actions += 1
        return actions

    theirs = python_loop(pyspiel.load_game("havannah").new_initial_state, 500)
    race("a Python loop over game.actions, against havannah's", ours, theirs, unit="actions")


def test_copy_against_havannah(race):
    chooser, copies = random.Random(1), 200_000
    game, state = cc.Game(seed=1), pyspiel.load_game("havannah").new_initial_state()
    # Each is about half way through a random game.
    for _ in range(32):
        game.play(chooser.choice(game.legal_actions()))
    for _ in range(60):
        state.apply_action(chooser.choice(state.legal_actions()))

    def ours():
        for _ in range(copies):
            game.copy()
        return copies

    def theirs():
        for _ in range(copies):
            state.clone()
        return copies

    race("copy(), against havannah's clone()", ours, theirs, unit="copies")
