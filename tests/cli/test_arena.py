import json
import sys
import tempfile

import pytest

import colorcore as cc
from colorcore import _native
from colorcore.cli import main, play, tournament
from colorcore.cli.bot_specs import bot_from

MODULE = """
class Mine:
    def __init__(self, **settings):
        self.settings = settings

    def choose(self, view):
        if self.settings.get("fail"):
            raise KeyError("two\\nlines")
        return view.legal_actions()[0]

class Tiring(Mine):
    games = []

    def choose(self, view):
        if not hasattr(self, "_seen"):
            self._seen = self.games.append(0)
            if len(self.games) == 6:
                raise eval(self.settings["error"])
        return super().choose(view)

class Intruding(Mine):
    def choose(self, view):
        from colorcore.cli import main

        assert view.history or main(["arena", "random", "random", "--records=games"]) == 1
        return super().choose(view)

ready = Mine()

def make(depth):
    return Mine(depth=2 * depth)
"""


@pytest.fixture(autouse=True)
def own_modules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Whether processes start should not depend on how busy the machine is.
    monkeypatch.setattr(_native, "cores", lambda: 1)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for name in ("mine", "search"):
        (tmp_path / f"{name}.py").write_text(MODULE)
    (tmp_path / "broken.py").write_text("1 / 0")
    (tmp_path / "leaving.py").write_text("raise SystemExit(0)")
    yield
    for name in ("mine", "search"):
        sys.modules.pop(name, None)


def test_json_is_the_functions_result(capsys):
    flags = ["--games=7", "--seed=3", "--removal=edge", "--json"]
    assert main(["arena", "greedy", "random", "greedy", *flags]) == 0
    bots = [cc.bots.GreedyBot(), cc.bots.RandomBot(), cc.bots.GreedyBot()]
    expected = cc.arena(bots, 9, seed=3, rules=cc.Rules("edge"))
    assert json.loads(capsys.readouterr().out) == {
        "bots": ["GreedyBot()", "RandomBot()", "GreedyBot()"],
        "games": 9,
        "removal": "edge",
        "seed": 3,
        "win_rates": expected.win_rates.tolist(),
        "intervals": expected.intervals.tolist(),
        "mean_scores": expected.scores.mean(axis=0).tolist(),
        "by_seat": expected.by_seat.tolist(),
        "elo": expected.elo.tolist(),
        "elo_intervals": expected.elo_intervals.tolist(),
        "verdict": None,
    }


def test_records_name_the_seats_and_are_never_overwritten(capsys, tmp_path):
    command = ["arena", "mine:Mine", "greedy", "random", "--games=3", "--seed=1", "--records=a/b"]
    assert main(command) == 0
    assert capsys.readouterr().out.startswith("3 games (seed 1)\n")
    paths = sorted((tmp_path / "a/b").iterdir())
    assert len(paths) == 3
    for path in paths:
        assert cc.Game.load(path).winners == (
            json.loads(path.read_text())["bots"].index("GreedyBot()"),
        )
    assert main(command) == 1
    assert "holds games already" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("spec", "settings"),
    [
        ("mine:Mine", {}),
        ("mine:ready", {}),
        ("mine:make:depth=2", {"depth": 4}),
        ("search:Mine:a=0.5", {"a": 0.5}),
        (r"mine:Mine:a=None, b=C:\best.pt,c='1'", {"a": None, "b": r"C:\best.pt", "c": "1"}),
    ],
)
def test_a_users_bot_is_found_in_the_working_directory(spec, settings):
    assert bot_from(spec).settings == settings


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("gredy", "a bot is random, greedy, fast, net, search"),
        ("", "a bot is random, greedy, fast, net, search"),
        ("gredy:a=1", "a bot is random, greedy, fast, net, search"),
        ("greedy:depth=1", "depth"),
        ("greedy:seed=1", "--seed"),
        ("search:0.1", "name=value"),
        ("mine:Mine:a=1,a=2", "a is set twice"),
        ("mine.py:Mine", "as in an import"),
        ("absent:Mine", "No module named 'absent'"),
        ("broken:Mine", "ZeroDivisionError"),
        ("leaving:Mine", "SystemExit"),
        ("mine:Yours", "no attribute 'Yours'"),
        ("mine:ready:a=1", "takes no settings"),
        ("builtins:dict", "gives a dict"),
    ],
)
def test_a_bad_bot_is_one_line(capsys, spec, message):
    assert main(["arena", "greedy", spec]) == 1
    output = capsys.readouterr()
    (line,) = output.err.splitlines()
    assert line.startswith(f"colorcore: bot {spec!r}: ")
    assert message in line
    assert not output.out


