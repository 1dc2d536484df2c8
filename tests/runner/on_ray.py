"""Everything that touches Ray. `test_ray.py` runs this in a network namespace of its own.

Ray probes outside addresses whatever it is told, so this refuses to run where there is a network.
"""

import faulthandler
import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor
from pathlib import Path

import pytest

import colorcore as cc
from colorcore.cli import main
from tests.runner.bots import Dying, Failing, First, Heavy, Stuck, Traced, guide


def isolate():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("there is a network interface besides lo")
    # `ip link set lo up`, which a small system may not have.
    set_flags, up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))


def check_no_cluster_is_started(ray, executor_class):
    with pytest.raises(cc.SetupError, match="not connected"):
        executor_class()
    for address in ("local", ""):
        with pytest.raises(cc.SetupError, match="no running cluster"):
            executor_class(address)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_ADDRESS", "local")
        assert main(["arena", "random", "random", "--ray", "auto"]) == 1
    assert not ray.is_initialized()


def check_a_killed_worker_changes_nothing(executor, folder):
    fuse = folder / "fuse"
    bots = [Dying(fuse), cc.bots.GreedyBot()]
    local = cc.arena(bots, 40, seed=1, records=True)
    fuse.touch()
    remote = cc.arena(bots, 40, seed=1, records=True, executor=executor)
    assert not fuse.exists()
    assert remote.records == local.records
    assert str(remote) == str(local)

    here = cc.selfplay(bots[0], 34, folder / "here", seed=1)
    fuse.touch()
    there = cc.selfplay(bots[0], 34, folder / "there", seed=1, executor=executor)
    assert not fuse.exists()
    assert [path.read_bytes() for path in there] == [path.read_bytes() for path in here]


def check_failures(executor_class, folder):
    with pytest.raises(cc.BotError, match=r"^bot 1, Failing\(\)") as caught:
        cc.arena([First(), Failing(KeyError())], 1000, executor=executor_class())
    assert type(caught.value) is cc.BotError
    assert cc.Game.from_json(caught.value.record).history
    (fuse := folder / "fuse").touch()
    with pytest.raises(BrokenExecutor):
        cc.arena([Dying(fuse), First()], 2, executor=executor_class(max_retries=0))


def check_the_options_of_ray_remote_are_taken(executor_class):
    """With a GPU, Ray's default is a new worker for each call, so that its memory is freed."""
    for options in {"max_calls": 1}, {"num_gpus": 1}:
        executor = executor_class(**options)
        assert len({executor.submit(os.getpid).result(60) for _ in range(3)}) == 3
    assert cc.arena([First(), First()], 4, executor=executor_class(max_calls=1)).games == 4


def check_cancelling_frees_the_workers(executor_class, folder):
    (traces := folder / "traces").mkdir()
    with executor_class(num_cpus=2) as executor:
        stuck = executor.submit(Traced(traces, hang=True).choose, None)
        while not any(traces.iterdir()):
            time.sleep(0.05)
        assert stuck.cancel()
        assert executor.submit(int, "11", base=2).result(timeout=60) == 3


def check_a_large_bot_is_stored_once(ray, executor, folder):
    stored, put, dumps = [], ray.put, ray.cloudpickle.dumps
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ray, "put", lambda data: stored.append(len(data)) or put(data))
        submit, sizes = executor.submit, []
        patch.setattr(
            executor, "submit", lambda *call: sizes.append(len(dumps(call))) or submit(*call)
        )
        cc.arena([Heavy(log := folder / "loads"), First()], 64, executor=executor)
    assert len(stored) == 1
    assert max(sizes) < 10**4 < stored[0]
    loads = log.read_text().split()
    assert len(loads) == len(set(loads)) < len(sizes)


def check_games_in_step(executor, folder):
    bot = cc.bots.SearchBot(simulations=4, guide=guide, root_noise=1)
    (here,) = cc.selfplay(bot, 8, folder / "alone", seed=1, workers=1)
    (there,) = cc.selfplay(bot, 8, folder / "step", seed=1, executor=executor, parallel_games=4)
    assert there.read_bytes() == here.read_bytes()


def check_a_stuck_bot_is_named(executor, folder):
    with pytest.raises(cc.BotError, match=r"^bot 1, Stuck\(\).* move_seconds=1"):
        cc.arena([First(), Stuck(folder / "stuck")], 2, executor=executor, move_seconds=1)


def check_a_client_connects(address, folder):
    """As from a laptop. The bot is large enough to travel through the object store."""
    server = [sys.executable, "-m", "ray.util.client.server", f"--address={address}"]
    script = (
        "import sys, colorcore as cc\n"
        "from colorcore.adapters.ray import RayExecutor\n"
        "from tests.runner.bots import Failing, Heavy, Moody\n"
        "bots = [Heavy(sys.argv[1]), Moody()]\n"
        "with RayExecutor('ray://127.0.0.1:10001') as executor:\n"
        "    there = cc.arena(bots, 8, seed=1, records=True, executor=executor)\n"
        "    try: cc.arena([Failing(KeyError()), Moody()], 4, executor=executor)\n"
        "    except cc.BotError: print('named')\n"
        "assert there.records == cc.arena(bots, 8, seed=1, records=True).records\n"
    )
    with subprocess.Popen([*server, "--host=127.0.0.1", "--port=10001", "--mode=legacy"]) as child:
        try:
            printed = subprocess.check_output([sys.executable, "-c", script, folder / "client"])
        finally:
            child.kill()
    assert b"named" in printed
    assert (folder / "client").exists()


def check_the_command_connects(address):
    command = [sys.executable, "-m", "colorcore", "arena", "greedy", "greedy", "--seed=1", "--json"]
    local, remote = (subprocess.check_output(command + more) for more in ([], ["--ray", address]))
    assert json.loads(remote) == json.loads(local)


def run(folder):
    isolate()
    # If it hangs, the log shows where.
    faulthandler.dump_traceback_later(870, exit=True)
    os.environ.pop("RAY_ADDRESS", None)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    from colorcore.adapters.ray import RayExecutor

    check_no_cluster_is_started(ray, RayExecutor)
    cluster = ray.init(
        "local",
        num_cpus=2,
        num_gpus=1,
        include_dashboard=False,
        object_store_memory=100 * 2**20,
        _temp_dir=str(folder / "ray"),
    )
    try:
        executor = RayExecutor()
        check_a_killed_worker_changes_nothing(executor, folder)
        check_a_large_bot_is_stored_once(ray, executor, folder)
        check_games_in_step(executor, folder)
        check_a_stuck_bot_is_named(executor, folder)
        check_failures(RayExecutor, folder)
        check_the_options_of_ray_remote_are_taken(RayExecutor)
        check_cancelling_frees_the_workers(RayExecutor, folder)
        check_the_command_connects(cluster.address_info["gcs_address"])
        check_a_client_connects(cluster.address_info["gcs_address"], folder)
    finally:
        ray.shutdown()
    with pytest.raises(cc.SetupError, match="not connected"):
        executor.submit(abs, 1)
    assert not ray.is_initialized()
    print("all checked")


if __name__ == "__main__":
    # Without a folder it only tells whether it could run.
    run(Path(sys.argv[1])) if sys.argv[1:] else isolate()
