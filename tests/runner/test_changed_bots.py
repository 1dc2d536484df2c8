"""A folder answers only for the bots that played its games."""

import json
import os
import random
import shutil
import subprocess
import sys
import textwrap
import threading
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import GreedyBot, ProcessBot, SearchBot
from colorcore.cli import main
from colorcore.runner import workers
from colorcore.runner.changes import Version
from colorcore.runner.entrant import Entrant
from tests.games import DATA
from tests.runner.bots import Counting, First, Model, Moody, Weighted, guide
from tests.runner.replay import contents

RULES = cc.Rules(tiles=["RGB", "RRY", "GGB"] * 3)
CHANGED = "its code or its weights have changed"


@pytest.fixture(autouse=True)
def no_processes(request, monkeypatch):
    """A second replay then falls back to this process."""
    if "long" not in request.keywords:
        monkeypatch.delattr(workers.Pool, "start")


def arena(bot, path, games=4, **more):
    return cc.arena([bot, First()], games, seed=1, rules=RULES, path=path, **more)


def tournament(bot, path, games=2, **more):
    bots = {"a": GreedyBot(), "b": Weighted([0], noise=True), "c": bot}
    return cc.tournament(bots, games, seed=1, rules=RULES, path=path, **more)


def selfplay(bot, path, games=4, **more):
    return cc.selfplay(bot, games, path, seed=1, rules=RULES, **more)


@pytest.mark.parametrize("noise", [False, True])
@pytest.mark.parametrize("run", [arena, tournament, selfplay])
def test_other_weights_are_refused_unless_that_is_allowed(tmp_path, run, noise):
    run(Weighted([1], noise), tmp_path)
    run(Weighted([1], noise), tmp_path, 6)
    before = contents(tmp_path)
    with pytest.raises(cc.SetupError, match=f"{CHANGED}.*allow_changed_bots"):
        run(Weighted([2], noise), tmp_path, 8)
    assert contents(tmp_path) == before
    run(Weighted([2], noise), tmp_path, 8, allow_changed_bots=True)
    assert json.loads((tmp_path / "run.json").read_text())["games"] == 8
    # The folder now has the games of both.
    with pytest.raises(cc.SetupError, match=CHANGED):
        run(Weighted([2], noise), tmp_path, 8)


def test_allowing_takes_any_bots_but_no_other_number_of_them_or_other_settings(tmp_path):
    arena(GreedyBot(), tmp_path)
    assert arena(Moody(), tmp_path, 6, allow_changed_bots=True).games == 6
    allowed = partial(cc.tournament, games=6, path=tmp_path, allow_changed_bots=True)
    with pytest.raises(cc.SetupError, match="bots="):
        allowed(dict.fromkeys("abc", First()), rules=RULES)
    with pytest.raises(cc.SetupError, match="rules="):
        allowed(dict.fromkeys("ab", First()))


class Holding(First):
    def __init__(self, held):
        self._held = held


class Slotted:
    __slots__ = ("_held",)
    choose = First.choose

    def __init__(self, held):
        self._held = held


class Own(Holding):
    def identity(self):
        return cc.bots.Identity("Own")

    def for_game(self, seed):
        return self


class Tuned(GreedyBot):
    def __init__(self, held):
        super().__init__()
        self._held = held


@dataclass(slots=True)
class Config:
    depth: int


def from_source(source):
    scope = {"__name__": "unimportable"}
    exec(textwrap.dedent(source), scope)
    return scope["Bot"]()


def with_torch(n, dtype="float32"):
    torch = pytest.importorskip("torch")
    network = torch.nn.Sequential(torch.nn.Linear(2, 2, bias=False)).to(getattr(torch, dtype))
    torch.nn.init.constant_(network[0].weight, n)
    return Holding(network)


def cyclic(n):
    chain = last = [n]
    for _ in range(5000):
        chain = [chain]
    last.append(chain)
    return Holding(chain)


