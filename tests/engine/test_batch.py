"""A batch is many games, row by row, whatever its size and threads."""

import copy
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor
from operator import methodcaller

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import colorcore as cc
from colorcore import _native
from colorcore.base import arrays
from tests.positions import NINE_TILES


def games(batch):
    return [batch[row] for row in range(len(batch))]


def advance(batch, steps, policy="random"):
    for _ in range(steps):
        batch.step(batch.policy_actions(policy))
    return batch


def first_actions(batch):
    ids, offsets = batch.legal_actions()
    return ids[offsets[:-1]]


@pytest.mark.parametrize(
    ("players", "rules"), [(2, None), (3, cc.Rules("edge")), (4, None), (4, NINE_TILES)]
)
def test_each_row_is_a_game(players, rules):
    batch = cc.GameBatch(6, players, seed=3, rules=rules)
    twins, ends = games(batch), 0
    for _ in range(140):
        seen, masks, movers = batch.observations(), batch.action_masks(), batch.current_players
        (ids, offsets), preview = batch.legal_actions(), batch.preview()
        assert_array_equal(preview.actions, ids)
        assert_array_equal(preview.offsets, offsets)
        actions = batch.policy_actions()
        step = batch.step(actions)
        for row, game in enumerate(twins):
            part = slice(offsets[row], offsets[row + 1])
            assert movers[row] == game.current_player
            assert np.array_equal(seen[row], game.view(game.current_player).observation())
            assert np.array_equal(masks[row], game.action_mask())
            assert ids[part].tolist() == game.legal_actions()
            assert np.array_equal(preview.sizes[part], game.preview().sizes)
            assert np.array_equal(preview.points[part], game.preview().points)
            game.play(actions[row])
            assert (step.done[row], tuple(step.scores[row])) == (game.is_over, game.scores)
            if game.is_over:
                shares = np.isin(range(players), game.winners) / len(game.winners)
                assert_allclose(
                    step.rewards[row], (players * shares - 1) / (players - 1), atol=1e-6
                )
                # The new deal is there at once, and has not moved.
                twins[row], ends = batch[row], ends + 1
                assert (twins[row].history, twins[row].rules) == ((), game.rules)
            else:
                assert not step.rewards[row].any()
                assert batch[row] == game
    assert ends >= 6


def test_a_shared_win_is_split():
    batch, found = cc.GameBatch(200, 4, seed=1, rules=NINE_TILES), set()
    for _ in range(12):
        step = batch.step(batch.policy_actions())
        found |= {tuple(sorted(np.rint(9 * row))) for row in step.rewards[step.done]}
    assert found >= {(-3, -3, -3, 9), (-3, -3, 3, 3), (0, 0, 0, 0)}


def test_deals_depend_on_the_seed_and_the_row_alone():
    small, large = cc.GameBatch(3, seed=5), cc.GameBatch(700, seed=5, threads=3)
    assert games(small) == games(large)[:3]
    assert len({game.to_json() for game in games(large)}) == 700
    assert small[1] not in games(cc.GameBatch(3, seed=6))
    # Neither how a game ended nor what other rows did has a bearing on the next deal.
    small.reset()
    playing = np.ones(700, bool)
    while playing.any():
        playing &= ~large.step(large.policy_actions(), where=playing).done
    assert games(small) == games(large)[:3] != games(cc.GameBatch(3, seed=5))


def test_what_a_seed_deals_is_pinned():
    batch = cc.GameBatch(2, seed=7)
    first = batch[1]
    batch.reset()
    hands = [" ".join(map(str, game.cards(0) + game.tiles(0))) for game in (first, batch[1])]
    assert hands == [
        "R>B:Y G>R:B G>B:R B>R:Y Y>R:G RRG RYY",
        "G>B:R G>Y:R G>Y:B B>G:R Y>G:R RBG GGY",
    ]


def test_no_seed_is_a_fresh_one():
    assert cc.GameBatch(1)[0] != cc.GameBatch(1)[0]


def test_threads_change_nothing():
    one, many = (cc.GameBatch(2100, seed=2, threads=threads) for threads in (1, 4))
    for count in range(70):
        policy = "random" if count % 10 else "greedy"
        ours, theirs = (batch.step(batch.policy_actions(policy)) for batch in (one, many))
        assert_array_equal(ours.rewards, theirs.rewards)
    assert games(one) == games(many)
    assert np.array_equal(one.observations(), many.observations())
    assert np.array_equal(one.action_masks(), many.action_masks())
    assert np.array_equal(one.preview().sizes, many.preview().sizes)


