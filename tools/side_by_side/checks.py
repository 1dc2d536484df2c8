"""Asks the core and the reference the same questions about one position."""

from collections.abc import Iterable
from random import Random

import colorcore as cc
from colorcore import reference
from colorcore.reference import CARDS, COLORS, TILES, Field, Move, Place, Position, Remove, Score
from colorcore.reference.pieces import in_order

Seen = cc.Game | cc.View


class DifferenceError(AssertionError):
    """The core and the reference disagree."""


def same(what: object, core: object, expected: object) -> None:
    """Raise unless the core's answer is the reference's."""
    if core != expected:
        raise DifferenceError(f"{what}: the core has {core!r}, the reference {expected!r}")


def _names(values: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(str, values))


def check_turn(core: cc.Game, position: Position) -> None:
    """What decides the course of the game. Quick enough for every position of a long run."""
    _check_standing(core, position)
    same("legal_actions", core.legal_actions(), reference.legal_actions(position))
    same("largest_regions", tuple(core.board.largest_regions()), (*position.field.sizes.values(),))
    for seat in range(position.players):
        same(f"cards({seat})", _names(core.cards(seat)), position.cards[seat])


def check_all(core: cc.Game, game: reference.Game, rng: Random, moves: int) -> None:
    """Everything else that can be seen, with so many legal and wild moves tried one by one."""
    position = game.position
    actions = reference.legal_actions(position)
    tried = rng.sample(range(len(actions)), min(moves, len(actions)))
    wild = [_wild_move(position, rng) for _ in range(moves)]
    wild += [_wild_action(position, rng) for _ in range(moves)]
    _check_past(core, game)
    check_board(core.board, position.field)
    _check_moves(core, position, tried, wild)
    for seat in range(position.players):
        view = core.view(seat)
        same("a view's player", view.player, seat)
        same("a view's hand", _names(view.hand), position.cards[seat])
        same("a view's rules", view.rules, core.rules)
        same("a view's history", view.history, core.history)
        same("a view's board", view.board.placements, core.board.placements)
        _check_standing(view, position)
        _check_piles(view, position)
        if seat == position.mover:
            _check_moves(view, position, tried[:1], wild[::3])
        else:
            _check_waiting(view, position, [*actions[:1], *wild[::3]])


def _check_standing(core: Seen, position: Position) -> None:
    same("phase", core.phase, position.phase)
    same("current_player", core.current_player, position.mover)
    same("actions_left", core.actions_left, position.actions_left)
    same("scores", core.scores, position.scores)
    same("is_over", core.is_over, position.phase == "over")
    same("winners", core.winners, position.winners)
    same("tiles", tuple(_names(core.tiles(p)) for p in range(core.players)), position.tiles)


def _check_piles(core: Seen, position: Position) -> None:
    same("bag_tiles", _names(core.bag_tiles), in_order(position.bag))
    same("played_cards", _names(core.played_cards), position.played_cards)
    same("card_counts", core.card_counts, tuple(map(len, position.cards)))


def _check_past(core: cc.Game, game: reference.Game) -> None:
    same("removal", core.rules.removal, game.position.removal)
    same("history", _names(core.history), _names(game.history))
    _check_piles(core, game.position)


def check_board(board: cc.Board, field: Field) -> None:
    """Every query of a board."""
    same("placements", _names(board.placements), _names(field.tiles.values()))
    same("cells", dict(board.cells), field.colors)
    same("largest_regions", tuple(board.largest_regions()), tuple(field.sizes.values()))
    for color in COLORS:
        regions, expected = board.regions(color), field.regions(color)
        same(f"regions({color})", set(map(frozenset, regions)), set(map(frozenset, expected)))
        same(f"order of regions({color})", list(map(len, regions)), list(map(len, expected)))
    spots = board.spots()
    same("spots", set(map(frozenset, spots)), set(field.spots))
    same("number of spots", len(spots), len(field.spots))
    for removal in ("slide", "edge"):
        same(removal, _names(board.removable(removal)), _names(field.removable(removal)))


