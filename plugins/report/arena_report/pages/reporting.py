"""`arena report`."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import numpy as np

import arena
from arena.files import write_whole
from arena.settings import build, setting
from arena_report.pages import charts
from arena_report.pages.histories import Group, History, by_game, read_histories
from arena_report.watching.playing import Request, Show
from arena_results import statistics
from arena_results.comparing import differing, essence, references
from arena_results.pages import data_uri, output_path, picture_uri, write_page

RECENT_GAMES = 20
RECENT_OUTCOMES = 100
MAX_GAMES_IN_A_PICTURE = 60


@attrs.frozen
class _Request:
    clip_seconds: float = setting(15.0, "Length of each clip.", low=0, high=600)


def report(
    *runs: str | PathLike[str],
    out: str | PathLike[str],
    clip_seconds: float = 15,
    settings: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """The arguments are those of `arena report`. `settings` are for playing the clips."""
    seconds = build(_Request, "", {"clip_seconds": clip_seconds}).clip_seconds
    histories = read_histories(map(Path, runs))
    path, games = output_path(out, [".html", ".png"]), by_game(histories)
    if path.suffix.casefold() == ".png":
        if len(games) > MAX_GAMES_IN_A_PICTURE:
            raise arena.UsageError(
                f"A picture holds {MAX_GAMES_IN_A_PICTURE} games at most. Use F.html."
            )
        write_whole(path, charts.draw(games, "png", brief=True))
    else:
        sections = [_section(env, groups, seconds, settings) for env, groups in games.items()]
        title = f"Report on {len(histories):,} run{'s' if histories[1:] else ''}"
        write_page(path, Path(__file__).with_name("report.html"), title=title, sections=sections)
    return {"out": path, "runs": [each.path for each in histories]}


def _section(
    env: str, groups: list[Group], seconds: float, settings: Mapping[str, Any] | None
) -> dict[str, Any]:
    configs = [group.runs[0].config for group in groups]
    essences = list(map(essence, configs))
    return {
        "env": env,
        "references": references(env),
        "chart": data_uri(charts.draw({env: groups}, "svg", brief=False), "image/svg+xml"),
        "groups": [
            {
                "label": group.label,
                "runs": list(map(_row, group.runs)),
                **_summary(group),
                **(_clip(group.runs[0], seconds, settings) if seconds else {}),
            }
            for group in groups
        ],
        "settings": {key: [each.get(key, "") for each in essences] for key in differing(configs)},
        "has_winner": any(
            np.isfinite(run.games["outcome"]).any() for group in groups for run in group.runs
        ),
    }


def _row(run: History) -> dict[str, Any]:
    games, count = run.games, len(run.games["score"])
    latest = {
        name: float(each[-RECENT_GAMES:].mean()) if count else None for name, each in games.items()
    }
    return {
        "path": str(run.path),
        "seed": run.config.get("seed", ""),
        "games": count,
        "steps": games["step"][-1] if count else None,
        "minutes": games["seconds"][-1] / 60 if count else None,
        "score": latest["score"],
        "shaped_return": latest["shaped_return"],
    }


def _summary(group: Group) -> dict[str, Any]:
    scores = [score for run in group.runs if (score := _row(run)["score"]) is not None]
    outcomes = np.concatenate([run.games["outcome"][-RECENT_OUTCOMES:] for run in group.runs])
    return {
        "score": float(np.mean(scores)) if scores else None,
        "interval": statistics.bootstrap(statistics.mean, [scores]),
        "outcomes": [int((outcomes == each).sum()) for each in (1, 0, -1)],
    }


def _clip(run: History, seconds: float, settings: Mapping[str, Any] | None) -> dict[str, str]:
    try:
        trained = arena.load(run.path, device="cpu", settings=settings)
        show = Show(trained, Request(seconds=seconds, scale=2))
        content, _ = show.video(".mp4")
    except arena.ArenaError as fault:  # Such as a missing ROM. The rest of the report stands.
        return {"no_clip": str(fault)}
    return {"clip": data_uri(content, "video/mp4"), "poster": picture_uri(show.latest)}
