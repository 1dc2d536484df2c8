import io
import json
import sys

import numpy as np
import pytest

import colorcore as cc
from colorcore import cli

# Mean actions and mean final scores of uniform play, over ten million games each, from an
# independent implementation.
UNIFORM_PLAY = {
    2: [63.607, 9.024, 8.700],
    3: [58.787, 4.762, 5.190, 4.991],
    4: [53.577, 3.091, 2.956, 2.751, 2.607],
}


@pytest.fixture
def rollout(capsys):
    def run(flags):
        assert cli.main(["rollout", "--json", *flags.split()]) == 0
        output = capsys.readouterr()
        assert not output.err
        result = json.loads(output.out)
        assert result.pop("games_per_second") == result["games"] / result.pop("seconds")
        return result

    return run


@pytest.mark.parametrize("players", UNIFORM_PLAY)
@pytest.mark.parametrize("games", [20_000, pytest.param(300_000, marks=pytest.mark.long)])
def test_the_means_are_those_of_uniform_play(rollout, players, games):
    result = rollout(f"--games {games} --players {players} --seed 1")
    few = [cc.Game(players, seed=seed).rollout(1, seed=seed) for seed in range(1000)]
    spread = np.std([[one.lengths[0], *one.scores[0]] for one in few], axis=0)
    miss = np.subtract([result["mean_actions"], *result["mean_scores"]], UNIFORM_PLAY[players])
    assert (abs(miss) < 4 * spread / games**0.5 + 0.0005).all(), miss
    assert sum(result["win_rates"]) == pytest.approx(1)


def test_the_printed_seed_repeats_the_result_on_any_threads(rollout):
    result = rollout("--games 3000")
    for threads in (1, 3):
        assert rollout(f"--games 3000 --seed {result['seed']} --threads {threads}") == result


def test_the_pieces_between_progress_updates_are_one_series(rollout, monkeypatch):
    whole = rollout("--games 1000 --seed 1")
    monkeypatch.setattr(cli.rollout, "_CHUNK_COST", 0)
    pieced = rollout("--games 1000 --seed 1")
    for key in ("win_rates", "mean_scores", "mean_actions"):
        assert pieced[key] == pytest.approx(whole[key])


def test_the_reading_and_the_policy_count(rollout):
    usual, edge, greedy = (
        rollout(f"--games 200 --seed 1 {flags}")
        for flags in ("", "--removal EDGE", "--policy Greedy")
    )
    assert (edge["removal"], greedy["policy"]) == ("edge", "greedy")
    assert edge["mean_scores"] != usual["mean_scores"]
    assert min(greedy["mean_scores"]) > 3 * max(usual["mean_scores"])


def test_a_slower_policy_plays_fewer_games_by_default(rollout):
    assert rollout("--policy greedy random")["games"] == 10_000


def test_the_text_has_a_line_for_each_player(rollout, capsys):
    flags = "--games 1000 --players 3 --seed 5"
    result = rollout(flags)
    cli.main(["rollout", *flags.split()])
    first, *rest = capsys.readouterr().out.splitlines()
    assert first.startswith("1,000 random games")
    assert first.endswith("(seed 5)")
    assert [line.split()[-1] for line in rest] == [f"{mean:.3f}" for mean in result["mean_scores"]]


def test_a_terminal_shows_progress(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stderr", Terminal())
    cli.main(["rollout", "--games", "10"])
    assert "0%" in sys.stderr.getvalue()


@pytest.mark.parametrize(
    ("flag", "value"),
    [
        ("games", 0),
        ("games", 10**13),
        ("players", 5),
        ("seed", -1),
        ("seed", 2**64),
        ("threads", 0),
    ],
)
def test_a_wrong_number_is_named(flag, value, capsys):
    assert cli.main(["rollout", f"--{flag}", str(value)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert f"{flag} must be" in line
    assert line.endswith(f"not {value}")


def test_a_policy_may_be_a_file_and_each_seat_may_have_its_own(rollout, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cc.Policy.fast().save("Mine.npz")
    named, stored = (rollout(f"--games 20 --seed 1 --policy {one}") for one in ("fast", "Mine.npz"))
    assert (named.pop("policy"), stored.pop("policy")) == ("fast", "Mine.npz")
    assert named == stored
    assert rollout("--games 20 --seed 1 --policy random Mine.npz")["win_rates"] == [0, 1]


@pytest.mark.parametrize(
    ("policies", "words"),
    [
        (["best"], "--policy must be random, greedy, fast, net or a policy's file"),
        (["fast,net"], "--policy must be random, greedy, fast, net or a policy's file"),
        (["none.npz"], "no file 'none.npz'"),
        ([__file__], "not a policy's file"),
        (["fast"] * 3, "each of 2 seats, not 3"),
    ],
    ids=["name", "commas", "missing", "other", "count"],
)
def test_a_wrong_policy_is_named(policies, words, capsys):
    assert cli.main(["rollout", "--policy", *policies]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line
