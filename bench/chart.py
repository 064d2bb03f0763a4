"""The bar chart of the README."""

from pathlib import Path

import matplotlib.pyplot as plt

COLORS = {
    "Embree": "#3b6ea5",
    "OSPRay": "#4c9a6a",
    "Mitsuba": "#c9822b",
    "Cycles": "#8a63b0",
    "LuxCore": "#b5524b",
}


def draw_chart(bars: list[tuple[str, str, str, float]], path: Path) -> None:
    """Each bar is a work, a scene, the peer and the ratio."""
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "cltrace", "font.size": 9})
    figure, axes = plt.subplots(figsize=(8, 0.24 * len(bars) + 0.8), layout="constrained")
    drawn = axes.barh(
        [f"{work}: {scene}" for work, scene, _, _ in bars],
        [ratio for _, _, _, ratio in bars],
        color=[COLORS[peer] for _, _, peer, _ in bars],
    )
    axes.bar_label(drawn, [f"{ratio:.1f}x {peer}" for _, _, peer, ratio in bars], padding=3)
    axes.axvline(1, color="black", linewidth=0.8, zorder=0)
    axes.invert_yaxis()
    axes.margins(x=0.2, y=0.01)
    axes.set_xlabel("cltrace's speed over that of the fastest peer, on the same CPU")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
