"""Progress on standard error: live in a terminal, and plain lines anywhere else."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence

import click
from rich.console import Console, Group
from rich.live import Live
from rich.progress import Progress as Bars
from rich.progress_bar import ProgressBar
from rich.text import Text

from arena.cli.printing import clock
from arena.runs.progress import Progress

LINE_EVERY_SECONDS = 10
CURVE_HEIGHT = 6
_BLOCKS = " ▁▂▃▄▅▆▇█"
_MAX_POINTS = 2000


@contextlib.contextmanager
def watching_run() -> Iterator[Callable[[Progress], None]]:
    if not sys.stderr.isatty():
        yield _Lines()
        return
    with Live(Text("Starting..."), console=Console(stderr=True), auto_refresh=False) as live:
        try:
            yield _Panel(live)
        finally:
            if isinstance(live.get_renderable(), Text):
                live.update("")


@contextlib.contextmanager
def counting_games() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None if done % max(1, total // 10) else _count(done, total)
        return
    with Bars(console=Console(stderr=True), transient=True) as bars:
        bar = bars.add_task("Playing", total=None)
        yield lambda done, total: bars.update(bar, completed=done, total=total)


def _count(done: int, total: int) -> None:
    click.echo(f"{done:,} of {total:,} games", err=True)


def status(now: Progress) -> list[str]:
    left = "?" if now.seconds_left is None else clock(now.seconds_left)
    return [
        f"{now.share:.0%}",
        f"{clock(now.seconds)} gone, {left} left",
        f"{now.steps:,} steps",
        f"{now.steps_per_second:,.0f}/s",
        f"{now.episodes:,} games",
        "no score yet" if now.score is None else f"score {now.score:,.1f}",
    ]


def curve(scores: Sequence[float], width: int) -> list[str]:
    """Rows of a bar chart, `width` wide at most, with the highest and lowest score as labels."""
    low, high = min(scores), max(scores)
    labels = [f"{high:,.1f}", *[""] * (CURVE_HEIGHT - 2), f"{low:,.1f}"]
    margin = max(map(len, labels))
    columns = max(1, min(len(scores), width - margin - 2))
    shown = [scores[(column + 1) * len(scores) // columns - 1] for column in range(columns)]
    eighths = [
        1 + round((each - low) / (high - low or 1) * (8 * CURVE_HEIGHT - 1)) for each in shown
    ]
    return [
        f"{label:>{margin}} │" + "".join(_BLOCKS[min(8, max(0, bar - 8 * row))] for bar in eighths)
        for label, row in zip(labels, reversed(range(CURVE_HEIGHT)), strict=True)
    ]


class _Lines:
    def __init__(self) -> None:
        self._due: float | None = None
        self._warned = 0

    def __call__(self, now: Progress) -> None:
        if self._due is None:
            click.echo(f"Training {now.title}. Folder: {now.run}", err=True)
            self._due = now.seconds
        elif now.seconds >= self._due and (now.steps_per_second or now.activity):
            click.echo("  ".join([*status(now), now.activity]).rstrip(), err=True)
            self._due = now.seconds + LINE_EVERY_SECONDS
        for warning in now.warnings[self._warned :]:
            click.echo(f"Warning: {warning}", err=True)
        self._warned = len(now.warnings)


class _Panel:
    def __init__(self, live: Live) -> None:
        self._live = live
        self._scores: list[float] = []
        self._reports = 0
        self._stride = 1

    def __call__(self, now: Progress) -> None:
        self._remember(now.score)
        width = min(self._live.console.width, 100)
        chart = curve(self._scores, width) if self._scores else []
        metrics = "  ".join(f"{name} {value:,.6g}" for name, value in now.metrics.items())
        panel = Group(
            Text(now.title, "bold"),
            Text(str(now.run), "dim"),
            ProgressBar(total=1, completed=now.share, width=width),
            Text("\n" + "  ".join(status(now))),
            *([Text(now.activity)] if now.activity else []),
            *(Text(row, "cyan") for row in chart),
            Text(metrics, "dim"),
            *(Text(f"Warning: {warning}", "yellow") for warning in now.warnings),
        )
        self._live.update(panel, refresh=True)

    def _remember(self, score: float | None) -> None:
        """Keep evenly spaced scores from the whole run, however long it is."""
        if score is None:
            return
        if self._reports % self._stride == 0:
            self._scores.append(score)
        self._reports += 1
        if len(self._scores) == _MAX_POINTS:
            self._scores, self._stride = self._scores[::2], self._stride * 2
