"""Change what a player cannot see, and nothing that they are given changes."""

import json
import pickle
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import colorcore as cc
from colorcore.reference import CARDS, TILES
from tests.games import advanced

DRAWS = [*TILES, *CARDS]


def disguised(game, viewer, chooser):
    """The same moves after another deal. It uses the record only, so trusts no view or sample."""
    record, players = json.loads(game.to_json()), game.players
    bag, deck = record["bag"], record["deck"]
    seen = {str(card) for card in game.cards(viewer) + game.played_cards}
    hidden = [place for place, card in enumerate(deck) if card not in seen]
    cards = [deck[place] for place in hidden]
    chooser.shuffle(cards)
    for place, card in zip(hidden, cards, strict=True):
        deck[place] = card
    drawn = len(bag) - len(game.bag_tiles)
    bag[drawn:] = chooser.sample(bag[drawn:], len(bag) - drawn)
    twin = cc.Game(players, rules=game.rules, bag=bag, deck=deck)
    for move in game.history:
        twin.play(move)
    return twin


@st.composite
def twins(draw, most_moves=79):
    """Two games, and a player who cannot tell them apart."""
    players, seed = draw(st.integers(2, 4)), draw(st.integers(0, 2**32))
    viewer, rules = draw(st.integers(0, players - 1)), draw(st.sampled_from(["slide", "edge"]))
    game = cc.Game(players, seed=seed, rules=cc.Rules(rules))
    # Hypothesis favours small numbers; every stage of a game should come up as often.
    advanced(game, Random(seed).randint(0, most_moves), seed)
    return game, disguised(game, viewer, Random(seed)), viewer


def assert_same(ours, theirs):
    np.testing.assert_equal(ours, theirs)


def test_the_disguise_changes_the_secrets_and_their_owner_sees_it():
    game = advanced(cc.Game(seed=1), 6)
    twin = disguised(game, 0, Random(1))
    assert json.loads(twin.to_json())["bag"] != json.loads(game.to_json())["bag"]
    assert twin.view(1) != game.view(1)
    assert not np.array_equal(twin.view(1).observation(), game.view(1).observation())


@given(twins())
def test_a_view_and_all_that_comes_from_it(pair):
    def everything(view):
        texts = str(view), repr(view), view.to_json(), view.to_svg(), pickle.dumps(view)
        found = [*texts, hash(view), view.key(), view.observation(), view.action_mask()]
        found += [vars(view.preview()), view.sample(1).to_json()]
        found += [view.why_illegal(card) for card in CARDS]
        found += [view.rollout(2, seed=1, policy=policy).scores for policy in ("random", "greedy")]
        if actions := view.legal_actions():
            found += [vars(view.evaluate(2, actions[-2:], seed=1))]
            found += [bot(1).choose(view) for bot in (cc.bots.RandomBot, cc.bots.GreedyBot)]
        return found

    *games, viewer = pair
    ours, theirs = (game.view(viewer) for game in games)
    assert ours == theirs
    assert_same(everything(ours), everything(theirs))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_rows_of_a_batch(players):
    batch, chooser = cc.GameBatch(2, players, seed=1), Random(1)
    for _ in range(70):
        for game, seen, mask in zip(batch, batch.observations(), batch.action_masks(), strict=True):
            view = disguised(game, game.current_player, chooser).view(game.current_player)
            assert_same((seen, mask), (view.observation(), view.action_mask()))
        batch.step(batch.policy_actions())


@settings(max_examples=40)
@given(twins(most_moves=45))
def test_pettingzoo(pair):
    pytest.importorskip("pettingzoo")
    from colorcore.adapters.pettingzoo import env

    def everything(game):
        table, agent = env(game.players, render_mode="ansi"), f"player_{viewer}"
        table.reset(options={"game": game})
        found = [table.observe(agent), table.infos[agent], table.view(agent).to_json()]
        return found + ([table.last(), table.render()] if table.agent_selection == agent else [])

    *games, viewer = pair
    assert_same(*map(everything, games))


class First:
    """An opponent that gives nothing away: its first legal action is never a card."""

    def choose(self, view):
        assert type(view) is cc.View
        return view.legal_actions()[0]


@settings(max_examples=40)
@given(twins(most_moves=45), st.sampled_from(["ansi"] * 7 + ["rgb_array"]))
def test_gymnasium(pair, mode):
    pytest.importorskip("gymnasium")
    pytest.importorskip("resvg_py")
    from colorcore.adapters.gymnasium import CamposEnv

    def everything(game):
        env = CamposEnv(game.players, seat=viewer, opponents=First(), render_mode=mode)
        found = [env.reset(seed=1, options={"game": game}), env.action_masks(), env.render()]
        return [*found, env.view().to_json(), env.step(4639)]

    game, twin, viewer = pair
    # The bots would draw on their way to the viewer's turn, so play to it and disguise afresh.
    while game.current_player != viewer and not game.is_over:
        game.play(game.legal_actions()[0])
    if not game.is_over:
        twin = disguised(game, viewer, Random(1))
        assert_same(everything(game), everything(twin))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_gymnasium_vector_environment(players):
    pytest.importorskip("gymnasium")
    from colorcore.adapters.gymnasium import CamposVectorEnv

    envs = CamposVectorEnv(1, players, seat=1, opponents=First(), render_mode="ansi")
    game, chooser = cc.GameBatch(1, players, seed=1)[0], Random(1)
    seen, info = envs.reset(seed=1)
    while True:
        while game.current_player != 1 and not game.is_over:
            game.play(game.legal_actions()[0])
        view = disguised(game, 1, chooser).view(1)
        assert_same((seen[0], envs.render()[0]), (view.observation(), str(view)))
        assert {key.lstrip("_") for key in info} == {"action_mask", "seat", "scores"}
        if game.is_over:
            break
        assert_same(info["action_mask"][0], view.action_mask())
        game.play(action := chooser.choice(game.legal_actions()))
        seen, *_, info = envs.step([action])


@settings(max_examples=20)
@given(twins())
def test_openspiel_at_every_node(pair):
    pyspiel = pytest.importorskip("pyspiel")
    import colorcore.adapters.openspiel  # noqa: F401

    def everything(game):
        record, found = json.loads(game.to_json()), []
        parameters = {"players": game.players, "removal": game.rules.removal}
        state = pyspiel.load_game("colorcore", parameters).new_initial_state()
        while state.is_chance_node() or record["moves"]:
            if not state.is_chance_node():
                action = state.view(state.current_player()).action_of(record["moves"].pop(0))
            else:
                pile = record["bag" if state.legal_actions()[0] < len(TILES) else "deck"]
                action = DRAWS.index(pile.pop(0))
            state.apply_action(action)
            found += [state.information_state_string(viewer), state.observation_string(viewer)]
            found += [np.array(state.observation_tensor(viewer)).tobytes()]
            found += [state.legal_actions(viewer), state.information_state_tensor(viewer)]
        return [*found, state.resample_from_infostate(viewer, Random(1).random).history()]

    *games, viewer = pair
    assert everything(games[0]) == everything(games[1])
