"""The directions along which a controller's weights are searched.

Its inputs are many, and move together. A search in their principal components, each at about the
same scale, has far fewer numbers to find. What matters to a choice may hardly move them, though,
so it also has the directions in which the memory's outlook tells actions apart. The controller is
still one linear layer on the inputs.
"""

import torch
from torch import Tensor

from arena_world_models.settings import Settings

DAMPING = 0.1
"""Keeps a direction in which the inputs hardly move from being blown up."""
RIDGE = 1e-4
MOST_TELLING = 16


def count_components(settings: Settings) -> int:
    """With the bias."""
    return min(settings.directions or settings.features, settings.features) + 1


def count_telling(settings: Settings, actions: int) -> int:
    return min(actions, settings.features, MOST_TELLING) * settings.guided


def principal_basis(inputs: Tensor, directions: int) -> Tensor:
    """`(directions, features + 1)` from samples of the inputs, whose last column is the bias's 1.

    Standard normal amounts of all but the last give outputs with a mean of 0 and a variance of
    at most 1. The last adds to the bias.
    """
    varying, count = inputs[:, :-1].double(), directions - 1
    mean = varying.mean(0)
    variances, vectors = torch.linalg.eigh((varying - mean).T @ (varying - mean) / len(varying))
    variances, vectors = variances[-count:].clamp(min=0), vectors[:, -count:].T
    rows = vectors / (count * (variances + DAMPING * variances.mean() + 1e-4)).sqrt()[:, None]
    basis = torch.zeros(directions, inputs.shape[1])
    basis[:-1, :-1], basis[:-1, -1], basis[-1, -1] = rows, -rows @ mean, 0.5
    return basis


def telling_basis(inputs: Tensor, preferences: Tensor, directions: int) -> Tensor:
    """`(directions, features + 1)`, whose sums give as much of the preferences as so many can.

    Standard normal amounts of them give outputs with a mean square of 1, or 0 if none is told.
    """
    count, size = inputs.shape
    root = torch.linalg.cholesky(
        inputs.double().T @ inputs.double() / count + RIDGE * torch.eye(size)
    )
    fitted = torch.cholesky_solve((inputs.T @ preferences).double() / count, root).T
    mixtures, spreads, _ = torch.linalg.svd(fitted @ root, full_matrices=False)
    rows: Tensor = mixtures[:, :directions].T @ fitted / (spreads[:directions].norm() + 1e-9)
    return rows.float()
