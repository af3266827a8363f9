"""Summaries over seeds, as Agarwal et al. 2021 advise (arXiv 2108.13264)."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from arena.contracts import Array

RESAMPLES = 2000


def interquartile_mean(values: ArrayLike) -> Array:
    """Along the last axis, without the lowest and highest quarter, each rounded down."""
    ordered = np.sort(values)
    cut = ordered.shape[-1] // 4
    return np.asarray(ordered[..., cut : ordered.shape[-1] - cut].mean(-1))


def mean(values: ArrayLike) -> Array:
    return np.asarray(np.asarray(values).mean(-1))


def bootstrap(statistic: Callable[[Array], Array], strata: Sequence[ArrayLike]) -> Array | None:
    """The two ends of a 95% percentile interval, or None if a stratum has only one run.

    Each stratum, such as a game, has its runs on the last axis, and is resampled on its own.
    """
    groups, random = [np.asarray(each) for each in strata], np.random.default_rng(0)
    if min(sizes := [each.shape[-1] for each in groups]) < 2:
        return None
    picks = (random.integers(size, size=(RESAMPLES, size)) for size in sizes)
    samples = np.concatenate([each[..., at] for each, at in zip(groups, picks, strict=True)], -1)
    return np.percentile(statistic(samples), [2.5, 97.5], axis=-1)


def human_normalised(scores: ArrayLike, references: Mapping[str, float]) -> Array | None:
    """With random play at 0 and a person at 1, if both are known."""
    if not {"random", "human"} <= references.keys():
        return None
    span = references["human"] - references["random"]
    return np.asarray((np.asarray(scores) - references["random"]) / span)
