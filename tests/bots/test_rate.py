"""`SearchBot.rate`."""

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import SearchBot
from tests.games import BOX, assorted, copies, dismantling, played, played_greedily, view_of
from tests.profiles import long

GAMES = {name: game for name, game in assorted().items() if not game.is_over}


def rate(game, actions=None, simulations=60, seed=1, **settings):
    return SearchBot(simulations=simulations, seed=seed, **settings).rate(view_of(game), actions)


def columns(rating):
    return np.array([rating.actions, rating.win_chances, rating.margins, rating.errors])


def endgame(seed, tiles):
    game = played_greedily(40, seed)
    while game.phase == "build" or len(game.board.placements) > tiles:
        game.play(cc.bots.GreedyBot(seed).choose(view_of(game)))
    return game


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_legal_move_can_be_rated_on_any_budget(game):
    rating = rate(game, game.legal_moves(), simulations=1)
    assert rating.actions.tolist() == game.legal_actions()
    assert rating.samples == 2
    assert np.isfinite(columns(rating)).all()
    assert ((rating.win_chances >= 0) & (rating.win_chances <= 1)).all()


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_best_few_come_best_first(game):
    rating = rate(game)
    assert 1 <= len(set(rating.actions)) == len(rating.actions) <= 5
    assert rating.margins.tolist() == sorted(rating.margins, reverse=True)
    assert rating.gap_errors[0] == 0 or rating.margins[0] == rating.margins[1]


def test_actions_keep_their_order_and_share_the_budget():
    game = played(9)
    first, second = game.legal_actions()[:2]
    rating = rate(game, [second, str(game.move_of(first)), game.move_of(second)])
    assert rating.samples == 30
    assert (columns(rating) == columns(rate(game, [first, second]))[:, [1, 0, 1]]).all()
    assert columns(rate(game, [])).shape == (4, 0)


@pytest.mark.parametrize("game", [played(9, 3), endgame(1, 7)])
def test_a_rating_depends_on_the_seed_and_not_on_the_threads(game):
    assert np.array_equal(columns(rate(game)), columns(rate(game, threads=3)))
    assert not np.array_equal(columns(rate(game)), columns(rate(game, seed=2)))


@pytest.mark.parametrize("moves", [20, 45])
def test_the_errors_are_the_spread_over_seeds(moves):
    game = played_greedily(moves)
    actions = game.legal_actions()[:2]
    ratings = [rate(game, actions, 80, seed) for seed in range(40)]
    margins = np.array([rating.margins for rating in ratings])
    error = np.mean([rating.errors[0] for rating in ratings])
    gap_error = np.mean([rating.gap_errors.max() for rating in ratings])
    assert margins[:, 0].std() == pytest.approx(error, rel=0.35)
    assert np.diff(margins).std() == pytest.approx(gap_error, rel=0.35)
    assert gap_error < error * 2**0.5


def test_with_nothing_hidden_a_small_endgame_is_exact():
    game = dismantling(endgame(2, 6).board.placements, cards=[["R>G:B", "G>R:Y", "B>Y:R"], []])
    rating, wanted = rate(game, game.legal_actions()), []
    for action in game.legal_actions():
        after = game.copy()
        after.play(action)
        wanted.append(cc.solve(after).margin)
    assert rating.margins.tolist() == wanted
    assert rating.win_chances.tolist() == [(np.sign(margin) + 1) / 2 for margin in wanted]
    assert not rating.errors.any()


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(("score", "chance"), [(100, 1), (0, 0)])
def test_a_game_that_is_decided_in_every_world_has_a_chance_of_1_or_0(players, score, chance):
    others = range(players - 1)
    game = dismantling(
        tiles=[[]] * players,
        cards=[["R>G:B"], *(2 for _ in others)],
        scores=[score, *(50 for _ in others)],
    )
    assert set(rate(game).win_chances) == {chance}


def test_a_lead_of_a_point_is_certain_against_an_empty_hand():
    board = endgame(2, 30).board.placements
    assert set(rate(dismantling(board, cards=[[], []], scores=[6, 5])).win_chances) == {1}
    assert set(rate(dismantling(board, cards=[[], []], scores=[5, 5])).win_chances) == {0.5}
    assert max(rate(dismantling(board, cards=[[], 1], scores=[6, 5])).win_chances) < 1


def test_win_chances_come_true():
    """Roughly, on few games: benches/reviews.py measures it."""
    chances, wins = [], []
    for seed in range(150):
        game, bot = cc.Game(seed=seed), cc.bots.GreedyBot(seed)
        while not game.is_over:
            action = bot.choose(view_of(game))
            if len(game.history) == 20 + seed % 30:
                mover = game.current_player
                chances.append(rate(game, [action], 12).win_chances[0])
            game.play(action)
        wins.append((mover in game.winners) / len(game.winners))
    chances, wins = np.array(chances), np.array(wins)
    for half in (chances < 0.5, chances >= 0.5):
        assert chances[half].mean() == pytest.approx(wins[half].mean(), abs=0.13)
    assert np.mean((chances - wins) ** 2) < 0.22


MIXES = {
    "small": BOX[::7],
    "medium": BOX[:24:2],
    "large": ([tile for tile in sorted({*BOX}) if len({*tile}) == 2] * 3)[:32],
    "lopsided": ["RRG", "RRB", "RRY", "RGB"] * 8,
}


