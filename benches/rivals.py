"""The players from outside this build that its bots are measured against."""

import json
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

import colorcore as cc
from colorcore.base.extras import require
from colorcore.bots import ProcessBot

# It uses only what the first release has.
_PROGRAM = """
import json, sys
sys.path.insert(0, sys.argv[1])
import colorcore as cc
bot = cc.bots.SearchBot(**json.loads(sys.argv[2]))
for line in sys.stdin:
    view = cc.View.from_json(line)
    print(view.move_of(bot.choose(view)), flush=True)
"""


def other_search(folder: Path | None, **budget: float) -> ProcessBot:
    """The `SearchBot` of the build whose package is in `folder`."""
    if folder is None or not any(folder.glob("colorcore/_native*.so")):
        raise SystemExit("this needs the folder that holds another build's package colorcore")
    return ProcessBot([sys.executable, "-c", _PROGRAM, str(folder.resolve()), json.dumps(budget)])


class OpenSpielBot:
    """OpenSpiel's Python ISMCTS on our adapter, with random rollouts, stopped by the clock.

    Doubts go its way: setting up its state is free, it may finish the simulation that crosses the
    deadline, and where visits are equal it plays the better value instead of drawing lots.
    """

    # The default of OpenSpiel's MCTS example, whose games have rewards from -1 to 1 too.
    UCT_C = 2.0

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.simulations: list[int] = []
        self._dice = np.random.RandomState()

    def choose(self, view: cc.View) -> int:
        ismcts = require("open_spiel.python.algorithms.ismcts", "openspiel")
        mcts = require("open_spiel.python.algorithms.mcts", "openspiel")
        if len(actions := view.legal_actions()) == 1:
            return actions[0]
        state = self._state(view)
        evaluator = mcts.RandomRolloutEvaluator(1, self._dice)
        bot = ismcts.ISMCTSBot(
            state.get_game(), evaluator, self.UCT_C, 2**62, random_state=self._dice
        )

        def resample(root: Any, player: int) -> Any:
            if time.perf_counter() > deadline and bot._root_node.child_info:
                raise TimeoutError
            return root.resample_from_infostate(player, self._dice.random)

        bot.set_resampler(resample)
        deadline = time.perf_counter() + self.seconds
        with suppress(TimeoutError):
            bot.run_search(state)
        self.simulations.append(bot._root_node.total_visits + 1)
        children = bot._root_node.child_info
        return int(max(children, key=lambda a: (children[a].visits, children[a].value())))

    def _state(self, view: cc.View) -> Any:
        """An OpenSpiel state that the player cannot tell from the real one."""
        require("colorcore.adapters.openspiel", "openspiel")
        record = json.loads(view.sample(self._dice.randint(2**31)).to_json())
        game = require("pyspiel", "openspiel").load_game("colorcore", {"players": view.players})
        state = game.new_initial_state()
        bag, deck, moves = (record[key][::-1] for key in ("bag", "deck", "moves"))
        while moves or state.is_chance_node():
            if state.is_chance_node():
                draws = {state.action_to_string(a).split()[-1]: a for a in state.legal_actions()}
                state.apply_action(draws[(deck if ">" in next(iter(draws)) else bag).pop()])
            else:
                state.apply_action(state.view(state.current_player()).action_of(moves.pop()))
        assert state.view(view.player) == view
        return state
