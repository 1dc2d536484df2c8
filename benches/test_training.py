"""Batches against the environments that people train on. Both sides run one loop."""

import gymnasium
import numpy as np
import pytest

import colorcore as cc
import colorcore.adapters.gymnasium
from benches import pgx_hex

SIZE = 1024
# About one game's length, so that every stage of play is in each round.
STEPS = 64


def staggered(size, threads=None):
    """A batch with games at every stage, as in a long run."""
    batch = cc.GameBatch(size, seed=1, threads=threads)
    for moves in range(STEPS):
        batch.step(batch.policy_actions(), where=np.arange(size) % STEPS > moves)
    return batch


def batch_steps(size, steps, *, reuse=False, small=False, threads=None):
    """Each step gives observations and masks, picks random actions and plays them.

    If `small`, the observations are `float16` and the masks packed.
    """
    batch = staggered(size, threads)
    seen = batch.observations().astype(np.float16 if small else np.float32) if reuse else None
    masks = batch.action_masks(packed=small) if reuse else None

    def work():
        for _ in range(steps):
            batch.observations(seen)
            batch.action_masks(masks, packed=small)
            batch.step(batch.policy_actions())
        return size * steps

    return work


@pytest.mark.parametrize("small", [False, True])
def test_batch_against_pgx_hex_on_one_core(race, one_core, small):
    def theirs():
        return one_core.submit(pgx_hex.play, SIZE, STEPS).result()

    ours = batch_steps(SIZE, STEPS, reuse=True, small=small, threads=1)
    arrays = "float16 and packed masks" if small else "float32 and dense masks"
    race(f"1,024 games on one core with {arrays}, against pgx's hex", ours, theirs, unit="steps")


def test_small_arrays_against_large_ones(race):
    ours, theirs = (
        batch_steps(SIZE, STEPS, reuse=True, small=small, threads=1) for small in (True, False)
    )
    race("float16 and packed masks, against float32 and dense ones", ours, theirs, unit="steps")


def test_batch_into_new_arrays_against_pgx_hex(race):
    ours, theirs = batch_steps(SIZE, STEPS), lambda: pgx_hex.play(SIZE, STEPS)
    race("1,024 games into new arrays on every core, against pgx's hex", ours, theirs, unit="steps")


def test_batch_on_two_threads_against_one(race):
    ours, theirs = (batch_steps(SIZE, 4 * STEPS, reuse=True, threads=threads) for threads in (2, 1))
    race("1,024 games, two threads against one", ours, theirs, unit="steps")


def test_batch_against_zeroing_its_arrays(race):
    """No step that writes every entry can be quicker than this."""
    batch = staggered(SIZE)
    arrays = [batch.observations().view(np.uint8), batch.action_masks().view(np.uint8)]

    def theirs():
        for array in arrays * STEPS:
            array.fill(0)
        return SIZE * STEPS

    ours = batch_steps(SIZE, STEPS, reuse=True, threads=1)
    race("1,024 games, against only zeroing their arrays", ours, theirs, unit="steps")


def test_batch_preview_against_a_python_loop(race):
    batch = staggered(SIZE)
    games = list(batch)

    def ours():
        return sum(len(batch.preview().actions) for _ in range(10))

    def theirs():
        return sum(len(game.preview().actions) for game in games * 10)

    race("a batch's preview, against one game's at a time", ours, theirs, unit="moves")


@pytest.mark.parametrize("size", [10_000, 100_000])
def test_a_larger_batch(race, size):
    """A ratio of 1 means that the time of a step grows as the batch does."""
    ours, theirs = (
        batch_steps(size, 200_000 // size, reuse=True),
        batch_steps(SIZE, 200, reuse=True),
    )
    race(f"{size:,} games with arrays, against 1,024", ours, theirs, unit="steps", rounds=7)


@pytest.mark.parametrize("size", [10_000, 100_000])
def test_a_larger_batch_without_arrays(race, size):
    def bare(size):
        batch, steps = staggered(size), 400_000 // size

        def work():
            for _ in range(steps):
                batch.step(batch.policy_actions())
            return size * steps

        return work

    title = f"{size:,} games, steps alone, against 1,024"
    race(title, bare(size), bare(SIZE), unit="steps", rounds=7)


def test_native_vector_env_against_the_generic_one(race):
    def steps(mode, count):
        envs = gymnasium.make_vec("colorcore/Campos-v0", 256, vectorization_mode=mode)
        _, info = envs.reset(seed=1)

        def work():
            nonlocal info
            for _ in range(count):
                *_, info = envs.step(info["action_mask"].argmax(1))
            return 256 * count

        return work

    race(
        "make_vec, against SyncVectorEnv",
        steps(None, 64),
        steps("sync", 16),
        unit="steps",
        rounds=7,
    )