@pytest.mark.parametrize("bot", [cc.bots.NetBot, cc.bots.GreedyBot])
@pytest.mark.parametrize("mix", ["small", *map(long, ["medium", "large", "lopsided"])])
def test_win_chances_come_true_in_each_fifth_with_another_mix(mix, bot):
    """Within 5 points, beyond what so few games leave to luck."""
    rules, rows = cc.Rules(tiles=MIXES[mix]), []
    policy = "net" if bot is cc.bots.NetBot else "greedy"
    for seed in range(300):
        game, player = cc.Game(seed=seed, rules=rules), bot(seed)
        for _ in range(seed % len(rules.tiles) * 3 // 2):
            if not game.is_over:
                game.play(player.choose(view_of(game)))
        if not game.is_over:
            mover, action = game.current_player, player.choose(view_of(game))
            chance = rate(game, [action], 32, seed).win_chances[0]
            game.play(action)
            rows.append((chance, game.rollout(4, seed=seed, policy=policy).win_rates[mover]))
    chances, wins = np.transpose(rows)
    fifths = np.minimum(chances * 5 // 1, 4)
    misses = [(wins - chances)[fifths == fifth] for fifth in range(5)]
    assert min(len(misses[0]), len(misses[4])) > 20
    for miss in (miss for miss in misses if len(miss) > 20):
        assert abs(miss.mean()) < 0.05 + 2 * miss.std() / len(miss) ** 0.5


def test_a_guided_bot_rates_what_its_guide_finds():
    def guide(leaves):
        return 60.0 * (leaves.actions == leaves.actions[-1]), np.zeros((len(leaves), 2))

    game = played(4)
    assert game.outcomes().actions[-1] in rate(game, guide=guide).actions


def valuing(value, players=2):
    """A guide that plays the last outcome, and gives each leaf's mover `value(leaves)`."""

    def guide(leaves):
        values = np.zeros((len(leaves), players))
        values[:, 0] = value(leaves)
        return leaves.actions / 4664, values

    return guide


@pytest.mark.parametrize("moves", [4, 5])
@pytest.mark.parametrize(
    ("players", "reward", "chance"), [(2, 0.5, 0.75), (2, -1, 0), (4, 0, 0.25)]
)
def test_a_guided_bots_win_chances_are_its_guides(moves, players, reward, chance):
    game, guide = played(moves, players), valuing(lambda _: reward, players)
    assert set(rate(game, game.legal_actions()[:3], 6, guide=guide).win_chances) == {chance}


def test_an_evaluators_values_count_too():
    def evaluator(observations, masks):
        return masks, np.full((len(masks), 2), -0.5)

    assert set(rate(played(4), None, 8, evaluator=evaluator).win_chances) == {0.25}


def test_a_guided_bot_ranks_by_its_guides_values():
    """The guide likes a large red. Among so many placements, some leave it as it is."""

    def red(leaves):
        return np.minimum.reduceat(leaves.sizes[:, 0], leaves.offsets[:-1]) / 64

    game = played(8)
    rating = rate(game, None, 40, guide=valuing(red))
    sizes = dict(zip(game.preview().actions, game.preview().sizes[:, 0], strict=True))
    assert rating.win_chances.tolist() == [(1 + sizes[one] / 64) / 2 for one in rating.actions]
    assert rating.win_chances.tolist() == sorted(rating.win_chances, reverse=True)


def test_a_guided_bots_margins_are_those_of_its_guides_play():
    game = dismantling(endgame(2, 9).board.placements, cards=[["R>G:B", "G>R:Y", "B>Y:R"], []])
    wanted = []
    for action in game.legal_actions():
        after = game.copy()
        after.play(action)
        while not after.is_over:
            after.play(after.outcomes().actions.max())
        wanted.append(after.scores[0] - after.scores[1])
    rating = rate(game, game.legal_actions(), guide=valuing(lambda _: 0))
    assert rating.margins.tolist() == wanted


def test_a_guided_rating_keeps_to_the_batch_size_and_does_not_depend_on_it():
    game, asked = played(40), []
    guide = valuing(lambda leaves: asked.append(len(leaves)) or np.diff(leaves.offsets) / 20)
    small = rate(game, game.legal_actions()[:5], 30, guide=guide, batch_size=3)
    assert (max(asked), small.samples) == (3, 6)
    assert small == rate(game, game.legal_actions()[:5], 30, guide=guide)
    assert SearchBot(seconds=0.01, guide=guide).rate(view_of(game), []).moves == ()


def test_what_cannot_be_rated_is_refused():
    game, bot = played(4), SearchBot(simulations=10)
    for view, actions, reason in [
        (view_of(game), ["x0,0"], cc.Reason.WRONG_PHASE),
        (game.view(1), None, cc.Reason.NOT_YOUR_TURN),
        (game.view(1), [], cc.Reason.NOT_YOUR_TURN),
        (view_of(played(99)), None, cc.Reason.GAME_OVER),
    ]:
        with pytest.raises(cc.IllegalMoveError) as refusal:
            bot.rate(view, actions)
        assert refusal.value.reason is reason
    with pytest.raises(TypeError, match="view must be a View"):
        bot.rate(game)
    with pytest.raises(TypeError, match="actions must be a sequence"):
        bot.rate(view_of(game), 3)


def test_a_rating_prints_and_pickles():
    rating = rate(played(4))
    assert f"{rating.margins[0]:+.1f} ± {rating.errors[0]:.1f}" in str(rating)
    assert rating.moves == tuple(map(played(4).move_of, rating.actions))
    assert str(rating).endswith(str(rating.moves[-1]))
    assert rating._repr_html_().count("<tr>") == 1 + len(rating.actions)
    assert {str(one) for one in copies(rating)} == {str(rating)}
