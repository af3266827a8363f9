"""A run's agent, ready to play, and ways to look on while it does."""

import contextlib
from collections.abc import Generator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from arena import machine
from arena.contracts import Array, Arrays, Policy, Spaces, Step, View
from arena.errors import ArenaError, UsageError
from arena.games.batch import GameBatch
from arena.games.scores import Episode
from arena.games.seeds import evaluation_seeds
from arena.games.task import Task
from arena.runs.config import Options
from arena.runs.folder import RunFolder
from arena.runs.layers import Layer
from arena.settings import build


@attrs.frozen
class Sight:
    """One step of a game that is being watched."""

    frame: Array
    """What an onlooker sees, before the action."""
    observation: Array
    """What the agent sees."""
    action: Array
    step: Step
    """What followed, as the onlooker sees it, in a batch of one."""
    game: Episode
    """The game so far, or the whole of it if this step ended it."""


@attrs.frozen
class Trained:
    agent: str
    settings: Any
    task: Task
    view: View
    spaces: Spaces
    weights: Arrays
    seed: int
    policy: Policy

    def watch(self, view: View) -> Generator[Sight]:
        """Play fresh games, one after another for ever, with an onlooker's frames in `view`."""
        seeds, ended = evaluation_seeds(1, self.seed), list[Episode]()
        shown = self.task.with_env(blank=False)
        screen = GameBatch(shown, view, seeds, 1, lambda _, games: ended.extend(games))
        with contextlib.closing(screen), contextlib.closing(Shadow(self, self.task, seeds)) as own:
            frames = screen.reset()
            while True:
                observation, actions = own.observations[0], own.act()
                screen.send(actions)
                step = screen.recv()
                own.follow(step)
                game = ended.pop() if ended else screen.unfinished()[0]
                yield Sight(frames[0, -1], observation, actions[0], step, game)
                frames = step.observations


class Shadow:
    """An agent's own copy of games that someone else steps, from the same seeds.

    Shrinking the other's frames would not give it quite the pixels that it learnt from.
    """

    def __init__(self, trained: Trained, task: Task, seeds: Array) -> None:
        if (theirs := task.action_names) != trained.task.action_names:
            raise UsageError(
                f"That run learnt with the actions {', '.join(trained.task.action_names)}, "
                f"but these games have {', '.join(theirs)}."
            )
        self._policy, self._env = trained.policy, task.env
        self._games = GameBatch(task, trained.view, seeds, machine.cores())
        self.observations = self._games.reset()
        self._policy.restart(np.ones(len(seeds), bool), self._games.levels)

    def act(self) -> Array:
        """The actions that it takes. Take them in the other games too."""
        actions = self._policy.act(self.observations)
        self._games.send(actions)
        return actions

    def follow(self, theirs: Step) -> None:
        step = self._games.recv()
        if (step.ended != theirs.ended).any() or (step.rewards != theirs.rewards).any():
            raise ArenaError(f"{self._env} can't be watched: it doesn't repeat from a seed.")
        self.observations = step.observations
        if step.ended.any():
            self._policy.restart(step.ended, self._games.levels)

    def close(self) -> None:
        self._games.close()


def load(
    run: str | PathLike[str],
    *,
    env: str | None = None,
    seed: int | None = None,
    device: str = "auto",
    settings: Mapping[str, Any] | None = None,
) -> Trained:
    """A run's latest policy, with its game. The arguments are those of `arena eval`."""
    folder = RunFolder(Path(run))
    folder.require_run()
    manifest, weights = folder.checkpoints.policy()
    changes = Layer.of_flags(settings).sections
    config = folder.config(device, changes, log=())
    if env is not None:
        config = attrs.evolve(config, task=config.task.moved_to(env))
    config = config.changed(changes, "eval")
    seed = build(Options, "", {"seed": config.seed if seed is None else seed}).seed

    agent, own, task = config.agent_class, config.agent_settings, config.task
    view = agent.view(own)
    spaces = task.spaces(view)
    manifest.require_spaces(spaces, task.env)
    with folder.fitting():
        policy = agent.policy(own, spaces, weights, seed=seed, device=config.device)
    return Trained(config.agent, own, task, view, spaces, weights, seed, policy)
