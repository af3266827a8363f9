"""Brings an environment's spaces to the forms that agents take."""

import math
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete
from gymnasium.wrappers import FlattenObservation, TransformAction, TransformObservation

from arena.errors import UsageError

Env = gymnasium.Env[Any, Any]

MAX_ACTIONS = 4096


def adapted(env: Env, id: str) -> Env:
    """RGB pictures or vectors of floats, and continuous actions or ones numbered from 0."""
    try:
        return _with_plain_actions(_with_plain_observations(env))
    except ValueError as fault:
        env.close()
        raise UsageError(f"{id} can't be played: {fault}.") from None


def _with_plain_observations(env: Env) -> Env:
    space = env.observation_space
    if isinstance(space, Dict):
        if "screen" not in space.keys():  # noqa: SIM118
            raise ValueError(f"it shows {', '.join(space.keys())}, and none of them is a screen")
        env = TransformObservation(env, lambda seen: seen["screen"], space["screen"])
        space = env.observation_space
    if isinstance(space, Box) and space.dtype == np.uint8 and len(space.shape) in (2, 3):
        return _in_rgb(env, space.shape)
    if not space.is_np_flattenable:
        raise ValueError(f"it shows {space}, which is neither a picture nor a vector")
    env = FlattenObservation(env)
    flat = env.observation_space
    assert isinstance(flat, Box)
    limit = np.finfo(np.float32).max
    low, high = (
        bound.astype(float).clip(-limit, limit).astype("f4") for bound in (flat.low, flat.high)
    )
    return TransformObservation(env, lambda seen: np.asarray(seen, np.float32), Box(low, high))  # type: ignore[no-any-return]


def _in_rgb(env: Env, shape: tuple[int, ...]) -> Env:
    channels_first = len(shape) == 3 and shape[0] in (1, 3) and shape[2] not in (1, 3, 4)

    def rgb(seen: Any) -> Any:
        picture = np.moveaxis(seen, 0, 2) if channels_first else np.atleast_3d(seen)
        return picture.repeat(3, axis=2) if picture.shape[2] == 1 else picture[..., :3]

    if len(shape) == 3 and not channels_first and shape[2] not in (1, 3, 4):
        raise ValueError(f"its pictures are {shape}, and neither grey, RGB nor RGBA")
    return TransformObservation(env, rgb, Box(0, 255, rgb(np.zeros(shape)).shape, np.uint8))  # type: ignore[no-any-return]


def _with_plain_actions(env: Env) -> Env:
    space = env.action_space
    if isinstance(space, Box) and np.issubdtype(space.dtype, np.floating):
        return env
    if isinstance(space, Discrete):
        first = int(space.start)
        return TransformAction(env, lambda action: first + int(action), Discrete(space.n))
    if isinstance(space, MultiBinary | MultiDiscrete):
        sizes = np.broadcast_to(getattr(space, "nvec", 2), space.shape).ravel().tolist()
        if math.prod(sizes) > MAX_ACTIONS:
            raise ValueError(f"its actions, {space}, have over {MAX_ACTIONS:,} combinations")
        table = np.array(list(np.ndindex(*sizes))).reshape(-1, *space.shape)
        table = (table + getattr(space, "start", 0)).astype(space.dtype)
        return TransformAction(env, table.__getitem__, Discrete(len(table)))
    raise ValueError(f"it takes {space}, which is neither discrete nor continuous")
