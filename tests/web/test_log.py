"""A log that follows a game says what one says that is made afresh."""

import json
from random import Random

import pytest

from colorcore.web.log import Log
from tests.games import assorted, played


@pytest.mark.parametrize("game", [played(0), played(0, 3), *assorted().values()])
def test_through_single_moves_gaps_and_undoing(game):
    game, log, chooser = game.copy(), Log(), Random(1)
    while not game.is_over:
        for _ in range(min(chooser.choice([0, 0, 0, 1, 2]), len(game.history))):
            game.undo()
        for _ in range(chooser.choice([0, 1, 1, 1, 3])):
            if not game.is_over:
                game.play(chooser.choice(game.actions[-3:]))
        fresh = Log()
        for each in log, fresh:
            each.follow(game.view(0))
        assert (log.deeds, log.to_json()) == (fresh.deeds, fresh.to_json())
        assert [entry["move"] for entry in json.loads(log.to_json())] == [*map(str, game.history)]
