"""Ctrl-C in a batch's long calls: they stop early, and leave no game half moved."""

import _thread
import operator
import signal
import socket
from functools import partial

import numpy as np
import pytest

import colorcore as cc

# The network needs many times the 50 ms after which a call first looks for Ctrl-C.
SIZE = 20_000


@pytest.fixture
def on_ctrl_c():
    before = signal.getsignal(signal.SIGINT)
    yield partial(signal.signal, signal.SIGINT)
    signal.signal(signal.SIGINT, before)


def interrupted(call):
    """No bytecode runs between the two calls, so the signal is still pending in the second."""
    return list(map(operator.call, [_thread.interrupt_main, call]))


def step_against_the_network(batch):
    """A step in which the network takes the first turn of every game."""
    size = len(batch)
    out = np.zeros((size, 2), np.float32), np.zeros((size, 2), np.int32), np.zeros(size, bool)
    opponents = np.ones(size, np.int64), [cc.Policy.net()._core]
    nobody = np.zeros(size, bool)
    return partial(batch._games.step, np.zeros(size, np.int64), nobody, opponents, 0, out)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_policy_stops_before_the_last_game(on_ctrl_c, threads):
    on_ctrl_c(signal.default_int_handler)
    batch = cc.GameBatch(SIZE, seed=1, threads=threads)
    actions, policies = np.full(SIZE, -1), [cc.Policy.net()._core]
    with pytest.raises(KeyboardInterrupt):
        interrupted(partial(batch._games.choose, policies, 0, np.ones(SIZE, bool), actions))
    assert (actions == -1).any()
    assert (actions != -1).any()


@pytest.mark.parametrize("threads", [1, 2])
def test_a_step_that_is_stopped_moves_no_game(on_ctrl_c, threads):
    on_ctrl_c(signal.default_int_handler)
    batch = cc.GameBatch(SIZE, seed=1, threads=threads)
    with pytest.raises(KeyboardInterrupt):
        interrupted(step_against_the_network(batch))
    assert not batch.current_players.any()
    assert batch[0] == cc.GameBatch(1, seed=1)[0]


def test_a_handler_may_use_the_batch_and_the_step_then_goes_on(on_ctrl_c):
    batch = cc.GameBatch(SIZE // 4, seed=1, threads=1)
    moved = []
    on_ctrl_c(lambda *_: moved.append(int(batch.current_players.sum())))
    interrupted(step_against_the_network(batch))
    assert moved == [0]
    assert batch.current_players.all()
    undisturbed = cc.GameBatch(3, seed=1)
    step_against_the_network(undisturbed)()
    assert [batch[row] for row in range(3)] == list(undisturbed)


def test_an_event_loop_hears_one_ctrl_c_once(on_ctrl_c):
    on_ctrl_c(lambda *_: None)
    batch = cc.GameBatch(SIZE // 4, seed=1, threads=1)
    heard, wakeup = socket.socketpair()
    with heard, wakeup:
        wakeup.setblocking(False)
        before = signal.set_wakeup_fd(wakeup.fileno())
        try:
            interrupted(step_against_the_network(batch))
        finally:
            signal.set_wakeup_fd(before)
        assert heard.recv(16) == bytes([signal.SIGINT])
