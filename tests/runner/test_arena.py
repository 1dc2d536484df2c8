import json
import pickle
import random
import sys
import typing
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import colorcore as cc
from colorcore.base.seeds import derive
from colorcore.bots import GreedyBot, RandomBot
from colorcore.runner.copying import Copier
from tests.games import in_child
from tests.runner.bots import Failing, First, Locked, Moody


@pytest.mark.parametrize("players", [2, 3, 4])
def test_each_deal_is_played_from_every_seat(players):
    result = cc.arena([RandomBot()] * players, 6 * players, seed=1, records=True)
    deals = [str([json.loads(text)[key] for key in ("bag", "deck")]) for text in result.records]
    assert len(set(deals)) == 6
    for first in range(0, result.games, players):
        assert len(set(deals[first : first + players])) == 1
        for seats in result.seats[first : first + players].T:
            assert sorted(seats) == list(range(players))
    # No bot always sits after the same one.
    assert set(Counter(map(tuple, result.seats)).values()) == {{2: 6, 3: 3, 4: 1}[players]}


def test_the_result_is_what_the_records_say():
    rules = cc.Rules("edge")
    bots = [RandomBot(), First(), RandomBot()]
    result = cc.arena(bots, 90, seed=2, rules=rules, records=True)
    wins, ties = np.zeros(3), 0
    for text, seats, scores in zip(result.records, result.seats, result.scores, strict=True):
        game = cc.Game.from_json(text)
        assert game.is_over
        assert game.rules == rules
        assert [game.scores[seat] for seat in seats] == list(scores)
        wins += np.isin(seats, game.winners) / len(game.winners)
        ties += len(game.winners) > 1
        while game.history:
            move = game.undo()
            assert game.current_player != seats[1] or move == game.legal_moves()[0]
    assert ties
    assert result.win_rates == pytest.approx(wins / 90)


def test_a_stronger_bot_wins_in_its_own_place_of_the_list():
    result = cc.arena([RandomBot(), GreedyBot()], 40, seed=3)
    assert list(result.win_rates) == [0, 1]
    assert result.intervals.ravel() == pytest.approx([0, 0.196, 0.804, 1], abs=1e-3)
    assert result.records == ()
    assert str(result).splitlines()[-1].startswith("100.0%  80.4% - 100.0%")


def test_the_luck_of_the_deal_is_not_counted_as_doubt():
    """Twins split every deal, so their interval is far narrower than that of 200 coin flips."""
    result = cc.arena([First(), First()], 200, seed=4)
    assert list(result.win_rates) == [0.5, 0.5]
    assert 0.48 < result.intervals[0, 0] < 0.5 < result.intervals[0, 1] < 0.52


@pytest.mark.parametrize(("players", "asked", "played"), [(2, 1, 2), (3, 10, 12), (4, 8, 8)])
def test_games_are_rounded_up_to_whole_deals(players, asked, played):
    result = cc.arena([RandomBot()] * players, asked)
    assert result.games == len(result.scores) == played


def test_the_seed_alone_repeats_a_run_and_a_longer_run_extends_it():
    first = cc.arena([Moody(), GreedyBot()], 4, records=True)
    again = cc.arena([Moody(), GreedyBot(5)], 6, seed=first.seed, records=True)
    assert again.records[:4] == first.records
    assert cc.arena([Moody(), GreedyBot()], 4, records=True).records != first.records


def test_the_bots_that_were_given_stay_as_they_were():
    moody, greedy = Moody(), GreedyBot(1)
    cc.arena([moody, greedy], 4)
    view = cc.Game(seed=1).view(0)
    assert moody.seen == []
    assert greedy.choose(view) == GreedyBot(1).choose(view)


def _torch_draw():
    torch = pytest.importorskip("torch")
    return torch.Generator(), lambda dice: torch.rand(1, generator=dice).item()