def _check_moves(core: Seen, position: Position, tried: list[int], wild: list[Move | int]) -> None:
    """The lists of legal moves as wholes, their rows `tried` one by one, and the wild moves."""
    actions = reference.legal_actions(position)
    moves, preview, mask = core.legal_moves(), core.preview(), core.action_mask()
    same("legal_actions", core.legal_actions(), actions)
    same("number of legal_moves", len(moves), len(actions))
    same("action_mask", (len(mask), mask.nonzero()[0].tolist()), (reference.NUM_ACTIONS, actions))
    same("preview().actions", preview.actions.tolist(), actions)
    for row in tried:
        action = actions[row]
        move = reference.move_of(position, action)
        assert move is not None
        same(f"legal_moves()[{row}]", str(moves[row]), str(move))
        same(f"move_of({action})", core.move_of(action), moves[row])
        for spelling in _spellings(position, move):
            same(f"action_of({spelling})", core.action_of(spelling), action)
        _check_reason(core, action, None)
        _check_reason(core, move, None)
        sizes = list(position.after(move).field.sizes.values())
        same(f"preview().sizes of {move}", preview.sizes[row].tolist(), sizes)
        same(f"preview().points of {move}", int(preview.points[row]), position.points(move))
    for asked in wild:
        if isinstance(asked, int):
            _check_reason(core, asked, reference.why_illegal_action(position, asked))
        else:
            _check_reason(core, asked, position.why_illegal(asked))


def _check_waiting(view: cc.View, position: Position, asked: list[Move | int]) -> None:
    """A view whose player is not to move has no moves."""
    listed = len(view.legal_actions()), len(view.legal_moves()), len(view.preview().actions)
    same("a waiting view's moves", (*listed, view.action_mask().sum()), (0, 0, 0, 0))
    for move in asked:
        _check_reason(view, move, "game_over" if position.phase == "over" else "not_your_turn")


def _check_reason(core: Seen, move: Move | int, reason: str | None) -> None:
    asked = move if isinstance(move, int) else str(move)
    same(f"why_illegal({asked})", core.why_illegal(asked), reason)
    same(f"is_legal({asked})", core.is_legal(asked), reason is None)


def _spellings(position: Position, move: Move) -> list[str]:
    """A legal move, written from each of its hexagons."""
    if isinstance(move, Remove):
        field = position.field
        return [str(Remove(cell)) for cell in field.covered[field.owners[move.cell]]]
    if isinstance(move, Place):
        return [
            str(Place(move.tile[at:] + move.tile[:at], cell, (move.turn + 2 * at) % 6))
            for at, cell in enumerate(move.cells)
        ]
    return [str(move)]


def _wild_move(position: Position, rng: Random) -> Move | int:
    """A move that may well be illegal, mostly a near miss."""
    kind = rng.random()
    if kind < 0.25:
        return Score(rng.choice(position.cards[position.mover] * 6 + CARDS))
    q, r = rng.choice(list(position.field.owners) or [(0, 0)])
    laying = (kind < 0.9) == (position.phase == "build")
    # Some are a whole power of two away, where a grid that wraps round would see the field again.
    reach = rng.choice((2, 4) if laying else (0, 0, 0, 1))
    cell = (
        q + rng.randint(-reach, reach) + rng.choice((0,) * 20 + (64, -128, 256)),
        r + rng.randint(-reach, reach) + rng.choice((0,) * 20 + (-64, 128, -256)),
    )
    if laying:
        return Place(rng.choice(position.tile_kinds * 50 + TILES), cell, rng.randrange(6))
    return Remove(cell)


def _wild_action(position: Position, rng: Random) -> int:
    laid = max(position.field.tiles, default=0) + 2
    ranges = (range(144 * laid), range(4608, 4640), range(4640, 4664), range(-3, 4700))
    return rng.choice(rng.choice(ranges))
