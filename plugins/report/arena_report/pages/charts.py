"""Learning curves."""

import io
from collections.abc import Mapping, Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter

from arena.contracts import Array
from arena_report.pages.histories import Group, History
from arena_results import statistics
from arena_results.comparing import references

POINTS = 150
LEAST_GAMES = 20
MAX_LABEL = 70
STYLE = {
    "text.parse_math": False,  # A dollar sign in a user's setting stays one.
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#eef1f4",
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
}
_COLOURS = [matplotlib.colormaps["tab20"](at) for at in (*range(0, 20, 2), *range(1, 20, 2))]


def smoothed(positions: Array, values: Array, grid: Array) -> Array:
    """At each point, the mean of the games since the point before, or of the last 20 if more.

    It is NaN before the first game, and from the first point after the last.
    """
    totals = np.append(0, np.cumsum(values))
    ends = np.searchsorted(positions, grid, side="right")
    before = np.append(0, ends[:-1])
    starts = np.minimum(before, ends - LEAST_GAMES).clip(min=0)
    means = (totals[ends] - totals[starts]) / (ends - starts).clip(min=1)
    return np.asarray(np.where((ends > 0) & (before < len(positions)), means, np.nan))


def draw(games: Mapping[str, Sequence[Group]], kind: str, *, brief: bool) -> bytes:
    """A picture file with a block for each game. If `brief`, only its score is drawn."""
    heights = [(3.1 if brief else 6) + 0.2 * -(-len(groups) // 2) for groups in games.values()]
    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        figure = Figure((10, sum(heights)), layout="constrained")
        blocks = figure.subfigures(len(games), squeeze=False, height_ratios=heights)[:, 0]
        for block, (env, groups) in zip(blocks, games.items(), strict=True):
            _draw_game(block, env, groups, brief)
        figure.savefig(file := io.BytesIO(), format=kind, dpi=120)
    return file.getvalue()


def _draw_game(block: SubFigure, env: str, groups: Sequence[Group], brief: bool) -> None:
    charts = [("Score", "score", "step"), ("Score", "score", "seconds")]
    if not brief:
        charts.append(("Shaped return", "shaped_return", "step"))
        if any(np.isfinite(run.games["outcome"]).any() for group in groups for run in group.runs):
            charts.append(("Share of games won", "outcome", "step"))
    for place, (title, column, against) in enumerate(charts, 1):
        axes = block.add_subplot(1 if brief else 2, 2, place)
        axes.set_title(_plain(f"{title} on {env}" if brief else title))
        _draw_curves(axes, groups, column, against)
        for name, score in references(env).items() if column == "score" else ():
            axes.axhline(score, color="#7a8491", linestyle=":", linewidth=1)
            axes.annotate(
                name,
                (0, score),
                (4, 2),
                ("axes fraction", "data"),
                "offset points",
                color="#55606e",
            )
    lines = [Line2D([], [], color=_COLOURS[at % len(_COLOURS)]) for at in range(len(groups))]
    names = [
        _plain(group.label) + (f" ({len(group.runs)} seeds)" if group.runs[1:] else "")
        for group in groups
    ]
    block.legend(lines, names, loc="outside lower left", ncols=2, frameon=False)


def _draw_curves(axes: Axes, groups: Sequence[Group], column: str, against: str) -> None:
    unit = 60 if against == "seconds" else 1
    axes.set_xlabel("minutes" if against == "seconds" else "steps")
    if against == "step":
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))

    def values(run: History) -> Array:
        return np.asarray(run.games[column] == 1 if column == "outcome" else run.games[column])

    for place, group in enumerate(groups):
        if not (runs := [run for run in group.runs if len(run.games[against])]):
            continue
        end, colour = max(run.games[against][-1] for run in runs), _COLOURS[place % len(_COLOURS)]
        grid = np.linspace(0, end, POINTS + 1)[1:]
        curves = np.stack([smoothed(run.games[against], values(run), grid) for run in runs], 1)
        # The mean is NaN wherever a seed is missing, so it never jumps as one drops out.
        mean = curves.mean(1)
        axes.plot(
            grid / unit, mean, color=colour, marker="o" if np.isfinite(mean).sum() < 3 else ""
        )
        if (interval := statistics.bootstrap(statistics.mean, [curves])) is not None:
            axes.fill_between(grid / unit, *interval, color=colour, alpha=0.18, linewidth=0)
            axes.plot(grid / unit, curves, color=colour, alpha=0.3, linewidth=0.5)
    axes.set_xlim(left=0)


def _plain(text: str) -> str:
    text = "".join(each if each.isprintable() else " " for each in text)
    return text if len(text) <= MAX_LABEL else f"{text[: MAX_LABEL - 1]}…"
