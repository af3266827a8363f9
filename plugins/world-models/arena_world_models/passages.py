"""Runs the memory along recorded games."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from arena.contracts import Array, Arrays
from arena_world_models.model.controller import Actions
from arena_world_models.model.memory import Forecast, Memory, Outlook, State


class Passage(NamedTuple):
    """Some steps of several games, each `(time, games, ...)`, and what the memory made of them."""

    before: State
    forecast: Forecast
    outlook: Outlook
    """With one more row, for what follows the last step."""
    latents: Tensor
    next_latents: Tensor
    codes: Tensor
    rewards: Tensor
    over: Tensor
    real: Tensor
    """False for the padding after a game's end."""
    goes_on: Tensor
    """Where `next_latents` is known."""


def stretches(
    first: Array, lanes: int, length: int, random: np.random.Generator
) -> Iterator[tuple[Array, Array, Array]]:
    """Each lane walks through one game after another, picked at random, `length` rows at a time.

    Yields the rows `(length + 1, lanes)`, which of them are in the game, and which lanes are new.
    """
    starts = np.flatnonzero(first)
    ends = np.append(starts[1:], len(first))
    at, end = np.zeros((2, lanes), int)
    while True:
        fresh = at >= end
        picks = random.integers(len(starts), size=fresh.sum())
        at[fresh], end[fresh] = starts[picks], ends[picks]
        rows = at + np.arange(length + 1)[:, None]
        yield np.minimum(rows, end - 1), rows < end, fresh
        at += length


def passages(
    memory: Memory,
    actions: Actions,
    window: Arrays,
    shape: tuple[int, int],
    random: np.random.Generator,
    *,
    noisy: bool,
) -> Iterator[Passage]:
    """`shape` is the steps and games in each. The state is carried on, as it is in play.

    If `noisy`, z is sampled from vision's posterior, which readies the memory for its own errors.
    """
    length, lanes = shape
    state = memory.blank(lanes)

    def tensor(array: Array) -> Tensor:
        return torch.from_numpy(array).to(state.h.device)

    for rows, inside, fresh in stretches(window["first"], lanes, length, random):
        values = window["means"][rows].astype(np.float32)
        if noisy:
            values += window["spreads"][rows] * random.standard_normal(values.shape, np.float32)
        latents, real, now = tensor(values), tensor(inside), rows[:-1]
        before = State(*(each.detach().masked_fill(tensor(fresh)[:, None], 0) for each in state))
        codes = actions.encode(window["actions"][now])
        forecast, outlook, state = memory(latents, codes, before)
        rewards, over = (tensor(window[name][now]).float() for name in ("rewards", "over"))
        steps = latents[:-1], latents[1:], codes, rewards, over, real[:-1], real[1:]
        yield Passage(before, forecast, outlook, *steps)
