"""Policies: what they play, that they play it everywhere, and that they are values."""

import copy
import pickle
from collections import Counter

import numpy as np
import pytest

import colorcore as cc
from tests.games import assorted, copies, in_child, played, played_greedily, view_of

RNG = np.random.default_rng(1)
WEIGHTS = RNG.normal(size=cc.NUM_FEATURES)
LAYERS = [
    (RNG.normal(size=(outputs, inputs)), RNG.normal(size=outputs))
    for inputs, outputs in [(cc.NUM_FEATURES, 9), (9, 5), (5, 1)]
]
POLICIES = {
    "random": cc.Policy.random(),
    "greedy": cc.Policy.greedy(),
    "fast": cc.Policy.fast(),
    "net": cc.Policy.net(),
    "linear": cc.Policy.linear(WEIGHTS),
    "looks": cc.Policy.linear(WEIGHTS, looks=8),
    "mlp": cc.Policy.mlp(LAYERS),
    "epsilon": cc.Policy.greedy().exploring(epsilon=0.25),
    "temperature": cc.Policy.mlp(LAYERS, looks=2).exploring(temperature=2),
}
each_policy = pytest.mark.parametrize("policy", POLICIES.values(), ids=POLICIES)


def linear_scores(features):
    return features @ WEIGHTS


def mlp_scores(features):
    for weight, bias in LAYERS[:-1]:
        features = np.maximum(features @ weight.T + bias, 0)
    return (features @ LAYERS[-1][0].T + LAYERS[-1][1])[:, 0]


def decisions(game, start=0):
    """Each view from which a move was made, with that move's id."""
    for count, move in list(enumerate(game.history))[start:]:
        view = view_of(game.at(count))
        yield view, view.action_of(move)


def choices(policy, view, count):
    bot = policy.for_game(1)
    return Counter(bot.choose(view) for _ in range(count))


@pytest.mark.parametrize(("name", "scores"), [("linear", linear_scores), ("mlp", mlp_scores)])
@pytest.mark.parametrize("players", [2, 4])
def test_it_plays_the_best_scored_group_in_a_rollout_in_a_batch_and_as_a_bot(name, scores, players):
    policy = POLICIES[name]
    game = played(13, players).view(0).rollout(1, seed=1, policy=policy, keep=True).final[0]
    for view, action in decisions(game, 13):
        found = view.outcomes()
        values = scores(found.features)
        best = found.actions[values > values.max() - 1e-3]
        in_batch = cc.GameBatch.from_games([view.sample(1)]).policy_actions(policy)[0]
        assert {action, in_batch, policy.choose(view)} <= set(best)


@pytest.mark.parametrize("name", ["greedy", "fast", "net", "looks"])
def test_a_rollout_and_a_batch_remember_the_moves_before_them_as_a_bot_does(name):
    """In the second phase a policy has few choices, and a bot shows them all."""
    policy = POLICIES[name]
    for seed in range(3):
        start = played_greedily(48, seed)
        batch = cc.GameBatch.from_games([start], autoreset=False, seed=1)
        while not batch.is_over[0]:
            batch.step(batch.policy_actions(policy))
        for game in batch[0], start.rollout(1, seed=1, policy=policy, keep=True).final[0]:
            for view, action in decisions(game, 48):
                assert any(policy.for_game(n).choose(view) == action for n in range(300))


@pytest.mark.parametrize("name", ["random", "greedy", "net"])
def test_a_built_in_policy_makes_the_choices_of_its_bot(name):
    policy, bot = POLICIES[name].for_game(5), getattr(cc.bots, f"{name.title()}Bot")(5)
    views = [view for view, _ in decisions(played(99))][::4]
    assert list(map(policy.choose, views)) == list(map(bot.choose, views))


@each_policy
def test_it_plays_legally(policy):
    for game in assorted().values():
        # Keeping a game replays it, with every move checked.
        assert game.rollout(2, seed=1, policy=policy, keep=True).final.is_over.all()


@each_policy
def test_threads_change_no_game_and_no_choice(policy):
    def play(threads):
        batch = cc.GameBatch(300, seed=1, threads=threads)
        result = played(9).view(0).rollout(24, seed=1, policy=policy, threads=threads)
        return result, batch.policy_actions(policy).tolist()

    assert play(1) == play(3)


def test_ties_are_broken_at_random():
    view = view_of(played(5))
    counts = choices(cc.Policy.linear(np.zeros(cc.NUM_FEATURES)), view, 600)
    assert sorted(counts) == view.outcomes().actions.tolist()
    assert min(counts.values()) > 0.5 * 600 / len(counts)
    assert len({cc.Policy.random().choose(view) for _ in range(20)}) > 5


