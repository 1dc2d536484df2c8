"""The folder of an arena or a tournament keeps every finished game."""

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import colorcore as cc
from colorcore.bots import GreedyBot, RandomBot
from tests.games import in_child
from tests.runner.bots import Counting, Failing, First, Logged, Moody
from tests.runner.replay import contents


def lines(folder):
    return (folder / "games.jsonl").read_bytes().splitlines(keepends=True)


def test_a_killed_run_goes_on_and_a_longer_one_extends_it(tmp_path):
    folder, bot = tmp_path / "run", Logged(tmp_path / "log")
    script = """
        import os, sys, colorcore as cc
        from tests.runner.bots import Logged, Moody
        cc.arena([Logged(sys.argv[1], 5, lambda: os._exit(9)), Moody()], 8, path=sys.argv[2], workers=1)
    """  # noqa: E501
    assert in_child(script, tmp_path / "log", folder).returncode == 9
    assert len(lines(folder)) == 5
    for games, played in (8, 8), (12, 12), (4, 12):
        result = cc.arena([bot, Moody()], games, path=folder, records=True, allow_changed_bots=True)
        assert bot.games() == played
        whole = cc.arena([First(), Moody()], games, seed=result.seed, records=True)
        assert result.records == whole.records
        assert (result.scores == whole.scores).all()
    assert cc.Game.from_json(lines(folder)[0]) == cc.Game.from_json(result.records[0])


def test_a_tournament_is_extended(tmp_path):
    bots = {"a": Logged(tmp_path / "log"), "b": Moody(), "c": RandomBot()}
    cc.tournament(bots, 2, seed=1, path=tmp_path / "run")
    result = cc.tournament(bots, 6, path=tmp_path / "run")
    # Two of its games were replayed, to see that it is the same bot.
    assert bots["a"].games() == 12 + 2
    assert str(result) == str(cc.tournament(bots, 6, seed=1))


@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt])
def test_an_error_shows_the_standings_so_far(tmp_path, error):
    def fail():
        raise error

    with pytest.raises((cc.BotError, KeyboardInterrupt)) as caught:
        cc.arena([Logged(tmp_path / "log", 5, fail), RandomBot()], 99, seed=1)
    expected = cc.arena([First(), RandomBot()], 4, seed=1)
    assert (caught.value.standings.scores == expected.scores).all()
    assert str(caught.value.standings) in caught.value.__notes__[-1]


def test_the_games_of_a_task_that_fails_are_kept(tmp_path):
    bot = Logged(tmp_path / "log", 11, [].pop)
    with ThreadPoolExecutor(1) as thread, pytest.raises(cc.BotError):
        cc.arena([bot, First()], 99, path=tmp_path / "run", executor=thread, workers=1)
    assert len(lines(tmp_path / "run")) == 11


def test_a_line_that_was_cut_short_or_deleted_is_played_again(tmp_path):
    expected = cc.arena([Moody(), First()], 4, path=tmp_path, records=True)
    whole = lines(tmp_path)
    (tmp_path / "games.jsonl").write_bytes(whole[2] + whole[0] + whole[3][:99])
    assert cc.arena([Moody(), First()], 4, path=tmp_path, records=True).records == expected.records
    assert sorted(lines(tmp_path)) == sorted(whole)


@pytest.mark.parametrize("fault", ["flipped bit", "another bot"])
def test_a_damaged_or_foreign_line_is_refused(tmp_path, fault):
    for most in (3, 4):
        cc.arena([Counting(most), First()], 2, seed=1, path=tmp_path / str(most))
    first, second = lines(tmp_path / "3")
    wrong = lines(tmp_path / "4")[1] if fault == "another bot" else second.replace(b"R", b"S", 1)
    (tmp_path / "3" / "games.jsonl").write_bytes(first + wrong)
    with pytest.raises(cc.RecordError, match=r"line 2 of .*games\.jsonl is damaged"):
        cc.arena([Counting(3), First()], 2, path=tmp_path / "3")
    assert lines(tmp_path / "3") == [first, wrong]


@pytest.mark.parametrize(
    "change", [{"bots": [First(), GreedyBot()]}, {"seed": 2}, {"rules": cc.Rules("edge")}]
)
def test_other_settings_are_refused(tmp_path, change):
    settings = {"bots": [GreedyBot(), First()], "games": 2, "seed": 1, "path": tmp_path}
    cc.arena(**settings)
    before = contents(tmp_path)
    with pytest.raises(cc.SetupError, match=f"holds a run with {next(iter(change))}="):
        cc.arena(**{**settings, "games": 4, **change})
    with pytest.raises(cc.RecordError, match="colorcore-selfplay"):
        cc.selfplay(First(), 2, tmp_path)
    assert contents(tmp_path) == before


def test_a_run_without_a_game_leaves_the_folder_free(tmp_path):
    with pytest.raises(cc.BotError) as caught:
        cc.arena([Failing(KeyError()), First()], 2, path=tmp_path)
    assert (contents(tmp_path), caught.value.standings) == ({}, None)


def test_a_run_in_another_process_is_refused(tmp_path):
    refusals = []

    def intrude():
        script = (
            "import sys, colorcore as cc; cc.arena([cc.bots.RandomBot()] * 2, 2, path=sys.argv[1])"
        )
        refusals.append(in_child(script, tmp_path / "run").stderr)

    cc.arena([Logged(tmp_path / "log", 1, intrude), First()], 2, path=tmp_path / "run")
    assert "in use by another run" in refusals[0]


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_does_not_keep_the_folder(tmp_path):
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        cc.arena([First(), First()], 2, path=tmp_path, executor=pool)
        assert pool.submit(os.getpid).result() != os.getpid()
        assert cc.arena([First(), First()], 4, path=tmp_path).games == 4
