"""Long native calls beside signals, forks and other Python threads."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import colorcore as cc
from tests.games import advanced, in_child, played


@pytest.mark.parametrize(
    "call",
    [
        "game.rollout(10**7, policy='greedy', threads=1)",
        "game.rollout(10**7, policy='greedy', threads=2)",
        "game.view(0).evaluate(10**12, threads=2)",
        "game.view(0).evaluate(10**12, [0, 1], max_actions=1)",
        "cc.rollouts([game] * 100, 1000, policy=['greedy', 'net'], keep=True)",
    ],
)
def test_ctrl_c_stops_work_that_would_outlast_the_test(call):
    # The other thread could not even send the signal if the call held the GIL.
    done = in_child(f"""
        import signal, threading, time
        import colorcore as cc

        signal.signal(signal.SIGINT, signal.default_int_handler)
        game = cc.Game(seed=1)
        start, sent = time.process_time(), []

        def interrupt():
            while time.process_time() < start + 0.1:
                time.sleep(0.01)
            sent.append(time.process_time())
            signal.raise_signal(signal.SIGINT)

        try:
            threading.Thread(target=interrupt).start()
            {call}
        except KeyboardInterrupt:
            print(time.process_time() - sent[0])
        assert game == cc.Game(seed=1) and len(game.rollout(10).lengths) == 10
    """)
    assert (done.returncode, done.stderr) == (0, "")
    # Processor time, which a busy machine does not stretch: half a second on two threads.
    assert float(done.stdout) < 2 * 0.5


def test_a_signal_handlers_own_exception_comes_through():
    done = in_child("""
        import signal, sys, threading
        import colorcore as cc

        signal.signal(signal.SIGINT, lambda *_: sys.exit(42))
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        cc.Game().view(0).evaluate(10**12, threads=1)
    """)
    assert (done.returncode, done.stderr) == (42, "")


def test_python_exits_cleanly_while_a_daemon_thread_rolls_out():
    done = in_child("""
        import threading, time
        import colorcore as cc

        threading.Thread(target=cc.Game().view(0).evaluate, args=[10**12], daemon=True).start()
        time.sleep(0.1)
    """)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_rollouts_work_after_a_fork_even_in_the_middle_of_one():
    done = in_child("""
        import os, signal, threading, time
        import colorcore as cc

        game = cc.Game(seed=1)
        view = game.view(0)
        expected = game.rollout(5000, seed=1, threads=2).scores.tolist()
        threading.Thread(target=view.evaluate, args=[10**12], daemon=True).start()
        time.sleep(0.05)
        if os.fork() == 0:
            signal.alarm(60)
            view.evaluate(2, threads=2)
            os._exit(game.rollout(5000, seed=1, threads=2).scores.tolist() != expected)
        os._exit(os.wait()[1] != 0)
    """)
    assert done.returncode == 0, done.stderr


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_batch_works_in_a_child_that_was_forked_while_another_thread_stepped_it():
    done = in_child("""
        import copy, os, signal, threading, warnings
        import colorcore as cc

        warnings.simplefilter("ignore", DeprecationWarning)
        batch = cc.GameBatch(400, seed=1, threads=2)
        seen = batch.observations()

        def step():
            batch.observations(out=seen)
            batch.step(batch.policy_actions("greedy"))

        threading.Thread(target=lambda: list(iter(step, 0)), daemon=True).start()
        for _ in range(12):
            batch.action_masks()
            if os.fork() == 0:
                signal.alarm(60)
                twin = copy.copy(batch)
                step()
                twin.step(twin.policy_actions("greedy"))
                os._exit(list(twin) != list(batch))
            if os.wait()[1]:
                os._exit(1)
        os._exit(0)
    """)
    assert done.returncode == 0, done.stderr


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_child_forked_by_a_signal_handler_gives_up_the_call_and_goes_on():
    done = in_child("""
        import os, signal, warnings
        import colorcore as cc

        def fork(*_):
            if os.fork():
                os._exit(os.wait()[1] != 0)
            signal.alarm(60)

        warnings.simplefilter("ignore", DeprecationWarning)
        game = cc.Game(seed=1)
        signal.signal(signal.SIGVTALRM, fork)
        # Processor time passes only once the call has begun.
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
        try:
            game.view(0).evaluate(10**12, threads=2)
        except KeyboardInterrupt:
            os._exit(len(game.rollout(5000, threads=2).lengths) != 5000)
    """)
    assert done.returncode == 0, done.stderr


@pytest.fixture
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


@pytest.mark.usefixtures("frequent_switches")
def test_threads_read_and_roll_out_while_another_plays_and_undoes():
    game = played(27)
    action, stop = game.legal_actions()[0], threading.Event()
    states = [game.copy(), game.copy()]
    states[1].play(action)
    assert states[0].phase != states[1].phase

    def flicker():
        while not stop.is_set():
            game.play(action)
            game.undo()

    readers = [
        lambda game: game.rollout(200, seed=1, threads=2).scores.tolist(),
        lambda game: game.view(1),
        lambda game: game.action_mask().tobytes(),
        cc.Game.copy,
        cc.Game.to_json,
        cc.Game.legal_moves,
        cc.Game.to_svg,
        str,
        repr,
    ]

    def read(reader):
        wholes = list(map(reader, states))
        for _ in range(40):
            assert reader(game) in wholes

    with ThreadPoolExecutor(4) as pool:
        player = pool.submit(flicker)
        try:
            list(pool.map(read, readers))
        finally:
            stop.set()
        player.result()
    assert advanced(game, 99) == advanced(states[0], 99)
