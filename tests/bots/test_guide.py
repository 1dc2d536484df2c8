"""The guided search through `guide=`. test_evaluator.py has its dense form."""

import pickle
import sys
from pathlib import Path

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import Analysis, SearchBot
from tests.games import in_child, played_greedily, view_of

SEATS, IS_SEATED = 38, 20
LEAD, OWN_CARDS, UNSEEN_CARDS = 5, 14, 20


def flat(leaves):
    players = int(leaves.observations[0, SEATS : SEATS + 4, IS_SEATED].sum())
    return np.zeros(len(leaves.actions)), np.zeros((len(leaves), players))


def judge(leaves):
    """It knows what a position is worth, roughly, and has no opinion of the moves."""
    logits, values = flat(leaves)
    rows = leaves.features
    worth = rows[:, LEAD] + rows[:, OWN_CARDS] - rows[:, UNSEEN_CARDS]
    best = np.tanh(np.maximum.reduceat(worth, leaves.offsets[:-1]))[:, None]
    values -= best / (values.shape[1] - 1)
    values[:, :1] = best
    return logits, values


def recorded(guide):
    calls = []
    return calls, lambda leaves: calls.append(leaves) or guide(leaves)


def views(count, players=2):
    """At every stage of the game."""
    batch = cc.GameBatch(count, players, seed=1)
    for moves in range(70):
        batch.step(batch.policy_actions("greedy"), where=np.arange(count) * 7 % 71 > moves)
    return [view_of(game) for game in batch]


def columns(analysis):
    return [np.asarray(column).tolist() for column in vars(analysis).values()]


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("simulations", [1, 5, 32])
def test_an_analysis_has_a_policy_over_the_groups(players, simulations):
    asked, (calls, guide) = views(40, players), recorded(judge)
    found = SearchBot(simulations=simulations, guide=guide, seed=1).analyze_many(asked)
    assert sum(map(len, calls)) <= len(asked) * (1 + simulations)
    for view, analysis in zip(asked, found, strict=True):
        assert analysis.actions.tolist() == view.legal_actions()
        assert analysis.visits.sum() == simulations
        assert analysis.policy.sum() == pytest.approx(1)
        assert set(analysis.actions[analysis.policy > 0]) <= set(view.outcomes().actions)
        assert np.all(np.abs([analysis.value, *analysis.values]) <= 1)
        assert np.all(analysis.values[analysis.visits == 0] == -1)


@pytest.mark.parametrize("grouped", [True, False])
def test_the_first_leaves_are_the_views_and_their_outcomes(grouped):
    asked, (calls, guide) = views(9, 3), recorded(flat)
    SearchBot(simulations=8, guide=guide, grouped=grouped, batch_size=1).analyze_many(asked)
    leaves = pickle.loads(pickle.dumps(calls[0]))
    assert np.array_equal(leaves.observations, [view.observation() for view in asked])
    each = [view.outcomes(grouped=grouped) for view in asked]
    assert leaves.offsets.tolist() == np.cumsum([0] + [len(one.actions) for one in each]).tolist()
    for name in ("actions", "sizes", "points", "counts", "features"):
        expected = np.concatenate([getattr(one, name) for one in each])
        assert np.array_equal(getattr(leaves, name), expected)


def test_a_result_depends_on_neither_companions_nor_batches_nor_threads():
    asked, settings = views(12), {"simulations": 90, "guide": judge, "root_noise": 1}
    alone = [SearchBot(**settings, seed=n, batch_size=1).analyze(v) for n, v in enumerate(asked)]
    bot = SearchBot(**settings, seed=3, batch_size=500, threads=2)
    together = bot.analyze_many(asked, seeds=range(12))
    assert list(map(columns, together)) == list(map(columns, alone))
    assert columns(bot.analyze_many(asked[::-1])[8]) == columns(alone[3])
    assert columns(bot.analyze(asked[4])) != columns(alone[4])


def test_calls_are_full_and_hold_no_leaf_twice():
    asked, (calls, guide) = views(256), recorded(judge)
    SearchBot(simulations=32, guide=guide, seed=1).analyze_many(asked)
    assert max(map(len, calls)) == 256
    assert np.mean([len(leaves) for leaves in calls]) > 200
    SearchBot(simulations=300, guide=guide, seed=1).analyze_many([asked[8]] * 3 + asked[:10])
    for leaves in calls:
        assert len({seen.tobytes() for seen in leaves.observations}) == len(leaves)


@pytest.mark.parametrize("value", [0, 0.9])
@pytest.mark.parametrize(("others", "least"), [(-np.inf, 800), (-1e9, 800), (-12, 785)])
def test_batching_does_not_overrule_the_network(value, others, least):
    def guide(leaves):
        logits = np.full(len(leaves.actions), float(others))
        logits[leaves.offsets[:-1]] = 0
        return logits, np.tile([value, -value], (len(leaves), 1))

    analysis = SearchBot(simulations=800, guide=guide, seed=1).analyze(cc.Game(seed=1).view(0))
    assert analysis.visits[0] >= least
    assert analysis.policy[0] > 0.99


