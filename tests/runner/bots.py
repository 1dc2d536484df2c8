"""Bots of the kinds that users write, in a module that a worker process can import."""

import os
import random
import signal
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

import colorcore as cc


def guide(leaves):
    """Likes points, and a lead. Each leaf's answer is exactly the same in any batch."""
    lead = leaves.features[leaves.offsets[:-1], 5]
    players = 2 + round(2 * float(leaves.features[0, 8]))
    return leaves.points / 4, np.outer(lead, [1] + [-1] * (players - 1))


class First:
    def choose(self, view):
        return view.legal_actions()[0]


class Moody:
    """Has a memory and unseeded generators of every kind, and uses them all."""

    def __init__(self):
        self.seen = []
        self._dice = (random.Random(), np.random.default_rng(), np.random.RandomState())
        self._helper = cc.bots.RandomBot()

    def choose(self, view):
        self.seen.append(view.player)
        assert len(set(self.seen)) == 1
        assert len(self.seen) <= 40
        legal = view.legal_actions()
        draw = sum(int(1000 * dice.random()) for dice in self._dice) + self._helper.choose(view)
        return legal[(draw + len(self.seen)) % len(legal)]


class Counting(First):
    """Gives its last legal action `most` visits and its first one more."""

    def __init__(self, most=3):
        self.most = most

    def analyze(self, view):
        actions = view.legal_actions()
        visits = np.zeros(len(actions), np.int64)
        visits[-1] += self.most
        visits[0] += 1
        return SimpleNamespace(actions=np.array(actions), visits=visits)


class Failing(First):
    """Once ten moves are made, it raises `answer` or returns it."""

    def __init__(self, answer):
        self._answer = answer

    def choose(self, view):
        if len(view.history) < 10:
            return super().choose(view)
        if isinstance(self._answer, BaseException):
            raise self._answer
        return self._answer


class Locked(First):
    """Can be neither copied nor pickled."""

    def __init__(self):
        self.lock = threading.Lock()
        self.moves = 0

    def choose(self, view):
        self.moves += 1
        return super().choose(view)


class Traced(First):
    """Leaves a file for each process that it plays in, and hangs in workers if told to."""

    def __init__(self, folder, hang=False):
        self._folder, self._hang, self._home = Path(folder), hang, os.getpid()

    def choose(self, view):
        if os.getpid() != self._home:
            (self._folder / str(os.getpid())).touch()
        if self._hang:
            time.sleep(0.1 if os.getpid() == self._home else 600)
        return super().choose(view)


class Logged(First):
    """Adds a line to `log` for each game that it sits in. Once it has `most`, it does `then`."""

    def __init__(self, log, most=None, then=None):
        self._log, self._most, self._then, self._new = Path(log), most, then, True

    def choose(self, view):
        if self._new:
            self._new = False
            if self._most is not None and self.games() >= self._most:
                self._then()
            with self._log.open("a") as stream:
                stream.write("game\n")
        return super().choose(view)

    def games(self):
        return len(self._log.read_text().split()) if self._log.exists() else 0


class Heavy(First):
    """Has a megabyte of weights, and leaves a line in `log` wherever they are unpickled."""

    def __init__(self, log):
        self._log, self._weights = Path(log), os.urandom(2**20)

    def identity(self):
        return cc.bots.Identity("Heavy")

    def for_game(self, seed):
        return self

    def __setstate__(self, state):
        vars(self).update(state)
        with self._log.open("a") as stream:
            stream.write(f"{os.getpid()}\n")


class Stuck(First):
    """Once ten moves are made it never answers, and says in `trace` which process it is in."""

    def __init__(self, trace, how="loop"):
        self._trace, self._how = Path(trace), how

    def choose(self, view):
        if len(view.history) >= 10:
            self._trace.write_text(str(os.getpid()))
            if self._how == "native":
                # No other thread of this process runs meanwhile.
                sum(range(10**15))
            while True:
                time.sleep(0.01)
        return super().choose(view)


class Dying(Moody):
    """Kills its own process in the middle of a game, once: when it can take `fuse` away."""

    def __init__(self, fuse):
        super().__init__()
        self._fuse = Path(fuse)

    def choose(self, view):
        if len(self.seen) == 10:
            try:
                self._fuse.unlink()
            except FileNotFoundError:
                pass
            else:
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return super().choose(view)


class Model:
    def __init__(self, weights):
        self.weights = np.array(weights, np.float32)


class Weighted:
    """Plays by its model, which it holds where no name shows it. With `noise` it never repeats."""

    def __init__(self, weights, noise=False):
        self._model, self._noise = Model(weights), noise
        # Earlier releases named these.
        self.table, self.helper = np.arange(20), Counting(2)

    def choose(self, view):
        legal = view.legal_actions()
        place = int(self._model.weights.sum()) + (os.urandom(1)[0] if self._noise else 0)
        return legal[place % len(legal)]
