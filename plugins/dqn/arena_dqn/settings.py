"""DQN's settings and presets."""

from typing import Any

import attrs

from arena.settings import setting
from arena_torch.encoders import Convolution

RESUME: Any = ("resume",)


@attrs.frozen(kw_only=True)
class Settings:
    frame: int = setting(60, "Height and width that frames are shrunk to.", low=1, high=512)
    colour: bool = setting(False, "See colour instead of grey.")
    stack: int = setting(4, "Frames in an observation.", low=1, high=32)

    convolutions: tuple[str, ...] = setting(
        ("16@4/4", "32@3/2", "32@3/2"), "The layers, each as channels@kernel/stride."
    )
    units: int = setting(256, "Size of the dense layer.", low=1, high=16_384)
    normalise: bool = setting(True, "Subtract the mean frame, and use LayerNorm.")
    dueling: bool = setting(True, "Learn a state's value apart from each action's advantage.")

    gamma: float = setting(0.99, "Discount for each step.", low=0, high=1, open_to=RESUME)
    n_step: int = setting(5, "Real rewards in each target.", low=1, high=1000, open_to=RESUME)
    double: bool = setting(
        False, "Let the online network choose the target's action.", open_to=RESUME
    )
    action_gap: float = setting(
        0.5,
        "Share of an action's shortfall from the best that is taken off its target.",
        low=0,
        high=0.99,
        open_to=RESUME,
    )
    life_ends_return: bool = setting(True, "Learn from a lost life as if it were game over.")

    replay: int = setting(300_000, "Steps that the replay holds.", low=1)
    newest: float = setting(
        0.5, "Learn only from this latest share of the run.", low=0.001, high=1, open_to=RESUME
    )
    learning_starts: int = setting(2_000, "Steps before the first update.", low=1)
    update_every: int = setting(16, "Steps for each update.", low=1, open_to=RESUME)
    batch: int = setting(64, "Samples in an update.", low=1, high=65_536, open_to=RESUME)
    whitened_updates: int = setting(12_000, "First updates that use Shampoo, before Adam.", low=0)
    learning_rate: float = setting(1e-3, "Size of an update.", low=0, open_to=RESUME)
    target_every: int = setting(
        1, "Updates between moves of the target network.", low=1, open_to=RESUME
    )
    target_rate: float = setting(
        0.02,
        "How far it then moves to the online network. 1 copies.",
        low=1e-6,
        high=1,
        open_to=RESUME,
    )
    play_target: bool = setting(True, "Play with the target network, a steadier average.")

    epsilon: float = setting(
        0.005, "Share of random steps, once it has fallen from 1.", low=0, high=1, open_to=RESUME
    )
    epsilon_steps: int = setting(20_000, "Steps over which it falls.", low=1, open_to=RESUME)
    max_hold: int = setting(
        100, "Most steps that a random action is held for.", low=1, high=10_000, open_to=RESUME
    )
    eval_epsilon: float = setting(
        0.001, "Share of random steps in evaluation.", low=0, high=1, open_to=("resume", "eval")
    )

    def __attrs_post_init__(self) -> None:
        if len(self.layers) > 16:
            raise ValueError("agent.convolutions may have at most 16 layers.")

    @property
    def layers(self) -> list[Convolution]:
        return [Convolution.parse(text) for text in self.convolutions]


# Mnih et al. 2015, but with Adam for the paper's RMSProp, as most implementations now have it.
_NATURE = {
    "env.count": 8,
    "agent.frame": 84,
    "agent.convolutions": ("32@8/4", "64@4/2", "64@3/1"),
    "agent.units": 512,
    "agent.normalise": False,
    "agent.dueling": False,
    "agent.n_step": 1,
    "agent.action_gap": 0.0,
    "agent.replay": 1_000_000,
    "agent.newest": 1.0,
    "agent.learning_starts": 50_000,
    "agent.update_every": 4,
    "agent.batch": 32,
    "agent.whitened_updates": 0,
    "agent.learning_rate": 1e-4,
    "agent.target_every": 2_500,
    "agent.target_rate": 1.0,
    "agent.play_target": False,
    "agent.epsilon": 0.1,
    "agent.epsilon_steps": 1_000_000,
    "agent.max_hold": 1,
    "agent.eval_epsilon": 0.05,
}

PRESETS = {
    "nature": _NATURE,
    "double": _NATURE | {"agent.double": True},
    "dueling": _NATURE | {"agent.double": True, "agent.dueling": True},
}

# A trained agent needs no opening of random play.
WHEN_INHERITING = {"agent.epsilon_steps": 1}
ON_CPU = {"env.count": 16}
ON_CUDA = {"env.count": 32, "agent.batch": 256, "agent.update_every": 32}