def test_a_failing_bot_leaves_its_game_in_a_file(capsys):
    assert main(["arena", "greedy", "mine:Mine:fail=True"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    message, _, path = line.partition("; the game so far is in ")
    assert message.startswith(
        "colorcore: bot 1, Mine(settings={'fail': True}), as player 1 at move 3 of game 0, raised"
    )
    assert len(cc.Game.load(path).history) == 2


def test_ray_needs_its_extra(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.delitem(sys.modules, "colorcore.adapters.ray", raising=False)
    assert main(["arena", "greedy", "random", "--ray=auto"]) == 1
    assert "'ray' extra" in capsys.readouterr().err


@pytest.mark.parametrize("flag", ["--records", "--path"])
def test_an_empty_name_is_not_the_working_directory(capsys, tmp_path, flag):
    before = set(tmp_path.iterdir())
    assert main(["arena", "greedy", "random", "--games=2", flag, ""]) == 1
    assert "must name a folder" in capsys.readouterr().err
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize(("error", "status"), [("KeyError", 1), ("KeyboardInterrupt", 130)])
def test_a_run_that_stops_has_printed_and_saved_its_games(capsys, tmp_path, error, status):
    flags = ["--games=8", "--seed=1", "--workers=1", "--records=games", "--path=run"]
    command = ["arena", f"mine:Tiring:error={error}", "random", *flags]
    assert main(command) == status
    assert capsys.readouterr().out.startswith("4 games (seed 1)\n")
    assert len(list((tmp_path / "games").iterdir())) == 5
    assert main(command) == 0
    assert capsys.readouterr().out.startswith("8 games (seed 1)\n")
    assert len(list((tmp_path / "games").iterdir())) == 8


def test_a_second_arena_may_not_save_into_the_same_folder(capsys, tmp_path):
    command = ["arena", "mine:Intruding", "random", "--games=2", "--workers=1", "--records=games"]
    assert main(command) == 0
    assert "games is in use by another run" in capsys.readouterr().err
    assert len(list((tmp_path / "games").iterdir())) == 2


def test_records_may_lie_in_the_runs_own_folder(tmp_path):
    assert main(["arena", "greedy", "random", "--games=2", "--records=a", "--path=./a"]) == 0
    assert len(list((tmp_path / "a").iterdir())) == 4


def test_a_sequential_test_may_have_a_negative_bound(capsys):
    assert main(["arena", "greedy", "random", "--sprt", "-100", "100", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["verdict"], printed["games"]) == (True, 12)


def test_a_tournament_is_the_functions(capsys):
    entries = ["greedy", "old=random", "mine:Mine:a=1"]
    assert main(["tournament", *entries, "--games=2", "--seed=1", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    bots = {entry: bot_from(entry.removeprefix("old=")) for entry in entries}
    assert printed["bots"] == ["greedy", "old", "mine:Mine:a=1"]
    assert printed["elo"] == cc.tournament(bots, 2, seed=1).elo.tolist()
    assert printed["crosstable"][0] == [None, 1, 1]
    assert main(["tournament", "greedy", "greedy"]) == 1
    assert "two bots are called 'greedy'" in capsys.readouterr().err


def test_a_bot_that_has_not_played_has_no_rating_in_the_json(capsys):
    assert main(["tournament", "greedy", "random", "mine:Mine:fail=True", "--json"]) == 1
    printed = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert (printed["elo"][2], printed["intervals"][2]) == (None, [None, None])


def test_a_policy_is_a_bot_wherever_one_is_taken(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    policy = cc.Policy.greedy().exploring(epsilon=0.5)
    policy.save("a:b.npz")
    spec = "policy=a:b.npz"
    assert (bot_from("fast"), bot_from(spec)) == (cc.Policy.fast(), policy)
    entered = tournament._named([spec, f"mine={spec}", "policy=fast"])
    assert entered == {spec: policy, "mine": policy, "policy": cc.Policy.fast()}
    seats = ["search:seconds=1", spec, "fast", "mybot:Bot:depth=1,policy=own"]
    assert play._split(",".join(seats)) == seats
    with pytest.raises(cc.SetupError, match=r"none\.npz"):
        tournament._named(["policy=none.npz"])
    assert main(["arena", spec, "fast", "--games", "2", "--workers", "1"]) == 0