def test_with_enough_looks_it_plays_the_best_of_all_placements():
    policy, gains = cc.Policy.linear(WEIGHTS, looks=cc.NUM_ACTIONS), []
    for view, _ in list(decisions(played_greedily(24)))[::3]:
        found = view.outcomes(grouped=False)
        values = dict(zip(found.actions.tolist(), linear_scores(found.features), strict=True))
        assert values[policy.choose(view)] > max(values.values()) - 1e-3
        gains.append(
            values[POLICIES["looks"].choose(view)] - values[POLICIES["linear"].choose(view)]
        )
    assert min(gains) > -1e-3
    assert max(gains) > 1e-3


def test_exploring_mixes_a_softmax_with_uniform_moves():
    view = view_of(played_greedily(50))
    weights = np.exp(linear_scores(view.outcomes().features) / 0.5)
    expected = 0.3 / len(weights) + 0.7 * weights / weights.sum()
    counts = choices(POLICIES["linear"].exploring(epsilon=0.3, temperature=0.5), view, 4000)
    found = np.array([counts[action] for action in view.actions]) / 4000
    assert (abs(found - expected) < 4 * np.sqrt(expected / 4000)).all()


@pytest.mark.parametrize("name", ["greedy", "fast", "net", "mlp"])
def test_a_temperature_makes_any_scoring_policy_vary(name):
    view, policy = view_of(played_greedily(50)), POLICIES[name]
    warm = choices(policy.exploring(temperature=1000), view, 60)
    assert len(warm) > len(choices(policy, view, 60))
    assert policy.exploring(temperature=1).exploring() == policy


@pytest.mark.parametrize("name", ["linear", "looks", "mlp", "temperature", "fast"])
def test_parameters_go_out_and_in(name):
    policy = POLICIES[name]
    numbers = policy.parameters
    assert (numbers.dtype, numbers.ndim) == (np.float32, 1)
    assert policy.with_parameters(numbers.tolist()) == policy
    numbers *= -1
    other = policy.with_parameters(numbers)
    assert (other.parameters == numbers).all()
    assert (policy.parameters == -numbers).all()
    assert repr(other) != repr(policy)
    assert played(0).rollout(2, seed=1, policy=other) != played(0).rollout(2, seed=1, policy=policy)


def test_the_parameters_of_an_mlp_are_in_torchs_order():
    torch = pytest.importorskip("torch")
    linear, relu = torch.nn.Linear, torch.nn.ReLU
    model = torch.nn.Sequential(linear(cc.NUM_FEATURES, 4), relu(), linear(4, 1, bias=False))
    policy = cc.Policy.mlp((layer.weight, layer.bias) for layer in model[::2])
    flat = torch.nn.utils.parameters_to_vector(model.parameters())
    assert policy.parameters.tolist() == [*flat.tolist(), 0]


def test_weights_may_be_given_by_name():
    by_name = dict(zip(cc.FEATURE_NAMES[::-1], WEIGHTS[::-1], strict=True))
    assert cc.Policy.linear(by_name) == POLICIES["linear"]
    assert cc.Policy.linear({"bag": 3}).parameters.tolist() == [0, 0, 3, *[0] * 79]


def test_it_keeps_no_array_of_the_callers():
    weights = WEIGHTS.astype(np.float32)
    policy = cc.Policy.linear(weights)
    weights[:] = 0
    assert policy == POLICIES["linear"]
    assert cc.Policy.linear(weights) == cc.Policy.linear(-weights)


@each_policy
def test_it_is_a_value(policy):
    assert [other for other in POLICIES.values() if other == policy] == [policy]
    assert [repr(other) for other in POLICIES.values()].count(repr(policy)) == 1
    for other in (*copies(policy), policy.for_game(1)):
        assert (other, hash(other), repr(other)) == (policy, hash(policy), repr(policy))
    with pytest.raises(AttributeError):
        policy.looks = 3
    with pytest.raises(AttributeError):
        del policy._spec


def test_it_prints_as_it_is_made():
    assert repr(POLICIES["fast"]) == "Policy.fast()"
    assert repr(POLICIES["epsilon"]) == "Policy.greedy().exploring(epsilon=0.25)"
    assert repr(POLICIES["temperature"]).startswith("Policy.mlp(82-9-5-1, <")
    assert repr(POLICIES["temperature"]).endswith(">, looks=2).exploring(temperature=2.0)")


def test_a_copy_of_a_seeded_policy_goes_on_with_the_same_choices():
    policy, view = cc.Policy.random().for_game(3), view_of(played(9))
    policy.choose(view)
    twins = [policy, *copies(policy)]
    assert len({tuple(twin.choose(view) for _ in range(4)) for twin in twins}) == 1


def test_the_features_have_names():
    assert len(set(cc.FEATURE_NAMES)) == len(cc.FEATURE_NAMES) == cc.NUM_FEATURES
    found = view_of(played_greedily(45)).outcomes()
    assert (found.features[:, cc.FEATURE_NAMES.index("points")] == found.points / 8).all()


