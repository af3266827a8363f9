"""What a plugin's classes implement, and what they are handed."""

from arena.contracts.agent import Agent, Arrays, Context, Metrics, Player, Policy, Snapshot, Store
from arena.contracts.backend import (
    Backend,
    ConsoleSettings,
    Emulators,
    EnvSettings,
    Game,
    Movie,
    Recorder,
    Setup,
    Tick,
)
from arena.contracts.batch import Array, Batch, Spaces, Step, Variables, View
from arena.contracts.parts import Reducer, Shaper, Transition

__all__ = [
    "Agent",
    "Array",
    "Arrays",
    "Backend",
    "Batch",
    "ConsoleSettings",
    "Context",
    "Emulators",
    "EnvSettings",
    "Game",
    "Metrics",
    "Movie",
    "Player",
    "Policy",
    "Recorder",
    "Reducer",
    "Setup",
    "Shaper",
    "Snapshot",
    "Spaces",
    "Step",
    "Store",
    "Tick",
    "Transition",
    "Variables",
    "View",
]
