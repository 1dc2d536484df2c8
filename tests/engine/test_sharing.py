"""Threads that use one object at once. The packaging tests also run these without the GIL."""

import copy
import os
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain

import numpy as np
import pytest

import colorcore as cc
from tests.games import in_child, played

THREADS = 4


def together(*works):
    """Starts each function on a thread of its own at the same moment, and gives their results."""
    start, usual = threading.Barrier(len(works)), sys.getswitchinterval()

    def run(work):
        start.wait()
        return work()

    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(works)) as pool:
            return list(pool.map(run, works))
    finally:
        sys.setswitchinterval(usual)


def while_repeating(change, *works):
    """Gives the results of `works`, which run while another thread keeps calling `change`."""
    left = list(works)

    def repeat():
        while left:
            change()

    def counted(work):
        try:
            return work()
        finally:
            left.pop()

    return together(repeat, *[lambda work=work: counted(work) for work in works])[1:]


@pytest.mark.parametrize("players", [2, 4])
def test_every_move_that_is_accepted_is_played_once(players):
    game = cc.Game(players, seed=1)

    def play_and_undo():
        net = 0
        for turn in range(3000):
            with suppress(cc.IllegalMoveError):
                for action in game.legal_actions()[-1:]:
                    game.play(action)
                    net += 1
            if net and (turn % 3 == 0 or game.is_over):
                game.undo()
                net -= 1
        return net

    assert sum(together(*[play_and_undo] * THREADS)) == len(game.history) > 0
    assert cc.Game.from_json(game.to_json()) == game


def test_each_look_at_a_game_is_from_before_a_move_or_after_it():
    game = played(27)
    action, states = game.legal_actions()[0], [game.copy(), game.copy()]
    states[1].play(action)
    looks = [
        cc.Game.legal_actions,
        lambda game: list(game.actions),
        lambda game: game == game,
        lambda game: game.key(),
        lambda game: game.view(0).observation().tobytes(),
        lambda game: game.outcomes().features.tobytes(),
        lambda game: game.recolored("GRYB"),
    ]

    def flicker():
        game.play(action)
        game.undo()

    def watch(look):
        wholes = list(map(look, states))
        return lambda: all(look(game) in wholes for _ in range(2000))

    assert while_repeating(flicker, *map(watch, looks)) == [True] * len(looks)


def test_lists_of_ids_leave_the_shared_integers_as_they_were():
    game = played(20)
    last = game.legal_actions()[-1]
    assert last > 1024, "Python does not count the references to a small integer"
    before = sys.getrefcount(last)
    together(*[lambda: [len(game.legal_actions()) for _ in range(5000)]] * THREADS)
    assert sys.getrefcount(last) == before


def test_one_iterator_gives_each_id_to_one_thread():
    actions = played(20).actions
    iterators = [iter(actions) for _ in range(2000)]
    shares = together(*[lambda: list(map(list, iterators))] * THREADS)
    for parts in zip(*shares, strict=True):
        assert sorted(chain(*parts)) == actions


def test_threads_that_step_their_own_rows_of_a_batch_do_as_they_would_alone():
    def step_rows(batch, part):
        rows = np.arange(len(batch)) % THREADS == part
        for _ in range(150):
            ids, offsets = batch.legal_actions()
            batch.step(ids[offsets[1:] - 1], where=rows)

    shared, alone = (cc.GameBatch(64, seed=1, threads=2) for _ in range(2))
    together(*[lambda part=part: step_rows(shared, part) for part in range(THREADS)])
    for part in range(THREADS):
        step_rows(alone, part)
    assert list(shared) == list(alone)


def test_a_step_is_played_in_every_row_or_refused_in_all():
    batch = cc.GameBatch.from_games([cc.Game(seed=1)] * 32, threads=2)

    def step():
        steps = 0
        for _ in range(12):
            with suppress(cc.IllegalMoveError):
                batch.step(batch.policy_actions())
                steps += 1
        return steps

    def lengths():
        twins = copy.copy(batch), pickle.loads(pickle.dumps(batch))
        return max(len({len(game.history) for game in twin}) for twin in twins)

    *steps, spread = together(step, step, step, lambda: max(lengths() for _ in range(5)))
    assert spread == 1
    assert {len(game.history) for game in batch} == {sum(steps)}


def test_an_array_that_two_threads_fill_is_refused_to_one_or_filled_by_both():
    batches = [cc.GameBatch(256, seed=1) for _ in range(THREADS)]
    expected = batches[0].observations()
    out = np.zeros_like(expected)

    def fill(batch):
        for _ in range(200):
            try:
                batch.observations(out)
            except cc.SetupError as error:
                yield str(error)

    refusals = chain(*together(*[lambda batch=batch: list(fill(batch)) for batch in batches]))
    assert all(refusal.startswith("cannot write to out") for refusal in refusals)
    assert np.array_equal(out, expected)


def test_threads_that_share_a_view_and_a_search_get_what_one_would():
    view = played(20).view(0)
    bot = cc.bots.SearchBot(simulations=64, seed=1, threads=2)

    def think():
        rollouts = view.rollout(500, seed=1, threads=2)
        return bot.analyze(view).values.tobytes(), rollouts.scores.tobytes(), view.sample(1)

    assert together(*[think] * THREADS) == [think()] * THREADS


def test_threads_may_all_be_the_first_to_use_something():
    done = in_child("""
        import threading
        from concurrent.futures import ThreadPoolExecutor
        import colorcore as cc

        start = threading.Barrier(8)
        uses = [
            lambda game: list(game.actions), cc.Game.to_json, cc.Game.to_svg, str,
            lambda game: game.view(0).to_json(), lambda _: list(cc.GameBatch(2, seed=1)),
            lambda _: cc.arena, lambda _: (cc.review, cc.Dataset),
        ]

        def use_all(first):
            start.wait()
            game = cc.Game(seed=1)
            return {n % 8: uses[n % 8](game) for n in range(first, first + 8)}

        with ThreadPoolExecutor(8) as pool:
            first, *others = pool.map(use_all, range(8))
        assert others == [first] * 7
    """)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_game_works_in_a_child_that_was_forked_while_other_threads_used_it():
    done = in_child("""
        import os, signal, threading, warnings
        import colorcore as cc

        warnings.simplefilter("ignore", DeprecationWarning)
        game = cc.Game(seed=1)

        def use():
            game.actions, game.legal_actions(), game.copy(), game.action_mask()

        use()
        for _ in range(3):
            threading.Thread(target=lambda: list(iter(use, 0)), daemon=True).start()
        for _ in range(30):
            if os.fork() == 0:
                signal.alarm(60)
                use()
                os._exit(game != cc.Game(seed=1))
            if os.wait()[1]:
                os._exit(1)
        os._exit(0)
    """)
    assert done.returncode == 0, done.stderr
