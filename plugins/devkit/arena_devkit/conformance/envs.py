"""Checks of a backend, on one of its games."""

import contextlib
import warnings
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.utils import env_checker

import arena
from arena.contracts import Array, Backend, View
from arena_devkit.conformance.basics import described, registered, require

COUNT, STEPS, GAME_STEPS = 2, 60, 25
VIEW = View((24, 20), colour=False, stack=2)


def check_env(env: str, settings: Mapping[str, Any] | None = None) -> None:
    """Play a game as agents would. `settings` has keys as `--set` takes them."""
    backend = registered("envs", env.partition(":")[0], Backend)
    task = arena.Task.of(env, reward=(), settings=settings)
    if backend.open is Backend.open:
        with contextlib.closing(task.located.backend.make(task.setup())) as single:
            _check_single(single, task)

    short = task.with_env(max_steps=GAME_STEPS)
    require(
        all(map(np.array_equal, _play(short), _play(short), strict=True)),
        "The same seeds and actions gave different games. Call `super().reset(seed=seed)`, and "
        "take all chance from `self.np_random`.",
    )
    with contextlib.closing(arena.make(env, settings=settings)) as made, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Its advice on ranges is not part of the contract.
        env_checker.check_env(made.unwrapped, skip_render_check=True)


def _check_single(env: gymnasium.Env[Any, Any], task: arena.Task) -> None:
    game, space, combos = task.located.game, env.observation_space, task.setup().combos
    require(isinstance(space, Box), f"The observation space must be a Box; got {space}.")
    pictures = space.dtype == np.uint8 and (space.shape or ())[2:] == (3,)
    require(
        pictures == game.pictures,
        "Pictures must be uint8 of shape (height, width, 3), and a game that shows anything else "
        f"must be described with `pictures=False`. It has {space}, and pictures={game.pictures}.",
    )
    require(
        not combos or env.action_space == Discrete(len(combos)),
        f"The action space must be Discrete(len(setup.combos)); got {env.action_space}.",
    )

    def examine(source: str, observation: Any, info: Mapping[str, Any]) -> None:
        require(
            isinstance(observation, np.ndarray)
            and (observation.shape, observation.dtype) == (space.shape, space.dtype),
            f"`{source}` must give an observation of shape {space.shape} and dtype {space.dtype}, "
            f"as its space says; got {described(observation)}.",
        )
        for name in game.variables:
            require(
                name in info,
                f"The game declares the variable {name!r}. Put it in `{source}`'s info.",
            )

    options = {"level": task.located.levels[0]} if task.located.levels else None
    examine("reset", *env.reset(seed=0, options=options))
    env.action_space.seed(0)
    for _ in range(STEPS):
        result = env.step(env.action_space.sample())
        require(
            len(result) == 5,
            "`step` must return observation, reward, terminated, truncated and info.",
        )
        observation, reward, terminated, truncated, info = result
        examine("step", observation, info)
        require(
            np.asarray(reward).ndim == 0 and np.isfinite(float(reward)),
            f"A reward must be one finite number; got {reward!r}.",
        )
        require(
            not (terminated and game.has_winner) or info.get("outcome") in (1, 0, -1),
            "A game with a winner must end with info['outcome'] as 1, 0 or -1.",
        )
        if terminated or truncated:
            examine("reset", *env.reset(options=options))


def _play(task: arena.Task) -> list[Array]:
    spaces, game = task.spaces(VIEW), task.located.game
    space = spaces.observation
    require(
        not game.pictures or space.shape == (2, 24, 20),
        f"Asked for {VIEW}, the backend's frame space must be (24, 20); got {space.shape[1:]}.",
    )
    spaces.action.seed(0)
    with contextlib.closing(arena.GameBatch(task, VIEW, np.arange(COUNT))) as games:
        seen = [games.reset()]
        for _ in range(STEPS):
            games.send(np.array([spaces.action.sample() for _ in range(COUNT)]))
            step = games.recv()
            require(
                (step.observations.shape[1:], step.observations.dtype)
                == (space.shape, space.dtype),
                f"Stacked frames must have shape {space.shape} and dtype {space.dtype}; "
                f"got {described(step.observations[0])}.",
            )
            for name in game.variables:
                require(
                    np.shape(step.variables.get(name, 0)) == (COUNT,),
                    f"Each tick must give the variable {name!r} for every game.",
                )
            seen += [step.observations, step.rewards, step.ended]
    return seen