MAKERS = {
    "array": lambda n: Holding(np.arange(5000) == 2000 + n),
    "NumPy number": lambda n: Holding(np.float32(n)),
    "long table": lambda n: Holding(dict.fromkeys(range(2000), 0) | {"last": n}),
    "beside a lock": lambda n: Holding(SimpleNamespace(lock=threading.Lock(), model=Model([n]))),
    "beside generators": lambda n: Holding([n, random.Random(), np.random.default_rng(), Moody()]),
    "set": lambda n: Holding({"a", cc.Card("R>B:G"), n}),
    "path": lambda n: Holding(Path(f"net-{n}.pt")),
    "deep and cyclic": cyclic,
    "dataclass": lambda n: Holding(Config(n)),
    "closure": lambda n: Holding(lambda: n),
    "inner search": lambda n: Holding(SearchBot(simulations=n)),
    "slots": Slotted,
    "repeatable": lambda n: Own(Model([n])),
    "subclass": Tuned,
    "guide's object": lambda n: SearchBot(guide=Holding(Model([n])).choose),
    "guide's argument": lambda n: SearchBot(guide=partial(guide, Model([n]))),
    "code": lambda n: from_source(f"class Bot:\n def choose(self, view): return {n}"),
    "default": lambda n: from_source(f"class Bot:\n def choose(self, view, n={n}): ..."),
    "class": lambda n: from_source(f"class Bot:\n N = [{n}]\n def choose(self, view): ..."),
    "global": lambda n: from_source(f"""
        import functools
        TABLE = [{n}]
        helper = functools.cache(lambda: TABLE)
        class Bot:
            def choose(self, view): return [helper() for _ in view]
    """),
    "torch": with_torch,
    "torch in bfloat16": partial(with_torch, dtype="bfloat16"),
}


@pytest.mark.parametrize("kind", MAKERS)
def test_a_digest_tells_bots_apart_wherever_they_differ(kind):
    first, twin, other = (Version(Entrant(MAKERS[kind](n), 0)).digest for n in (1, 1, 2))
    assert first == twin != other


def test_a_digest_is_the_same_in_every_process():
    script = """if True:
        from colorcore.runner.changes import Version, Entrant
        from tests.runner.bots import Moody
        bot = Moody()
        bot.words = {*"abcdef"}, dict.fromkeys({*"abcdef"}), lambda word: word in {"a", "b", "c"}
        print(Version(Entrant(bot, 0)).digest)
    """
    command = [sys.executable, "-c", script]
    digests = {
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": n}) for n in "12"
    }
    assert len(digests) == 1


class Reading:
    """Never repeats. It reads its weights when it plays, and writes a log."""

    def __init__(self, folder):
        self._weights, self._log = folder / "weights", str(folder / "log")

    def choose(self, view):
        with Path(self._log).open("a") as log:
            log.write("move\n")
        return Weighted([int(self._weights.read_text())], noise=True).choose(view)


def test_a_file_that_a_bot_names_counts_but_not_what_is_added_to_its_log(tmp_path):
    (tmp_path / "weights").write_text("1")
    (tmp_path / "log").write_text("earlier\n")
    for games in (2, 4, 4):
        arena(Reading(tmp_path), tmp_path / "run", games)
    (tmp_path / "weights").write_text("2")
    with pytest.raises(cc.SetupError, match=CHANGED):
        arena(Reading(tmp_path), tmp_path / "run")


def test_a_programs_script_counts(tmp_path):
    (script := tmp_path / "bot.py").write_text("old = 1\n")
    stored = Version(entrant := Entrant(ProcessBot([sys.executable, script]), 0)).stored()
    assert Version(entrant).matches(stored)
    script.write_text("old = 1\nold = 2\n")
    assert not Version(entrant).matches(stored)


class Remote:
    """Its weights are where no digest sees them."""

    def choose(self, view):
        return Weighted([int(os.environ["TEST_WEIGHTS"])]).choose(view)


@pytest.mark.parametrize("run", [arena, selfplay, pytest.param(tournament, marks=pytest.mark.long)])
def test_a_bot_that_repeats_is_known_by_its_play(tmp_path, monkeypatch, run):
    monkeypatch.setenv("TEST_WEIGHTS", "1")
    for _ in range(2):
        run(Remote(), tmp_path)
    monkeypatch.setenv("TEST_WEIGHTS", "2")
    with pytest.raises(cc.SetupError, match=CHANGED):
        run(Remote(), tmp_path)


def test_a_bot_whose_play_depends_on_its_earlier_games_goes_on(tmp_path):
    shared = random.Random()

    class Seeded:
        def choose(self, view):
            return shared.choice(view.legal_actions())

    for games in (6, 8):
        shared.seed(0)
        assert arena(Seeded(), tmp_path, games).games == games


