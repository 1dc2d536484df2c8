"""Reads a shard as the manual says to, and compares every row with the engine."""

import json

import numpy as np

import colorcore as cc

DTYPES = {
    **dict.fromkeys(["version", "offsets", "actions", "visits", "played"], np.int32),
    **dict.fromkeys(["scores", "player"], np.int32),
    **dict.fromkeys(["observations", "rewards", "policy", "value"], np.float32),
    "game": np.int64,
    "deal": np.uint64,
}


def load(path):
    with np.load(path) as archive:
        return dict(archive)


def check_shard(path):
    """The shard's games, by number."""
    run, shard = json.loads(path.with_name("run.json").read_text()), load(path)
    assert (run["format"], run["version"], shard["version"]) == ("colorcore-selfplay", 1, 1)
    later = set() if "fingerprint" in run else {"policy", "value"} - set(shard)
    assert {name: array.dtype for name, array in shard.items()} == {
        name: dtype for name, dtype in DTYPES.items() if name not in later
    }
    players, offsets, games = run["players"], shard["offsets"], {}
    assert (offsets[0], offsets[-1]) == (0, len(shard["visits"]))
    for row, number in enumerate(shard["game"]):
        if number not in games:
            games[number] = cc.Game(
                players, seed=shard["deal"][row], rules=cc.Rules(**run["rules"])
            )
        game, span = games[number], slice(offsets[row], offsets[row + 1])
        view = game.view(game.current_player)
        assert shard["player"][row] == view.player
        assert np.array_equal(shard["observations"][row], view.observation())
        assert list(shard["actions"][span]) == view.legal_actions()
        assert shard["visits"][span][view.legal_actions().index(shard["played"][row])] > 0
        game.play(shard["played"][row])
    for row, number in enumerate(shard["game"]):
        game = games[number]
        assert game.is_over
        seats = [(shard["player"][row] + step) % players for step in range(players)]
        assert list(shard["scores"][row]) == [game.scores[seat] for seat in seats]
        shares = np.isin(seats, game.winners) / len(game.winners)
        assert np.allclose(shard["rewards"][row], (shares * players - 1) / (players - 1), atol=1e-6)
    return games


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
