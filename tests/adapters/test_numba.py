"""Games and views in compiled code. Compiling is slow, so the tests share a few functions."""

import gc
import os
import signal
import sys
import threading
import weakref

import numpy as np
import psutil
import pytest

import colorcore as cc
from tests.games import assorted, in_child, played, view_of

numba = pytest.importorskip("numba")

from colorcore.adapters.numba import game_type  # noqa: E402


@numba.njit
def ask(position):
    actions = position.actions
    numbers = position.players, position.current_player, position.is_over, position.key()
    listed = [actions[index] for index in range(len(actions))], list(actions)
    groups = position.outcomes(), position.outcomes(grouped=False, features=False)
    return numbers, listed, position.legal_actions(), position.scores, position.preview(), groups


@numba.njit
def play(game, action):
    game.play(action)
    return game


@numba.njit
def action_at(game, index):
    return game.actions[index]


@numba.njit
def derive(game, player, seed):
    view = game.view(player)
    return game.copy(), view, view.player, view.sample(seed), view.sample()


@numba.njit
def roll(position, games, seed, policy, max_actions):
    return position.rollout(games, seed=seed, policy=policy, max_actions=max_actions)


def assert_same_arrays(compiled, expected):
    for name, array in compiled._asdict().items():
        np.testing.assert_array_equal(array, getattr(expected, name), name, strict=True)


def assert_same_answers(position):
    numbers, listed, legal, scores, preview, groups = ask(position)
    assert numbers == (position.players, position.current_player, position.is_over, position.key())
    assert listed[0] == listed[1] == legal.tolist() == position.legal_actions()
    assert tuple(scores) == position.scores
    assert_same_arrays(preview, position.preview())
    assert_same_arrays(groups[0], position.outcomes())
    assert_same_arrays(groups[1], position.outcomes(grouped=False, features=False))


@pytest.mark.parametrize("name", assorted())
def test_whole_games_go_as_in_python(name):
    game, twin, rng = assorted()[name], assorted()[name], np.random.default_rng(1)
    while True:
        assert_same_answers(game)
        for player in range(game.players):
            copy, view, owner, sample, fresh = derive(game, player, 5)
            assert (copy, view, owner) == (game, game.view(player), player)
            assert sample == view.sample(5)
            assert fresh.view(player) == view
            assert_same_answers(view)
        if game.is_over:
            break
        action = rng.choice(game.legal_actions())
        assert play(game, action) is game
        twin.play(action)
        assert game == twin != copy


@pytest.mark.parametrize("policy", ["random", "greedy", "fast", " Net "])
def test_rollouts_are_those_of_python(policy):
    for game in assorted().values():
        for position in (game, game.view(1)):
            for limit in (0, 3, 2**62):
                expected = position.rollout(3, seed=7, policy=policy, max_actions=limit)
                assert_same_arrays(roll(position, 3, 7, policy, limit), expected)


def test_defaults_and_integers_of_any_type():
    @numba.njit
    def unusual(game):
        largest = np.uint64(2**64 - 1)
        first = game.actions[np.uint8(0)]
        game.play(np.int16(first))
        sample = game.view(np.uint64(1)).sample(largest)
        return sample, game.rollout(40, seed=largest, threads=2), game.rollout(40), game.rollout(40)

    game = played(5)
    sample, seeded, fresh, other = unusual(game)
    assert sample == game.view(1).sample(2**64 - 1)
    assert_same_arrays(seeded, game.rollout(40, seed=2**64 - 1))
    assert fresh.scores.tolist() != other.scores.tolist()


def test_a_variable_may_have_been_none():
    @numba.njit
    def play_highest(game, limit):
        best = child = None
        for action in range(limit):
            if action in game.actions:
                best = action
                child = game.copy()
        seeded = game.view(0).sample(best), game.rollout(1, max_actions=best).done[0]
        game.play(best)
        return child.view(0), seeded

    game = played(5)
    view = game.view(0)
    assert play_highest(game, 2) == (view, (view.sample(1), False))
    assert game.history[-1] == view_of(played(5)).move_of(1)
    before = game.copy()
    with pytest.raises(TypeError, match="None"):
        play_highest(game, 0)
    assert game == before


def test_in_finds_the_legal_actions():
    legal = numba.njit(lambda game: [one for one in range(-2, 4670) if one in game.actions])
    for game in played(5), played(50), played(99):
        assert legal(game) == game.legal_actions()


def test_a_copy_is_what_it_is_in_python():
    class Noted(cc.Game):
        pass

    game = Noted(seed=1)
    game.notes, game.headers["event"] = ["first"], "final"
    copy = derive(game, 0, 0)[0]
    assert (type(copy), copy.notes, copy.headers) == (Noted, ["first"], {"event": "final"})


def test_games_can_be_kept_in_a_typed_list_while_python_deals_them_anew():
    @numba.njit
    def keep(game):
        kept = numba.typed.List.empty_list(game_type)
        kept.append(game)
        return kept

    game = played(5)
    kept = keep(game)
    game.__init__(3, seed=2)
    alive = weakref.ref(game)
    del game
    assert kept[0] == cc.Game(3, seed=2)
    del kept
    assert alive() is None


def raised(call, *arguments, **named):
    with pytest.raises(Exception) as caught:  # noqa: PT011
        call(*arguments, **named)
    return caught.type, str(caught.value), vars(caught.value)


@pytest.mark.parametrize("moves", [0, 40, 99])
@pytest.mark.parametrize("action", [-1, 4607, 4639, 4663, 4664, 2**16, -(2**63), 2**63 - 1])
def test_an_illegal_action_is_the_error_of_python_and_changes_nothing(moves, action):
    game = played(moves)
    if game.is_legal(action):
        game.play(action)
    before = game.copy()
    error = raised(play, game, action)
    assert error == raised(game.play, action)
    assert error[0] is cc.IllegalMoveError
    assert game == before


