"""The searches that the guide builds: they play every kind of game, and they find what is best."""

import importlib
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import pytest

import colorcore as cc
from tests.games import ROW, assorted, dismantling, played_greedily, view_of
from tests.profiles import long

EXAMPLES = Path(__file__).parents[2] / "examples"
SEARCHES = ["python", "batch", long("numba")]


def example(name):
    if name == "numba":
        pytest.importorskip(name)
    return importlib.import_module(f"examples.search_{name}")


def endings():
    """Views in which only one action lets the player's card score enough to win."""
    for card, behind, best in [("R>B:G", 1, "x0,0"), ("B>Y:R", 3, "x4,0")]:
        view = dismantling(cards=[[card], []], scores=[0, behind]).view(0)
        yield view, view.action_of(best)
    # Here the other choice ends the game in the middle of the turn.
    view = dismantling(ROW[:1], cards=[["R>B:G"], []], scores=[0, 0], actions_left=1).view(0)
    yield view, view.action_of("R>B:G")


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_plays_every_kind_of_game(name):
    search = example(name).search
    for game in assorted().values():
        while not game.is_over:
            game.play(search(view_of(game), 8, seed=len(game.history)))


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_finds_the_turn_that_wins(name, monkeypatch):
    module = example(name)
    monkeypatch.setattr(module, "PROPOSER", cc.Policy.random())
    for view, best in endings():
        assert len(module.propose(view, 1)) > 1
        assert module.search(view, 40, 1) == best


@pytest.mark.long
def test_the_compiled_search_chooses_as_the_plain_one():
    plain, compiled = example("python").search, example("numba").search
    for moves in range(0, 70, 3):
        view = view_of(played_greedily(moves, seed=moves))
        assert compiled(view, 100, moves) == plain(view, 100, moves)


def mctx_finds_the_turn_that_wins_and_plays_a_whole_game():
    bot = example("mctx").MctxBot()
    for view, best in endings():
        assert bot.choose(view) == best
    game = played_greedily(30)
    while not game.is_over:
        game.play(bot.choose(view_of(game)))


def a_repeated_call_of_mctx_makes_no_new_nodes():
    module = example("mctx")
    bot = module.MctxBot()
    parents, slots = list(range(module.SAMPLES)), [1] * module.SAMPLES
    first, again = (bot.expand(parents, slots)[0].tolist() for _ in range(2))
    assert first == again
    assert [bot.nodes[row].at(0) for row in first] == [bot.nodes[row] for row in parents]
    assert {len(bot.nodes[row].history) for row in first} == {1}


@pytest.mark.long
@pytest.mark.skipif(not find_spec("mctx"), reason="needs mctx")
def test_mctx():
    """In a new process, since one that has started JAX must not fork, and other tests do."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        process.submit(mctx_finds_the_turn_that_wins_and_plays_a_whole_game).result()
        process.submit(a_repeated_call_of_mctx_makes_no_new_nodes).result()


@pytest.mark.parametrize("name", ["python", "batch", "numba", "mctx"])
def test_an_example_is_short(name):
    assert len((EXAMPLES / f"search_{name}.py").read_text(encoding="utf-8").splitlines()) < 100


@pytest.mark.long
@pytest.mark.parametrize("name", ["python", "batch", "numba"])
def test_a_search_beats_the_greedy_bot(name):
    search = example(name).search

    class Searcher:
        def choose(self, view):
            return search(view, 60, 1)

    result = cc.arena([Searcher(), cc.bots.GreedyBot()], 20, seed=1, workers=1)
    assert result.win_rates[0] >= 0.7
