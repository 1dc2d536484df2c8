"""Pickles of every public class, as each release wrote them, and as they are written today.

Add to tests/data, but never change or regenerate what is there.
"""

import copy
import dataclasses
import inspect
import io
import json
import pickle

import numpy as np
import pytest

import colorcore as cc
from tests.games import BOX, DATA, ROW, dismantling, view_of
from tests.test_public_names import PUBLIC
from tests.test_releases import V1, text

RESULTS = json.loads(text("results.json"))
VALUES = {
    "color": cc.Color.BLUE,
    "phase": cc.Phase.DISMANTLE,
    "reason": cc.Reason.SPLITS,
    "tile": cc.Tile("RBG"),
    "card": cc.Card("R>B:G"),
    "place": cc.Place("RRY", (-1, 0), 4),
    "remove": cc.Remove((2, -3)),
    "score": cc.Score("Y>G:R"),
    "rules": cc.Rules("edge", BOX[::3]),
    "board": cc.Board(ROW),
}
ERRORS = {
    "colorcore_error": cc.ColorcoreError("base"),
    "illegal_move_error": cc.IllegalMoveError("x2,0 would split the field", "splits"),
    "notation_error": cc.NotationError("notation"),
    "setup_error": cc.SetupError("setup"),
    "record_error": cc.RecordError("record"),
    "bot_error": cc.BotError("bot", 1, "{}"),
}
LATER_RESULTS = json.loads((DATA / "v2" / "results.json").read_bytes())
FILES = sorted(DATA.glob("v2/pickles/*.pickle"))


def stored(release, name):
    return pickle.loads((DATA / release / "pickles" / f"{name}.pickle").read_bytes())


@pytest.fixture(params=["v1", "v2", "today"])
def unpickled(request):
    if request.param == "today":
        return lambda name: pickle.loads(pickle.dumps(stored("v2", name)))
    return lambda name: stored(request.param, name)


@pytest.fixture(params=["v2", "today"])
def later(request):
    """The same for classes that the first release did not have."""
    again = (lambda x: pickle.loads(pickle.dumps(x))) if request.param == "today" else (lambda x: x)
    return lambda name: again(stored("v2", name))


@pytest.mark.parametrize("name", VALUES)
def test_a_pickled_value(unpickled, name):
    value = unpickled(name)
    assert (value, repr(value)) == (VALUES[name], repr(VALUES[name]))


@pytest.mark.parametrize("name", ERRORS)
def test_a_pickled_error(unpickled, name):
    error, expected = unpickled(name), ERRORS[name]
    assert (type(error), str(error), vars(error)) == (type(expected), str(expected), vars(expected))


@pytest.mark.parametrize("name", ["dismantling", "by_hand"])
def test_a_pickled_game_and_view(unpickled, name):
    game = cc.Game.load(V1 / "games" / f"{name}.json")
    assert unpickled(f"game_{name}") == game
    assert unpickled(f"view_{name}") == game.view(1)


def test_a_pickled_batch_has_its_games_and_its_deals_to_come(unpickled):
    batch = unpickled("batch")
    games = [batch[row] for row in range(len(batch))]
    batch.reset()
    games += [batch[row] for row in range(len(batch))]
    assert games == list(map(cc.Game.from_json, text("batch.jsonl").splitlines()))


@pytest.mark.parametrize("name", RESULTS)
def test_a_pickled_result(unpickled, name):
    result = unpickled(name)
    for member, expected in RESULTS[name].items():
        value = getattr(result, member)
        assert (str(value) if member == "move" else np.asarray(value).tolist()) == expected


@pytest.mark.parametrize(
    ("name", "bot", "choices"),
    [
        ("random_bot", cc.bots.RandomBot(5), 2),
        ("greedy_bot", cc.bots.GreedyBot(6), 2),
        ("search_bot", cc.bots.SearchBot(simulations=20, seed=7, threads=2, root_noise=0.25), 0),
    ],
)
def test_a_pickled_bot_goes_on_as_one_with_its_settings_and_its_past(unpickled, name, bot, choices):
    stored, view = unpickled(name), view_of(cc.Game(seed=1))
    assert (type(stored), repr(stored)) == (type(bot), repr(bot))
    bot = copy.copy(bot)
    expected = [bot.choose(view) for _ in range(choices + 5)]
    assert [stored.choose(view) for _ in range(5)] == expected[choices:]


def test_a_pickled_bot_with_a_budget_in_seconds(unpickled):
    bot, view = unpickled("timed_search_bot"), view_of(cc.Game(seed=1))
    assert repr(bot) == "SearchBot(seconds=0.01)"
    assert view.is_legal(bot.choose(view))


def summary(value):
    if not isinstance(value, np.ndarray):
        return repr(value)
    if value.size < 50:
        return value.astype(float).round(4).tolist()
    return round(float(value.sum()), 2)


