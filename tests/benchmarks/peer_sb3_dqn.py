"""Stable-Baselines3's DQN on Pong, through its own wrappers. Run by beside_sb3.py."""

import json
import sys

import ale_py
import gymnasium
from stable_baselines3 import DQN
from stable_baselines3.common.env_util import make_atari_env
from stable_baselines3.common.vec_env import VecFrameStack

steps, learning_starts, seed = map(int, sys.argv[1:])
gymnasium.register_envs(ale_py)
model = DQN(
    "CnnPolicy",
    VecFrameStack(make_atari_env("PongNoFrameskip-v4", seed=seed), 4),
    buffer_size=100_000,
    learning_rate=1e-4,
    batch_size=32,
    learning_starts=learning_starts,
    target_update_interval=1000,
    train_freq=4,
    exploration_initial_eps=0.01,
    exploration_final_eps=0.01,
    seed=seed,
    device="cpu",
)
print(json.dumps({"steps": model.learn(steps).num_timesteps}))
