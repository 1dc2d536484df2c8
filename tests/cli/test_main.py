"""What all commands share: help, and errors of one line."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import colorcore as cc
from colorcore import cli


def run(*arguments, stdout=subprocess.PIPE):
    command = [sys.executable, "-m", "colorcore", *arguments]
    buffered = {**os.environ, "PYTHONUNBUFFERED": ""}
    return subprocess.run(
        command, stdout=stdout, stderr=subprocess.PIPE, env=buffered, text=True, timeout=120
    )


def status(*arguments):
    try:
        return cli.main(arguments)
    except SystemExit as stop:
        return stop.code


def test_the_package_runs_as_a_module():
    done = run("--version")
    assert (done.returncode, done.stdout) == (0, f"colorcore {cc.__version__}\n")


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_each_command_is_listed_and_has_help(command, capsys):
    assert status("--help") == 0
    assert re.search(rf"\n    {command}\s", capsys.readouterr().out)
    assert status(command, "--help") == 0
    assert capsys.readouterr().out.startswith(f"usage: colorcore {command} ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "COMMAND"),
        (["rolout"], "rolout"),
        (["rollout", "--gam", "1"], "--gam"),
        (["rollout", "new\nline"], "new\\nline"),
        (["replay", "no\n\x1b[2Jfile"], "no\\n\\x1b[2Jfile"),
    ],
)
def test_an_error_is_one_line(arguments, cause, capsys):
    assert status(*arguments) != 0
    output = capsys.readouterr()
    (line,) = output.err.splitlines()
    assert line.startswith("colorcore")
    assert cause in line
    assert not output.out


def test_ctrl_c_is_one_line(monkeypatch, capsys):
    def interrupted(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("colorcore.cli.rollout.run", interrupted)
    assert status("rollout") == 130
    assert capsys.readouterr().err == "colorcore: interrupted\n"


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX system")
def test_a_reader_that_has_gone_is_no_error_to_print():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        done = run("rollout", "--games", "1", stdout=pipe)
    assert (done.returncode, done.stderr) == (1, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_is_one_line():
    with Path("/dev/full").open("w") as full:
        done = run("rollout", "--games", "1", stdout=full)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "No space left" in line) == (1, True)


@pytest.mark.parametrize("stream", ["stdin", "stdout", "stderr"])
@pytest.mark.parametrize(
    "arguments",
    [["rollout", "--games=1"], ["arena", "random", "random", "--games=2"], ["play", "--terminal"]],
)
def test_a_stream_may_be_closed(monkeypatch, stream, arguments):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    monkeypatch.setattr(sys, stream, None)
    assert status(*arguments) == 0
    getattr(sys, stream).close()


def test_a_letter_that_the_output_lacks_is_replaced(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(output := io.BytesIO(), "cp1252"))
    assert status("selfplay", "random", str(tmp_path / "é雪"), "--games=1") == 0
    assert b"\xe9? holds 1 game" in output.getvalue()
