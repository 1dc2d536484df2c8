"""Many games at once, for bots that take many views in a call."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import GreedyBot, SearchBot
from tests.runner.bots import Counting, Moody, guide
from tests.runner.replay import check_shard, contents, load

RULES = cc.Rules(tiles=["RGB", "RRY", "GGB"] * 3)


def guided(function=guide, **settings):
    return SearchBot(simulations=6, guide=function, root_noise=1, **settings)


class Many(Counting):
    def __init__(self):
        super().__init__()
        self.calls = []

    def __deepcopy__(self, memo):
        return self

    def analyze_many(self, views):
        self.calls.append(len(views))
        return [self.analyze(view) for view in views]


def test_the_data_depends_on_neither_the_games_in_step_nor_who_plays(request, tmp_path, caplog):
    def run(name, **means):
        cc.selfplay(guided(), 9, tmp_path / name, seed=1, rules=RULES, **means)
        return contents(tmp_path / name)

    expected = run("alone")
    assert run("all", parallel_games=256) == expected
    with ThreadPoolExecutor(3) as threads:
        assert run("threads", parallel_games=2, executor=threads) == expected
    request.getfixturevalue("two_cores")
    assert run("processes", parallel_games=4) == expected
    assert not caplog.records


def test_a_match_in_step_has_the_games_of_one_that_is_not():
    bots = [guided(), Moody(), guided(considered=2)]
    alone, in_step = (
        cc.arena(bots, 9, seed=1, rules=RULES, records=True, parallel_games=n) for n in (1, 5)
    )
    assert in_step.records == alone.records


def test_a_shard_has_each_analysis_policy_and_value(tmp_path):
    analyses = {}

    class Watched(SearchBot):
        def analyze_many(self, views):
            found = super().analyze_many(views)
            analyses.update(zip(views, found, strict=True))
            return found

    bot = Watched(simulations=6, guide=guide)
    (path,) = cc.selfplay(bot, 2, tmp_path, rules=RULES, parallel_games=2)
    game, shard = check_shard(path)[1], load(path)
    for row in np.flatnonzero(shard["game"] == 1)[::-1]:
        game.undo()
        analysis = analyses[game.view(game.current_player)]
        assert shard["policy"][slice(*shard["offsets"][row : row + 2])] == pytest.approx(
            analysis.policy, abs=1e-6
        )
        assert shard["value"][row] == pytest.approx(analysis.value)
    assert len(set(shard["value"])) > 2


def test_nearly_every_call_has_all_the_games_in_a_match_too(tmp_path):
    cc.selfplay(alone := Many(), 32, tmp_path, seed=1, parallel_games=32)
    cc.arena([one := Many(), other := Many()], 32, seed=1, parallel_games=32)
    for bot in alone, one, other:
        assert max(bot.calls) == 32
        assert np.mean(bot.calls) > 25


def test_a_subclass_is_not_passed_by():
    class Lazy(SearchBot):
        def choose(self, view):
            return view.legal_actions()[0]

    bots = [Lazy(simulations=6, guide=guide), GreedyBot()]
    alone, in_step = (cc.arena(bots, 2, seed=1, parallel_games=n).scores for n in (1, 2))
    assert (alone == in_step).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda found: found[1:], "no list of 2 analyses"),
        (lambda found: [found[0], None], "game 1, gave a faulty analysis"),
        (lambda found: 1 / 0, "raised ZeroDivisionError"),
        (lambda found: setattr(found[0], "policy", -found[0].visits) or found, "policy must be"),
    ],
)
def test_a_wrong_answer_names_the_bot(tmp_path, change, message):
    class Faulty(Many):
        def analyze_many(self, views):
            return change(super().analyze_many(views))

    with pytest.raises(cc.BotError, match=f"Faulty.*{message}"):
        cc.selfplay(Faulty(), 2, tmp_path, parallel_games=2)
