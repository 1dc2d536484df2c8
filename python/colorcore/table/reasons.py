"""Why a move is good, or worse than another, in the game's terms.

Every number is a fact of the rules that the mover could know. Which facts are told is a guess at
what matters: first points, then sizes, then what the next action can do, and last the shape.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from colorcore import _native
from colorcore.engine.board import Board
from colorcore.engine.game import View
from colorcore.engine.moves import Move, Score
from colorcore.engine.pieces import CARDS, Card, Color
from colorcore.engine.rules import Phase
from colorcore.table.previews import points_at

_FIRST_CARD_ID = _native.NUM_ACTIONS - len(CARDS)
_NEIGHBOURS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))

ByColor = dict[Color, int]


def _named(color: Color) -> str:
    return color.name.lower()


def _by_color(numbers: tuple[int, ...]) -> ByColor:
    return dict(zip(Color, numbers, strict=True))


def _room(board: Board, color: Color) -> int:
    """The free hexagons beside a colour's largest region, or beside those that tie for it."""
    regions = board.regions(color)
    cells = (cell for region in regions if len(region) == len(regions[0]) for cell in region)
    beside = {(q + right, r + down) for q, r in cells for right, down in _NEIGHBOURS}
    return len(beside - board.cells.keys())


class _After:
    """The table after a move, as far as the mover can know it beforehand."""

    def __init__(self, view: View, move: Move) -> None:
        game = view.sample(0)
        game.play(move)
        sizes = game.board.largest_regions()
        self.move = move
        self.board = game.board
        self.phase = game.phase
        self.sizes = _by_color(sizes)
        self.points = game.scores[view.player] - view.scores[view.player]
        self.kept = tuple(card for card in view.hand if Score(card) != move and not game.is_over)
        # What each of those cards scores, if it can be played.
        self.cards = points_at(self.kept, sizes)
        unseen = tuple({*CARDS.values()} - {*view.hand, *view.played_cards})
        others_hold_cards = sum(game.card_counts) > game.card_counts[view.player]
        threats = points_at(unseen, sizes) if others_hold_cards else {}
        self.threat = max(threats.values(), default=0)
        # The sizes after each tile that can be laid or removed next. Tiles in hand are public.
        preview = game.preview()
        self._next = preview.sizes[preview.actions < _FIRST_CARD_ID]

    def reach(self, color: Color) -> int:
        """The furthest that the next tile action can take a colour."""
        column = self._next[:, list(Color).index(color)]
        return int(column.max() if self.phase is Phase.BUILD else column.min())

    def cuts(self, color: Color) -> int:
        """How many of the next removals make a colour smaller."""
        return int((self._next[:, list(Color).index(color)] < self.sizes[color]).sum())


class _Fact(NamedTuple):
    """`weight` is how much it speaks for the better move, and `colors` are those it turns on."""

    weight: int
    words: str
    colors: tuple[Color, ...] = ()


def _change(color: str, before: int, after: int, *, past: bool) -> str:
    if after == before:
        return f"{'left' if past else 'keeps'} {color} at {after}"
    if after > before:
        return f"{'grew' if past else 'grows'} {color} to {after}"
    return f"{'cut' if past else 'cuts'} {color} to {after}"


def _changes(before: ByColor, after: _After, colors: list[Color], *, past: bool) -> str:
    """For up to two colours. A verb that they share is said once."""
    parts = [_change(_named(one), before[one], after.sizes[one], past=past) for one in colors]
    if len(parts) == 2:
        parts[1] = parts[1].removeprefix(f"{parts[0].split()[0]} ")
    return " and ".join(parts)


def _differing(one: ByColor, other: ByColor, first: tuple[Color, ...] = ()) -> list[Color]:
    """The two colours whose sizes differ most, but those of `first` before any other."""
    colors = [color for color in Color if one[color] != other[color]]
    colors.sort(key=lambda color: (color not in first, -abs(one[color] - other[color])))
    return colors[:2]


def _point_facts(view: View, played: _After, better: _After) -> Iterator[_Fact]:
    would = "would have scored" if view.actions_left == 2 else "would be worth"
    for card, points in better.cards.items():
        words = f"your {card} {would} {points}"
        if card not in played.kept:
            yield _Fact(points - played.points, words, (card.scored,))
        elif card in played.cards:
            now = played.cards[card]
            yield _Fact(points - now, f"{words}, not {now}", (card.scored,))
        else:
            yield _Fact(points, f"{words}, and now cannot be played", (card.larger, card.smaller))
    yield _Fact(
        played.threat - better.threat,
        f"a card that you have not seen can now score {played.threat}, rather than {better.threat}",
        tuple(color for color in Color if played.sizes[color] == played.threat),
    )


