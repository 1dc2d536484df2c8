"""Prints, as JSON, what the installed colorcore makes of fixed seeds. Every build must agree."""

import hashlib
import json
import pickle

import numpy as np

import colorcore as cc


def digest(*arrays):
    # Rates are rounded: their last bits are not a promise.
    lists = [np.round(np.asarray(array, dtype=float), 6).tolist() for array in arrays]
    return hashlib.sha256(json.dumps(lists).encode()).hexdigest()


def rollouts(players, rules, policy):
    result = cc.Game(players, seed=7, rules=rules).rollout(100, seed=1, policy=policy, threads=2)
    return digest(result.scores, result.lengths, result.win_rates)


def batch(players, rules, policy):
    """Long enough for every game to end and be dealt anew."""
    games, seen = cc.GameBatch(4, players, seed=3, rules=rules), []
    observations = np.empty((4, *cc.OBSERVATION_SHAPE), dtype=np.float32)
    for _ in range(80):
        preview = games.preview()
        seen += [games.observations(observations).sum(axis=1), *games.action_masks().nonzero()]
        step = games.step(games.policy_actions(policy).astype(np.int32))
        seen += [preview.sizes, preview.points, step.rewards, step.scores, step.done]
    return digest(*seen)


def bots(players, rules):
    game, bot, seen = cc.Game(players, seed=5, rules=rules), cc.bots.GreedyBot(seed=2), []
    while not game.is_over:
        view = game.view(game.current_player)
        seen.append(view.evaluate(2, view.legal_actions()[:2], seed=4).mean_scores)
        game.play(bot.choose(view))
    return [pickle.loads(pickle.dumps(game)).to_json(), digest(*seen)]


def network(players, rules):
    """A few looks only, since an unoptimised build runs this too."""
    game, bot = cc.Game(players, seed=5, rules=rules), cc.bots.NetBot(seed=2)
    search, seen = cc.bots.SearchBot(simulations=24, seed=6, threads=2), []
    while not game.is_over:
        view = game.view(game.current_player)
        if len(game.history) in (10, 40):
            found = search.analyze(view)
            seen += [found.visits, found.values, found.policy, view.outcomes().features]
            seen.append(view.rollout(2, seed=1, policy="net").scores)
        game.play(bot.choose(view))
    choices = cc.GameBatch(4, players, seed=3, rules=rules).policy_actions("net")
    return [game.to_json(), digest(*seen, choices)]


def results():
    for players, removal in [(2, "slide"), (3, "edge"), (4, "slide")]:
        rules = cc.Rules(removal)
        for policy in ("random", "greedy"):
            yield f"{policy} rollouts, {players} players", rollouts(players, rules, policy)
            yield f"{policy} batch, {players} players", batch(players, rules, policy)
        yield f"bots, {players} players", bots(players, rules)
        yield f"network, {players} players", network(players, rules)


if __name__ == "__main__":
    print(json.dumps(dict(results())))
