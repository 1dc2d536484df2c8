import os
import pickle
import random
import subprocess
import sys
import threading

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import GreedyBot, SearchBot
from tests.games import played_greedily, view_of


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("removal", ["slide", "edge"])
def test_an_analysis_covers_the_legal_actions_and_spends_its_budget(players, removal):
    game, chooser = cc.Game(players, seed=players, rules=cc.Rules(removal)), random.Random(1)
    while not game.is_over:
        simulations = chooser.choice([1, 2, 3, 17, 60])
        bot, view = SearchBot(simulations=simulations, seed=3), view_of(game)
        analysis = bot.analyze(view)
        assert analysis.actions.tolist() == game.legal_actions()
        assert analysis.visits.sum() == simulations
        assert np.all(np.abs(analysis.values) <= 1.0001)
        assert np.all(analysis.values[analysis.visits == 0] == -1)
        assert bot.choose(view) == analysis.actions[analysis.visits.argmax()]
        game.play(chooser.choice([bot.choose(view), chooser.choice(game.legal_actions())]))


@pytest.mark.parametrize("moves", [0, 11, 35, 62])
def test_simulations_repeat_whatever_the_threads_and_earlier_calls(moves):
    view = view_of(played_greedily(moves=moves))
    bot = SearchBot(simulations=400, seed=5)
    first = bot.analyze(view)
    bot.analyze(view_of(played_greedily(seed=9)))
    twins = [bot, pickle.loads(pickle.dumps(bot)), SearchBot(simulations=400, seed=5, threads=3)]
    for twin in twins:
        again = twin.analyze(cc.View.from_json(view.to_json()))
        assert again.visits.tolist() == first.visits.tolist()
        assert again.values.tolist() == first.values.tolist()


def test_another_seed_searches_differently():
    view = view_of(played_greedily(moves=6))
    values = [SearchBot(simulations=100, seed=seed).analyze(view).values for seed in (1, 2)]
    assert values[0].tolist() != values[1].tolist()


def test_it_takes_the_only_win():
    game = cc.Game.from_position(
        ["RRG@0,0/0", "BBY@2,0/0"],
        tiles=[[], []],
        cards=[["R>G:B", "R>G:Y"], []],
        scores=[0, 1],
        phase="dismantle",
        current_player=0,
        actions_left=1,
    )
    choice = SearchBot(simulations=50, seed=1).choose(game.view(0))
    assert str(game.move_of(choice)) == "R>G:B"


def test_it_searches_a_position_made_by_hand():
    game = cc.Game.from_position(
        played_greedily(moves=8).board,
        tiles=[played_greedily(moves=8).tiles(player) for player in (0, 1)],
        cards=[1, 5],
        scores=[0, 0],
        phase="build",
        current_player=0,
        seed=1,
    )
    bot = SearchBot(simulations=20, seed=1)
    while not game.is_over:
        game.play(bot.choose(view_of(game)))
    assert game.winners


@pytest.mark.long
def test_a_short_search_beats_the_greedy_bot():
    standings = cc.arena([SearchBot(simulations=60), GreedyBot()], 80, seed=1)
    assert standings.intervals[0][0] > 0.55


@pytest.mark.parametrize("seconds", [1e-9, 0.002])
def test_any_time_budget_gives_a_legal_move(seconds):
    for moves in (0, 20, 40, 66):
        game = played_greedily(moves=moves)
        assert game.is_legal(SearchBot(seconds=seconds, threads=2).choose(view_of(game)))


@pytest.mark.long
def test_drawing_moves_by_their_visits_still_plays_well():
    class Drawing:
        def __init__(self):
            self.search, self.dice = SearchBot(simulations=100), random.Random()

        def choose(self, view):
            analysis = self.search.analyze(view)
            return self.dice.choices(analysis.actions, analysis.visits.tolist())[0]

    assert cc.arena([Drawing(), GreedyBot()], 30, seed=1).win_rates[0] > 0.55


def test_root_noise_varies_what_is_tried():
    view = view_of(played_greedily(moves=10))

    def tried(noise):
        bots = [SearchBot(simulations=50, seed=seed, root_noise=noise) for seed in range(20)]
        visited = sum(bot.analyze(view).visits for bot in bots) > 0
        return {tuple(sizes) for sizes in view.preview().sizes[visited]}

    assert tried(1.0) - tried(0.0)


def test_it_takes_only_a_view_of_the_player_to_move():
    bot = SearchBot(simulations=5)
    with pytest.raises(TypeError, match="View"):
        bot.choose(cc.Game())
    for view, reason in [
        (cc.Game().view(1), cc.Reason.NOT_YOUR_TURN),
        (played_greedily(moves=99).view(0), cc.Reason.GAME_OVER),
    ]:
        with pytest.raises(cc.IllegalMoveError) as caught:
            bot.choose(view)
        assert caught.value.reason is reason


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"seconds": 1, "simulations": 1}, cc.SetupError),
        ({"seconds": 0}, cc.SetupError),
        ({"seconds": float("nan")}, cc.SetupError),
        ({"seconds": float("inf")}, cc.SetupError),
        ({"seconds": 10**400}, cc.SetupError),
        ({"seconds": "1"}, TypeError),
        ({"simulations": 0}, cc.SetupError),
        ({"simulations": 1.5}, TypeError),
        ({"threads": 0}, cc.SetupError),
        ({"batch_size": 0}, cc.SetupError),
        ({"root_noise": 1.5}, cc.SetupError),
        ({"evaluator": 3}, TypeError),
    ],
)
def test_bad_settings_are_named(settings, error):
    with pytest.raises(error, match=next(iter(settings))):
        SearchBot(**settings)


def test_other_threads_run_during_a_search():
    view, bot = view_of(played_greedily(moves=10)), SearchBot(seconds=0.02)

    def is_seen_searching():
        found = []
        search = threading.Thread(target=lambda: found.append(bot.choose(view)))
        search.start()
        seen = not found
        search.join()
        return seen

    # A thread now keeps the GIL until it gives it up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(600)
    try:
        assert any(is_seen_searching() for _ in range(500))
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT to a child")
def test_ctrl_c_stops_a_long_search():
    calls = [
        "SearchBot(seconds=3600).choose(view)",
        "SearchBot(simulations=10**9, threads=2).choose(view)",
        "SearchBot(seconds=3600, evaluator=lambda o, m: (m, o[:, 0, :2])).choose(view)",
        "SearchBot(seconds=3600, guide=lambda x: (x.points, x.sizes[: len(x), :2])).choose(view)",
        "SearchBot(seconds=50, threads=2).rate(view, view.legal_actions())",
        "cc.review(game, seconds=5000)",
        "cc.solve(game)",
    ]
    script = """
import os, signal, sys, threading
import colorcore as cc
from colorcore.bots import SearchBot
signal.signal(signal.SIGINT, signal.default_int_handler)
game = cc.Game(seed=1)
while game.phase == "build":
    game.play(cc.bots.RandomBot(1).choose(game.view(game.current_player)))
view, _ = game.view(game.current_player), cc.review
for call in sys.argv[1:]:
    try:
        threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
        eval(compile(call, "call", "eval"))
    except KeyboardInterrupt:
        print(call)
"""
    command = [sys.executable, "-c", script, *calls]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.stdout.splitlines() == calls, done.stderr
