"""Draws the README's chart from a benchmark run.

python -m benches.chart .benchmarks/last.json docs/images/speed.png
"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

# The races against public peers, by the name of their test.
LABELS = {
    "test_python_loop_against_hive": "a Python loop\nagainst OpenSpiel's hive",
    "test_pettingzoo_against_connect_four": "the PettingZoo environment\nagainst connect_four",
    "test_openspiel_against_hive[False]": "the OpenSpiel adapter\nagainst OpenSpiel's hive",
    "test_rollout_against_havannah": "native rollouts\nagainst OpenSpiel's havannah",
    "test_copy_against_havannah": "copying a game\nagainst OpenSpiel's havannah",
    "test_batch_against_pgx_hex[False]": "1,024 games with observations\nagainst pgx's hex",
}


def draw(run: Path, out: Path) -> None:
    races = json.loads(run.read_text(encoding="utf-8"))["benchmarks"]
    bars = sorted(
        (race["extra_info"]["ratio"], LABELS[race["name"]])
        for race in races
        if race["name"] in LABELS
    )
    ratios, labels = zip(*bars, strict=True)
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.bar_label(axes.barh(labels, ratios, color="#4391e6"), fmt="%.1f times", padding=4)
    axes.axvline(1, color="#444", linestyle=":")
    axes.set(xlim=(0, 1.15 * max(ratios)), xlabel="colorcore's speed over the peer's, in one run")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(out, dpi=110, metadata={"Software": None})


if __name__ == "__main__":
    draw(*map(Path, sys.argv[1:]))
