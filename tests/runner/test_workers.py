"""What may go wrong between a run and its workers."""

import multiprocessing
import os
import pickle
import sys
import tempfile
import threading
import time
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor

import loky
import pytest

import colorcore as cc
from colorcore.bots import clock
from colorcore.runner import job, workers
from tests.games import in_child
from tests.runner.bots import First, Heavy, Locked, Moody, Stuck, Traced
from tests.runner.processes import alive, soon


@pytest.mark.parametrize("cores", [1, 3])
def test_workers_is_the_number_of_processes(two_cores, tmp_path, monkeypatch, cores):
    counts = []
    monkeypatch.setattr(
        workers.Pool, "start", lambda _, count, timed: counts.append(count) or [].pop()
    )
    cc.selfplay(First(), 4, tmp_path, workers=cores)
    assert counts == {1: [], 3: [3]}[cores]


@pytest.mark.parametrize("how", ["loop", pytest.param("native", marks=pytest.mark.long)])
def test_a_stuck_bot_is_named_and_its_process_ended(tmp_path, how):
    with pytest.raises(cc.BotError, match=r"^bot 1, Stuck\(\), .* move 11 .*=2") as caught:
        cc.arena([First(), Stuck(tmp_path / "trace", how)], 2, seed=1, move_seconds=2)
    assert len(cc.Game.from_json(caught.value.record).history) == 10
    assert not alive((tmp_path / "trace").read_text())


@pytest.mark.parametrize("where", ["a thread", "this process"])
def test_a_stuck_bot_that_has_no_process_of_its_own_is_stopped_too(tmp_path, where):
    bot, before = Stuck(tmp_path / "trace"), threading.active_count()
    with ThreadPoolExecutor(1) as thread:
        means = {"executor": thread} if where == "a thread" else {}
        with pytest.raises(cc.BotError, match=r"^bot 0, Stuck\(\), .* took more"):
            cc.arena([bot, Locked()], 2, move_seconds=2, **means)
    assert soon(lambda: threading.active_count() <= before)


def test_a_move_that_comes_late_is_a_failure_and_those_in_time_are_not(tmp_path):
    class Slow(First):
        def choose(self, view):
            time.sleep(0.02)
            return super().choose(view)

    with ThreadPoolExecutor(1) as thread, pytest.raises(cc.BotError, match="move 1 of game 0"):
        cc.selfplay(Slow(), 1, tmp_path, move_seconds=0.01, executor=thread)
    timed, free = (cc.arena([Moody(), First()], 4, seed=1, move_seconds=s) for s in (60, None))
    assert (timed.scores == free.scores).all()


class Assassin(First):
    """Has its worker killed when half of a result is in the pipe."""

    def choose(self, view):
        from multiprocessing.connection import Connection

        def half(pipe, data):
            os.write(pipe.fileno(), len(data).to_bytes(4) + bytes(data[: len(data) // 2]))
            os.kill(os.getpid(), 9)

        Connection._send_bytes = half
        return super().choose(view)


@pytest.mark.long
@pytest.mark.skipif(sys.platform == "win32", reason="writes into a pipe's descriptor")
def test_a_worker_killed_in_mid_reply_is_an_error(tmp_path):
    script = """
        import sys, colorcore as cc
        from colorcore.runner import run as running
        from tests.runner.test_workers import Assassin
        running._HEAD_START = -1
        cc.selfplay(Assassin(), 8, sys.argv[1], workers=2)
    """
    errors = in_child(script, tmp_path).stderr
    assert f"{BrokenExecutor.__name__}: the worker process" in errors.splitlines()[-1]


@pytest.mark.long
def test_a_failing_bot_is_the_only_error_and_the_exit_is_clean():
    done = in_child("""
        import psutil, colorcore as cc
        from colorcore.runner import run as running
        running._HEAD_START = -1

        class Unspeakable(Exception):
            def __init__(self, first, second): ...
            def __str__(self): raise KeyError

        class Bot:
            def choose(self, view): raise Unspeakable(1, 2)

        try:
            cc.arena([Bot(), Bot()], 10**4, workers=2)
        except cc.BotError as error:
            print(str(error).split(", ")[-1])
        print([c for c in psutil.Process().children() if "tracker" not in str(c.cmdline())])
    """)
    assert (done.returncode, done.stdout, done.stderr) == (0, "raised Unspeakable\n[]\n", "")


@pytest.mark.long
def test_each_of_our_workers_gets_a_large_bot_once(two_cores, tmp_path):
    cc.arena([Heavy(tmp_path / "log"), Traced(tmp_path)], 64)
    loads = (tmp_path / "log").read_text().split()
    assert len(loads) == len(set(loads)) == 2


def test_so_does_each_of_an_executors(tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    with loky.ProcessPoolExecutor(1) as pool:
        submit, sizes = pool.submit, []
        pool.submit = lambda *call: sizes.append(len(pickle.dumps(call))) or submit(*call)
        cc.arena([Heavy(tmp_path / "log"), First()], 64, executor=pool)
    loads = (tmp_path / "log").read_text().split()
    assert len(loads) == len(set(loads)) < len(sizes)
    assert max(sizes) < 1000
    assert not any(temporary.iterdir())


def test_a_worker_on_another_machine_is_sent_what_it_cannot_fetch(tmp_path, monkeypatch):
    sizes = []
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(job, "_jobs", {})

    class Far(Executor):
        def submit(self, *call):
            sizes.append(len(data := pickle.dumps(call)))
            for file in tmp_path.glob("colorcore-*"):
                file.unlink()
            clock.settle(future := Future(), *pickle.loads(data))
            return future

    bots = [Heavy(tmp_path / "log"), Moody()]
    result = cc.arena(bots, 32, seed=1, executor=Far(), workers=1)
    assert (result.scores == cc.arena(bots, 32, seed=1).scores).all()
    assert [size > 2**20 for size in sizes[:4]] == [False, True, False, False]


class Untidy(First):
    def choose(self, view):
        if not view.history:
            threading.Thread(target=time.sleep, args=[600], daemon=False).start()
        return super().choose(view)


@pytest.mark.long
def test_workers_that_do_not_leave_are_waited_for_together(two_cores, monkeypatch):
    waits, join = [], multiprocessing.process.BaseProcess.join
    monkeypatch.setattr(
        multiprocessing.process.BaseProcess,
        "join",
        lambda process, seconds=None: waits.append(seconds or 0) or join(process, seconds),
    )
    cc.arena([Untidy(), Untidy()], 12, workers=3)
    # The first wait takes all the time that there is.
    assert 0 < sum(waits) < 2 * workers._EXIT_SECONDS