def test_a_bot_whose_crash_was_mended_goes_on(tmp_path):
    source = """
        class Bot:
            def choose(self, view):
                assert {}
                return view.legal_actions()[0]
    """
    game = cc.Game.from_json(arena(First(), None, 6, records=True).records[-1])
    while game.history:
        game.undo()
    with pytest.raises(cc.BotError):
        arena(
            from_source(source.format(f"view.to_json() != {game.view(0).to_json()!r}")), tmp_path, 6
        )
    assert (tmp_path / "games.jsonl").read_text().count("\n") == 4
    mended = from_source(source.format("view"))
    assert arena(mended, tmp_path, 6) == arena(mended, None, 6)


def test_other_targets_for_the_same_moves_are_refused(tmp_path):
    class Valuing(Counting):
        def analyze(self, view):
            return SimpleNamespace(**vars(super().analyze(view)), value=self._value)

    bot = Valuing()
    bot._value = 0.25
    selfplay(bot, tmp_path)
    bot._unused = 1
    selfplay(bot, tmp_path)
    bot._value = 0.5
    with pytest.raises(cc.SetupError, match=CHANGED):
        selfplay(bot, tmp_path)


def test_the_command_does_not_pass_a_test_for_rewritten_code(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def command(base, *flags):
        Path("rewritten.py").write_text(
            f"from colorcore.bots import {base}\nclass Bot({base}): ..."
        )
        try:
            return main(
                ["arena", "rewritten:Bot", "random", "--sprt", "0", "200", "--path=a", *flags]
            )
        finally:
            del sys.modules["rewritten"]

    assert command("GreedyBot") == command("GreedyBot") == 0
    assert capsys.readouterr().out.count("passed") == 2
    assert command("RandomBot") == 1
    out, errors = capsys.readouterr()
    assert not out
    assert "--allow-changed-bots" in errors
    assert command("RandomBot", "--allow-changed-bots") == 0


def test_the_second_releases_arena_resumes_for_its_own_bots_only(tmp_path):
    folder = shutil.copytree(DATA / "v2" / "arena", tmp_path / "run")
    play = partial(cc.arena, rules=RULES, records=True, path=folder)
    with pytest.raises(cc.SetupError, match=CHANGED):
        play([Weighted([2]), Moody()], 4)
    assert play([Weighted([1]), Moody()], 4).scores.tolist() == [[0, 0], [0, 0], [0, 1], [0, 0]]
    assert contents(folder) == contents(DATA / "v2" / "arena")
    longer = play([Weighted([1]), Moody()], 6)
    assert longer == play([Weighted([1]), Moody()], 6, seed=1, path=None)


def test_the_second_releases_tournament_resumes_and_then_knows_its_bots(tmp_path):
    folder = shutil.copytree(DATA / "v2" / "tournament", tmp_path / "run")
    guided = SearchBot(simulations=4, guide=partial(guide))
    bots = {"noisy": Weighted([1], noise=True), "guided": guided, "greedy": GreedyBot()}
    scores = cc.tournament(bots, 4, rules=RULES, path=folder).scores
    assert scores[:6].tolist() == [[3, 6], [9, 2], [3, 9], [6, 2], [7, 8], [16, 9]]
    with pytest.raises(cc.SetupError, match=CHANGED):
        cc.tournament(bots | {"noisy": Weighted([2], noise=True)}, 4, rules=RULES, path=folder)


def test_a_name_shows_plain_public_attributes_whatever_the_repr_does():
    class Odd(Tuned):
        def __repr__(self):
            raise KeyError

    bot = Odd("private")
    bot.depth, bot.words, bot.long, bot.itself = 3, [1, "a"], [0] * 500, [bot]
    assert cc.arena([bot, First()], 2).names == ("Odd(depth=3, words=[1, 'a'])", "First()")


def test_an_old_folder_knows_the_weights_of_a_bot_with_a_lock(tmp_path):
    folder = shutil.copytree(DATA / "v2" / "arena", tmp_path / "run")

    def play(weights, games, **more):
        bot = Weighted(weights)
        bot.lock = threading.Lock()
        return cc.arena([bot, Moody()], games, rules=RULES, path=folder, **more)

    with pytest.raises(cc.SetupError, match=CHANGED):
        play([2], 6)
    assert [play([1], games).games for games in (6, 8)] == [6, 8]
    assert play([2], 10, allow_changed_bots=True).games == 10
