"""NetBot, the policy "net", and files of weights."""

import pickle
from functools import partial
from pathlib import Path

import pytest

import colorcore as cc
from colorcore.bots import GreedyBot, NetBot, SearchBot

SHIPPED = Path(__file__).parents[2] / "rust" / "core" / "src" / "net" / "shipped.net"


def moves(bot, players=2):
    game = cc.Game(players, seed=3)
    while not game.is_over:
        game.play(bot.choose(game.view(game.current_player)))
    return game.history


def test_it_beats_a_greedy_bot():
    assert cc.arena([NetBot(), GreedyBot()], 120, seed=1, workers=1).win_rates[0] > 0.7


@pytest.mark.parametrize(("players", "least"), [(3, 0.5), (4, 0.35)])
def test_it_beats_several_greedy_players(players, least):
    """The bars are close to the true rates, so this takes more games than an arena has time for."""
    wins = 0
    for seat in range(players):
        policies = ["net" if other == seat else "greedy" for other in range(players)]
        deals = cc.GameBatch(1500, players=players, seed=seat)
        wins += cc.rollouts(deals, 1, seed=1, policy=policies).win_rates[:, seat].mean()
    assert wins / players > least


def test_a_file_plays_as_the_shipped_network_and_is_not_needed_again(tmp_path):
    path = tmp_path / "mine.net"
    path.write_bytes(SHIPPED.read_bytes())
    bot = NetBot(1, weights=path)
    path.unlink()
    copy = pickle.loads(pickle.dumps(bot))
    assert copy.identity() == bot.identity() != NetBot().identity()
    assert moves(copy) == moves(bot.for_game(1)) == moves(NetBot(1))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda whole: b"", "is not a colorcore network"),
        (lambda whole: whole[:-5], "is damaged: it has"),
        (lambda whole: whole[:-1] + bytes([whole[-1] ^ 1]), "checksum"),
        (lambda whole: whole[:16] + b"\x09" + whole[17:], "version 9"),
    ],
)
def test_a_wrong_file_is_refused_by_name(tmp_path, damage, cause):
    path = tmp_path / "mine.net"
    path.write_bytes(damage(SHIPPED.read_bytes()))
    with pytest.raises(cc.SetupError, match=f"mine.net.*{cause}"):
        NetBot(weights=path)


def test_both_bots_play_by_the_weights_that_they_are_given(tmp_path):
    """The other network is all zeros."""
    whole, checksum = SHIPPED.read_bytes(), 0
    for _ in range((len(whole) - 32) // 8):
        checksum = (checksum + 0x9E3779B97F4A7C15) % 2**64
        for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)]:
            checksum = (checksum ^ checksum >> shift) * factor % 2**64
    path = tmp_path / "zeros.net"
    path.write_bytes((whole[:24] + checksum.to_bytes(8, "little")).ljust(len(whole), b"\0"))
    for make in (partial(NetBot, 1), partial(SearchBot, simulations=5, seed=1)):
        assert moves(make(weights=path)) != moves(make()) == moves(make(weights=SHIPPED))
        assert f"weights=<{checksum:016x}>" in repr(make(weights=path))
    with pytest.raises(cc.SetupError, match="weights"):
        SearchBot(guide=print, weights=path)


def test_weights_must_name_a_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        NetBot(weights=tmp_path / "none.net")
    with pytest.raises(TypeError, match="weights"):
        NetBot(weights=3)


def test_it_is_a_policy_of_rollouts_and_batches():
    game = cc.Game(seed=1)
    one, two = (game.rollout(6, policy="net", seed=1, threads=n).scores for n in (1, 2))
    assert (one == two).all()
    assert one.mean() > game.rollout(100, seed=1).scores.mean() + 15
    batch = cc.GameBatch(4, seed=1)
    assert any([batch.step(batch.policy_actions("net")).done.any() for _ in range(80)])  # noqa: C419


def test_every_processor_makes_the_same_moves():
    """A change to the network or to the search may change these numbers; a processor may not."""
    bots, game = [NetBot(1), SearchBot(simulations=100, seed=1)], cc.Game(seed=1)
    ids = []
    while not game.is_over:
        ids.append(bots[game.current_player].choose(game.view(game.current_player)))
        game.play(ids[-1])
    assert (list(game.scores), sum(ids)) == ([74, 89], 254718)


def test_it_is_an_opponent_in_gymnasium():
    gymnasium = pytest.importorskip("gymnasium")
    pytest.importorskip("colorcore.adapters.gymnasium")
    for opponent in ("net", NetBot(weights=SHIPPED)):
        env = gymnasium.make("colorcore/Campos-v0", opponents=opponent)
        _, info = env.reset(seed=1)
        done = False
        while not done:
            _, reward, done, _, info = env.step(int(info["action_mask"].argmax()))
        assert reward == -1
