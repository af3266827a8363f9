"""Stable-Baselines3's PPO as a plugin, for beside_sb3.py.

So it has the same game, actions, rewards, clock and evaluation as our agents, and our emulators.
"""

from typing import ClassVar

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.policies import ActorCriticCnnPolicy
from stable_baselines3.common.vec_env import VecEnv

from arena.contracts import Policy, Snapshot, View
from arena.errors import UsageError
from arena.hooks import Component, hookimpl
from arena_torch.agents import TorchAgent
from arena_torch.arrays import restore, to_arrays

ROLLOUT, ZOO_STEPS = 128, 10_000_000


class Games(VecEnv):
    def __init__(self, context):
        self.context = context
        super().__init__(context.count, context.spaces.observation, context.spaces.action)

    def reset(self):
        self.batch = self.context.open()
        return self.batch.reset()

    def step_async(self, actions):
        self.batch.send(actions)

    def step_wait(self):
        step = self.batch.recv()
        infos = [
            {"terminal_observation": last, "TimeLimit.truncated": True} if cut else {}
            for last, cut in zip(step.final_observations, step.truncated, strict=True)
        ]
        # As in its Atari wrappers, a lost life ends the return.
        return step.observations, step.rewards.copy(), step.ended | step.life_lost, infos

    def get_attr(self, attr_name, indices=None):
        return [None] * self.num_envs

    close = set_attr = env_method = env_is_wrapped = None  # Learning calls none of them.


class Sampler(Policy):
    def __init__(self, network):
        self.network = network

    def act(self, observations):
        return np.asarray(self.network.predict(observations)[0])


class Peer(TorchAgent):
    usual: ClassVar = {"env.count": 8}

    def __init__(self, settings, context):
        super().__init__(settings, context)
        self.model = PPO(
            "CnnPolicy",
            Games(context),
            n_steps=ROLLOUT,
            n_epochs=4,
            batch_size=256,
            learning_rate=lambda _: 2.5e-4 * (1 - context.steps / ZOO_STEPS),
            clip_range=lambda _: 0.1 * (1 - context.steps / ZOO_STEPS),
            vf_coef=0.5,
            ent_coef=0.01,
            seed=context.seed,
            device=context.device,
        )
        self.model.set_logger(Logger(None, []))

    @classmethod
    def view(cls, settings):
        return View((84, 84), colour=False, stack=4)

    def train(self):
        while True:
            self.model.learn(ROLLOUT * self.context.count, reset_num_timesteps=False)
            yield {}

    def save(self):
        return Snapshot(weights=to_arrays(self.model.policy.state_dict()))

    def load(self, snapshot):
        raise UsageError("The peer's runs don't resume.")

    @classmethod
    def policy(cls, settings, spaces, weights, *, seed, device):
        torch.manual_seed(seed)
        network = ActorCriticCnnPolicy(spaces.observation, spaces.action, lambda _: 0)
        restore(network.state_dict(), weights)
        return Sampler(network)


@hookimpl
def arena_agents():
    return [Component("sb3-ppo", "Stable-Baselines3's PPO.", f"{__name__}:Peer")]