def test_where_picks_the_rows_and_other_actions_are_ignored():
    batch = advance(cc.GameBatch(4, seed=1), 40, "greedy")
    before, where = games(batch), np.array([True, False, False, True])
    step = batch.step(np.where(where, first_actions(batch), -1), where=where)
    assert [game != old for game, old in zip(games(batch), before, strict=True)] == list(where)
    assert tuple(step.scores[1]) == before[1].scores != (0, 0)
    batch.reset([False, True, False, False])
    assert [len(game.history) for game in games(batch)] == [41, 0, 40, 41]


def test_a_row_is_a_copy():
    batch = cc.GameBatch(3, seed=1)
    game = batch[np.int8(-1)]
    game.play(game.legal_actions()[0])
    game.undo()
    assert game == batch[2]
    game.play(game.legal_actions()[0])
    assert batch[2].history == ()
    assert list(batch) == games(batch)
    for row in (3, -4, 10**30):
        with pytest.raises(IndexError, match="no row"):
            batch[row]
    with pytest.raises(TypeError, match="integer"):
        batch[:2]


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_copy_in_mid_game_goes_on_alike(clone):
    batch = advance(cc.GameBatch(5, 3, rules=cc.Rules("edge", ["RGB", "RRY"] * 9)), 50)
    twin, before = clone(batch), games(batch)
    advance(batch, 90)
    assert games(twin) == before
    assert games(advance(twin, 90)) == games(batch)


def test_returned_arrays_are_never_overwritten():
    batch = cc.GameBatch(3, seed=1)

    def everything():
        results = vars(batch.preview()), vars(batch.step(batch.policy_actions()))
        plain = batch.observations(), batch.action_masks(), batch.current_players
        rest = *batch.legal_actions(), batch.policy_actions()
        return [*plain, *rest, *(array for result in results for array in result.values())]

    earlier = everything()
    kept = copy.deepcopy(earlier)
    for _ in range(70):
        everything()
    assert all(map(np.array_equal, earlier, kept))


def test_python_threads_can_share_a_batch():
    batch = cc.GameBatch(300, seed=1)

    def read():
        for _ in range(30):
            ids, offsets = batch.legal_actions()
            assert (np.delete(np.diff(ids), offsets[1:-1] - 1) > 0).all()
            assert batch.observations()[:, 38, 21].all()
            assert len(pickle.loads(pickle.dumps(batch))) == 300

    with ThreadPoolExecutor(3) as pool:
        for job in [pool.submit(advance, batch, 100), pool.submit(read), pool.submit(read)]:
            job.result()
    assert games(batch) == games(advance(cc.GameBatch(300, seed=1), 100))


def _advance_and_send(batch, pipe):
    pipe.send(advance(batch, 3, "greedy")[-1])


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_threaded_batch_works_in_a_child_process():
    method = "fork" if "fork" in multiprocessing.get_all_start_methods() else "spawn"
    context = multiprocessing.get_context(method)
    batch = advance(cc.GameBatch(2100, seed=1, threads=2), 2, "greedy")
    ours, theirs = context.Pipe()
    child = context.Process(target=_advance_and_send, args=(batch, theirs), daemon=True)
    child.start()
    assert ours.poll(60)
    assert ours.recv() == advance(batch, 3, "greedy")[-1]
    child.join()


@pytest.mark.parametrize(
    "form",
    [
        lambda ids: ids.tolist(),
        tuple,
        *(methodcaller("astype", kind) for kind in (*"bBhHiIQ", ">i4")),
        lambda ids: np.repeat(ids, 3)[::3],
        lambda ids: ids[::-1].copy()[::-1],
        lambda ids: np.frombuffer(b"\0" + ids.tobytes(), np.int64, offset=1),
    ],
)
def test_actions_come_in_any_integer_form(form):
    batch, twin, ids = cc.GameBatch(3, seed=1), cc.GameBatch(3, seed=1), np.array([0, 7, 122])
    batch.step(form(ids))
    twin.step(ids)
    assert games(batch) == games(twin)


@pytest.mark.parametrize(
    ("actions", "where", "error", "message"),
    [
        ([0, 0], None, cc.SetupError, r"shape \(3,\), not \(2,\)"),
        (range(2**70), None, cc.SetupError, "shape"),
        ([0, 0, 0], range(2**40), cc.SetupError, "shape"),
        ([], None, cc.SetupError, "shape"),
        (np.zeros((3, 1), int), None, cc.SetupError, "shape"),
        ([0, [0], 0], None, cc.SetupError, "flat"),
        (0, None, TypeError, "a list or an array"),
        (None, None, TypeError, "a list or an array"),
        ("000", None, TypeError, "a list or an array"),
        (np.zeros(3), None, TypeError, "integers, not float64"),
        (np.zeros(3, bool), None, TypeError, "integers, not bool"),
        ([0, 0, 0.0], None, TypeError, "integer, not float"),
        ([0, 0, True], None, TypeError, "integer, not bool"),
        ([0, 0, None], None, TypeError, "integer, not NoneType"),
        ([0, 0, "x0,0"], None, TypeError, "integer"),
        ([0, 0, 4608], None, cc.IllegalMoveError, "row 2"),
        ([0, 4640, 0], None, cc.IllegalMoveError, "row 1"),
        *(
            ([0, 0, action], None, cc.IllegalMoveError, "row 2")
            for action in (-1, 4664, 2**16, 2**32, 2**63, 2**64, -(2**70))
        ),
        (np.array([0, 0, 2**63], np.uint64), None, cc.IllegalMoveError, "row 2"),
        ([0, 0, 0], [True], cc.SetupError, "where must have the shape"),
        ([0, 0, 0], [0, 1, 2], TypeError, "where must be booleans"),
    ],
)
def test_a_bad_step_moves_no_game(actions, where, error, message):
    batch = cc.GameBatch(3, seed=1)
    with pytest.raises(error, match=message):
        batch.step(actions, where=where)
    assert games(batch) == games(cc.GameBatch(3, seed=1))