def test_with_full_noise_the_choice_is_drawn_from_the_prior():
    view = cc.Game(seed=1).view(0)
    prior = np.arange(1, len(view.outcomes().actions) + 1)

    def guide(leaves):
        place = np.arange(len(leaves.actions)) - leaves.offsets[:-1].repeat(np.diff(leaves.offsets))
        return np.log(1 + place), flat(leaves)[1]

    bot = SearchBot(simulations=4, guide=guide, root_noise=1)
    found = bot.analyze_many([view] * 2000, seeds=range(2000))
    chosen = np.bincount(view.outcomes().groups[[one.visits.argmax() for one in found]])
    assert chosen / 2000 == pytest.approx(prior / prior.sum(), abs=0.035)
    assert found[0].policy[found[0].policy > 0] == pytest.approx(prior / prior.sum())


def test_the_constants_shape_the_search():
    view = view_of(played_greedily(moves=12))

    def analyze(**constants):
        return SearchBot(simulations=60, guide=judge, seed=1, **constants).analyze(view)

    assert np.count_nonzero(analyze(considered=3).visits) == 3
    assert np.count_nonzero(analyze(grouped=False).policy) == len(view.legal_actions())
    assert analyze(value_scale=0).policy.max() == pytest.approx(1 / len(view.outcomes().actions))
    assert analyze(visit_offset=0).policy.max() < analyze().policy.max()
    assert analyze(read_hands=True).value != analyze().value
    assert "guide=judge, batch_size=64, considered=3" in repr(SearchBot(guide=judge, considered=3))


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("moves", [4, 5])
def test_values_come_from_the_searchers_own_seat(players, moves):
    """Only there are the searcher's cards seen. This guide flatters whoever is to move."""

    def guide(leaves):
        return flat(leaves)[0], np.tile([0.5] + [-0.1] * (players - 1), (len(leaves), 1))

    game = cc.Game(players, seed=1)
    for _ in range(moves):
        game.play(game.actions[0])
    analysis = SearchBot(simulations=50, guide=guide, seed=1).analyze(view_of(game))
    assert analysis.values[analysis.visits > 0] == pytest.approx(0.5)
    assert analysis.value == pytest.approx(0.5)


def test_values_improve_the_policy():
    """The guide likes large regions, and has no opinion of the moves."""

    def guide(leaves):
        logits, values = flat(leaves)
        values[:, 0] = leaves.observations[:, -1, :4].sum(axis=1) / 4
        return logits, values

    for seed in range(10):
        view = view_of(played_greedily(seed=seed, moves=8))
        sizes = view.preview().sizes.sum(axis=1)
        analysis = SearchBot(
            simulations=len(view.outcomes().actions) * 2, guide=guide, seed=1
        ).analyze(view)
        assert analysis.policy @ sizes > view.outcomes().sizes.sum(axis=1).mean()


def is_won(game, player):
    """Whether the player wins alone, whatever the others do."""
    if game.is_over:
        return game.winners == (player,)
    after = (is_won(played(game, action), player) for action in game.legal_actions())
    return any(after) if game.current_player == player else all(after)


def played(game, action):
    game = game.copy()
    game.play(action)
    return game


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("simulations", [1, 40])
def test_a_certain_win_is_never_thrown_away(players, simulations):
    bot, at_stake = SearchBot(simulations=simulations, guide=flat, seed=1, root_noise=1), 0
    for seed in range(60):
        game = cc.Game(players, seed=seed)
        while game.phase == "build" or len(game.board.placements) > 2:
            game.play(game.legal_actions()[0])
        game = cc.Game.from_position(
            game.board,
            tiles=[[]] * players,
            cards=[game.cards(0)[:2], *[0] * (players - 1)],
            scores=[0, *[seed % 2] * (players - 1)],
            phase="dismantle",
            current_player=0,
            actions_left=1 + seed // 2 % 2,
        )
        wins = [action for action in game.legal_actions() if is_won(played(game, action), 0)]
        if wins:
            at_stake += len(wins) < len(game.legal_actions())
            analysis = bot.analyze(game.view(0))
            assert set(analysis.actions[analysis.policy + analysis.visits > 0]) <= set(wins)
            assert analysis.value == pytest.approx(1)
    assert at_stake > 5


@pytest.mark.parametrize("seconds", [1e-9, 0.003])
def test_any_time_budget_gives_legal_moves(seconds):
    asked = views(10)
    found = SearchBot(seconds=seconds, guide=judge, read_hands=True).analyze_many(asked)
    for view, analysis in zip(asked, found, strict=True):
        assert analysis.visits.sum() > 0
        assert view.is_legal(analysis.actions[analysis.visits.argmax()])


