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
from tests.matches.bots import Dying, Failing, First, Traced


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


def check_cancelling_frees_the_workers(executor_class, folder):
    (traces := folder / "traces").mkdir()
    with executor_class(num_cpus=2) as executor:
        stuck = executor.submit(Traced(traces, hang=True).choose, None)
        while not any(traces.iterdir()):
            time.sleep(0.05)
        assert stuck.cancel()
        assert executor.submit(int, "11", base=2).result(timeout=60) == 3


def check_the_command_connects(address):
    command = [sys.executable, "-m", "colorcore", "arena", "greedy", "greedy", "--seed=1", "--json"]
    local, remote = (subprocess.check_output(command + more) for more in ([], ["--ray", address]))
    assert json.loads(remote) == json.loads(local)


def run(folder):
    isolate()
    # If it hangs, the log shows where.
    faulthandler.dump_traceback_later(270, exit=True)
    os.environ.pop("RAY_ADDRESS", None)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    from colorcore.adapters.ray import RayExecutor

    check_no_cluster_is_started(ray, RayExecutor)
    cluster = ray.init(
        "local",
        num_cpus=2,
        include_dashboard=False,
        object_store_memory=100 * 2**20,
        _temp_dir=str(folder / "ray"),
    )
    try:
        executor = RayExecutor()
        check_a_killed_worker_changes_nothing(executor, folder)
        check_failures(RayExecutor, folder)
        check_cancelling_frees_the_workers(RayExecutor, folder)
        check_the_command_connects(cluster.address_info["gcs_address"])
    finally:
        ray.shutdown()
    with pytest.raises(cc.SetupError, match="not connected"):
        executor.submit(abs, 1)
    assert not ray.is_initialized()
    print("all checked")


if __name__ == "__main__":
    # Without a folder it only tells whether it could run.
    run(Path(sys.argv[1])) if sys.argv[1:] else isolate()