@pytest.mark.parametrize(
    "make",
    [
        lambda: (random.Random(1), random.Random.random),
        lambda: (np.random.default_rng(1), np.random.Generator.random),
        lambda: (np.random.RandomState(np.random.Philox(1)), np.random.RandomState.random),
        lambda: (
            RandomBot(1),
            lambda bot: str([bot.choose(cc.Game(seed=1).view(0)) for _ in "123"]),
        ),
        _torch_draw,
        lambda: (np.random.default_rng(1), lambda dice: dice.spawn(1)[0].random()),
        lambda: (np.random.PCG64(1), lambda bits: bits.random_raw()),
        lambda: (np.random.SeedSequence(1), lambda seeds: seeds.spawn(1)[0].generate_state(1)[0]),
    ],
)
def test_a_bots_generators_differ_from_game_to_game(make):
    dice, draw = make()
    draws = []

    class Bot(First):
        def __init__(self):
            self.dice = {"nested": [dice]}

        def choose(self, view):
            if self.dice:
                draws.append(draw(self.dice.pop("nested")[0]))
            return super().choose(view)

    cc.arena([Bot(), Bot()], 4, seed=1)
    cc.arena([Bot(), Bot()], 4, seed=1)
    assert len(set(draws)) == 8
    assert draws[:8] == draws[8:]


def test_generators_are_seeded_in_the_order_that_stored_runs_rely_on():
    bot = First()
    bot.numpy, bot.nested, bot.dice = np.random.default_rng(), [random.Random()], random.Random()
    bot.same = bot.dice
    twin, seeds = Copier(bot)(7), [derive(7, "generator", number) for number in range(3)]
    assert twin.numpy.random() == np.random.default_rng(seeds[0]).random()
    assert twin.nested[0].getstate() == random.Random(seeds[1]).getstate()
    assert twin.dice.getstate() == random.Random(seeds[2]).getstate()
    assert twin.same is twin.dice is not bot.dice


def test_a_repeatable_bot_names_and_copies_itself():
    seeds = []

    class Own(Locked):
        def identity(self):
            return cc.bots.Identity("Mine, third try")

        def for_game(self, seed):
            seeds.append(seed)
            return First()

    class Heir(Own): ...

    bot = Heir()
    assert cc.arena([bot, First()], 4, seed=1).names[0] == "Mine, third try"
    assert (len(set(seeds)), bot.moves) == (4, 0)


def test_a_fresh_seed_survives_a_reader_with_doubles():
    seeds = [cc.arena([First(), First()], 2).seed for _ in range(8)]
    assert [int(float(seed)) for seed in seeds] == seeds
    assert len(set(seeds)) == 8


def test_win_rates_by_seat_and_ratings():
    result = cc.arena([RandomBot(), Moody(), RandomBot()], 60, seed=1, records=True)
    wins = np.zeros((3, 3))
    for text, seats in zip(result.records, result.seats, strict=True):
        winners = cc.Game.from_json(text).winners
        wins[range(3), seats] += np.isin(seats, winners) / len(winners)
    assert result.by_seat == pytest.approx(wins / 20)
    odds = result.win_rates / result.win_rates[0]
    assert result.elo == pytest.approx(400 * np.log10(odds), abs=10)
    assert result.elo[0] == 0


def test_a_first_release_result_has_the_new_members():
    stored = Path(__file__).parents[1] / "data" / "v1" / "pickles" / "standings.pickle"
    result = pickle.loads(stored.read_bytes())
    assert result.verdict is None
    assert result.by_seat.mean(axis=1) == pytest.approx(result.win_rates)
    assert f"{result.elo[1]:+.0f}" in str(result)


@pytest.mark.parametrize(
    "call", [cc.arena, cc.tournament, cc.selfplay, cc.Dataset.__iter__, cc.bots.ProcessBot.choose]
)
def test_the_type_hints_can_be_read(call):
    assert "return" in typing.get_type_hints(call)


