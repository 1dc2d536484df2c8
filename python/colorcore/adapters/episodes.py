"""How an environment begins a game and shows it."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.engine.game import Game, View

RENDER_MODES = ("ansi", "human", "rgb_array")

Frame: TypeAlias = str | NDArray[np.uint8] | None


def metadata(**more: object) -> dict[str, Any]:
    """Each environment needs its own, since Gymnasium and its wrappers write into it."""
    return {"render_modes": list(RENDER_MODES), "render_fps": 2, **more}


def checked_mode(mode: object) -> str | None:
    return None if mode is None else checks.word("render_mode", mode, RENDER_MODES)


def frame(view: View, mode: str | None, extra: str) -> Frame:
    """Draws a view rather than a game, so that a frame shows no other hand."""
    if mode == "rgb_array":
        from colorcore.render.raster import rgb_array

        return rgb_array(view, extra=extra)
    if mode == "human":
        print(view)
    return str(view) if mode == "ansi" else None


def next_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**64, dtype=np.uint64))


def checked_options(options: object) -> Mapping[str, Any]:
    if options is not None and not isinstance(options, Mapping):
        raise checks.wrong_type("options", "a dictionary", options)
    return options or {}


def given_game(options: Mapping[str, Any] | None, players: int) -> Game | None:
    """A copy of the game in `reset(options={"game": game})`, if there is one."""
    game = checked_options(options).get("game")
    if game is None:
        return None
    if not isinstance(game, Game):
        raise checks.wrong_type('options["game"]', "a Game", game)
    if game.players != players:
        raise SetupError(f"this environment is for {players} players, not {game.players}")
    if game.is_over:
        raise SetupError("an episode cannot begin with a game that is over")
    return game.copy()
