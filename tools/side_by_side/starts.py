"""Sets up the same game twice: from a deal, or from a field made by hand."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import colorcore as cc
from colorcore import reference
from colorcore.reference import BOX, CARDS, TILES, Field, Place, Position
from colorcore.reference.pieces import HAND_SIZE, in_order

from .checks import same
from .recipe import Recipe
from .styles import Taste, lay, taste_for

LIMIT = 1000  # a field made by hand lies within so many steps of the origin, in q and in r

# Fields in which no tile can slide out without splitting the rest: q, r and turn of each tile.
JAMS = (
    "0,1,4 -1,-1,1 -3,-1,1 2,-1,3 -4,-2,1 -4,-3,3 2,-4,0 -3,-6,0 0,-6,3 0,-3,5 -1,-5,0",
    "0,1,4 0,-1,4 -1,-2,3 -1,3,4 -3,-1,1 -2,5,4 -3,6,0 -5,7,4 -2,1,3 -5,5,3 -4,4,4",
    "1,2,2 -1,5,3 1,3,5 0,6,4 3,5,2 5,3,1 7,3,3 8,1,4 7,0,4 5,0,5 4,1,0",
    "-1,0,1 0,-2,0 -3,1,2 -5,0,5 -3,-1,4 1,-4,0 1,-5,5 3,-8,1 0,-7,5 -2,-5,4 -2,-4,5",
)

Pair = tuple[cc.Game, reference.Game]


def start(recipe: Recipe, rng: Random) -> Pair:
    """The core's game and the reference's, before the first move."""
    mix = _mix(recipe, rng)
    if recipe.start == "deal":
        deck = rng.sample(CARDS, len(CARDS))
        core = cc.Game(recipe.players, rules=_rules(recipe, mix), bag=mix, deck=deck)
        return core, reference.Game(Position.deal(recipe.players, mix, deck, recipe.removal))
    if recipe.start == "jam":
        field = _jam(mix, rng)
    else:
        most = len(mix) - 2 * recipe.players if recipe.start == "building" else len(mix)
        count = 32 if recipe.start == "full" else rng.randint(1, most)
        field = grow(_one_tile(mix[0], rng), mix[1:count], taste_for(recipe.shape, rng), rng)
    return from_field(scatter(field, rng), mix, recipe, rng)


def _mix(recipe: Recipe, rng: Random) -> list[str]:
    """The tiles of the game, shuffled."""
    count = 32
    if recipe.mix == "small" and recipe.start not in ("full", "jam"):
        count = 2 * recipe.players + rng.randint(1, 8)
    if recipe.mix == "equal":
        return [rng.choice(TILES)] * count
    if recipe.mix == "any":
        return rng.choices(rng.sample(TILES, rng.randint(2, 20)), k=count)
    return rng.sample(BOX, count)


def _rules(recipe: Recipe, mix: Sequence[str]) -> cc.Rules:
    return cc.Rules(recipe.removal, None if in_order(mix) == BOX else mix)


def _one_tile(tile: str, rng: Random) -> Field:
    return Field.of([Place(tile, (0, 0), rng.randrange(6))])


def grow(field: Field, tiles: Sequence[str], taste: Taste, rng: Random) -> Field:
    """The field with `tiles` laid on it."""
    for tile in tiles:
        field = field.with_tile(lay(field, (tile,), taste, rng))
    return field


def _jam(mix: Sequence[str], rng: Random) -> Field:
    """A jam, turned at random, under up to two tiles that may have to go first."""
    turns, places = rng.randrange(6), []
    for tile, text in zip(mix, rng.choice(JAMS).split(), strict=False):
        q, r, turn = map(int, text.split(","))
        for _ in range(turns):
            q, r = -r, q + r
        places.append(Place(tile, (q, r), (turn + turns) % 6))
    extra = mix[len(places) :][: rng.randrange(3)]
    return grow(Field.of(places), extra, taste_for("uniform", rng), rng)


def scatter(field: Field, rng: Random) -> Field:
    """The same field in any laying order, moved anywhere, often right up to the limit."""

    def shift(values: Sequence[int]) -> int:
        least, most = -LIMIT - min(values), LIMIT - max(values)
        return rng.choice((0, least, most, rng.randint(least, most)))

    dq, dr = map(shift, zip(*field.owners, strict=True))
    places = rng.sample(list(field.tiles.values()), len(field.tiles))
    return Field.of(p._replace(cell=(p.cell[0] + dq, p.cell[1] + dr)) for p in places)


def from_field(field: Field, mix: Sequence[str], recipe: Recipe, rng: Random) -> Pair:
    """Games that begin at `field`, with hands, scores and the turn made up to fit."""
    position = _position(field, mix, recipe, rng)
    core = cc.Game.from_position(
        cc.Board([str(place) for place in field.tiles.values()]),
        tiles=position.tiles,
        cards=position.cards,
        scores=position.scores,
        phase=position.phase,
        current_player=position.mover,
        actions_left=position.actions_left,
        played_cards=position.played_cards,
        rules=_rules(recipe, mix),
        seed=rng.getrandbits(64),
    )
    if position.phase == "build":
        # The core shuffles what is left to draw. The reference takes the order from its record.
        record = json.loads(core.to_json())
        same("the bag", in_order(record["bag"]), in_order(position.bag))
        same("the deck", in_order(record["deck"]), in_order(position.deck))
        position = replace(position, bag=tuple(record["bag"]), deck=tuple(record["deck"]))
    return core, reference.Game(position)


def _position(field: Field, mix: Sequence[str], recipe: Recipe, rng: Random) -> Position:
    building, seats = recipe.start == "building", range(recipe.players)
    mover, actions_left = rng.choice(seats), rng.choice((1, 2))
    laid = Counter(place.tile for place in field.tiles.values())
    bag = list((Counter(mix) - laid).elements()) if building else []
    rng.shuffle(bag)
    deck = rng.sample(CARDS, len(CARDS))
    dealt = HAND_SIZE[recipe.players] * (1 if building else 2)
    tiles, cards, played = [], [], []
    for seat in seats:
        held = (actions_left if seat == mover else 2) if building else 0
        tiles.append(in_order(bag.pop() for _ in range(held)))
        hand, kept = [deck.pop() for _ in range(dealt)], rng.randint(int(building), dealt)
        cards.append(in_order(hand[:kept]))
        played += hand[kept:]
    return Position(
        field,
        tuple(tiles),
        tuple(cards),
        scores=tuple(rng.randrange(100) for _ in seats),
        bag=tuple(bag),
        deck=tuple(deck),
        removal=recipe.removal,
        phase="build" if building else "dismantle",
        mover=mover,
        actions_left=actions_left,
        played_cards=in_order(played),
    )
