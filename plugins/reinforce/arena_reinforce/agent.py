"""REINFORCE with a baseline (Sutton and Barto, section 13.4): play a game, then learn from it."""

import math
from collections.abc import Generator
from typing import Any, ClassVar, NamedTuple

import attrs
import numpy as np

from arena.contracts import Array, Context, Metrics
from arena.settings import setting
from arena_torch import devices
from arena_torch.optimisers import RMSProp
from arena_torch.policy_gradient import PolicyAgent, PolicySettings, policy_loss
from arena_torch.returns import advantages
from arena_torch.settings import RESUME


@attrs.frozen(kw_only=True)
class Settings(PolicySettings):
    batch: int = setting(256, "Most steps of a game in one update.", low=1, open_to=RESUME)
    longest: int = setting(
        5_000,
        "A longer game is learnt from in parts of this many steps, to bound the memory.",
        low=1,
        open_to=RESUME,
    )


class Moment(NamedTuple):
    observation: Array
    choice: Array
    reward: float
    terminal: bool


class Reinforce(PolicyAgent):
    name = "reinforce"
    Settings = Settings
    optimiser: RMSProp
    usual: ClassVar = {
        "agent.convolutions": (),
        "agent.units": 200,
        "agent.stack": 2,
        "agent.gamma": 0.97,
        "agent.learning_rate": 7e-4,
    }
    on_vectors: ClassVar = {"agent.gamma": 0.99, "agent.learning_rate": 3e-4}

    def __init__(self, settings: Any, context: Context) -> None:
        kept = context.count * settings.longest
        super().__init__(settings, context, batch=settings.batch, kept=kept, key="agent.longest")
        self.optimiser = RMSProp(list(self.network.parameters()), settings.learning_rate, 1e-5)

    def train(self) -> Generator[Metrics]:
        settings, context = self.settings, self.context
        games = context.open()
        observations = games.reset()
        trails: list[list[Moment]] = [[] for _ in range(games.count)]
        metrics: Metrics = {}
        with devices.tuned(context.device, threads=1):
            while True:
                choices, _, _ = self.network.choose(observations, self.random)
                games.send(choices)
                step = games.recv()
                terminal = step.terminated | (step.life_lost & settings.life_ends_return)
                moments = map(Moment, observations, choices, step.rewards, terminal, strict=True)
                for slot, (trail, moment) in enumerate(zip(trails, moments, strict=True)):
                    trail.append(moment)
                    if step.ended[slot] or len(trail) >= settings.longest:
                        metrics = self._learn(trail, step.final_observations[slot])
                        trail.clear()
                observations = step.observations
                yield metrics

    def _learn(self, trail: list[Moment], last_observation: Array) -> Metrics:
        settings, network = self.settings, self.network
        seen, choices, rewards, terminal = map(np.array, zip(*trail, strict=True))
        # With no values but the last, which counts if the game was cut, these are plain returns.
        after, none = np.zeros((2, len(trail)), np.float32)
        after[-1] = network.values(last_observation[None])[0] * ~terminal[-1]
        earned = advantages(rewards, none, after, terminal, settings.gamma, lam=1)
        observations, returns = network.tensor(seen), network.tensor(earned)
        network.adapt(observations, returns)
        columns = observations, network.tensor(choices), returns
        parts = math.ceil(len(trail) / settings.batch)
        for part in map(network.tensor, np.array_split(self.random.permutation(len(trail)), parts)):
            # The baseline is the latest. The one from when the game was played is many updates old,
            # and its error would push every choice the same way until the policy collapsed.
            loss, metrics = policy_loss(network, settings, *(each[part] for each in columns))
            network.zero_grad()
            (loss * len(part) / settings.batch).backward()
            self.optimiser.step()
        return metrics
