"""`arena sweep`."""

from os import PathLike
from pathlib import Path
from typing import Any

from arena_sweep import plans
from arena_sweep.cells import Watcher, farming, seeded
from arena_sweep.tables import table


def sweep(
    *,
    out: str | PathLike[str] | None = None,
    on: str | None = None,
    watcher: Watcher | None = None,
    **options: Any,
) -> dict[str, Any]:
    """The options are those of `arena sweep`. Any of a run's, and any setting, may be a list.

    `watcher` gets a line of text whenever a run ends.
    """
    request, variants = plans.read(plans.Request, options)
    folder = Path(out or f"runs/sweep-{plans.digest(sorted(each.name for each in variants))}")
    cells = seeded(
        variants, folder, range(request.seed, request.seed + request.seeds), request.episodes
    )
    with farming(folder, variants, request, on, watcher) as farm:
        rows = farm.finish(cells)
    return {"folder": folder, "runs": rows, "table": table(cells, rows)}
