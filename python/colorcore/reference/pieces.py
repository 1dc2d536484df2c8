"""Colours, tiles and cards. Each is the string that names it."""

from collections.abc import Iterable
from itertools import permutations, product

COLORS = "RGBY"
HAND_SIZE = {2: 5, 3: 4, 4: 3}  # cards, by the number of players

_RANKS = str.maketrans(COLORS, "0123")


def _rank(name: str) -> str:
    return name.translate(_RANKS)


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    """Tiles or cards, sorted with R before G before B before Y."""
    return tuple(sorted(names, key=_rank))


def tile_name(colors: str) -> str:
    """The name of the tile that shows `colors` clockwise, from whichever hexagon."""
    return in_order(colors[start:] + colors[:start] for start in range(3))[0]


def without(hand: tuple[str, ...], name: str) -> tuple[str, ...]:
    """`hand` less one piece of that name."""
    at = hand.index(name)
    return hand[:at] + hand[at + 1 :]


TILES = in_order(
    {tile_name("".join(colors)) for colors in product(COLORS, repeat=3) if len(set(colors)) > 1}
)
# Every kind once, and those of two colours a second time.
BOX = in_order(TILES + tuple(tile for tile in TILES if len(set(tile)) == 2))
CARDS = in_order(f"{a}>{b}:{c}" for a, b, c in permutations(COLORS, 3))
