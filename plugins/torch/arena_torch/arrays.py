"""Between torch's tensors and the numpy arrays that checkpoints hold."""

from collections.abc import Mapping

import torch
from torch import Tensor

from arena.contracts import Array, Arrays


def to_arrays(tensors: Mapping[str, Tensor]) -> dict[str, Array]:
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}


@torch.no_grad()
def restore(tensors: Mapping[str, Tensor], arrays: Arrays, exactly: bool = False) -> None:
    """Fill tensors in place, so that whatever refers to them still does.

    With `exactly`, no array may be left over.
    """
    if exactly and (spare := arrays.keys() - tensors.keys()):
        raise ValueError(f"there is no place for {', '.join(sorted(spare))}")
    for name, tensor in tensors.items():
        if name not in arrays:
            raise ValueError(f"{name} is missing")
        if arrays[name].shape != tensor.shape:
            raise ValueError(f"{name} is {arrays[name].shape}, not {tuple(tensor.shape)}")
        tensor.copy_(torch.tensor(arrays[name]))


def prefixed(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {f"{prefix}.{name}": tensor for name, tensor in tensors.items()}
