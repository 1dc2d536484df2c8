"""What the terminal prints before a person's move."""

from colorcore.engine.game import View
from colorcore.engine.moves import Move, Remove, Score, move_named
from colorcore.engine.rules import Phase
from colorcore.table import previews

HELP = """\
  NUMBER       play that line of the list
  RGB@0,0/0    lay a tile: its first colour on q,r and its second in direction 0 to 5,
               clockwise from east. A row of the field is labelled with its first q,r
  x0,0         remove the tile that covers q,r
  R>B:G        play a card
  moves        list every legal move
  hint, undo, rules, save FILE, load FILE, help, quit"""

RULES = """\
A colour's size is the number of hexagons in its largest connected region.
The card R>B:G scores green's size, and may be played only while red is larger than blue.
A turn is two actions: a tile, and then another tile or a card.
Build: lay your tiles so that they touch the field. This ends when a player has played their last
card, or the bag cannot refill their hand. Everyone then draws more cards.
Dismantle: remove a tile that can be taken at the side and does not split the field.
The game ends with the last tile, and the highest score wins."""


def _sizes(sizes: tuple[int, ...], before: tuple[int, ...]) -> str:
    changes = (
        f"{new - old:+}" if new != old else "" for new, old in zip(sizes, before, strict=True)
    )
    return "".join(f"{size:3}{change:4}" for size, change in zip(sizes, changes, strict=True))


def offers(view: View) -> list[tuple[Move, str]]:
    """Moves and what they do: each card and removal, and one placement for each outcome."""
    before = view.board.largest_regions()
    points = previews.card_points(view)
    found: list[tuple[Move, str]] = [
        (Score(card), f"  scores {worth}")
        for card, worth in points.items()
        if view.is_legal(Score(card))
    ]
    for outcome in sorted(previews.outcomes(view), key=lambda outcome: outcome.sizes):
        effect = _sizes(outcome.sizes, before)
        if view.actions_left == 2 and outcome.card_points:
            best = max(outcome.card_points, key=outcome.card_points.__getitem__)
            effect += f"then {best} scores {outcome.card_points[best]}"
        moves = outcome.moves[:1] if view.phase is Phase.BUILD else outcome.moves
        found += [(move_named(move), effect) for move in moves]
    return found


def listing(view: View) -> str:
    """The numbered offers, and why the other tiles cannot be removed."""
    lines = [f"{'':21}  R      G      B      Y"]
    for number, (move, effect) in enumerate(offers(view), 1):
        lines.append(f"{number:3}  {move!s:16}{effect}".rstrip())
    if view.phase is Phase.DISMANTLE:
        refused: dict[str, list[str]] = {}
        for removal in (Remove(laid.cell) for laid in view.board.placements):
            if reason := previews.refusal(view, removal):
                refused.setdefault(reason, []).append(str(removal))
        lines += [f"     {reason}: {' '.join(moves)}" for reason, moves in refused.items()]
    return "\n".join(lines)
