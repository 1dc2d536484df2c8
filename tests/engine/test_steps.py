"""`steps` and `at`."""

import pytest

import colorcore as cc
from tests.games import assorted, blundered, copies, played


@pytest.mark.parametrize("game", assorted().values(), ids=assorted())
def test_steps_and_earlier_positions_are_those_that_undo_leads_back_to(game):
    end, view, game = game, game.view(1), game.copy()
    assert view.steps() == end.steps()
    for count, step in reversed(list(enumerate(end.steps()))):
        after = game.copy()
        assert game.undo() == step.move
        assert (end.at(count), view.at(count)) == (game, game.view(1))
        assert (step.player, step.phase) == (game.current_player, game.phase)
        assert step.points == after.scores[step.player] - game.scores[step.player]
        assert {*game.board.placements} ^ {*after.board.placements} == {step.placement} - {None}
    assert not game.history


def test_at_gives_a_copy_with_the_headers():
    game = played(4)
    game.headers["event"] = "Club night"
    whole = game.at(4)
    assert (whole, whole.headers) == (game, game.headers)
    whole.undo()
    assert len(game.history) == 4


@pytest.mark.parametrize("position", [played(4), played(4).view(0)])
@pytest.mark.parametrize("count", [-1, 5])
def test_a_move_that_the_game_does_not_have_is_refused(position, count):
    with pytest.raises(cc.SetupError, match="n must be 0 to 4"):
        position.at(count)


def test_a_step_prints_and_pickles():
    step = blundered().steps()[1]
    assert repr(step) == "<player 0 played R>B:G for 1>"
    assert {*copies(step)} == {step}
