"""Sums up evaluations over seeds, and over games."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.contracts import Array
from arena_results.comparing import labels, references
from arena_results.statistics import bootstrap, human_normalised, interquartile_mean
from arena_sweep.cells import Cell


def table(cells: Sequence[Cell], rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """A row for each agent and settings on each game, then one over all its games that compare."""
    configs = {cell.variant.name: cell.variant.config for cell in cells}
    label_of = dict(zip(configs, labels(list(configs.values())), strict=True))
    scores: dict[str, dict[str, list[float | None]]] = {}
    for cell, row in zip(cells, rows, strict=True):
        scores.setdefault(label_of[cell.variant.name], {}).setdefault(row["env"], []).append(
            row["score"]
        )

    lines = []
    for label, games in scores.items():
        strata = []
        for env, results in games.items():
            own = np.array([each for each in results if each is not None])
            normalised = human_normalised(own, references(env))
            strata += [] if normalised is None else [normalised]
            lines.append(
                _line(label, env, len(results), [own], [] if normalised is None else [normalised])
            )
        if len(games) > 1 and len(strata) == len(games):
            lines.append(_line(label, None, sum(map(len, games.values())), [], strata))
    return lines


def _line(
    label: str, env: str | None, runs: int, raw: list[Array], normalised: list[Array]
) -> dict[str, Any]:
    line: dict[str, Any] = {"label": label, "env": env, "runs": runs}
    line["failed"] = runs - sum(map(len, raw or normalised))
    line["iqm"], line["interval"] = _estimate(raw)
    line["normalised"], line["normalised_interval"] = _estimate(normalised)
    return line


def _estimate(strata: list[Array]) -> tuple[float | None, list[float] | None]:
    """None if a game has no score, as leaving it out would flatter an agent that fails there."""
    if not strata or not all(map(len, strata)):
        return None, None
    interval = bootstrap(interquartile_mean, strata)
    return float(
        interquartile_mean(np.concatenate(strata))
    ), None if interval is None else interval.tolist()