def test_an_illegal_last_row_moves_no_game_of_a_threaded_batch():
    batch = cc.GameBatch(2100, seed=1, threads=2)
    with pytest.raises(cc.IllegalMoveError, match="row 2099") as caught:
        batch.step([0] * 2099 + [4608])
    assert caught.value.reason == "wrong_phase"
    assert not any(game.history for game in games(batch))


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize("method", ["observations", "action_masks"])
@pytest.mark.parametrize(
    ("spoil", "error", "message"),
    [
        (read_only, cc.SetupError, "read-only"),
        (lambda out: out[:2], cc.SetupError, "shape"),
        (np.ravel, cc.SetupError, "shape"),
        (np.asfortranarray, cc.SetupError, "C order"),
        (lambda out: np.repeat(out, 2, 0)[::2], cc.SetupError, "contiguous"),
        (lambda out: out[::-1], cc.SetupError, "contiguous"),
        (lambda out: out.astype(np.float64), TypeError, "dtype"),
        (lambda out: out.astype(">f4"), TypeError, "dtype"),
        (lambda out: out.tolist(), TypeError, "NumPy array"),
    ],
)
def test_a_bad_out_is_refused_and_untouched(method, spoil, error, message):
    fill = getattr(cc.GameBatch(3, seed=1), method)
    out = spoil(np.ones_like(fill()))
    with pytest.raises(error, match=message):
        fill(out)
    assert np.all(np.equal(out, 1))


@pytest.mark.parametrize("method", ["observations", "action_masks"])
def test_out_may_be_a_row_of_a_larger_buffer(method):
    fill = getattr(cc.GameBatch(3, seed=1), method)
    buffer = np.ones_like(np.stack([fill()] * 3))
    out = buffer[1]
    assert fill(out=out) is out
    assert_array_equal(out, fill())
    assert (buffer[::2] == 1).all()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: cc.GameBatch(0), cc.SetupError, "size"),
        (lambda: cc.GameBatch(2.0), TypeError, "size"),
        (lambda: cc.GameBatch(10**30), cc.SetupError, "size"),
        (lambda: cc.GameBatch(10**12), cc.SetupError, "memory"),
        (lambda: cc.GameBatch(1, 5), cc.SetupError, "players"),
        (lambda: cc.GameBatch(1, seed=-1), cc.SetupError, "seed"),
        (lambda: cc.GameBatch(1, threads=0), cc.SetupError, "threads"),
        (lambda: cc.GameBatch(1, rules="edge"), TypeError, "rules"),
        (lambda: cc.GameBatch(1, 4, rules=cc.Rules(tiles=["RGB"] * 8)), cc.SetupError, "tiles"),
        (lambda: cc.GameBatch(1).policy_actions("best"), cc.SetupError, "policy"),
        (lambda: cc.GameBatch(2).reset([True]), cc.SetupError, "where"),
        (lambda: cc.GameBatch(2).reset([0, 1]), TypeError, "where"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_size_beyond_memory_is_refused_where_free_memory_is_unknown(monkeypatch):
    monkeypatch.setattr(arrays, "check_memory", lambda what, size: None)
    with pytest.raises(cc.SetupError, match="memory"):
        cc.GameBatch(10**12)


def test_a_result_beyond_memory_is_refused(monkeypatch):
    batch = cc.GameBatch(70_000, seed=1)
    reports = {"meminfo": 2**40, "memory.max": 2**33, "memory.stat": 2**33 - 2**27}
    reports |= {"limits": 2**40, "status": 0}
    monkeypatch.setattr(arrays, "_reported", lambda path, *_: reports[path.rpartition("/")[2]])
    for call in (batch.observations, batch.action_masks):
        with pytest.raises(cc.SetupError, match=r"only 0\.1 GB of memory"):
            call()


def test_a_game_takes_two_kilobytes_at_most():
    assert _native.Batch.GAME_BYTES <= 2048
