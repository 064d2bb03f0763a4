"""The colour scale of a scene's particles."""

from typing import Any, NamedTuple, TypeAlias

from ._structs import Array, Struct, text_of

Color: TypeAlias = tuple[float, ...]


class Legend(NamedTuple):
    """Its colours are sRGB from 0 to 1, as Matplotlib takes them."""

    title: str
    ramp: Array | None  # (256, 3), if the colours go by a number
    range: tuple[float, float]
    is_logarithmic: bool
    categories: dict[str, Color]
    missing_color: Color

    def mappable(self) -> Any:
        """For Matplotlib: figure.colorbar(legend.mappable(), ax=axes)."""
        from matplotlib import cm, colors

        if self.ramp is None:
            raise ValueError("the colours go by no number; see the legend's categories")
        ramp = self.ramp if self.range[0] <= self.range[1] else self.ramp[::-1]
        low, high = sorted(self.range)
        norm = (colors.LogNorm if self.is_logarithmic else colors.Normalize)(low, high)
        colormap = colors.ListedColormap(ramp).with_extremes(bad=self.missing_color)
        return cm.ScalarMappable(norm, colormap)


def read_legend(legend: Struct) -> Legend:
    colors = legend.get("colors").reshape(-1, 3) / 255
    labels = legend.get("labels").reshape(len(colors), -1)
    return Legend(
        legend.get("title"),
        legend.get("ramp").reshape(-1, 3) / 255 if legend.get("has_ramp") else None,
        tuple(legend.get("range").tolist()),
        legend.get("is_logarithmic"),
        {
            text_of(labels[i].tobytes()): tuple(colors[i].tolist())
            for i in range(legend.get("category_count"))
        },
        tuple((legend.get("missing_color") / 255).tolist()),
    )