@pytest.mark.skipif(sys.platform != "linux", reason="sets a limit on the address space")
@pytest.mark.parametrize(
    "limit", ["RLIMIT_AS", pytest.param("RLIMIT_DATA", marks=pytest.mark.long)]
)
def test_too_many_games_for_a_memory_cap_are_refused_at_once(limit):
    done = in_child(f"""
        import resource, psutil, colorcore as cc
        arena, cap = cc.arena, psutil.Process().memory_info().vms + 10**8
        resource.setrlimit(resource.{limit}, (cap, cap))
        arena([cc.bots.RandomBot()] * 2, 10**7)
    """)
    assert "SetupError: a match of 10,000,000 games needs 1.0 GB" in done.stderr


def test_a_subclass_of_a_built_in_bot_keeps_its_own_settings():
    class Timid(GreedyBot):
        def __init__(self, *, until):
            super().__init__()
            self.until = until

        def choose(self, view):
            return super().choose(view) if len(view.history) >= self.until else First().choose(view)

    timid, first = (cc.arena([bot, First()], 2, seed=1) for bot in (Timid(until=99), First()))
    assert np.array_equal(timid.scores, first.scores)


@pytest.mark.parametrize(
    ("answer", "message", "cause"),
    [
        (KeyError("lost"), "raised KeyError: 'lost'", KeyError),
        (GeneratorExit(), "raised GeneratorExit", GeneratorExit),
        (SystemExit(), "raised SystemExit\n", SystemExit),
        ("x0,0", "chose an illegal move: x0,0", cc.IllegalMoveError),
        (10**30, "chose an illegal move", cc.IllegalMoveError),
        ("pass", "gave no move", cc.NotationError),
        (None, "gave no move: .*NoneType", TypeError),
    ],
)
def test_a_failing_bot_is_named_with_the_game_so_far(answer, message, cause):
    with pytest.raises(cc.BotError, match=message) as caught:
        cc.arena([RandomBot(), Failing(answer)], 2, seed=1)
    assert isinstance(caught.value.__cause__, cause)
    error = pickle.loads(pickle.dumps(caught.value))
    assert str(error).startswith("bot 1, Failing(), as player 1 at move 11 of game 0, ")
    game = cc.Game.from_json(error.record)
    assert (error.bot, len(game.history), game.current_player) == (1, 10, 1)


def test_ctrl_c_in_a_bot_is_not_its_fault():
    with pytest.raises(KeyboardInterrupt):
        cc.arena([RandomBot(), Failing(KeyboardInterrupt())], 2)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"bots": [First()]}, cc.SetupError, "2 to 4 bots"),
        ({"bots": [First()] * 5}, cc.SetupError, "not 5"),
        ({"bots": First()}, TypeError, "bots must be a sequence"),
        ({"bots": [First(), First]}, TypeError, r"write First\(\)"),
        ({"bots": [First(), "greedy"]}, TypeError, r"choose\(view\)"),
        ({"games": 0}, cc.SetupError, "games"),
        ({"games": 10**12}, cc.SetupError, "memory"),
        ({"games": 2.0}, TypeError, "games"),
        ({"seed": -1}, cc.SetupError, "seed"),
        ({"rules": "edge"}, TypeError, "rules"),
        ({"bots": [First()] * 3, "rules": cc.Rules(tiles=["RGB"] * 5)}, cc.SetupError, "tiles"),
        ({"executor": 4}, TypeError, "executor"),
        ({"records": "games.json"}, TypeError, "records"),
        ({"sprt": 5}, TypeError, "sprt"),
        ({"sprt": (0, "5")}, TypeError, "sprt"),
        ({"sprt": (0, 5, 10)}, cc.SetupError, "pair"),
        *(({"sprt": (5, elo)}, cc.SetupError, "elo0 < elo1") for elo in (5, 0, np.nan, 10**400)),
        ({"sprt": (0, 5), "bots": [First()] * 3}, cc.SetupError, "two bots"),
        ({"path": ""}, cc.SetupError, "folder"),
        ({"workers": 0}, cc.SetupError, "workers"),
        ({"move_seconds": 0}, cc.SetupError, "move_seconds"),
        ({"parallel_games": 0}, cc.SetupError, "parallel_games"),
    ],
)
def test_bad_arguments(change, error, message):
    with pytest.raises(error, match=message):
        cc.arena(**{"bots": [First(), First()], "games": 2, **change})