@pytest.mark.parametrize("name", LATER_RESULTS)
def test_a_later_result(later, name):
    result, expected = later(name), LATER_RESULTS[name]
    np.testing.assert_equal({key: summary(getattr(result, key)) for key in expected}, expected)
    assert repr(result)


def test_later_values(later):
    game, batch = dismantling(), later("given_batch")
    assert later("legal_actions") == game.actions
    assert later("cells") == game.board.cells
    assert (list(batch), batch.note) == ([game], "kept")


def test_later_bots(later):
    view = view_of(dismantling())
    net, search = later("bots_with_weights")
    weights = repr(net).removeprefix("NetBot(")
    assert weights.startswith("weights=<")
    assert (repr(search), net.note) == (f"SearchBot(simulations=8, {weights}", "kept")
    assert all(view.is_legal(bot.choose(view)) for bot in (net, search))
    assert later("net_bot").choose(view) == cc.bots.NetBot(3).choose(view)
    guided = cc.bots.SearchBot(simulations=9, guide=len, considered=4, read_hands=True)
    assert later("guided_bot").identity() == guided.identity()
    with later("process_bot") as bot:
        assert (bot.command, bot.seconds, bot.start_seconds) == (("bot", "--level", "3"), 2, 7)


def test_a_pickled_dataset_serves_its_rows(later, monkeypatch):
    monkeypatch.chdir(DATA.parent.parent)
    dataset = later("dataset")
    assert dataset.rows == 34
    assert [len(minibatch["value"]) for minibatch in dataset] == [16, 16, 2]


def test_a_pickled_tracker_and_step():
    tracker = stored("v3", "tracker")
    assert (tracker.needs, len(tracker.entries), len(tracker.view.bag_tiles)) == ("move", 3, 25)
    assert stored("v3", "played_move") == tracker.view.steps()[1]
    assert cc.Tracker.load(DATA / "v3" / "tracker.json") == tracker


def test_a_pickled_policy_and_network():
    assert stored("v3", "policy") == cc.Policy.load(DATA / "v3" / "policy.npz")
    assert stored("v3", "network") == cc.Network()


def test_older_results_gain_what_they_lacked():
    review, rating = stored("v2", "review"), stored("v2", "rating")
    assert [move for move, reason in enumerate(review.reasons) if reason] == sorted(review.mistakes)
    assert str(rating).endswith(str(rating.actions[-1]))


def test_every_public_class_has_a_pickle():
    kinds = {type(pickle.loads(file.read_bytes())) for file in DATA.glob("v*/pickles/*.pickle")}
    missing = set(filter(inspect.isclass, PUBLIC.values())) - kinds
    assert missing == {cc.OpenTable, cc.bots.Bot, cc.bots.Repeatable}


class PublicOnly(pickle.Unpickler):
    def find_class(self, module, name):
        if module.startswith("colorcore"):
            assert module in ("colorcore", "colorcore.bots")
            assert name in PUBLIC
        return super().find_class(module, name)


@pytest.mark.parametrize("name", [file.stem for file in FILES])
def test_a_pickle_of_today_names_nothing_internal(name):
    value = stored("v2", name)
    assert isinstance(value, type(PublicOnly(io.BytesIO(pickle.dumps(value))).load()))
    assert not [word for word in (b"\x05_seed", b"\x06_field") if word in pickle.dumps(value)]


@pytest.mark.parametrize("name", ["batch", "board", "greedy_bot", "review", "solution", "step"])
def test_a_pickle_of_a_newer_version_is_refused(name, monkeypatch):
    value = stored("v2", name)
    with monkeypatch.context() as newer:
        newer.setattr(type(value), "_VERSION", 99)
        data = pickle.dumps(value)
    with pytest.raises(cc.RecordError, match="newer version 99: upgrade"):
        pickle.loads(data)


class Guided(cc.bots.SearchBot):
    """Its own attributes have the names of the state's, and its guide leads back to it."""

    __slots__ = ("version",)

    def __init__(self):
        super().__init__(simulations=2, seed=1, guide=self.guide)
        self.version, self.seed, self.lock = 7, "mine", None

    def guide(self, leaves):
        return np.zeros(len(leaves.actions)), np.zeros((len(leaves), 2))

    def __getstate__(self):
        plain, slots = super().__getstate__()
        del plain["lock"]
        return plain, slots


@dataclasses.dataclass(frozen=True)
class Noted(cc.Solution):
    note: str


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_subclass_keeps_what_it_adds(clone):
    bot, view = clone(Guided()), view_of(dismantling())
    assert (bot.version, bot.seed, hasattr(bot, "lock")) == (7, "mine", False)
    assert bot.identity().guide.__self__ is bot
    assert bot.choose(view) == Guided().choose(view)
    assert clone(Noted(1, None, "mine")) == Noted(1, None, "mine")
