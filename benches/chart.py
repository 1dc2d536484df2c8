"""Draws the README's chart from a benchmark run.

python -m benches.chart .benchmarks/last.json docs/images/speed.png
"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

# Each path against the fastest public peer that has one like it, by the name of the race's test.
LABELS = {
    "test_rollout_against_havannah": "native rollouts\nagainst OpenSpiel's havannah",
    "test_batch_against_pgx_hex_on_one_core": "1,024 games with observations\nagainst pgx's hex",
    "test_guided_search_against_mctx[features]": "guided search with features\nagainst mctx",
    "test_copy_against_havannah": "copy()\nagainst havannah",
    "test_actions_loop_against_havannah": "a Python loop over game.actions\nagainst havannah",
    "test_python_loop_against_havannah": "a loop over legal_actions()\nagainst havannah",
    "test_pettingzoo_against_tictactoe": "the PettingZoo environment\nagainst tictactoe",
    "test_openspiel_against_havannah[False]": "the OpenSpiel adapter\nagainst havannah",
}


def draw(run: Path, out: Path) -> None:
    races = json.loads(run.read_text(encoding="utf-8"))["benchmarks"]
    bars = sorted(
        (race["extra_info"]["ratio"], LABELS[race["name"]])
        for race in races
        if race["name"] in LABELS
    )
    ratios, labels = zip(*bars, strict=True)
    figure = Figure(figsize=(8, 4.6), layout="constrained")
    axes = figure.subplots()
    colors = ["#4391e6" if ratio >= 1 else "#e0564a" for ratio in ratios]
    axes.bar_label(axes.barh(labels, ratios, color=colors), fmt="%.1f times", padding=4)
    axes.axvline(1, color="#444", linestyle=":")
    axes.set(xlim=(0, 1.15 * max(ratios)), xlabel="colorcore's speed over the peer's, in one run")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(out, dpi=110, metadata={"Software": None})


if __name__ == "__main__":
    draw(*map(Path, sys.argv[1:]))
