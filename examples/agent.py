"""A small network that plays two-player Campos. train.py teaches it."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

import colorcore as cc

# The observation's rows and the action ids, as in docs/training.md.
TILE_ROWS, HAND, PLAYED, SEATS, TABLE = 32, 32, 33, 38, 42
IDS_PER_TILE, FIRST_REMOVAL, FIRST_CARD = 144, 4608, 4640
# For each colour and card: whether the card names it as the larger, smaller or scored one.
CARD_COLORS = torch.tensor(list(permutations(range(4), 3)))
LARGER, SMALLER, SCORED = torch.eye(4)[CARD_COLORS].permute(1, 2, 0)
PROSPECTS, SUMMARY, WIDTH, KEY = 10, 20, 48, 16


@dataclass
class Choices:
    """Some positions, and their moves end to end, as the network reads them."""

    tiles: Tensor  # (games, 32, 24), straight from the observation
    summary: Tensor  # (games, SUMMARY)
    actions: Tensor  # (moves,)
    game: Tensor  # (moves,), the position that each move belongs to
    first: Tensor  # (games,), where each position's moves begin
    effects: Tensor  # (moves, PROSPECTS + 2)


def prospects(sizes: Tensor, hand: Tensor, unseen: Tensor) -> Tensor:
    """What one's own and the unseen cards would score at these sizes, or at sizes near them."""
    lead, points = sizes @ (LARGER - SMALLER) - 0.5, sizes @ SCORED / 8
    now = points * (lead > 0)
    outlooks = [now, points * torch.sigmoid(lead / 1.5), points * torch.sigmoid(lead / 5), points]
    columns = [(outlook * cards).sum(1) for cards in (hand, unseen) for outlook in outlooks]
    return torch.stack([*columns, (now * hand).amax(1), (now * (unseen > 0)).amax(1)], 1)


def shortlist(
    game: NDArray[np.int64], actions: NDArray[np.int64], sizes: NDArray[np.int16]
) -> NDArray[np.int64]:
    """Hundreds of placements give a few dozen sizes. Keeps one for each, and all other moves."""
    outcome = sizes.astype(np.uint8).view(np.uint32)[:, 0]
    outcome = np.where(actions < FIRST_REMOVAL, outcome, actions)
    # Sorting numbers that carry their index in the low bits is much faster than an argsort.
    first = np.flatnonzero(np.diff(game, prepend=-1))
    keys = np.sort(game << 44 | outcome << 12 | np.arange(len(game)) - first[game])
    kept = keys[np.diff(keys >> 12, prepend=-1) != 0]
    return np.asarray(first[kept >> 44] + (kept & 4095))


def read(
    observations: NDArray[np.float32],
    actions: NDArray[np.int64],
    sizes: NDArray[np.int16],
    points: NDArray[np.int16],
    offsets: NDArray[np.int64],
) -> Choices:
    """Joins observations and previews."""
    games = np.repeat(np.arange(len(observations)), np.diff(offsets))
    kept = shortlist(games, actions, sizes)
    seen, game = torch.from_numpy(observations), torch.from_numpy(games[kept])
    ids, table = torch.from_numpy(actions[kept]), seen[:, TABLE]

    hand, mine, theirs = seen[:, HAND], seen[:, SEATS], seen[:, SEATS + 1]
    unseen = 1 - hand - seen[:, PLAYED]
    # Each unseen card counts by the chance that the opponent holds it.
    unseen *= 8 * theirs[:, 23:] / unseen.sum(1, keepdim=True).clamp(min=1)
    before = prospects(16 * table[:, :4], hand, unseen)
    after = prospects(torch.from_numpy(sizes[kept]).float(), hand[game], unseen[game])
    change, is_card = after - before[game], ids >= FIRST_CARD
    # A card leaves the sizes as they are; what changes is that it leaves the hand.
    spent = torch.eye(24)[ids[is_card] - FIRST_CARD]
    change[is_card] = -prospects(16 * table[game[is_card], :4], spent, 0 * spent)
    scored = torch.from_numpy(points[kept]) / 8

    counts = [mine[:, 23:], theirs[:, 23:], table[:, 4:5], table[:, 7:8], table[:, 9:11]]
    return Choices(
        tiles=seen[:, :TILE_ROWS],
        summary=torch.cat([before / 4, table[:, :4].sort().values, *(2 * x for x in counts)], 1),
        actions=ids,
        game=game,
        first=torch.searchsorted(game, torch.arange(len(seen))),
        effects=torch.cat([2 * change, 2 * scored[:, None], is_card[:, None]], 1),
    )


def read_batch(batch: cc.GameBatch) -> Choices:
    """The choices in every game of a batch."""
    moves = batch.preview()
    return read(batch.observations(), moves.actions, moves.sizes, moves.points, moves.offsets)


class Agent(nn.Module):
    """Rates each move by what it does to the cards, and by the tile that it points at."""

    def __init__(self) -> None:
        super().__init__()
        self.key = nn.Sequential(nn.Linear(24, KEY), nn.ReLU())
        self.trunk = nn.Sequential(
            nn.Linear(SUMMARY + KEY, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU()
        )
        self.effect = nn.Linear(PROSPECTS + 2, WIDTH)
        self.heads = nn.Linear(128, 2 * WIDTH + KEY + 1)

    def forward(self, choices: Choices) -> tuple[Tensor, Tensor]:
        """Log-probabilities (games, most moves), and the lead that the mover has yet to gain."""
        game, ids = choices.game, choices.actions
        keys = self.key(choices.tiles) * choices.tiles[:, :, :1]
        heads = self.heads(self.trunk(torch.cat([choices.summary, keys.mean(1)], 1)))
        shift, weight, query = heads[:, 1:].index_select(0, game).split([WIDTH, WIDTH, KEY], 1)
        logits = ((self.effect(choices.effects) + shift).relu() * weight).sum(1)

        # A placement points at the tile that it touches, a removal at the tile that goes.
        row = torch.where(ids < FIRST_REMOVAL, ids // IDS_PER_TILE, ids - FIRST_REMOVAL)
        pointed = keys.flatten(0, 1).index_select(0, game * TILE_ROWS + row % TILE_ROWS)
        logits = logits + (pointed * query).sum(1) * (ids < FIRST_CARD)

        column = torch.arange(len(game)) - choices.first[game]
        padded = torch.full((len(keys), int(column.max()) + 1), -1e9)
        return padded.index_put((game, column), logits).log_softmax(1), heads[:, 0]

    @torch.no_grad()
    def best(self, choices: Choices) -> NDArray[np.int64]:
        """The likeliest action in each position."""
        return choices.actions[choices.first + self(choices)[0].argmax(1)].numpy()

    def choose(self, view: cc.View) -> int:
        """This makes the agent a bot, fit for `cc.arena`."""
        moves = view.preview()
        offsets = np.array([0, len(moves.actions)])
        choices = read(view.observation()[None], moves.actions, moves.sizes, moves.points, offsets)
        return int(self.best(choices)[0])