def test_an_analysis_of_the_first_release_has_a_policy_and_a_value():
    stored = Path(__file__).parents[1] / "data" / "v1" / "pickles" / "analysis.pickle"
    analysis = pickle.loads(stored.read_bytes())
    assert analysis.policy == pytest.approx([0.05, 0.05, 0.35, 0.55])
    assert analysis.value == pytest.approx(-0.7218, abs=1e-4)
    analysis = SearchBot(simulations=9, guide=judge).analyze(cc.Game(seed=1).view(0))
    assert columns(pickle.loads(pickle.dumps(analysis))) == columns(analysis)


def test_rollouts_have_the_same_calls():
    bot, asked = SearchBot(simulations=30, seed=1), views(3)
    found = bot.analyze_many(asked)
    assert list(map(columns, found)) == [columns(bot.analyze(view)) for view in asked]
    for analysis in found:
        plain = Analysis(analysis.actions, analysis.visits, analysis.values)
        assert analysis.policy == pytest.approx(plain.policy)
        assert analysis.policy == pytest.approx(analysis.visits / 30)
        assert analysis.value == pytest.approx(plain.value, abs=1e-6)
    assert bot.analyze_many([]) == SearchBot(guide=flat).analyze_many([]) == []


@pytest.mark.parametrize(
    ("answer", "error", "cause"),
    [
        (lambda x, v: x, TypeError, r"a pair \(logits, values\)"),
        (lambda x, v: (x[:, None], v), cc.SetupError, r"logits must have the shape \(\d+,\)"),
        (lambda x, v: (x, v.T), cc.SetupError, r"values must have the shape \(1, 2\)"),
        (lambda x, v: (x + np.nan, v), cc.SetupError, "logits hold a NaN"),
        (lambda x, v: (x + 1e300, v), cc.SetupError, "logits hold a NaN or a positive infinity"),
        (lambda x, v: (x, v - np.inf), cc.SetupError, "values hold a NaN or an infinity"),
        (lambda x, v: (None, v), TypeError, "logits must be numbers"),
    ],
)
def test_a_wrong_answer_is_a_clear_error(answer, error, cause):
    bot = SearchBot(simulations=5, guide=lambda leaves: answer(*flat(leaves)))
    with pytest.raises(error, match=cause):
        bot.choose(cc.Game().view(0))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda bot, view: bot.analyze_many(view), TypeError, "views"),
        (lambda bot, view: bot.analyze_many([cc.Game()]), TypeError, "View"),
        (lambda bot, view: bot.analyze_many([cc.Game().view(1)]), cc.IllegalMoveError, "another"),
        (lambda bot, view: bot.analyze_many([view, cc.Game(3).view(0)]), cc.SetupError, "of 3"),
        (lambda bot, view: bot.analyze_many([view], seeds=[1, 2]), cc.SetupError, "seeds"),
        (lambda bot, view: SearchBot(guide=flat, evaluator=flat), cc.SetupError, "not both"),
        (lambda bot, view: SearchBot(considered=4), cc.SetupError, "needs a guide"),
        (lambda bot, view: SearchBot(guide=flat, considered=0), cc.SetupError, "considered"),
    ],
)
def test_a_wrong_call_is_a_clear_error(call, error, cause):
    with pytest.raises(error, match=cause):
        call(SearchBot(simulations=2, guide=flat), cc.Game().view(0))


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_fork_while_another_thread_reads_its_leaves_can_search():
    done = in_child("""
        import os, signal, threading, types, warnings, numpy as np, colorcore as cc
        from colorcore.bots.guide import LazyLeaves

        reading, release = threading.Event(), threading.Event()
        stuck = object.__new__(LazyLeaves)
        slow = lambda _: reading.set() or release.wait() and np.zeros(0)
        vars(stuck).update(_source=types.SimpleNamespace(features=slow), _threads=1)
        threading.Thread(target=lambda: stuck.features).start()
        reading.wait()
        warnings.simplefilter("ignore")
        if not os.fork():
            signal.alarm(60)
            guide = lambda leaves: (leaves.features[:, 0], np.zeros((len(leaves), 2)))
            cc.bots.SearchBot(simulations=2, guide=guide).choose(cc.Game(seed=1).view(0))
            os._exit(0)
        release.set()
        print(os.wait()[1])
    """)
    assert done.stdout == "0\n", done.stderr


@pytest.mark.parametrize("library", ["torch", "ml_dtypes"])
def test_an_answer_in_bfloat16_counts_as_in_float32(library):
    module = pytest.importorskip(library)

    def narrow(array):
        if library == "torch":
            return module.tensor(array, dtype=module.bfloat16, requires_grad=True)
        return array.astype(module.bfloat16)

    def wide(array):
        return (
            narrow(array).detach().float().numpy()
            if library == "torch"
            else np.float32(narrow(array))
        )

    def analysis(convert):
        bot = SearchBot(simulations=20, seed=1, guide=lambda at: [*map(convert, judge(at))])
        return bot.analyze(view_of(played_greedily(moves=10)))

    assert analysis(narrow) == analysis(wide)
