"""What running a match costs beyond the bots' own thought, in time and in memory; and self-play."""

import random
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import colorcore as cc

GAMES = 12


class Thinker:
    """Keeps its core busy for 1 ms. It is copied for each game as any user's bot is."""

    def __init__(self):
        self.dice = random.Random()

    def choose(self, view):
        end = time.perf_counter() + 0.001
        action = self.dice.choice(view.actions)
        while time.perf_counter() < end:
            pass
        return action


def thought_alone():
    bot, view = Thinker(), cc.Game(seed=1).view(0)
    for _ in range(64 * GAMES):
        bot.choose(view)
    return 64 * GAMES


@pytest.mark.parametrize("extras", [(), ("path", "sprt"), ("path", "sprt", "move_seconds")])
def test_the_arena_against_thought_alone(race, tmp_path_factory, extras):
    def play(**more):
        return cc.arena([Thinker(), Thinker()], GAMES, seed=1, **more)

    moves = sum(len(cc.Game.from_json(text).history) for text in play(records=True).records)

    def ours():
        offer = {"path": tmp_path_factory.mktemp("run"), "sprt": (0, 1), "move_seconds": 60}
        play(executor=worker, workers=1, **{name: offer[name] for name in extras})
        return moves

    title = f"an arena on one worker, with {', '.join(extras) or 'no extras'}, against 1 ms a move"
    with ThreadPoolExecutor(1) as worker:
        race(title, ours, thought_alone, unit="moves", rounds=3)


def peak(play, games):
    tracemalloc.start()
    play(games)
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return most


@pytest.mark.parametrize(("kind", "games"), [("arena", 2048), ("selfplay", 64)])
def test_memory_for_each_further_game(benchmark, capsys, tmp_path_factory, kind, games):
    def play(games):
        bot, path = cc.bots.RandomBot(), tmp_path_factory.mktemp("run")
        getattr(cc, kind)(bot if kind == "selfplay" else [bot] * 2, games, path=path, workers=1)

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
