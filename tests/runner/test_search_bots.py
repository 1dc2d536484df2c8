import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import GreedyBot, SearchBot
from colorcore.runner import workers
from tests.runner.bots import First
from tests.runner.replay import check_shard, load

# Nine tiles make a short game.
RULES = cc.Rules(tiles=["RGB", "RRY", "GGB"] * 3)


def records(bot):
    return cc.arena([bot, GreedyBot()], 6, seed=1, rules=RULES, records=True).records


def test_searches_share_the_cores_through_threads(request, monkeypatch):
    expected = records(SearchBot(simulations=30))
    request.getfixturevalue("two_cores")
    monkeypatch.delattr(workers, "Pool")
    threads, choose = set(), SearchBot.choose

    def traced(bot, view):
        threads.add(threading.current_thread())
        return choose(bot, view)

    monkeypatch.setattr(SearchBot, "choose", traced)
    assert records(SearchBot(simulations=30)) == expected
    assert len(threads) > 1
    for taking_both_cores in (2, None):
        threads.clear()
        assert records(SearchBot(simulations=30, threads=taking_both_cores)) == expected
        assert threads == {threading.current_thread()}


@pytest.mark.long
def test_a_lambda_as_evaluator_reaches_the_processes(request, caplog):
    bot = SearchBot(simulations=20, evaluator=lambda seen, masks: (masks, seen[:, -1, :2]))
    expected = records(bot)
    request.getfixturevalue("two_cores")
    assert records(bot) == expected
    assert not caplog.records


def test_a_search_inside_a_users_bot_is_seeded_by_the_run():
    class Wrapper(First):
        def __init__(self):
            self.search = SearchBot(simulations=30)

        def choose(self, view):
            return self.search.choose(view)

    assert records(Wrapper()) == records(Wrapper())


def test_self_play_stores_the_visits_and_resumes_with_a_new_bot(tmp_path):
    def run(simulations=40):
        bot = SearchBot(simulations=simulations, root_noise=0.25)
        return cc.selfplay(bot, 2, tmp_path, rules=RULES)[0]

    path = run()
    check_shard(path)
    shard, data = load(path), path.read_bytes()
    assert np.count_nonzero(shard["visits"][: shard["offsets"][1]]) > 1
    path.unlink()
    assert run().read_bytes() == data
    with pytest.raises(cc.SetupError, match="simulations=41"):
        run(41)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_does_not_wait_for_a_long_search():
    script = (
        "import os, signal, sys, colorcore as cc\n"
        "from colorcore import cli\n"
        "from colorcore import _native\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "_native.cores = lambda: 2\n"
        "analyze = cc.bots.SearchBot.analyze\n"
        "cc.bots.SearchBot.analyze = lambda *both: os.write(1, b'.') and analyze(*both)\n"
        "sys.exit(cli.main(['arena', 'search:seconds=3600', 'greedy']))\n"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as child:
        try:
            assert child.stdout.read(2) == b".."
            child.send_signal(signal.SIGINT)
            _, errors = child.communicate(timeout=60)
        finally:
            child.kill()
    assert (child.returncode, errors) == (130, b"colorcore: interrupted\n")
