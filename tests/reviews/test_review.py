"""`review`. Its page is tried in a browser in tests/web."""

import re
from dataclasses import replace

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import Rating, SearchBot
from colorcore.reviews.losses import estimates
from colorcore.reviews.page import _after_the_best
from tests.games import assorted, blundered, copies, played, played_greedily, view_of
from tests.profiles import long

EVERY_KIND = [long(game) if len(game.history) > 10 else game for game in assorted().values()]


def review(game, simulations=600, seed=1, **settings):
    return cc.review(game, simulations=simulations, seed=seed, **settings)


def figures(found):
    return np.array([found.losses, found.errors, found.win_chances, found.best_win_chances])


@pytest.mark.parametrize("game", EVERY_KIND, ids=assorted())
def test_every_move_of_any_game_is_judged(game):
    before, found = game.copy(), review(game)
    assert game == before == found.game
    assert figures(found).shape == (4, len(game.history))
    assert (figures(found) >= 0).all()
    assert (figures(found)[2:] <= 1).all()
    assert found.total_losses.sum() == pytest.approx(found.losses.sum())
    for index in reversed(range(len(game.history))):
        move = before.undo()
        assert found.movers[index] == before.current_player
        assert before.is_legal(found.best[index])
        assert (found.best[index] == move) == (found.losses[index] == 0)
    assert "</html>" in found.to_html()


def test_a_card_that_is_thrown_away_is_the_mistake():
    found = review(blundered())
    assert found.mistakes == (1,)
    assert (str(found.best[1]), found.losses[1], found.errors[1]) == ("B>Y:R", 3, 0)
    assert (found.win_chances[1], found.best_win_chances[1]) == (0, 1)
    assert found.total_losses.tolist() == [3, 0]


def test_a_move_is_judged_by_what_its_player_could_know():
    game = played(2)
    game.undo()
    other = game.view(0).sample(5)
    assert other.cards(1) != game.cards(1)
    assert np.array_equal(figures(review(game, 200)), figures(review(other, 200)))


@pytest.mark.parametrize("player", [0, 2])
def test_a_view_has_only_its_players_moves_judged(player):
    game = played(14, 3)
    found = review(game.view(player), 100)
    own = found.movers == player
    assert found.movers.tolist() == [step.player for step in game.steps()]
    assert np.isfinite(figures(found)[:, own]).all()
    assert np.isnan(figures(found)[:, ~own]).all()
    assert np.isnan(found.total_losses).tolist() == [seat != player for seat in range(3)]
    assert str(found).count(" lost ") == 1
    assert "nan" not in re.findall(r"\w+", f"{found}{found.to_html()}".lower())
    assert all(one == found for one in copies(found))


def test_a_views_page_shows_no_draw_that_never_happened():
    game = played(2)
    other = game.at(1).legal_moves()[0]
    found = replace(review(game.view(0), 10), best=(game.history[0], other), mistakes=(1,))
    own = _after_the_best(found, 1, ["Ann", "Bob"]).players[0]
    assert (own.tiles, own.cards) == ((), game.cards(0))


def test_with_simulations_a_review_repeats_whatever_the_threads():
    game = played(8)
    found = review(game, threads=1)
    assert np.array_equal(figures(found), figures(review(game, threads=3)))
    assert not np.array_equal(figures(found), figures(review(game, seed=2)))


def test_the_luckiest_of_equal_moves_is_not_taken_for_better(monkeypatch):
    """All moves are worth the same here, and a rating is noise that follows from the seed."""

    def rate(bot, view, actions, play_out=False):
        seeds = ([bot._seed, view.key(), action] for action in actions)
        margins = np.array([np.random.default_rng(seed).normal(0, 3) for seed in seeds])
        ones = np.ones(len(actions))
        return Rating(np.array(actions), ones / 2, margins, 3 * ones, 18**0.5 * ones, 100)

    monkeypatch.setattr(SearchBot, "_rate", rate)
    monkeypatch.setattr(SearchBot, "_best_few", lambda _, view, most: view.legal_actions()[:most])
    found = review(played(99))
    assert not found.mistakes
    # Measured on the samples that picked them, the rivals would be 3 points ahead on average.
    assert found.losses.mean() < 1.5


@pytest.mark.parametrize("part", [0.2, 0.5, 1])
def test_the_losses_that_stand_out_are_as_large_as_they_are_said_to_be(part):
    """Whatever part of a rated loss is real, and however noisy the games that are played out."""
    rng, rows = np.random.default_rng(1), []
    for _ in range(40):
        rated, errors = rng.exponential(1.6, 45), rng.uniform(0.2, 3, 45)
        true = rng.normal(part * rated, 1.2)
        found = estimates(list(zip(rated, rng.normal(true, errors), errors, strict=True)))
        clear = [one.loss >= max(1, 2 * one.error) for one in found]
        rows += np.array([[one.loss for one in found], true]).T[clear].tolist()
    said, true = np.transpose(rows)
    assert len(rows) > 100
    assert said.mean() == pytest.approx(true.mean(), abs=0.25)
    assert (true > 0).mean() > 0.95


@pytest.mark.long
def test_a_mistake_loses_what_it_is_said_to_when_it_is_played_out():
    """Within half a point, beyond what so few games leave to luck."""
    rows = []
    for seed in range(4):
        game = played_greedily(99, seed)
        found = review(game, 16000)
        for move in found.mistakes:
            view, pair = view_of(game.at(move)), [game.history[move], found.best[move]]
            scores = view.evaluate(100, pair, seed=seed, policy="net").mean_scores
            margins = scores[:, view.player] - scores[:, 1 - view.player]
            rows.append((found.losses[move], margins[1] - margins[0]))
    misses = np.diff(rows)
    assert len(misses) > 10
    assert abs(misses.mean()) < 0.5 + 2 * misses.std() / len(misses) ** 0.5


def test_a_blunder_shows_even_when_the_time_is_gone():
    assert cc.review(blundered(), seconds=1e-6, seed=1).mistakes == (1,)


def test_progress_rises_to_1_and_may_stop_the_review():
    parts = []
    cc.review(played(6), seconds=0.02, progress=parts.append)
    assert parts == sorted(parts)
    assert 0 < parts[0] < parts[-1] == 1
    with pytest.raises(ZeroDivisionError):
        cc.review(played(99), seconds=5, progress=lambda _: 1 / 0)


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"game": "game.json"}, TypeError, "game must be a Game or a View, not str"),
        ({"seconds": 0}, cc.SetupError, "seconds must be above 0"),
        ({"seconds": 1, "simulations": 9}, cc.SetupError, "not both"),
        ({"seed": -1}, cc.SetupError, "seed must be"),
        ({"threads": 0}, cc.SetupError, "threads must be"),
        ({"progress": "yes"}, TypeError, "progress must be"),
    ],
)
def test_bad_arguments_are_refused_even_with_no_move_to_judge(settings, error, words):
    with pytest.raises(error, match=words):
        cc.review(**{"game": played(0), **settings})


def test_a_review_prints_and_pickles():
    found = review(blundered())
    assert "player 1 lost 0.0 points in all, and made no mistakes" in str(found)
    assert "<td>B&gt;Y:R</td>" in found._repr_html_()
    assert {one.to_html() for one in copies(found)} == {found.to_html()}


def test_the_reviewed_game_keeps_its_headers():
    game = blundered()
    game.headers["notes"] = "a slip"
    assert review(game, 1).game.headers == {"notes": "a slip"}
