"""What a plugin's classes implement, and what they are handed."""

from arena.contracts.agent import Agent, Arrays, Context, Metrics, Policy, Snapshot, Store
from arena.contracts.backend import Backend, Emulators, EnvSettings, Game, Setup, Tick
from arena.contracts.batch import Array, Batch, Spaces, Step, Variables, View
from arena.contracts.parts import Reducer, Shaper, Transition

__all__ = [
    "Agent",
    "Array",
    "Arrays",
    "Backend",
    "Batch",
    "Context",
    "Emulators",
    "EnvSettings",
    "Game",
    "Metrics",
    "Policy",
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
