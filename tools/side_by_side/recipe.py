"""What kind of game to play. A recipe fixes the whole game, so that it can be played again."""

from dataclasses import dataclass
from random import Random

# A value that stands more than once is picked that much more often.
CHOICES: dict[str, tuple[object, ...]] = {
    "players": (2, 3, 4),
    "removal": ("slide", "slide", "edge"),
    "mix": ("box", "box", "box", "small", "equal", "any"),
    "start": ("deal", "deal", "deal", "deal", "deal", "building", "dismantling", "full", "jam"),
    "shape": ("uniform", "packed", "one_color", "chain", "ring", "spiral", "ragged"),
    "cards": ("uniform", "never", "late", "early"),
    "order": ("uniform", "uniform", "oldest", "newest"),
}


@dataclass(frozen=True)
class Recipe:
    """`shape` steers the laying, `cards` the scoring and `order` the removing."""

    seed: int
    players: int = 2
    removal: str = "slide"
    mix: str = "box"
    start: str = "deal"
    shape: str = "uniform"
    cards: str = "uniform"
    order: str = "uniform"

    @classmethod
    def mixed(cls, seed: int, game: int) -> "Recipe":
        """The recipe of one game in a run."""
        rng = Random(f"{seed}/{game}")
        picked = {name: rng.choice(values) for name, values in CHOICES.items()}
        return cls(rng.getrandbits(64), **picked)  # type: ignore[arg-type]
