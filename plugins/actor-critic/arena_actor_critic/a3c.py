"""A3C (Mnih et al. 2016): workers each play and learn at their own pace, on one shared network.

Its weights and optimiser lie in memory that all of them map, and they update it without locks.
"""

import copy
import functools
import mmap
import tempfile
from collections.abc import Generator, Iterator, Mapping
from typing import Any

import attrs
import numpy as np
import torch
from torch import Tensor

from arena.contracts import Batch, Context, Metrics, Spaces
from arena.errors import UsageError
from arena.machine import require_memory
from arena.settings import setting
from arena_actor_critic.a2c import A2C, a2c_loss
from arena_actor_critic.agents import RolloutAgent, descent_for
from arena_actor_critic.rollouts import RolloutSettings, rollouts
from arena_torch import devices
from arena_torch.descent import Descent
from arena_torch.policies import ActorCritic
from arena_torch.settings import RESUME

ALIGNMENT = 64
WORKER_BYTES = 300_000_000


@attrs.frozen(kw_only=True)
class Settings(RolloutSettings):
    workers: int = setting(
        2, "Processes, which share out env.count.", low=1, high=256, open_to=RESUME
    )


def work(
    settings: Settings, spaces: Spaces, seed: int, games: Batch, memory: int
) -> Iterator[Metrics]:
    shared = ActorCritic(settings, spaces, seed)
    own, descent = copy.deepcopy(shared), descent_for(shared, settings)
    _move_to(memory, _state(shared, descent), keep=False)
    own.load_state_dict(shared.state_dict())
    metrics: Metrics = {}
    with devices.tuned("cpu", threads=1):
        for rollout in rollouts(own, games, settings, np.random.default_rng(seed)):
            if rollout:
                loss, figures = a2c_loss(own, settings, rollout)
                metrics = {**figures, **descent.step(loss, own)}
                shared.adapt(rollout.observations, rollout.returns)
                own.load_state_dict(shared.state_dict())
            yield metrics


class A3C(RolloutAgent):
    name = "a3c"
    Settings = Settings
    uses_gpu = False
    usual, on_vectors = A2C.usual, A2C.on_vectors

    def __init__(self, settings: Any, context: Context) -> None:
        if settings.workers > context.count:
            raise UsageError(f"{settings.workers} agent.workers need an env.count as large.")
        require_memory(settings.workers * WORKER_BYTES, "Starting the workers", "agent.workers")
        super().__init__(settings, context)

    def train(self) -> Generator[Metrics]:
        settings, context = self.settings, self.context
        seeds = self.random.integers(2**63, size=settings.workers).tolist()
        players = [functools.partial(work, settings, context.spaces, seed) for seed in seeds]
        # A file with no name, so that nothing is left behind however the run ends.
        with tempfile.TemporaryFile() as memory:
            tensors = _state(self.network, self.optimiser)
            memory.truncate(sum(map(_room, tensors)))
            _move_to(memory.fileno(), tensors, keep=True)
            yield from context.delegate(players, handles=[memory.fileno()])

    @classmethod
    def pick_device(cls, requested: str) -> str:
        if requested not in ("auto", "cpu"):
            raise UsageError("The agent a3c learns on the CPU. On a GPU, use a2c or ppo.")
        return "cpu"

    @classmethod
    def defaults(cls, device: str, cores: int, pictures: bool) -> Mapping[str, Any]:
        workers = min(max(cores, 2), 8)
        return {**super().defaults(device, cores, pictures), "agent.workers": workers}


def _state(network: ActorCritic, descent: Descent) -> list[Tensor]:
    return [*network.parameters(), *network.buffers(), *descent.tensors().values()]


def _room(tensor: Tensor) -> int:
    return tensor.nbytes + -tensor.nbytes % ALIGNMENT


def _move_to(memory: int, tensors: list[Tensor], keep: bool) -> None:
    """Make the tensors live in a file, with their own values if `keep`, or else with the file's."""
    mapped, at = mmap.mmap(memory, 0), 0
    for tensor in tensors:
        flat = torch.frombuffer(mapped, dtype=tensor.dtype, count=tensor.numel(), offset=at)
        home = flat.as_strided(tensor.shape, tensor.stride())
        tensor.data = home.copy_(tensor.data) if keep else home
        at += _room(tensor)
