"""Draws the first table of performance.md as a chart."""

import re
from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).parents[1]
ROW = re.compile(r"^\| \*\*(.+?)\*\*.*\| (.+?) \| ([\d.]+)× \|$", re.MULTILINE)
TICKS = [0.25, 0.5, 1, 2, 4, 8, 16]


def main() -> None:
    rows = ROW.findall((DOCS / "performance.md").read_text(encoding="utf-8"))
    rows.sort(key=lambda row: float(row[2]))
    speeds = [float(speed) for _, _, speed in rows]

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "libfsm", "font.size": 9})
    figure, axes = plt.subplots(figsize=(8, 0.28 * len(rows) + 0.8), layout="constrained")
    bars = axes.barh(
        [f"{name}, against {baseline.replace('`', '')}" for name, baseline, _ in rows],
        [speed - 1 for speed in speeds],
        left=1,
        color=["#2b7bb9" if speed >= 1 else "#d9822b" for speed in speeds],
    )
    axes.bar_label(bars, [f"{speed}×" for _, _, speed in rows], padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", xlim=(0.2, 20), xlabel="libfsm's speed; right of the line it is faster")
    axes.set_xticks(TICKS, [f"{tick}×" for tick in TICKS])
    axes.minorticks_off()
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.savefig(DOCS / "images" / "speed.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
