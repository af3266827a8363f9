"""`arena tune`."""

import math
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import attrs

import arena
from arena.settings import setting
from arena_sweep import plans
from arena_sweep.cells import Farm, Watcher, farming, seeded
from arena_sweep.plans import Variant
from arena_sweep.ranges import search_space
from arena_sweep.tables import table
from arena_sweep.trials import Search


@attrs.frozen(kw_only=True)
class Request(plans.Request):
    trials: int = setting(20, "Settings to try.", low=1, high=plans.MAX_RUNS)
    finalists: int = setting(3, "Best trials to run again.", low=1, high=100)


def tune(
    *,
    ranges: Mapping[str, Any] | None = None,
    out: str | PathLike[str] | None = None,
    on: str | None = None,
    watcher: Watcher | None = None,
    **options: Any,
) -> dict[str, Any]:
    """The options are those of `arena tune`. Each agent and game has a study of its own.

    `watcher` gets a line of text whenever a trial or run ends.
    """
    request, starts = plans.read(Request, options)
    spaces = [search_space(start, ranges or {}) for start in starts]
    folder = Path(out or f"runs/tune-{plans.digest([[each.name for each in starts], spaces])}")
    rows, studies = [], []
    with farming(folder, starts, request, on, watcher) as farm:
        for start, space in zip(starts, spaces, strict=True):
            search = Search(start, space, folder, request)
            search.run(farm, request.trials)
            file = folder / ("best.toml" if len(starts) == 1 else f"best-{start.name}.toml")
            finals, study = _hold_finals(farm, start, search.best(request.finalists), file, request)
            rows += [*search.rows(), *finals]
            studies.append(study)
    return {"folder": folder, "runs": rows, "studies": studies}


def _hold_finals(
    farm: Farm, start: Variant, best: list[Variant], file: Path, request: Request
) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The best trials were partly lucky, so fresh seeds decide. The start runs too, and may win."""
    finalists = list({each.name: each for each in (start, *best)}.values())
    seeds = range(request.seed + 1, request.seed + 1 + request.seeds)
    cells = seeded(finalists, file.parent / "finals", seeds, request.episodes)
    rows = farm.finish(cells)
    lines = table(cells, rows)
    lines[0]["label"] = f"{start.config['agent']} as given"
    line, winner = max(
        zip(lines, finalists, strict=True),
        key=lambda pair: (
            -pair[0]["failed"],
            -math.inf if pair[0]["iqm"] is None else pair[0]["iqm"],
        ),
    )
    if line["iqm"] is None:
        return rows, {"table": lines, "best": None, "label": None, "config": None}
    arena.write_config(file, winner.config)
    return rows, {
        "table": lines,
        "best": file,
        "label": line["label"],
        "config": dict(winner.config),
    }
