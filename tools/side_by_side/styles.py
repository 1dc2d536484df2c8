"""Ways to play that reach what uniform play seldom does. They ask only the reference."""

import cmath
import math
from collections.abc import Callable
from functools import lru_cache
from random import Random

from colorcore.reference import Field, Move, Place, Position
from colorcore.reference.grid import Spot, neighbors, rim, ways_to_lay

from .recipe import Recipe

# How much a builder likes a spot.
Taste = Callable[[Field, Spot], float]

# A cell's place along the six directions in which a field can be 64 hexagons wide.
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (-1, 0), (0, -1), (-1, -1))
# In hexagon widths: about how far one more tile takes a line of tiles.
STRIDE = 1.8


@lru_cache(maxsize=4096)
def _center(spot: Spot) -> complex:
    return sum(complex(q + r / 2, r * 0.866) for q, r in spot) / 3


def _contacts(field: Field, spot: Spot) -> float:
    return len(field.owners.keys() & rim(spot))


def chain(direction: tuple[int, int]) -> Taste:
    """As far as possible in one of `DIRECTIONS`."""
    a, b = direction
    return lambda _, spot: sum(a * q + b * r for q, r in spot)


def _curve(rng: Random, widening: float) -> Taste:
    """Round in a circle from the first tile, or in a spiral that widens by so much a lap."""
    radius, angle, way = rng.uniform(2, 6), rng.uniform(0, math.tau), rng.choice((1, -1))
    middle = -cmath.rect(radius, angle)
    path, turned = [], 0.0
    for _ in range(32):
        closed = not widening and turned > math.tau + 0.3
        reach = 0 if closed else radius + widening * turned / math.tau
        path.append(middle + cmath.rect(reach, angle + way * turned))
        turned += STRIDE / max(reach, radius)

    def taste(field: Field, spot: Spot) -> float:
        return -abs(_center(spot) - _center(field.covered[0]) - path[len(field.tiles)])

    return taste


def taste_for(shape: str, rng: Random) -> Taste:
    """What a builder of that shape looks for in a spot."""
    if shape in ("packed", "one_color"):
        return _contacts
    if shape == "chain":
        return chain(rng.choice(DIRECTIONS))
    if shape == "ring":
        return _curve(rng, widening=0)
    if shape == "spiral":
        return _curve(rng, widening=rng.uniform(2.5, 4))
    if shape == "ragged":
        # Joining tiles that were laid far apart closes small holes and leaves hooks.
        return lambda field, spot: len(field.touching(spot)) * 3 - _contacts(field, spot)
    return lambda field, spot: 0


def _matches(field: Field, place: Place) -> int:
    """Sides on which the commonest colour of the field would meet itself."""
    color = max(field.sizes, key=field.sizes.__getitem__)
    cells = [cell for cell, shown in zip(place.cells, place.tile, strict=True) if shown == color]
    return sum(field.colors.get(near) == color for cell in cells for near in neighbors(cell))


def lay(field: Field, tiles: tuple[str, ...], taste: Taste, rng: Random) -> Place:
    """One of `tiles`, turned at random, on a favourite spot."""
    spots = list(field.spots)
    first = rng.randrange(len(spots))  # ties go to the earliest
    spot = max(spots[first:] + spots[:first], key=lambda spot: taste(field, spot))
    return Place(rng.choice(tiles), *rng.choice(ways_to_lay(spot)))


class Style:
    """Chooses the moves of all the players in one game."""

    def __init__(self, recipe: Recipe, rng: Random) -> None:
        self.recipe, self.rng = recipe, rng
        self.taste = taste_for(recipe.shape, rng)

    def choose(self, position: Position) -> Move:
        """A legal move."""
        if position.playable_cards and self.rng.random() < self._wish_to_score(position):
            return max(position.playable_cards, key=position.points)
        if position.phase == "build":
            return self._lay(position)
        if self.recipe.order == "uniform":
            return self.rng.choice(position.removals)
        return position.removals[0 if self.recipe.order == "oldest" else -1]

    def _wish_to_score(self, position: Position) -> float:
        building = position.phase == "build"
        return {
            "never": 0,
            "early": 1,
            "late": 0 if building and len(position.bag) > 8 else 1,
            "uniform": 0.05 if building else 0.3,
        }[self.recipe.cards]

    def _lay(self, position: Position) -> Place:
        field, kinds = position.field, position.tile_kinds
        if self.recipe.shape != "one_color":
            return lay(field, kinds, self.taste, self.rng)
        spots = self.rng.sample(list(field.spots), 12)
        places = (
            Place(tile, *way) for spot in spots for way in ways_to_lay(spot) for tile in kinds
        )
        return max(places, key=lambda place: _matches(field, place))
