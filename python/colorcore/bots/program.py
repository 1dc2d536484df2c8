"""Other programs that answer a line with a line, and are never waited for without a limit."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

_MAX_LINE = 4096
# How long a program gets to leave by itself, once its input has ended.
_EXIT_SECONDS = 0.5


class Program:
    def __init__(self, command: Sequence[str]) -> None:
        # In a session of its own, it is spared Ctrl-C, and can be ended with all that it starts.
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
        self._questions: SimpleQueue[bytes | None] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._owner, self._asked, self._over = os.getpid(), False, False
        self.has_answered = False
        threading.Thread(target=self._relay, name="colorcore", daemon=True).start()

    def _relay(self) -> None:
        """Both writing and reading may block for ever, so they have a thread."""
        reader, writer = self._process.stdout, self._process.stdin
        assert reader
        assert writer
        with suppress(OSError), reader, writer:
            while (question := self._questions.get()) is not None:
                # A program that has closed its input may still have something to say.
                with suppress(OSError):
                    writer.write(question)
                    writer.flush()
                self._answers.put(reader.readline(_MAX_LINE))

    @property
    def is_free(self) -> bool:
        """One that owes an answer would give it to the next question."""
        return not (self._asked or self._over) and self._owner == os.getpid()

    def ask(self, question: str, seconds: float) -> str:
        """Raises `TimeoutError` or `EOFError`, with what to say of the program."""
        self._asked = True
        self._questions.put(f"{question}\n".encode())
        try:
            line = self._answers.get(timeout=seconds)
        except Empty:
            raise TimeoutError(f"gave no answer in {seconds:g} s") from None
        if not line:
            with suppress(subprocess.TimeoutExpired):
                raise EOFError(f"ended with status {self._process.wait(_EXIT_SECONDS)}")
            raise EOFError("closed its output")
        self._asked, self.has_answered = False, True
        return line.decode(errors="replace").strip()

    def end(self) -> None:
        if self._over or self._owner != os.getpid():
            return
        self._over = True
        self._questions.put(None)
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(0 if self._asked else _EXIT_SECONDS)
        finally:
            if sys.platform == "win32":
                kill = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
                subprocess.run(kill, capture_output=True, check=False)
            else:
                with suppress(OSError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
