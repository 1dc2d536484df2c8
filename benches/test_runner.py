"""What running a match costs beyond the bots' own thought, in time and in memory; and self-play."""

import random
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import colorcore as cc

GAMES = 24


class Thinker:
    """Keeps its core busy for 1 ms. It is copied for each game as any user's bot is."""

    # The seconds that its copies in this process have thought.
    thought = 0.0

    def __init__(self):
        self.dice = random.Random()

    def choose(self, view):
        start = time.process_time()
        action = self.dice.choice(view.actions)
        while (now := time.process_time()) < start + 0.001:
            pass
        type(self).thought += now - start
        return action


def clocks():
    """This process's processor time, and how much of it was thought."""
    return np.array([time.process_time(), Thinker.thought])


@pytest.mark.parametrize("extras", [(), ("path", "sprt"), ("move_seconds",)])
@pytest.mark.parametrize("where", ["here", "in a worker"])
def test_the_runners_cost(benchmark, capsys, tmp_path, where, extras):
    """All the processor time that is not thought, in this process and in the worker."""
    offer = {"path": tmp_path, "sprt": (0, 1), "move_seconds": 60}
    pool = ThreadPoolExecutor(1) if where == "here" else ProcessPoolExecutor(1)

    def spent():
        return clocks() + (0 if where == "here" else pool.submit(clocks).result())

    with pool:
        play = partial(cc.arena, [Thinker(), Thinker()], seed=1, executor=pool)
        play(2)
        before = spent()
        benchmark.pedantic(play, (GAMES,), {name: offer[name] for name in extras}, rounds=1)
        total, thought = spent() - before
    benchmark.extra_info.update(cost=(cost := total / thought - 1))
    with capsys.disabled():
        print(f"\nan arena {where}, with {' and '.join(extras) or 'no extras'}, adds {cost:.1%}")


def peak(play, games):
    tracemalloc.start()
    play(games)
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return most


@pytest.mark.parametrize(("kind", "games"), [("arena", 2048), ("selfplay", 64)])
def test_memory_for_each_further_game(benchmark, capsys, tmp_path_factory, kind, games):
    def play(games):
        bot = cc.bots.RandomBot()
        if kind == "selfplay":
            cc.selfplay(bot, games, tmp_path_factory.mktemp("run"), workers=1)
        else:
            # Without a folder: reading its settings takes a buffer that would hide the rest.
            cc.arena([bot, bot], games, workers=1)

    play(2)
    few = peak(play, games)
    many = benchmark.pedantic(peak, (play, 4 * games), rounds=1)
    each = (many - few) / (3 * games)
    benchmark.extra_info.update(peak=few, bytes_a_game=each)
    with capsys.disabled():
        print(f"\n{kind}: a peak of {few:,} bytes, and {each:,.0f} more for each further game")


def test_leaves_in_a_call_with_256_games_in_step(benchmark, capsys, tmp_path):
    calls = []

    def guide(leaves):
        calls.append(len(leaves))
        return leaves.points / 4, np.zeros((len(leaves), 2))

    bot = cc.bots.SearchBot(simulations=16, guide=guide, root_noise=1)
    means = {"seed": 1, "parallel_games": 256, "workers": 1}
    benchmark.pedantic(cc.selfplay, (bot, 256, tmp_path), means, rounds=1)
    benchmark.extra_info.update(mean_leaves=np.mean(calls))
    with capsys.disabled():
        print(f"\nleaves in a call: a mean of {np.mean(calls):.0f}, median {np.median(calls):.0f}")


@pytest.mark.parametrize("kept", [False, True])
def test_a_dataset_against_the_training_that_it_feeds(race, tmp_path, kept):
    torch = pytest.importorskip("torch")
    torch.set_num_threads(1)
    cc.selfplay(cc.bots.GreedyBot(), 64, tmp_path, seed=1)
    dataset, nn = cc.Dataset(tmp_path, seed=1), torch.nn
    batches = list(torch.utils.data.DataLoader(dataset, batch_size=None))
    layers = nn.Linear(cc.NUM_FEATURES, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU()
    network = nn.Sequential(*layers, nn.Linear(64, 1))
    optimizer = torch.optim.Adam(network.parameters())

    def serve():
        return sum(len(batch["mask"]) for batch in (dataset if kept else cc.Dataset(tmp_path)))

    def train():
        for batch in batches:
            logits = network(batch["features"])[..., 0].masked_fill(~batch["mask"], -1e9)
            optimizer.zero_grad()
            nn.functional.cross_entropy(logits, batch["policy"]).backward()
            optimizer.step()
        return dataset.rows

    title = f"a Dataset's {'later' if kept else 'first'} pass, against training 64-64-64-1"
    race(title, serve, train, unit="rows", rounds=5)
