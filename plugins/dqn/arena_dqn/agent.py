"""DQN: act, learn while the games run, store."""

from collections.abc import Generator
from typing import Any, ClassVar

import torch

from arena.contracts import Array, Arrays, Context, Earlier, Metrics, Policy, Snapshot, Spaces
from arena.errors import UsageError
from arena_dqn.archive import Archive
from arena_dqn.exploration import Explorer, falling_epsilon, falling_temperature
from arena_dqn.horizon import Horizon
from arena_dqn.learner import Learner
from arena_dqn.network import QNetwork, count_outputs
from arena_dqn.policy import QPolicy, Valuer
from arena_dqn.replay import Replay
from arena_dqn.settings import PRESETS, Settings
from arena_torch import devices
from arena_torch.agents import TorchAgent, count_actions, forward_work, training_bytes
from arena_torch.arrays import restore, to_arrays

PASSES_PER_SAMPLE = 4
"""Forwards through both networks, and backwards at twice the cost."""


class DQN(TorchAgent):
    Settings = Settings
    presets = PRESETS
    usual: ClassVar = {"env.count": 16}
    on_cuda: ClassVar = {"agent.batch": 256}
    on_vectors: ClassVar = {
        "agent.units": 128,
        "agent.gamma": 0.99,
        "agent.n_step": 5,
        "agent.whitened_updates": 0,
        "agent.weight_decay": 0.0,
    }
    ranges: ClassVar = {
        "agent.learning_rate": "1e-4..3e-3",
        "agent.n_step": "1..10",
        "agent.action_gap": "0.0..0.8",
        "agent.epsilon": "0.001..0.05",
    }
    when_inheriting: ClassVar = {"agent.epsilon_steps": 1}  # It needs no opening of random play.

    def __init__(self, settings: Any, context: Context) -> None:
        super().__init__(settings, context)
        spaces, device, seed = context.spaces, context.device, context.seed
        self.explorer = Explorer(count_actions(spaces, "dqn"), settings.max_hold, seed)
        _require_room(settings, context)
        self.replay = Replay(settings.replay, context.count, spaces.observation, device)
        self.archive = Archive(self.replay, context.store)
        self.learner = Learner(
            settings, QNetwork(settings, spaces, seed), self.replay, seed, device
        )
        self.player = self.learner.target if settings.play_target else self.learner.online
        self.horizon = Horizon(settings.gamma)
        self.unlearnt = 0
        """Steps that no update has been made for yet."""

    def train(self) -> Generator[Metrics]:
        settings, context = self.settings, self.context
        passes = PASSES_PER_SAMPLE * settings.batch / settings.update_every
        learner_threads, emulator_threads = devices.divide_cores(
            context.device, context.cores, passes * forward_work(settings, context.spaces)
        )
        games = context.open(threads=emulator_threads)
        observations = games.reset()
        self.replay.start(observations)
        with devices.tuned(context.device, learner_threads):
            values = Valuer(self.player, observations, context.device)
            actions = self._choose(values(observations))
            games.send(actions)
            while True:
                step = games.recv()
                taken, actions = actions, self._choose(values(step.observations))
                games.send(actions)
                # The games run during all the rest. On a GPU so do the updates, unless their
                # figures are read.
                figures = self.learner.figures()
                if context.steps - games.count >= settings.learning_starts:
                    due, self.unlearnt = divmod(self.unlearnt + games.count, settings.update_every)
                    for _ in range(due):
                        self.learner.update(self.horizon.gamma)
                self.replay.add(taken, step, step.life_lost & settings.life_ends_return)
                self.horizon.observe(step.rewards, context.steps)
                yield {
                    "epsilon": self.epsilon,
                    "gamma": self.horizon.gamma,
                    **figures,
                    "updates": self.learner.updates,
                    "replay": len(self.replay),
                }

    def _choose(self, values: Array) -> Array:
        temperature = falling_temperature(self.context.steps, self.settings.temperature)
        return self.explorer.choose(values, self.epsilon, temperature)

    @property
    def epsilon(self) -> float:
        settings = self.settings
        return falling_epsilon(self.context.steps, settings.epsilon, settings.epsilon_steps)

    def save(self) -> Snapshot:
        replay = self.archive.save()
        sampler = {"sampler": self.learner.generator.get_state()}
        return Snapshot(
            weights=to_arrays(self.player.state_dict()),
            arrays=to_arrays(self.learner.tensors() | sampler),
            values={
                "updates": self.learner.updates,
                "unlearnt": self.unlearnt,
                "gamma": self.horizon.gamma,
                "explorer": self.explorer.random.bit_generator.state,
                "replay": replay,
            },
            chunks=tuple(replay["chunks"]),
        )

    def load(self, snapshot: Snapshot) -> None:
        restore(self.learner.tensors(), snapshot.arrays)
        self.learner.updates = int(snapshot.values["updates"])
        self.unlearnt = int(snapshot.values["unlearnt"])
        self.horizon.restore(float(snapshot.values["gamma"]))
        self.explorer.random.bit_generator.state = snapshot.values["explorer"]
        self.archive.load(snapshot.values["replay"])
        sampler, saved = self.learner.generator, torch.tensor(snapshot.arrays["sampler"])
        if saved.shape == sampler.get_state().shape:
            sampler.set_state(saved)
        else:  # A CPU's generator and a GPU's are different algorithms.
            sampler.manual_seed(self.context.seed + self.context.steps)

    def inherit(self, earlier: Earlier) -> None:
        for network in (self.learner.online, self.learner.target):
            restore(network.state_dict(), earlier.weights, exactly=True)

    @classmethod
    def policy(
        cls, settings: Any, spaces: Spaces, weights: Arrays, *, seed: int, device: str
    ) -> Policy:
        size = training_bytes(settings, spaces, count_outputs(settings, spaces), batch=1)
        devices.require_memory("cpu", size, "This run's network", "agent.units in a new run")
        network = QNetwork(settings, spaces, seed)
        restore(network.state_dict(), weights)
        explorer = Explorer(count_actions(spaces, "dqn"), max_hold=1, seed=seed)
        return QPolicy(network, explorer, settings.eval_epsilon, device)


def _require_room(settings: Settings, context: Context) -> None:
    spaces, device = context.spaces, context.device
    if settings.replay < (least := context.count * (settings.stack + 1)):
        raise UsageError(
            f"agent.replay must be at least {least:,} for {context.count} games in parallel."
        )
    training = training_bytes(settings, spaces, count_outputs(settings, spaces), settings.batch)
    remedy = "agent.batch, agent.units or agent.frame"
    devices.require_memory(device, training, "Learning", remedy)
    total = training + Replay.size_in_bytes(settings.replay, spaces.observation)
    what = f"A replay of {settings.replay:,} steps"
    devices.require_memory(device, total, what, "agent.replay")