def test_other_errors_are_those_of_python():
    game, over = played(5), played(99)
    count = len(game.actions)
    assert action_at(game, -1) == game.actions[-1]
    for position, index in [(game, count), (game, -count - 1), (over, 0), (game, 2**63 - 1)]:
        assert raised(action_at, position, index) == raised(position.actions.__getitem__, index)
    for player in (-1, 2):
        assert raised(derive, game, player, 0) == raised(game.view, player)
    assert raised(derive, game, 0, -1) == raised(game.view(0).sample, -1)
    for games, seed, limit in [(0, 1, 1), (10**13, 1, 1), (1, -1, 1), (1, 1, -1)]:
        expected = raised(game.rollout, games, seed=seed, max_actions=limit)
        assert raised(roll, game, games, seed, "random", limit) == expected
    for policy in ("best", "", "größer", "随机"):
        with pytest.raises(cc.SetupError, match="policy must be 'random' or 'greedy'"):
            roll(game, 1, 1, policy, 1)
    with pytest.raises(MemoryError):
        roll(game, 10**12, 1, "random", 1)
    with pytest.raises(AttributeError, match="has not been dealt"):
        ask(cc.Game.__new__(cc.Game))


def test_compiled_code_can_catch_an_error():
    @numba.njit
    def play_first_legal(game):
        for action in range(4663, -1, -1):
            try:
                game.play(action)
            except Exception:
                continue
            return action
        return -1

    game = played(5)
    highest = game.actions[-1]
    assert play_first_legal(game) == highest
    assert game == play(played(5), highest)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends itself a signal")
def test_ctrl_c_stops_a_rollout():
    roll(played(0), 1, 1, "net", 99)
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        roll(played(0), 10**6, 1, "net", 99)


def test_a_million_copies_leak_nothing():
    @numba.njit
    def churn(game, copies):
        total = 0
        for index in range(copies):
            copy = game.copy()
            copy.play(copy.actions[0])
            if index % 10 == 0:
                view = copy.view(0)
                total += len(view.sample(index).legal_actions()) + view.scores[0]
                total += len(copy.preview().sizes) + len(copy.outcomes(features=False).counts)
                total += copy.rollout(1, seed=index).lengths[0]
        return total

    game, process = played(50), psutil.Process()
    churn(game, 10_000)
    gc.collect()
    memory, references = process.memory_info().rss, sys.getrefcount(game)
    churn(game, 1_000_000)
    # The smallest allocation, lost in each tenth round, would come to 3 MB.
    assert process.memory_info().rss - memory < 2**20
    assert sys.getrefcount(game) == references


def test_passing_in_and_out_leaks_no_reference():
    game = played(5)
    before = sys.getrefcount(game)
    results = [weakref.ref(derive(game, 0, 0)[index]) for index in (0, 1, 3)]
    play(game, game.actions[0])
    assert [result() for result in results] == [None] * 3
    assert sys.getrefcount(game) == before


def test_an_array_outlives_the_rest_of_its_result():
    game = played(5)
    sizes = ask(game)[4].sizes
    for moves in range(20):
        ask(played(moves))
    assert (sizes == game.preview().sizes).all()


@pytest.mark.parametrize("option", ["parallel", "nogil"])
def test_threads_are_refused(option):
    def share(games):
        for index in numba.prange(8):
            play(games[0], index)

    game = played(0)
    with pytest.raises(numba.TypingError, match=f"{option}=True cannot hold a Game"):
        numba.njit(**{option: True})(share)((game,))
    with pytest.raises(numba.TypingError, match=f"{option}=True cannot hold a Game"):
        numba.njit(**{option: True})(lambda view: view.key())(view_of(game))
    assert game == played(0)


def test_functions_without_a_game_may_still_use_threads():
    assert numba.njit(nogil=True)(lambda number: number + 1)(1) == 2


GLOBAL = played(0)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda game: game.play(1.0), "move must be an integer, not float64"),
        (lambda game: game.play(True), "move must be an integer"),
        (lambda game: game.play("x0,0"), "move must be an integer"),
        (lambda game: game.actions[1:], "index must be an integer"),
        (lambda game: game.rollout(1, policy=1), "policy must be a name"),
        (lambda game: game.rollout(1, seed=0.5), "seed must be an integer or None"),
        (lambda game: game.outcomes(features=0), "features must be True or False"),
        (lambda game: game.view(0).play(0), "Unknown attribute 'play'"),
        (lambda game: game is game.copy(), "compare their keys"),
        (lambda game: GLOBAL.is_over, "pass it as an argument"),
    ],
)
def test_a_wrong_type_is_refused_when_it_compiles(function, words):
    with pytest.raises(numba.TypingError, match=words):
        numba.njit(function)(played(0))


@pytest.mark.long
def test_compiled_code_is_cached_until_the_table_changes(tmp_path):
    (tmp_path / "cached.py").write_text(
        "import numba, colorcore.adapters.numba\n"
        "@numba.njit(cache=True)\n"
        "def play(game, action): game.copy().play(action)\n"
    )
    code = """
        import sys
        import colorcore as cc
        sys.path.insert(0, sys.argv[1])
        version, *rest = cc._native.numba_table()
        cc._native.numba_table = lambda: (version + int(sys.argv[2]), *rest)
        from cached import play
        try:
            play(cc.Game(), -1)
        except cc.IllegalMoveError as error:
            print(error.reason, len(play.stats.cache_hits))
    """
    printed = [in_child(code, tmp_path, change).stdout for change in (0, 0, 1)]
    assert printed == [f"no_such_action {hits}\n" for hits in (0, 1, 0)]
