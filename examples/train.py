"""Teaches a network Campos by self-play, with PPO on a GameBatch."""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from agent import Agent, Choices, read_batch
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from torch import Tensor
from tqdm import tqdm

import colorcore as cc

GAMES, HORIZON = 256, 32
LEARNING_RATE, CLIP, ENTROPY, TRACE = 3e-3, 0.2, 0.01, 0.8
POINTS_PER_UNIT = 20
CHECKS, CHECK_GAMES = 10, 200

Baseline = cc.bots.RandomBot | cc.bots.GreedyBot
OPPONENTS: dict[str, type[Baseline]] = {
    "RandomBot": cc.bots.RandomBot,
    "GreedyBot": cc.bots.GreedyBot,
}


@dataclass
class Sample:
    """One step of every game."""

    choices: Choices
    picked: Tensor
    log_chance: Tensor
    value: Tensor
    target: Tensor


class SelfPlay:
    """Games in which the agent takes both seats. Its reward is the lead that it gains."""

    def __init__(self, seed: int) -> None:
        self.batch = cc.GameBatch(GAMES, seed=seed, threads=1)
        self.lead = torch.zeros(GAMES)
        # Staggered games put every stage of play into each step.
        for moves in range(64):
            self.step(self.batch.policy_actions(), np.arange(GAMES) % 64 > moves)

    def step(self, actions: ArrayLike, where: ArrayLike | None = None) -> tuple[Tensor, Tensor]:
        """The reward of each seat, and which games ended."""
        step = self.batch.step(actions, where=where)
        scores, done = torch.from_numpy(step.scores), torch.from_numpy(step.done)
        lead = (scores[:, 0] - scores[:, 1]) / POINTS_PER_UNIT
        gain, self.lead = lead - self.lead, lead * ~done
        return torch.stack([gain, -gain], 1), done

    @torch.no_grad()
    def collect(self, agent: Agent) -> list[Sample]:
        """Plays HORIZON steps, and works out what each should have expected."""
        steps, samples, rows = [], [], torch.arange(GAMES)
        for _ in range(HORIZON):
            choices, mover = read_batch(self.batch), torch.from_numpy(self.batch.current_players)
            log_chances, value = agent(choices)
            picked = torch.multinomial(log_chances.exp(), 1)[:, 0]
            rewards, done = self.step(choices.actions[choices.first + picked].numpy())
            steps.append((choices, picked, log_chances[rows, picked], value, mover, rewards, done))

        # A player acts twice running, so returns are kept by seat, not flipped at every step.
        to_move = torch.from_numpy(self.batch.current_players)[:, None] == torch.arange(2)
        returns = agent(read_batch(self.batch))[1][:, None] * torch.where(to_move, 1, -1)
        for choices, picked, log_chance, value, mover, rewards, done in reversed(steps):
            returns = rewards + returns * ~done[:, None]
            target = returns[rows, mover]
            returns[rows, mover] = TRACE * target + (1 - TRACE) * value
            samples.append(Sample(choices, picked, log_chance, value, target))
        return samples


def learn(agent: Agent, optimizer: torch.optim.Optimizer, samples: list[Sample]) -> None:
    """One pass of PPO."""
    for index in torch.randperm(len(samples)).tolist():
        sample = samples[index]
        log_chances, value = agent(sample.choices)
        ratio = (log_chances[torch.arange(GAMES), sample.picked] - sample.log_chance).exp()
        advantage = sample.target - sample.value
        advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-6)
        gain = torch.minimum(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
        entropy = -(log_chances.exp() * log_chances).sum(1)
        loss = ((value - sample.target) ** 2 - gain - ENTROPY * entropy).mean()
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(agent.parameters(), 1.0)
        optimizer.step()


def win_rate(agent: Agent, bot: Baseline, games: int, seed: int) -> float:
    """The agent's share of the wins, over deals that it plays once from each seat."""
    total = 0.0
    for seat in range(2):
        batch = cc.GameBatch(games // 2, seed=seed, threads=1)
        playing = np.ones(len(batch), np.bool_)
        while playing.any():
            actions = agent.best(read_batch(batch))
            for row in np.flatnonzero(playing & (batch.current_players != seat)).tolist():
                actions[row] = bot.choose(batch[row].view(1 - seat))
            step = batch.step(actions, where=playing)
            total += float((step.rewards[step.done, seat] + 1).sum()) / 2
            playing &= ~step.done
    return total / games


def win_rates(agent: Agent, games: int, seed: int) -> dict[str, float]:
    return {name: win_rate(agent, bot(seed), games, seed) for name, bot in OPPONENTS.items()}


def draw_curve(curve: dict[int, dict[str, float]], path: Path) -> None:
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.subplots()
    for name in OPPONENTS:
        axes.plot(list(curve), [100 * rates[name] for rates in curve.values()], ".-", label=name)
    axes.set(xlabel="steps of self-play", ylabel="wins (%)", ylim=(0, 102))
    axes.legend(title="against", loc="lower right")
    figure.savefig(path)


def train(minutes: float, seed: int, check_games: int) -> tuple[Agent, dict[int, dict[str, float]]]:
    """The agent, and its win rates along the way by the number of steps."""
    torch.manual_seed(seed)
    agent, games = Agent(), SelfPlay(seed)
    optimizer = torch.optim.Adam(agent.parameters(), LEARNING_RATE, fused=True)
    start, steps, used = time.monotonic(), 0, 0.0
    curve = {0: win_rates(agent, check_games, seed + 1)}
    with tqdm(total=100, bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}") as bar:
        while used < 1:
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - used)
            learn(agent, optimizer, games.collect(agent))
            steps += GAMES * HORIZON
            used = min((time.monotonic() - start) / (60 * minutes), 1)
            # Most is learnt early, so the checks begin close together.
            if used >= (len(curve) / CHECKS) ** 2 or used == 1:
                curve[steps] = rates = win_rates(agent, check_games, seed + 1)
                bar.set_postfix({name: f"{rate:.0%}" for name, rate in rates.items()})
            bar.update(int(100 * used) - bar.n)
    return agent, curve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=4, help="time to train (default: 4)")
    parser.add_argument("--games", type=int, default=400, help="games in each final match")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("trained"), help="folder for the results")
    options = parser.parse_args()
    if not 0 < options.minutes < float("inf"):
        parser.error("--minutes must be a positive number")
    if options.games < 2 or options.games % 2:
        parser.error("--games must be even and at least 2: each deal is played from both seats")
    if not 0 <= options.seed < 2**63:
        parser.error("--seed must be 0 to 2**63 - 1")
    try:
        options.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"--out must be a folder: {error}")

    # The tensors are too small to gain from a second thread.
    torch.set_num_threads(1)
    agent, curve = train(options.minutes, options.seed, min(options.games, CHECK_GAMES))
    torch.save(agent.state_dict(), options.out / "agent.pt")
    draw_curve(curve, options.out / "curve.png")
    print(f"Trained for {max(curve):,} steps. agent.pt and curve.png are in {options.out}.")
    for name, rate in win_rates(agent, options.games, options.seed + 2).items():
        print(f"Against {name}: {rate:.1%} of {options.games} games")


if __name__ == "__main__":
    main()
