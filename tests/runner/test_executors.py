import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

import colorcore as cc
from colorcore.bots import GreedyBot
from colorcore.runner import run as running
from colorcore.runner import workers
from tests.games import in_child
from tests.runner.bots import Dying, Failing, First, Locked, Moody, Traced
from tests.runner.processes import ENVIRONMENT, alive


def records(bots, games=12, **options):
    return cc.arena(bots, games, seed=5, records=True, **options).records


class Homebound(First):
    """Can be pickled, but not loaded anywhere else."""

    def __init__(self):
        self._home = os.getpid()

    def __setstate__(self, state):
        if state["_home"] != os.getpid():
            raise LookupError("far from home")
        self.__dict__.update(state)


class Backwards:
    """The least that an executor can be. It finishes its three tasks in reverse order."""

    def __init__(self):
        self.tasks = []

    def submit(self, function, *arguments):
        self.tasks.append((Future(), function, arguments))
        if len(self.tasks) == 3:
            for future, function, arguments in reversed(self.tasks):
                future.set_result(function(*arguments))
        return self.tasks[-1][0]


@pytest.fixture(scope="module")
def spawned():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        yield executor


def test_every_executor_gives_the_same_games(spawned):
    bots = [Moody(), GreedyBot(), Moody()]
    expected = records(bots, 24)
    with ThreadPoolExecutor(3) as threads:
        assert records(bots, 24, executor=threads) == expected
    assert records(bots, 24, executor=spawned) == expected
    assert records(bots, 3, executor=Backwards()) == expected[:3]


def test_every_executor_gives_the_same_shards(spawned, tmp_path):
    here = cc.selfplay(Moody(), 34, tmp_path / "here", seed=1)
    there = cc.selfplay(Moody(), 34, tmp_path / "there", seed=1, executor=spawned)
    assert [path.read_bytes() for path in here] == [path.read_bytes() for path in there]
    (first,) = cc.selfplay(Moody(), 3, tmp_path / "first", seed=1)
    (second,) = cc.selfplay(Moody(), 3, tmp_path / "second", seed=1, executor=Backwards())
    assert first.read_bytes() == second.read_bytes()


def test_a_bot_is_named_from_another_process_and_the_executor_stays_usable(spawned):
    with pytest.raises(cc.BotError, match=r"bot 0, Failing\(\), .* KeyError") as caught:
        cc.arena([Failing(KeyError()), First()], 10**5, executor=spawned)
    assert len(cc.Game.from_json(caught.value.record).history) >= 10
    assert "in choose" in str(caught.value.__cause__)
    for bot, message in (Locked(), "cannot be sent"), (Homebound(), "cannot be loaded"):
        with pytest.raises(cc.SetupError, match=f"bot 1, .* {message}"):
            cc.arena([First(), bot], 2, executor=spawned)
    assert spawned.submit(abs, -1).result() == 1


def test_a_failure_stops_the_games_in_other_threads():
    moves, thinking, over = [], threading.Event(), threading.Event()

    class Slow(First):
        def choose(self, view):
            if view.player == 0:
                assert thinking.wait(60)
                raise KeyError
            thinking.set()
            moves.append(over.wait(60))
            return super().choose(view)

    with ThreadPoolExecutor(2) as threads:
        with pytest.raises(cc.BotError, match="KeyError"):
            cc.arena([First(), Slow()], 100, executor=threads)
        over.set()
    assert moves in ([True], [True, True])


def test_python_bots_use_processes_by_default(request, tmp_path, caplog):

    class Local(Traced):
        pick = staticmethod(lambda actions: actions[-1])

        def choose(self, view):
            super().choose(view)
            return self.pick(view.legal_actions())

    bots = [Local(tmp_path), Moody()]
    expected = records(bots)
    assert not any(tmp_path.iterdir())
    request.getfixturevalue("two_cores")
    assert records(bots) == expected
    assert any(tmp_path.iterdir())
    assert not caplog.records


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        (Locked, "cannot be sent"),
        pytest.param(Homebound, "cannot be loaded", marks=pytest.mark.long),
    ],
)
def test_what_cannot_use_processes_plays_here(request, caplog, kind, reason):
    expected = records([kind(), Moody()])
    request.getfixturevalue("two_cores")
    assert records([kind(), Moody()]) == expected
    assert "one core" in caplog.text
    assert reason in caplog.text


