"""The directions along which a controller's weights are searched.

Its inputs are many, and move together. A search in their principal components, each at about the
same scale, has far fewer numbers to find. The controller is still one linear layer on the inputs.
"""

import torch
from torch import Tensor

from arena_world_models.settings import Settings

DAMPING = 0.1
"""Keeps a direction in which the inputs hardly move from being blown up."""


def count_directions(settings: Settings) -> int:
    """With the bias."""
    return min(settings.directions or settings.features, settings.features) + 1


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
