"""AlphaZero for two players: self-play, train, gate, plot. Run it again to go on.

pip install . torch matplotlib
python examples/alphazero.py --minutes 10
"""

import argparse
import copy
import itertools
import shutil
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure
from numpy.typing import NDArray
from torch import Tensor, nn

import colorcore as cc

DEVICE = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
SIMULATIONS, WIDTH, WINDOW = 12, 64, 2
# A value of 1 is a final lead of this many points.
POINTS = 80


class Network(nn.Module):
    """Rates each outcome from its features. It is a guide for the search, and a bot without one."""

    def __init__(self) -> None:
        super().__init__()
        hidden = nn.Linear(cc.NUM_FEATURES, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU()
        self.hidden, self.heads = nn.Sequential(*hidden), nn.Linear(WIDTH, 2)
        nn.init.zeros_(self.heads.weight)

    def forward(self, rows: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """For each position and outcome: its log-probability, and the mover's value after it."""
        logits, values = self.heads(self.hidden(rows)).unbind(1)
        # The network learns what is still to come. The lead so far is a feature, in 32nds.
        values = values + rows[:, 5] * 32 / POINTS
        # The policy leans on the values, which see every outcome and not only those searched.
        logits = logits + POINTS / 3 * values.detach()
        logits, values = (
            rows.new_zeros(mask.shape).masked_scatter(mask, x) for x in (logits, values)
        )
        return logits.masked_fill(~mask, -1e9).log_softmax(1), values

    @torch.no_grad()
    def guide(self, leaves: cc.bots.Leaves) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        widths = torch.as_tensor(np.diff(leaves.offsets), device=DEVICE)
        mask = torch.arange(int(widths.max()), device=DEVICE) < widths[:, None]
        policy, values = self(torch.as_tensor(leaves.features, device=DEVICE), mask)
        value = (policy.exp() * values).sum(1)
        return policy[mask].cpu().numpy(), torch.stack([value, -value], 1).cpu().numpy()

    @torch.no_grad()
    def choose(self, view: cc.View) -> int:
        found = view.outcomes()
        rows = torch.as_tensor(found.features, device=DEVICE)
        policy, _ = self(rows, rows.new_ones(1, len(rows), dtype=torch.bool))
        return int(found.actions[int(policy.argmax())])

    def __repr__(self) -> str:
        return "Network()"


def train(network: Network, optimizer: torch.optim.Optimizer, folders: list[Path]) -> None:
    dataset = cc.Dataset(*folders, batch_size=256)
    for arrays in itertools.chain(dataset, dataset):
        batch = {key: torch.as_tensor(array, device=DEVICE) for key, array in arrays.items()}
        policy, values = network(batch["features"][batch["mask"]], batch["mask"])
        # A margin teaches more than a win does, and the search's value has less luck in it.
        margin = (batch["scores"][:, 0] - batch["scores"][:, 1]) / POINTS
        error = (batch["policy"] * values).sum(1) - (margin + 2 * batch["value"]) / 3
        loss = 100 * error.square().mean() - (batch["policy"] * policy).sum(1).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()


def plot(curve: list[tuple[float, float]], path: Path) -> None:
    axes = (figure := Figure(layout="constrained")).subplots()
    axes.plot(*zip(*curve, strict=True), marker="o")
    axes.set(xlabel="minutes", ylabel="wins against GreedyBot, with no search", ylim=(0, 1))
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=10, help="in all, over every run")
    parser.add_argument("--games", type=int, default=256, help="of self-play in a round")
    parser.add_argument("--out", type=Path, default=Path("trained"))
    options = parser.parse_args()
    out, games, saved = options.out, options.games, options.out / "state.pt"

    network = Network().to(DEVICE)
    curve: list[tuple[float, float]] = []
    best, optimizer = copy.deepcopy(network), torch.optim.Adam(network.parameters(), 3e-3)
    parts: dict[str, Any] = {"network": network, "best": best, "optimizer": optimizer}

    def save() -> None:
        out.mkdir(parents=True, exist_ok=True)
        torch.save(
            {key: part.state_dict() for key, part in parts.items()} | {"curve": curve},
            out / "draft",
        )
        (out / "draft").replace(saved)

    if saved.exists():
        state = torch.load(saved, DEVICE)
        curve = state.pop("curve")
        for key, part in parts.items():
            part.load_state_dict(state[key])
    save()
    start = time.monotonic() - 60 * (curve[-1][0] if curve else 0)
    while (minutes := (time.monotonic() - start) / 60) < options.minutes:
        number = len(curve)
        folders = [out / f"round-{n}" for n in range(max(number + 1 - WINDOW, 0), number + 1)]
        bot = cc.bots.SearchBot(
            simulations=SIMULATIONS, guide=best.guide, root_noise=1, threads=None
        )
        cc.selfplay(bot, games, folders[-1], temperature=0, workers=1, parallel_games=256)
        optimizer.param_groups[0]["lr"] = 3e-3 * (1.05 - minutes / options.minutes)
        train(network, optimizer, folders)

        gate = cc.arena([network, best], games // 2, sprt=(-60, 0), workers=1)
        if gate.verdict is not False:
            best.load_state_dict(network.state_dict())
        wins = float(cc.arena([best, cc.bots.GreedyBot()], games // 4, workers=1).win_rates[0])
        curve.append(((time.monotonic() - start) / 60, wins))
        save()
        plot(curve, out / "curve.png")
        shutil.rmtree(out / f"round-{number + 1 - WINDOW}", ignore_errors=True)
        print(f"round {number}: {-gate.elo[1]:+.0f} Elo, and {wins:.0%} against GreedyBot")
    print(cc.arena([best, cc.bots.GreedyBot()], 4 * games, workers=1))


if __name__ == "__main__":
    main()
