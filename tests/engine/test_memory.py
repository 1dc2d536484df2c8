"""Calls that run out of address space raise an error, and the process lives on."""

import subprocess
import sys

import pytest

from tests.profiles import long

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, and forks")

# Each limit gets a child of its own, whose status says how the call ended.
SCRIPT = """
import os, pickle, resource, sys
import numpy as np
import colorcore as cc
from colorcore.bots import SearchBot

def guide(leaves):
    leaves.features, leaves.observations
    return np.zeros(len(leaves.actions), np.float32), np.zeros((len(leaves), 2), np.float32)

def endgame(tiles):
    game = cc.Game(seed=1)
    while game.phase == cc.Phase.BUILD or len(game.board.placements) > tiles:
        game.play(game.actions[0])
    return game

def view(game):
    return game.view(game.current_player)

call = eval(sys.argv[1])
for megabytes in map(int, sys.argv[2:]):
    if child := os.fork():
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        continue
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + megabytes * 2**20,) * 2)
    try:
        call()
    except (MemoryError, cc.SetupError):
        os._exit(3)
    os._exit(0)
"""

CALLS = {
    "solve": "lambda game=endgame(25): cc.solve(game)",
    "search": "lambda v=view(endgame(12)): SearchBot(simulations=10**6).analyze(v)",
    "guided": "lambda views=[view(game) for game in cc.GameBatch(1024, seed=1)]: "
    "SearchBot(simulations=200, guide=guide, batch_size=4096).analyze_many(views)",
    "pickle": "lambda batch=cc.GameBatch(200_000, seed=1): pickle.dumps(batch)",
    "outcomes": "lambda batch=cc.GameBatch(900, seed=1): [batch.outcomes() for _ in range(20)]",
    "beliefs": "lambda batch=cc.GameBatch(50_000, seed=1): batch.policy_actions('net')",
    "games": "lambda batch=cc.GameBatch(50_000, seed=1): list(batch)",
}


@pytest.mark.parametrize("limits", [[10], long([1, 3, 5, 7, 13, 16, 20, 25, 30])], ids=len)
@pytest.mark.parametrize("name", CALLS)
def test_too_little_memory_is_an_error(name, limits):
    command = [sys.executable, "-c", SCRIPT, CALLS[name], *map(str, limits)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=600)
    statuses = ended.stdout.split()
    assert len(statuses) == len(limits), ended.stderr
    assert statuses[0] == "3", ended.stderr
    assert set(statuses) <= {"0", "3"}, ended.stderr
