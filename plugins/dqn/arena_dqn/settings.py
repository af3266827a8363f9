"""DQN's settings and presets."""

from typing import Any

import attrs

from arena.settings import setting
from arena_torch.settings import RESUME, LearnerSettings


@attrs.frozen(kw_only=True)
class Settings(LearnerSettings):
    dueling: bool = setting(True, "Learn a state's value apart from each action's advantage.")
    noisy: float = setting(0.0, "Starting size of learnt noise in the dense layers.", low=0)
    atoms: int = setting(1, "Above 1, learn a distribution of returns on these.", low=1, high=1001)
    value_range: float = setting(100.0, "The atoms reach from minus this to this.", low=1e-3)

    gamma: float | None = setting(
        None,
        "Discount for each step. By default 0.95 to 0.99: more for rarer rewards and longer runs.",
        low=0,
        high=1,
        open_to=RESUME,
    )
    n_step: int | None = setting(
        None, "Real rewards in each target. By default 5, then 3.", low=1, high=1000, open_to=RESUME
    )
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

    replay: int = setting(300_000, "Steps that the replay holds.", low=1)
    newest: float = setting(
        0.5, "Learn only from this latest share of the run.", low=0.001, high=1, open_to=RESUME
    )
    prioritised: float = setting(0.0, "Sample by errors to this power.", low=0, high=2)
    correction: float = setting(
        0.5, "How far weights make up for that, from 0 to 1.", low=0, high=1, open_to=RESUME
    )
    learning_starts: int = setting(2_000, "Steps before the first update.", low=1)
    update_every: int = setting(16, "Steps for each update.", low=1, open_to=RESUME)
    batch: int = setting(64, "Samples in an update.", low=1, high=65_536, open_to=RESUME)
    whitened_updates: int | None = setting(
        None, "If given, Adam takes over from Shampoo after so many updates.", low=0
    )
    weight_decay: float = setting(
        0.2, "An update shrinks weights by this times the learning rate.", low=0, open_to=RESUME
    )
    shift: float = setting(
        0.035,
        "Most of the frame's side that samples move by, where targets are mostly luck.",
        low=0,
        high=0.5,
        open_to=RESUME,
    )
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
    last_pace: float = setting(
        0.2,
        "Share that learning_rate, weight_decay and target_rate fall to. 1 keeps them.",
        low=0,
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
    temperature: float = setting(
        0.005, "Of the softmax that picks actions. It falls to a tenth.", low=0, open_to=RESUME
    )
    eval_epsilon: float = setting(
        0.001, "Share of random steps in evaluation.", low=0, high=1, open_to=("resume", "eval")
    )


# Mnih et al. 2015, but with Adam for the paper's RMSProp, as most implementations now have it.
_NATURE = {
    "env.count": 8,
    "agent.frame": 84,
    "agent.convolutions": ("32@8/4", "64@4/2", "64@3/1"),
    "agent.units": 512,
    "agent.normalise": False,
    "agent.dueling": False,
    "agent.gamma": 0.99,
    "agent.n_step": 1,
    "agent.action_gap": 0.0,
    "agent.replay": 1_000_000,
    "agent.newest": 1.0,
    "agent.learning_starts": 50_000,
    "agent.update_every": 4,
    "agent.batch": 32,
    "agent.whitened_updates": 0,
    "agent.learning_rate": 1e-4,
    "agent.weight_decay": 0.0,
    "agent.shift": 0.0,
    "agent.target_every": 2_500,
    "agent.target_rate": 1.0,
    "agent.last_pace": 1.0,
    "agent.play_target": False,
    "agent.epsilon": 0.1,
    "agent.epsilon_steps": 1_000_000,
    "agent.max_hold": 1,
    "agent.temperature": 0.0,
    "agent.eval_epsilon": 0.05,
}

PRESETS: dict[str, dict[str, Any]] = {
    "nature": _NATURE,
    "double": _NATURE | {"agent.double": True},
    "dueling": _NATURE | {"agent.double": True, "agent.dueling": True},
    # The six parts of Hessel et al. 2018, on the fast default's network and schedule.
    "rainbow": {
        "agent.double": True,
        "agent.dueling": True,
        "agent.n_step": 5,
        "agent.prioritised": 0.5,
        "agent.atoms": 51,
        "agent.noisy": 0.1,
        "agent.epsilon": 0.0,
    },
}
