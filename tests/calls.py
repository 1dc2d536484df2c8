"""Every public call, with arguments that are fine or nearly so, for tests to spoil."""

import contextlib
import tempfile
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

import colorcore as cc
from tests.games import BOX, CARDS, ROW, building, dismantling
from tests.wild import EVERY, wild

BOTS = [cc.bots.RandomBot, cc.bots.GreedyBot, partial(cc.bots.SearchBot, simulations=4)]
ROLLOUT = {"games": 2, "seed": 1, "policy": "random", "threads": 1, "max_actions": None}
WEIGHTS = [1] * cc.NUM_FEATURES
SETTINGS = {"players": 2, "seed": 1, "rules": None}
SHORT = cc.Rules(tiles=BOX[:9])

SET_UP = {"hand": CARDS[:5], "tiles": [["RRG", "RRG"], ["RYY", "BBY"]], "start": "RGB"}


def entered(call, **arguments):
    """A call on a tracker that has one entry."""
    tracker = cc.Tracker(2, 0, **SET_UP)
    tracker.play("RRG@-1,0/2")
    call(tracker, **arguments)


def in_a_new_folder(call, **arguments):
    """A call that takes a path may also raise `OSError`. One that fails must leave no file."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        building().save("kept.json")
        try:
            call(**arguments)
        except Exception as error:
            assert [path.name for path in Path().rglob("*") if path.is_file()] == ["kept.json"]
            if not isinstance(error, OSError):
                raise
        assert cc.Game.load("kept.json") == building()


FREE_CALLS = [
    (cc.Tile, {"name": "RGB"}),
    (cc.Card, {"name": "R>B:G"}),
    (cc.Place, {"tile": "RGB", "cell": (0, 0), "turn": 0}),
    (cc.Remove, {"cell": (0, 0)}),
    (cc.Score, {"card": "R>B:G"}),
    (cc.parse_move, {"text": "x0,0"}),
    (cc.Rules, {"removal": "edge", "tiles": BOX}),
    (cc.Board, {"placements": ROW}),
    (cc.Game, {**SETTINGS, "bag": BOX, "deck": CARDS}),
    (cc.Tracker, {"players": 2, "player": 0, **SET_UP, "rules": None}),
    (partial(entered, cc.Tracker.play), {"move": "RRG@1,1/0"}),
    (lambda tile: entered(lambda tracker: tracker.draw(tile)), {"tile": "RRG"}),
    (partial(entered, cc.Tracker.replace), {"index": 0, "entry": "RRG@1,1/0"}),
    (partial(entered, cc.Tracker.replace, index="tiles"), {"entry": SET_UP["tiles"]}),
    (cc.Game.from_json, {"text": building().to_json()}),
    (cc.View.from_json, {"text": building().view(0).to_json()}),
    (dismantling, {"board": ROW, "tiles": [[], []], "cards": [1, CARDS[:2]], "scores": [0, 0]}),
    (dismantling, {"phase": "dismantle", "current_player": 1, "actions_left": 1}),
    (dismantling, {"played_cards": [], "rules": None, "seed": 1}),
    (cc.Policy.linear, {"weights": WEIGHTS, "looks": 1}),
    (cc.Policy.mlp, {"layers": [([WEIGHTS], [0])], "looks": 1}),
    (lambda **layer: cc.Policy.mlp([layer.values()]), {"weight": [WEIGHTS], "bias": [0]}),
    (cc.Policy.greedy().exploring, {"epsilon": 0.5, "temperature": 1}),
    (cc.Policy.linear(WEIGHTS).with_parameters, {"array": WEIGHTS}),
    (partial(in_a_new_folder, cc.Policy.fast().save), {"path": "new.npz"}),
    (partial(in_a_new_folder, cc.Policy.load), {"path": "new.npz"}),
    (cc.rollouts, {"positions": [building()], **ROLLOUT, "keep": True}),
    (cc.Network().win_chances, {"views": [building().view(0)]}),
    (cc.GameBatch, {"size": 2, **SETTINGS, "threads": 1, "autoreset": False}),
    *((bot, {"seed": 1}) for bot in BOTS),
    (cc.bots.SearchBot, {"seconds": 1, "evaluator": None}),
    (cc.solve, {"game": dismantling(), "seconds": 60}),
    (cc.arena, {"bots": [BOTS[0](1)] * 2, "games": 2, "seed": 1, "rules": None, "records": True}),
    (partial(cc.arena, [BOTS[0](1)] * 2, 2), {"executor": None, "workers": 1, "parallel_games": 1}),
    (cc.tournament, {"bots": dict.fromkeys("ab", BOTS[0](1)), "games": 2, "players": 2}),
    (cc.bots.ProcessBot, {"command": "bot", "seconds": 1, "start_seconds": 1}),
    (partial(in_a_new_folder, cc.Game.load), {"path": "kept.json"}),
    (
        partial(in_a_new_folder, cc.selfplay),
        {**SETTINGS, "bot": BOTS[0](1), "games": 1, "path": "run", "rules": SHORT},
    ),
    (
        partial(in_a_new_folder, partial(cc.selfplay, BOTS[0](1), 1, "run", rules=SHORT)),
        {"temperature": 1, "executor": None},
    ),
]


def position_calls(position):
    move = next(iter(position.legal_actions()), 0)
    board = position.board
    return [
        *((ask, {"move": move}) for ask in (position.is_legal, position.why_illegal)),
        (position.action_of, {"move": "x0,0"}),
        (position.move_of, {"action": move}),
        (position.recolored, {"order": "GRBY"}),
        (position.at, {"n": 0}),
        (position.to_svg, {"coordinates": True, "marks": {move: "a"}}),
        (position.tiles, {"player": 0}),
        (position.action_mask, {"out": None}),
        (position.rollout, ROLLOUT),
        (position.samples, {"n": 2, "seed": 1, "beliefs": None}),
        (position.outcomes, {"grouped": True, "features": False}),
        (board.regions, {"color": "R"}),
        (board.removable, {"removal": "edge"}),
    ]


def search(view, **settings):
    return cc.bots.SearchBot(**settings).analyze(view)


def guided_search(view, *, priors, values):
    """`None` stands for a sound answer of the evaluator."""

    def evaluator(observations, masks):
        even = np.zeros((len(masks), view.players))
        return masks if priors is None else priors, even if values is None else values

    return search(view, simulations=4, seed=1, evaluator=evaluator, batch_size=3)


def view_calls(view):
    budget = {"simulations": 2, "seed": 1, "threads": 1, "batch_size": 1, "root_noise": 0.5}
    return [
        *position_calls(view),
        (view.sample, {"seed": 1, "beliefs": None}),
        (view.observation, {"out": None}),
        (partial(view.evaluate, actions=view.legal_actions()[:2]), ROLLOUT),
        (partial(view.evaluate, 1), {"actions": []}),
        (partial(search, view), budget),
        (partial(guided_search, view), {"priors": None, "values": None}),
        *((bot(seed=1).choose, {"view": view}) for bot in BOTS),
    ]


def game_calls(game):
    return [
        *position_calls(game),
        (game.cards, {"player": 0}),
        (game.view, {"player": 0}),
        (partial(in_a_new_folder, game.save), {"path": "new.json"}),
    ]


def within_the_batch(call, **arguments):
    """A call that takes rows may also raise `IndexError`."""
    with contextlib.suppress(IndexError):
        call(**arguments)


def batch_calls(batch):
    return [
        (batch.step, {"actions": batch.policy_actions(), "where": None}),
        (batch.reset, {"where": None}),
        (batch.policy_actions, {"policy": "greedy", "where": None}),
        (batch.outcomes, {"grouped": True, "features": False, "where": None}),
        (partial(within_the_batch, batch.take), {"rows": [0, 0]}),
        (partial(within_the_batch, batch.put), {"rows": [0], "other": batch.take([0])}),
        (batch.observations, {"out": None}),
        (batch.action_masks, {"out": None, "packed": True}),
    ]


def spoilt(data, calls):
    """Makes one of the calls with wild arguments, and says whether it was accepted."""
    call, arguments = calls[data.draw(st.integers(0, len(calls) - 1))]
    names = data.draw(st.lists(st.sampled_from(list(arguments)), min_size=1, max_size=2))
    return accepts(call, {**arguments, **{name: data.draw(wild, label=name) for name in names}})


def assert_every_wild_value_is_taken_or_refused(calls, stride=1):
    """With a `stride`, each argument meets only a part of the values, and the next another part."""
    faults, starts = {}, cycle(range(stride))
    for call, arguments in calls:
        for name in arguments:
            for value in EVERY[next(starts) :: stride]:
                try:
                    accepts(call, {**arguments, name: value})
                except Exception as error:
                    faults[f"{call}, {name}: {type(error).__name__}"] = error, value
    assert not faults, "\n".join(map(str, faults.items()))


def accepts(call, arguments):
    """Whether the call returns. If not, it must raise a promised error with a short message."""
    try:
        call(**arguments)
    except (cc.ColorcoreError, TypeError) as error:
        message = str(error)
    else:
        return True
    assert 0 < len(message.encode()) < 500
    return False
