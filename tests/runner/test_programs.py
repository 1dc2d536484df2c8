"""A run leaves no program and no file behind, and keeps few programs alive."""

import signal
import subprocess
import sys
from contextlib import closing, suppress

import psutil
import pytest

import colorcore as cc
from colorcore.bots import ProcessBot
from colorcore.bots.program import Pool
from tests.runner.bots import Moody
from tests.runner.processes import ENVIRONMENT, alive, soon

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="runs a POSIX shell")


def thinker(log):
    """It never answers, and starts a process that no list of its children shows."""
    return ["sh", "-c", '(sleep 600 & echo $$ $! >> "$0"); exec sleep 600', str(log)]


def started(log):
    return log.read_text().split() if log.exists() else []


SCRIPT = """
import sys, colorcore as cc
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
where, *command = sys.argv[1:]
options = {"workers": 2, "move_seconds": 600} if where == "workers" else {"workers": 1}
if where == "executor":
    options["executor"] = ProcessPoolExecutor(1, get_context("spawn"))
cc.arena([cc.bots.ProcessBot(command, seconds=600), cc.bots.GreedyBot()], 2, **options)
"""


@pytest.mark.parametrize(
    ("where", "how"),
    [
        ("here", "SIGTERM"),
        ("executor", "SIGHUP"),
        pytest.param("here", "SIGKILL", marks=pytest.mark.long),
        pytest.param("workers", "SIGTERM", marks=pytest.mark.long),
    ],
)
def test_a_signal_leaves_nothing(tmp_path, where, how):
    (temporary := tmp_path / "temporary").mkdir()
    log, family = tmp_path / "log", []
    restored = "import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL)"
    command = [sys.executable, "-c", restored + SCRIPT, where, *thinker(log)]
    environment = ENVIRONMENT | {"TMPDIR": str(temporary)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as child:
        try:
            assert soon(lambda: started(log))
            family = psutil.Process(child.pid).children(recursive=True)
            assert any(temporary.iterdir()) == (where != "here")
            child.send_signal(getattr(signal, how))
            assert soon(lambda: not any(map(alive, started(log))))
            assert soon(lambda: not any(temporary.iterdir()))
        finally:
            # The standard executor's own workers outlive their parent.
            for process in [child, *family]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()


@pytest.mark.parametrize(
    "options", [{}, pytest.param({"move_seconds": 600}, marks=pytest.mark.long)]
)
def test_no_program_runs_on_after_an_error(tmp_path, options):
    log = tmp_path / "log"
    bots = [ProcessBot(thinker(log)), ProcessBot("false")]
    if options:
        bots.append(cc.bots.RandomBot())
    for _ in range(5 if options else 30):
        with pytest.raises(cc.BotError, match="ended with status 1"):
            cc.arena(bots, 8, workers=4, **options)
    assert soon(lambda: not any(map(alive, started(log))))


def test_a_run_that_is_over_starts_no_program():
    (pool := Pool()).close()
    with pool.serving(), pytest.raises(cc.BotError, match="its run is over"):
        ProcessBot("cat").choose(cc.Game(seed=1).view(0))


def test_an_exit_is_seen_though_a_child_keeps_the_output_open():
    bot = ProcessBot(["sh", "-c", "sleep 900 & read line; exit 3"], seconds=600)
    with pytest.raises(cc.BotError, match="ended with status 3"):
        bot.choose(cc.Game(seed=1).view(0))


@pytest.mark.parametrize(("spare", "left"), [(0, 0), (2, 2), (8, 3)])
def test_a_pool_keeps_one_idle_program_of_a_command(spare, left):
    with closing(Pool(spare)) as pool:
        programs = [pool.take(("sh", "-c", "read line", name), 0) for name in "aabbcc"]
        pool.idle += programs
        assert pool.take(programs[0].command, 0) is programs.pop(1)
        pool.take(("cat",), 0)
        assert sum(program.is_alive for program in programs) == left


@pytest.mark.long
@pytest.mark.parametrize("in_processes", [False, True])
def test_a_round_robin_has_one_program_for_each_bot_and_those_at_play(
    two_cores, tmp_path, in_processes
):
    (script := tmp_path / "bot.py").write_text("""if True:
        import os, pathlib, sys
        from colorcore import View
        folder = pathlib.Path(__file__).parent
        (folder / f"{os.getpid()}.pid").touch()
        def alive(file):
            try: return not os.kill(int(file.stem), 0)
            except OSError: return False
        print(sum(map(alive, folder.glob("*.pid"))), file=open(folder / "counts", "a"), flush=True)
        for line in sys.stdin:
            print(View.from_json(line).legal_moves()[0], flush=True)
    """)
    bots = {
        name: ProcessBot([sys.executable, script, name], start_seconds=600) for name in "abcdefgh"
    }
    if in_processes:
        bots["python"] = Moody()
    cc.tournament(bots, 2, rules=cc.Rules(tiles=["RGB"] * 5))
    assert max(map(int, started(tmp_path / "counts"))) <= 8 + 4


@pytest.mark.long
def test_a_worker_that_is_stuck_in_native_code_ends_with_its_parent(tmp_path):
    script = """if True:
        import sys, colorcore as cc
        from tests.runner.bots import First, Stuck
        cc.arena([First(), Stuck(sys.argv[1], "native")], 2, move_seconds=600, workers=1)
    """
    with subprocess.Popen(
        [sys.executable, "-c", script, tmp_path / "trace"], env=ENVIRONMENT
    ) as child:
        stuck = soon(lambda: started(tmp_path / "trace"))
        child.terminate()
    assert stuck
    assert soon(lambda: not alive(*started(tmp_path / "trace")))
