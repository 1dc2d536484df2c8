"""A review as a page: the replay, with what the review says of each move."""

from collections.abc import Sequence
from dataclasses import replace

from colorcore.engine.game import Game
from colorcore.engine.moves import Place
from colorcore.render.markup import escape, tag
from colorcore.render.replay import Commentary, replay_html
from colorcore.render.scene import Scene
from colorcore.reviews.result import Review
from colorcore.table import move_log

# How many of each player's mistakes get a button. The chart has them all.
_LISTED = 6


def _percent(chance: float) -> int:
    """0 and 100 are kept for what is certain."""
    return round(100 * chance) if chance in (0, 1) else min(max(round(100 * chance), 1), 99)


def _chances(review: Review, player: int) -> list[int]:
    """At the start and after each move. A player's own holds until their next move."""
    game = review.game
    chances = [1 / game.players]
    for mover, chance in zip(review.movers, review.win_chances, strict=True):
        chances.append(chance if mover == player else chances[-1])
    if game.is_over:
        chances[-1] = (player in game.winners) / len(game.winners)
    return list(map(_percent, chances))


def _note(review: Review, move: int, name: str) -> str:
    if review.movers[move] not in review._judged:
        return f"{tag('bdi', escape(name))}: this move is not judged, since the hand is hidden."
    best = escape(str(review.best[move]))
    chance = _percent(review.win_chances[move])
    loss = f"{review.losses[move]:.1f} ± {review.errors[move]:.1f} points"
    outlook = f"After this move, {tag('bdi', escape(name))} could expect to win {chance}% of games"
    if move in review.mistakes:
        instead = _percent(review.best_win_chances[move])
        reason = tag("span", escape(f"It {review.reasons[move]}."), **{"class": "reason"})
        verdict = f"{tag('b', 'A mistake.')} {reason} {best} was better by {loss}."
        return f"{verdict} {outlook}, and after the better one {instead}%."
    if review.losses[move] >= 0.05:
        return f"No clear mistake. {best} may be better, by {loss}. {outlook}."
    return f"No better move was found. {outlook}."


def _summary(review: Review, player: int, name: str) -> str:
    history = review.game.history
    buttons = (
        tag(
            "button",
            tag("span", escape(f"{move + 1}. {history[move]}")),
            tag("b", f"&minus;{review.losses[move]:.1f}"),
            data_go=move + 1,
        )
        for move in review._mistakes_of(player)[:_LISTED]
    )
    record = tag("p", tag("bdi", escape(name)), f" {review._record_of(player)}.")
    return tag("section", record, tag("div", "", *buttons))


def _after_the_best(review: Review, move: int, names: Sequence[str]) -> Scene:
    earlier = review.game.at(move)
    if isinstance(earlier, Game):
        earlier.play(review.best[move])
        return earlier._scene(names)
    game = earlier.sample(0)
    game.play(review.best[move])
    scene = game.view(earlier.player)._scene(names)
    # Nobody knows what the move would have drawn, so the picture leaves that out.
    own = scene.players[earlier.player]
    tiles = list(earlier.tiles(earlier.player) if own.tiles else ())
    if tiles and isinstance(scene.last_move, Place):
        tiles.remove(scene.last_move.tile)
    cards = tuple(card for card in earlier.hand if card in (own.cards or ()))
    players = list(scene.players)
    players[earlier.player] = replace(own, tiles=tuple(tiles), cards=cards)
    return replace(scene, players=tuple(players))


def review_html(review: Review, names: Sequence[str] | None, title: str) -> str:
    names = review.game._names(names)
    scenes = move_log.scenes(review.game, names)
    instead = {move + 1: _after_the_best(review, move, names) for move in review.mistakes}
    for at, other in instead.items():
        scenes[at] = replace(scenes[at], better_move=other.last_move, better_tile=other.last_tile)
    notes = [_note(review, move, names[mover]) for move, mover in enumerate(review.movers)]
    commentary = Commentary(
        chances={player: _chances(review, player) for player in review._judged},
        mistakes={move + 1: int(review.movers[move]) for move in review.mistakes},
        instead=instead,
        notes=["Each move is judged by what its player could know.", *notes],
        summary="".join(_summary(review, player, names[player]) for player in review._judged),
    )
    return replay_html(title, scenes, move_log.captions(review.game, names), commentary)
