"""AlphaZero for two players: self-play, train, gate, plot. Run it again to go on.

pip install . torch matplotlib
python examples/alphazero.py --minutes 10
"""

import argparse
import copy
import shutil
import time
from itertools import chain
from pathlib import Path

import loky
import numpy as np
import torch
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from torch import Tensor, nn

import colorcore as cc

DEVICE = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
# A value of 1 is a final lead of this many points.
POINTS = 80


class Network(nn.Module):
    """Rates each outcome from its features. It is a guide for the search, and a bot without one."""

    def __init__(self) -> None:
        super().__init__()
        hidden = nn.Linear(cc.NUM_FEATURES, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU()
        self.deep = nn.Sequential(*hidden, nn.Linear(64, 2))
        # Eight weighted sums for each head, mixed by the stage of the game, learn far sooner.
        self.sums = nn.Linear(cc.NUM_FEATURES, 2 * 8)
        self.mix = nn.Sequential(nn.Linear(8, 32), nn.ReLU(), nn.Linear(32, 8))
        for weights in self.sums.weight, self.deep.get_parameter("4.weight"):
            nn.init.zeros_(weights)

    def forward(self, rows: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """For each position and outcome: its log-probability, and the mover's value after it."""
        # The network learns what is still to come. The lead so far is a feature, in 32nds.
        lead, rows = rows[:, 5], rows.index_fill(1, rows.new_tensor(5, dtype=torch.long), 0)
        mixed = (self.sums(rows).view(-1, 2, 8) * self.mix(rows[:, None, :8])).sum(2)
        logits, gains = (self.deep(rows) + mixed).unbind(1)
        values = (lead + gains) * 32 / POINTS
        # The policy leans on the values, which see every outcome and not only those searched.
        logits = logits + POINTS / 3 * values.detach()
        policy = rows.new_full(mask.shape, -1e9).masked_scatter(mask, logits).log_softmax(1)
        return policy, rows.new_zeros(mask.shape).masked_scatter(mask, values)

    @torch.no_grad()
    def guide(self, leaves: cc.bots.Leaves) -> tuple[ArrayLike, ArrayLike]:
        widths = torch.as_tensor(np.diff(leaves.offsets), device=DEVICE)
        mask = torch.arange(int(widths.max()), device=DEVICE) < widths[:, None]
        policy, values = self(torch.as_tensor(leaves.features, device=DEVICE), mask)
        value = (policy.exp() * values).sum(1)
        return policy[mask].cpu(), torch.stack([value, -value], 1).cpu()

    @torch.no_grad()
    def choose(self, view: cc.View) -> int:
        # It has learned what shape is worth, so it can also tell a group's placements apart.
        found = view.outcomes(grouped=False)
        rows = torch.as_tensor(found.features, device=DEVICE)
        policy, _ = self(rows, rows.new_ones(1, len(rows), dtype=torch.bool))
        return int(found.actions[int(policy.argmax())])

    def __repr__(self) -> str:
        return "Network()"


def train(network: Network, optimizer: torch.optim.Optimizer, folder: Path) -> None:
    for arrays in chain(dataset := cc.Dataset(folder), dataset):
        batch = {key: torch.as_tensor(array, device=DEVICE) for key, array in arrays.items()}
        policy, values = network(batch["features"][batch["mask"]], batch["mask"])
        # A margin teaches more than a win does, and the search's value has less luck in it.
        margin = (batch["scores"][:, 0] - batch["scores"][:, 1]) / POINTS
        error = (batch["policy"] * values).sum(1) - (margin + 2 * batch["value"]) / 3
        optimizer.zero_grad()
        (100 * error.square().mean() - (batch["policy"] * policy).sum(1).mean()).backward()
        optimizer.step()


def plot(curve: list[tuple[float, float]], path: Path) -> None:
    axes = (figure := Figure(layout="constrained")).subplots()
    axes.plot(*zip(*curve, strict=True), marker="o")
    axes.set(xlabel="minutes", ylabel="wins against GreedyBot, with no search", ylim=(0, 1))
    figure.savefig(path)


def main(minutes: float, games: int, out: Path) -> None:
    network, curve = Network().to(DEVICE), list[tuple[float, float]]()
    best, optimizer = copy.deepcopy(network), torch.optim.Adam(network.parameters(), fused=True)
    parts: list[nn.Module | torch.optim.Optimizer] = [network, best, optimizer]
    if (out / "state.pt").exists():
        curve, *states = torch.load(out / "state.pt", DEVICE)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    # Workers that stay import PyTorch only once.
    pool = loky.get_reusable_executor(timeout=600, env={"OMP_NUM_THREADS": "1"})
    start = time.monotonic() - 60 * (curve[-1][0] if curve else 0)
    while (spent := (time.monotonic() - start) / 60) < minutes:
        shutil.rmtree(out / "games", ignore_errors=True)
        bot = cc.bots.SearchBot(simulations=12, guide=best.guide, root_noise=1)
        cc.selfplay(bot, games, out / "games", temperature=0, executor=pool, parallel_games=128)
        optimizer.param_groups[0]["lr"] = 3e-3 * (1.05 - spent / minutes)
        train(network, optimizer, out / "games")

        gate = cc.arena([network, best], games // 4, sprt=(-100, 0), executor=pool)
        if gate.verdict is not False:
            best.load_state_dict(network.state_dict())
        wins = cc.arena([best, cc.bots.GreedyBot()], games // 4, executor=pool).win_rates[0]
        curve.append(((time.monotonic() - start) / 60, float(wins)))
        torch.save([curve, *(part.state_dict() for part in parts)], out / "draft")
        (out / "draft").replace(out / "state.pt")
        plot(curve, out / "curve.png")
        print(f"round {len(curve)}: {-gate.elo[1]:+.0f} Elo, and {wins:.0%} against GreedyBot")
    print(cc.arena([best, cc.bots.GreedyBot()], 8 * games, executor=pool))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=10, help="in all, over every run")
    parser.add_argument("--games", type=int, default=256, help="of self-play in a round")
    parser.add_argument("--out", type=Path, default=Path("trained"))
    main(**vars(parser.parse_args()))
