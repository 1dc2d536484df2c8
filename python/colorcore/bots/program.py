"""Other programs that answer a line with a line, and are never waited for without a limit."""

import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from queue import Empty, SimpleQueue

from colorcore.base.cleanup import Guard
from colorcore.base.locks import fork_safe_lock
from colorcore.bots import clock

Command = tuple[str, ...]

_MAX_LINE = 4096
# How long a program gets to leave by itself, once its input has ended.
_EXIT_SECONDS = 0.5


class Program:
    def __init__(self, command: Command) -> None:
        self.command = command
        # In the guard's group it is spared Ctrl-C, and is guarded with its children from its first
        # moment. It may go on to make a group of its own.
        self._guard = Guard('kill -s KILL -- "-$line"; kill -s KILL 0')
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, process_group=self._guard.group
            )
        except BaseException:
            self._guard.close()
            raise
        self._guard.tell(str(self._process.pid))
        self._questions: SimpleQueue[bytes | None] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._owner = os.getpid()
        self._asked = False
        self._has_answered = False
        self._killed = False
        self._lock = threading.RLock()
        clock.in_thread(self._relay)

    def _relay(self) -> None:
        """Both writing and reading may block for ever, so they have a thread."""
        assert self._process.stdout
        assert self._process.stdin
        with suppress(OSError), self._process.stdout as reader, self._process.stdin as writer:
            while (question := self._questions.get()) is not None:
                # A program that has closed its input may still have something to say.
                with suppress(OSError):
                    writer.write(question)
                    writer.flush()
                self._answers.put(reader.readline(_MAX_LINE))

    @property
    def is_alive(self) -> bool:
        """To a forked child, its parent's programs are not."""
        return not self._killed and self._owner == os.getpid()

    @property
    def is_free(self) -> bool:
        """One that owes an answer would give it to the next question."""
        return self.is_alive and not self._asked

    def ask(self, question: str, seconds: float, start_seconds: float) -> str:
        """Raises `TimeoutError` or `EOFError`, with what to say of the program."""
        if not self._has_answered:
            seconds += start_seconds
        self._asked = True
        self._questions.put(f"{question}\n".encode())
        if not (line := self._answer(seconds)):
            with suppress(subprocess.TimeoutExpired):
                raise EOFError(f"ended with status {self._process.wait(_EXIT_SECONDS)}")
            raise EOFError("closed its output")
        self._asked = False
        self._has_answered = True
        return line.decode(errors="replace").strip()

    def _answer(self, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        while self._process.poll() is None:
            left = deadline - time.monotonic()
            with suppress(Empty):
                return self._answers.get(timeout=min(max(left, 0), 0.05))
            if left <= 0:
                raise TimeoutError(f"gave no answer in {seconds:g} s")
        # It may have answered as it left, and what it has started may hold its output open.
        self._kill_group()
        with suppress(Empty):
            return self._answers.get(timeout=4 * _EXIT_SECONDS)
        return b""

    def _kill_group(self) -> None:
        if sys.platform == "win32":
            kill = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
            subprocess.run(kill, capture_output=True, check=False)
        else:
            for group in filter(None, [self._guard.group, self._process.pid]):
                with suppress(OSError):
                    os.killpg(group, signal.SIGKILL)

    def kill(self) -> None:
        if self._owner != os.getpid():
            return
        with self._lock:
            if not self._killed:
                self._killed = True
                self._questions.put(None)
                self._kill_group()
                self._process.wait()
                self._guard.close()


def end(programs: Iterable[Program]) -> None:
    """Closes their input, and kills those that are thinking or that do not leave."""
    programs = list(programs)
    free = [program for program in programs if program.is_free]
    try:
        for program in free:
            program._questions.put(None)
        deadline = time.monotonic() + _EXIT_SECONDS
        for program in free:
            with suppress(subprocess.TimeoutExpired):
                program._process.wait(deadline - time.monotonic())
    finally:
        for program in programs:
            program.kill()


class Pool:
    """Programs that serve one game after another. They end with the pool, at the latest.

    Before it starts one, it ends all idle ones but the newest of each of `spare` commands.
    """

    def __init__(self, spare: int = 1) -> None:
        self.spare = spare
        # Whoever is done with a program appends it. That takes no lock, so a finalizer can do it.
        self.idle: list[Program] = []
        self._started: list[Program] = []
        self._closed = False
        self._lock = fork_safe_lock()
        weakref.finalize(self, end, self._started)

    def take(self, command: Command, start_seconds: float) -> Program:
        """An idle program, or a new one, for whose start the move gets more time."""
        with self._lock:
            if self._closed:
                raise OSError(0, "its run is over")
            idle = self.idle[::-1]
            for program in idle:
                if program.command == command and program.is_free:
                    self.idle.remove(program)
                    return program
            clock.allow(start_seconds)
            newest: dict[Command, Program] = {}
            for program in idle:
                if program.is_free and len(newest) < self.spare:
                    newest.setdefault(program.command, program)
            surplus = [program for program in idle if program not in newest.values()]
            end(surplus)
            for program in surplus:
                self.idle.remove(program)
            self._started[:] = [program for program in self._started if program.is_alive]
            self._started.append(Program(command))
            return self._started[-1]

    def clear(self) -> None:
        with self._lock:
            end(self._started)

    def close(self) -> None:
        """Ends its programs, and starts no more: a game in another thread may still ask for one."""
        self._closed = True
        self.clear()

    @contextmanager
    def serving(self) -> Iterator[None]:
        """In this block and thread, every `ProcessBot` takes its programs from here."""
        token = current_pool.set(self)
        try:
            yield
        finally:
            current_pool.reset(token)


current_pool: ContextVar[Pool] = ContextVar("pool")
