"""What a plugin's classes implement, and what they are handed."""

from arena.contracts.agent import (
    Agent,
    Arrays,
    Context,
    Earlier,
    Metrics,
    Player,
    Policy,
    Snapshot,
    Store,
)
from arena.contracts.backend import (
    Backend,
    ConsoleSettings,
    Emulators,
    EnvSettings,
    Freezer,
    Game,
    Movie,
    Recorder,
    Setup,
    Tick,
)
from arena.contracts.batch import Array, Batch, Spaces, Step, Variables, View
from arena.contracts.parts import Reducer, Shaper, Transition
from arena.contracts.tools import Executor, Job, Logger

__all__ = [
    "Agent",
    "Array",
    "Arrays",
    "Backend",
    "Batch",
    "ConsoleSettings",
    "Context",
    "Earlier",
    "Emulators",
    "EnvSettings",
    "Executor",
    "Freezer",
    "Game",
    "Job",
    "Logger",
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