def test_an_executor_must_give_futures():
    with pytest.raises(TypeError, match=r"submit\(\) returns must be a future, not NoneType"):
        records([First(), First()], executor=SimpleNamespace(submit=lambda *_: None))


@pytest.mark.long
@pytest.mark.parametrize("own", [{}, {"OMP_NUM_THREADS": "4"}])
def test_workers_get_one_thread_unless_the_user_has_said_otherwise(monkeypatch, own):
    for name in workers._THREAD_LIMITS:
        monkeypatch.delenv(name, raising=False)
    for name, value in own.items():
        monkeypatch.setenv(name, value)
    with closing(workers.Pool()) as pool:
        pool.start(1)
        limits = [pool.each(os.getenv, f"{name}_NUM_THREADS")[0] for name in ("OMP", "MKL")]
    assert limits == (["4", None] if own else ["1", "1"])


@pytest.mark.long
def test_a_series_leaves_the_process_as_it_found_it():
    done = in_child("""
        import multiprocessing, sys, threading
        import colorcore as cc
        from colorcore import _native
        from colorcore.runner import run as running

        errors, sys.stderr = sys.stderr, None
        try:
            _native.cores, running._HEAD_START = lambda: 2, -1
            cc.arena([cc.bots.RandomBot()] * 2, 4)
        finally:
            sys.stderr = errors
        assert multiprocessing.get_start_method(allow_none=True) is None
        assert not any("tqdm" in type(thread).__module__ for thread in threading.enumerate())
    """)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_short_series_starts_no_process(two_cores, monkeypatch, caplog):
    monkeypatch.setattr(running, "_HEAD_START", 600)
    monkeypatch.delattr(workers, "Pool")
    assert len(records([First(), Moody()])) == 12
    assert not caplog.records


@pytest.mark.long
def test_a_worker_that_dies_is_an_error(two_cores, tmp_path):
    (fuse := tmp_path / "fuse").touch()
    with pytest.raises(BrokenExecutor):
        records([Dying(fuse), First()])


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="sends signals")
@pytest.mark.parametrize("stop", ["ctrl-c", "kill"])
def test_a_stopped_script_leaves_no_worker_behind(tmp_path, stop):
    """The script has no `__main__` guard, and its workers are stuck in the middle of a move."""
    (traces := tmp_path / "traces").mkdir()
    (script := tmp_path / "script.py").write_text(
        "import signal, sys, colorcore as cc\n"
        "from tests.runner.bots import Traced\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from colorcore import _native\n"
        "_native.cores = lambda: 2\n"
        "class Mine(Traced): pass\n"
        "cc.arena([Mine(sys.argv[1], hang=True)] * 2, 100)\n"
    )
    with subprocess.Popen(
        [sys.executable, script, traces],
        # A small container has no `pgrep` either.
        env={**ENVIRONMENT, "PATH": str(tmp_path)},
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as child:
        try:
            while len(busy := [path.name for path in traces.iterdir()]) < 2:
                assert child.poll() is None, child.stderr.read()
                time.sleep(0.05)
            if stop == "kill":
                child.kill()
            else:
                os.killpg(child.pid, signal.SIGINT)
            # The workers hold the pipe too, so this waits for them.
            _, errors = child.communicate(timeout=60)
        except BaseException:
            os.killpg(child.pid, signal.SIGKILL)
            raise
    assert not any(map(alive, busy))
    assert errors.count(b"KeyboardInterrupt") == (stop == "ctrl-c")