def _shape_facts(view: View, played: _After, better: _After) -> Iterator[list[_Fact]]:
    """Lists of facts, the plainest kind first. A large colour is good for whoever scores it."""
    if played.phase is not better.phase or played.phase is Phase.OVER:
        return
    own = {card.scored for card in view.hand}

    def facts(measure: Callable[[_After, Color], int], sign: int, words: str) -> list[_Fact]:
        numbers = {color: (measure(played, color), measure(better, color)) for color in Color}
        return [
            _Fact(
                (other - now) * (sign if color in own else -sign),
                f"{words.format(color=_named(color), number=now)}, rather than {other}",
            )
            for color, (now, other) in numbers.items()
        ]

    if played.phase is Phase.BUILD:
        yield facts(_After.reach, 1, "the next tile can take {color} up to {number}")
        room = "the number of free hexagons beside {color}'s largest region is now {number}"
        yield facts(lambda after, color: _room(after.board, color), 1, room)
    else:
        yield facts(_After.reach, 1, "the next removal can take {color} down to {number}")
        yield facts(_After.cuts, -1, "the number of removals that shrink {color} is now {number}")


def _urgency(played: _After, better: _After) -> _Fact | None:
    """Why a card may go before one that scores as much or more: it could soon be unplayable."""
    if not (isinstance(played.move, Score) and isinstance(better.move, Score)):
        return None
    card = better.move.card
    other = played.move.card
    lead, other_lead = (played.sizes[x.larger] - played.sizes[x.smaller] for x in (card, other))
    if better.points > played.points or lead >= other_lead:
        return None
    at_risk = f"{_named(card.larger)} leads {_named(card.smaller)} by only {lead}"
    return _Fact(other_lead - lead, f"{card} may not last, since {at_risk}")


def _best_fact(view: View, played: _After, better: _After) -> _Fact | None:
    if isinstance(better.move, Score):
        # Mostly its points are the reason.
        return _urgency(played, better)
    for facts in (list(_point_facts(view, played, better)), *_shape_facts(view, played, better)):
        best = max(facts, key=lambda fact: fact.weight)
        if best.weight > 0:
            return best
    return None


def _contrast(before: ByColor, played: _After, better: _After, first: tuple[Color, ...]) -> str:
    colors = _differing(played.sizes, better.sizes, first)
    did = _changes(before, played, colors, past=True)
    does = _changes(before, better, colors, past=False)
    if isinstance(played.move, Score):
        did = f"scored {played.points} with {played.move}"
        does = " and ".join(filter(None, ["keeps the card", does]))
    elif not colors and not isinstance(better.move, Score):
        return f"led to the same sizes as {better.move}, but to another field"
    elif len(colors) == 1:
        does = _change("it", before[colors[0]], better.sizes[colors[0]], past=False)
    if isinstance(better.move, Score):
        does = f"scores {better.points}"
    return f"{did or 'changed no size'}, where {better.move} {does}"


def _ending(view: View, after: _After) -> str | None:
    if after.phase is view.phase:
        return None
    return "the game" if after.phase is Phase.OVER else "the first phase"


def why_worse(view: View, move: Move, better_move: Move) -> str:
    """What a move of the view's player did against a better one, as the rest of a sentence."""
    played = _After(view, move)
    better = _After(view, better_move)
    fact = _best_fact(view, played, better)
    before = _by_color(view.board.largest_regions())
    clauses = [_contrast(before, played, better, fact.colors if fact else ())]
    if played.phase is not better.phase:
        ended = _ending(view, played)
        other = f"{better_move} would have ended {_ending(view, better)}"
        clauses.append(f"it ended {ended}" if ended else other)
    return "; ".join([*clauses, fact.words] if fact else clauses)


def _best_card(points: dict[Card, int]) -> Card | None:
    card = max(points, key=points.__getitem__, default=None)
    return card if card and points[card] else None


def why_good(view: View, move: Move) -> str:
    """What a move of the view's player does, as the rest of a sentence about it."""
    after = _After(view, move)
    before = _by_color(view.board.largest_regions())
    if isinstance(move, Score):
        clauses = [f"scores {after.points}"]
    else:
        changes = _changes(before, after, _differing(before, after.sizes), past=False)
        clauses = [changes or "changes no size"]
        if card := _best_card(after.cards):
            worth = "then scores" if view.actions_left == 2 else "is then worth"
            clauses.append(f"your {card} {worth} {after.cards[card]}")
        elif view.actions_left == 2 and after.phase is Phase.BUILD and after.kept:
            color = max(sorted({card.scored for card in after.kept}), key=after.reach)
            if after.reach(color) > after.sizes[color]:
                words = f"{_named(color)}, which a card of yours scores, up to {after.reach(color)}"
                clauses.append(f"your next tile can take {words}")
        if after.threat:
            clauses.append(f"no card that you have not seen then scores more than {after.threat}")
    if ended := _ending(view, after):
        clauses.append(f"it ends {ended}")
    return "; ".join(clauses)
