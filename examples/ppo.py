"""Trains one seat against GreedyBot with MaskablePPO.

pip install ".[sb3]"
python examples/ppo.py --minutes 5
"""

import argparse
import time
from pathlib import Path
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.vec_env import VecNormalize
from torch import Tensor, nn
from tqdm.auto import tqdm

import colorcore as cc
from colorcore.adapters.gymnasium import CamposVectorEnv
from colorcore.adapters.sb3 import CamposVecEnv

GAMES, STEPS, WIDTH = 256, 32, 64


class Rows(nn.Module):
    """Gives each group of moves a logit from its own features, and the critic the groups' mean."""

    def __init__(self, slots: int) -> None:
        super().__init__()
        self.latent_dim_pi, self.latent_dim_vf = slots, WIDTH
        self.body = nn.Sequential(
            nn.Linear(cc.NUM_FEATURES, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU()
        )
        self.logit = nn.Linear(WIDTH, 1)

    def forward(self, flat: Tensor) -> tuple[Tensor, Tensor]:
        rows = flat.view(len(flat), -1, cc.NUM_FEATURES)
        # Four slots in five are empty, and only in those is column 4 zero.
        filled = rows[:, :, 4] > 0
        game, slot = filled.nonzero(as_tuple=True)
        hidden = self.body(rows[game, slot])
        logits = flat.new_zeros(filled.shape).index_put((game, slot), self.logit(hidden)[:, 0])
        total = flat.new_zeros(len(flat), WIDTH).index_add(0, game, hidden)
        return logits, total / filled.sum(1, keepdim=True).clamp(min=1)

    def forward_actor(self, flat: Tensor) -> Tensor:
        return self.forward(flat)[0]

    def forward_critic(self, flat: Tensor) -> Tensor:
        return self.forward(flat)[1]


class RowPolicy(MaskableActorCriticPolicy):
    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor: Any = Rows(self.features_dim // cc.NUM_FEATURES)

    def _build(self, lr_schedule: Any) -> None:
        super()._build(lr_schedule)
        self.action_net = nn.Identity()


class Player:
    """The trained policy as a bot."""

    def __init__(self, rows: nn.Module) -> None:
        self.rows = rows.cpu()

    @torch.no_grad()
    def choose(self, view: cc.View) -> int:
        found = view.outcomes()
        logits = self.rows(torch.from_numpy(found.features).view(1, -1))[0]
        return int(found.actions[int(logits.argmax())])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--games", type=int, default=400, help="for the match at the end")
    parser.add_argument("--out", type=Path, default=Path("trained/ppo.zip"))
    options = parser.parse_args()

    envs = gymnasium.make_vec(
        "colorcore/CamposOutcomes-v0", GAMES, opponents="greedy", reward="lead"
    )
    assert isinstance(envs, CamposVectorEnv)
    env = VecNormalize(CamposVecEnv(envs), norm_obs=False, gamma=1)
    model = MaskablePPO(
        RowPolicy, env, 2e-3, STEPS, batch_size=1024, n_epochs=3, gamma=1, gae_lambda=0.8
    )
    start, seconds = time.monotonic(), 60 * options.minutes
    with tqdm(total=round(seconds), unit="s", disable=None, leave=False) as bar:
        while (spent := time.monotonic() - start) < seconds or not model.num_timesteps:
            model.lr_schedule = lambda _: 2e-3 * max(1 - spent / seconds, 0.01)
            model.learn(GAMES * STEPS, reset_num_timesteps=False)
            bar.update(int(spent) - bar.n)
    model.save(options.out)
    print(f"{model.num_timesteps:,} steps")
    print(
        cc.arena(
            [Player(model.policy.mlp_extractor), cc.bots.GreedyBot()], options.games, workers=1
        )
    )


if __name__ == "__main__":
    main()