def layers(*widths):
    return [(np.ones((n, m)) / m, None) for m, n in zip(widths, widths[1:], strict=False)]  # noqa: RUF007


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: cc.Policy("fast"), TypeError, "comes from"),
        (lambda: cc.Policy.linear({"point": 1}), cc.SetupError, "'point' is not one of"),
        (lambda: cc.Policy.linear({"bag": np.nan}), cc.SetupError, "weight of bag.*it is nan"),
        (lambda: cc.Policy.linear({"bag": "1"}), TypeError, "weight of bag must be numbers"),
        (lambda: cc.Policy.mlp([object()]), TypeError, r"layer 0 must be a pair"),
        (lambda: cc.Policy.mlp([([WEIGHTS], [np.nan])]), cc.SetupError, r"0's bias.*\[0\] is nan"),
        (lambda: cc.Policy.linear(WEIGHTS[1:]), cc.SetupError, r"shape \(82,\), not \(81,\)"),
        (lambda: cc.Policy.linear(WEIGHTS * np.nan), cc.SetupError, "finite"),
        (lambda: cc.Policy.linear(WEIGHTS * 1e60), cc.SetupError, "finite"),
        (lambda: cc.Policy.linear(WEIGHTS * 1e36), cc.SetupError, "overflow"),
        (lambda: cc.Policy.linear(WEIGHTS * 1j), TypeError, "numbers"),
        (lambda: cc.Policy.linear(WEIGHTS, looks=-1), cc.SetupError, "looks"),
        (lambda: cc.Policy.linear(WEIGHTS, looks=1.0), TypeError, "looks"),
        (lambda: cc.Policy.mlp([]), cc.SetupError, "1 to 8 layers, not 0"),
        (lambda: cc.Policy.mlp(layers(82, *[2] * 8, 1)), cc.SetupError, "1 to 8 layers, not 9"),
        (lambda: cc.Policy.mlp(layers(82, 513, 1)), cc.SetupError, "1 to 512"),
        (lambda: cc.Policy.mlp(layers(82, 2)), cc.SetupError, "one output"),
        (lambda: cc.Policy.mlp(layers(80, 1)), cc.SetupError, r"layer 0.*\(outputs, 82\)"),
        (lambda: cc.Policy.mlp([LAYERS[0], LAYERS[2]]), cc.SetupError, r"layer 1.*\(outputs, 9\)"),
        (lambda: cc.Policy.mlp([(LAYERS[0][0], [0])]), cc.SetupError, "layer 0's bias"),
        (lambda: cc.Policy.mlp([LAYERS[0][0]]), cc.SetupError, r"\(weight, bias\)"),
        (lambda: cc.Policy.fast().with_parameters([1]), cc.SetupError, "shape"),
        (lambda: cc.Policy.net().with_parameters([]), cc.SetupError, "no parameters"),
        (lambda: cc.Policy.fast().exploring(epsilon=1.5), cc.SetupError, "epsilon"),
        (lambda: cc.Policy.fast().exploring(temperature=np.nan), cc.SetupError, "temperature"),
        (lambda: cc.Policy.fast().choose(played(0)), TypeError, "must be a View"),
        (lambda: cc.Policy.fast().choose(played(0).view(1)), cc.IllegalMoveError, "another"),
        (lambda: cc.Policy.fast().choose(played(99).view(1)), cc.IllegalMoveError, "the end"),
    ],
)
def test_bad_input_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


class Holder:
    """A user's bot that asks a policy."""

    def __init__(self, policy):
        self.policy = policy

    def choose(self, view):
        return self.policy.choose(view)


def test_a_seeded_match_repeats_with_a_policy_and_with_a_bot_that_holds_one():
    bots = [POLICIES["temperature"], Holder(POLICIES["epsilon"])]
    first = cc.arena(bots, 4, seed=1, workers=1)
    assert first == cc.arena(copy.deepcopy(bots), 4, seed=1, workers=1)
    assert first.names[0] == repr(bots[0])
    assert not bots[1].policy._series


@pytest.mark.parametrize("wrap", [lambda policy: policy, Holder], ids=["bare", "held"])
def test_a_folder_goes_on_with_an_equal_policy_and_refuses_another(tmp_path, wrap):
    def play(policy, games):
        cc.selfplay(wrap(policy), games, tmp_path, seed=1, workers=1)

    play(POLICIES["linear"], 1)
    play(pickle.loads(pickle.dumps(POLICIES["linear"])), 2)
    with pytest.raises(cc.SetupError):
        play(cc.Policy.linear(-WEIGHTS), 3)


@pytest.mark.long
def test_it_has_the_same_name_and_games_in_other_processes():
    bots = [POLICIES["temperature"], POLICIES["fast"]]
    assert cc.arena(bots, 40, seed=1, workers=2) == cc.arena(bots, 40, seed=1, workers=1)
    code = "import pickle, sys; print(pickle.loads(bytes.fromhex(sys.argv[1])))"
    assert in_child(code, pickle.dumps(bots[0]).hex()).stdout.strip() == repr(bots[0])
