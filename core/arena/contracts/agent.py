"""What an agent provides, and what the run loop hands it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Protocol

import attrs

from arena.contracts.batch import Array, Batch, Spaces, View
from arena.errors import UsageError
from arena.settings import NoSettings

Arrays = Mapping[str, Array]
Metrics = Mapping[str, float]
Player = Callable[..., Iterator[Metrics]]
"""Plays the batch that it is given, and yields its figures after each step."""


@attrs.frozen
class Snapshot:
    """All that an agent needs to go on from where it is."""

    weights: Arrays = attrs.field(factory=dict)
    """What its policy needs. Evaluation reads nothing else."""
    arrays: Arrays = attrs.field(factory=dict)
    values: Mapping[str, Any] = attrs.field(factory=dict)
    """Anything that JSON can hold."""
    chunks: tuple[str, ...] = ()
    """The chunks in the store that it still needs. The rest are deleted."""


class Store(Protocol):
    """Bulk data in the run's folder, as chunks that are written once."""

    def write(self, arrays: Arrays) -> str:
        """Add a chunk, and return its name."""

    def read(self, name: str) -> Arrays: ...


class Context(Protocol):
    """An agent's link to its run."""

    seed: int
    device: str
    cores: int
    count: int
    """The games in a batch, unless the agent asks for another number."""
    spaces: Spaces
    store: Store

    @property
    def steps(self) -> int:
        """Steps taken in the whole run. Schedules follow this."""

    def open(
        self, *, threads: int | None = None, count: int | None = None, stage: str = ""
    ) -> Batch:
        """Open games on `threads` cores. The run counts their steps and closes them at its end.

        Name a `stage` for games that the agent's own policy doesn't play: they are logged, but
        left out of the run's score.
        """

    def delegate(
        self, players: Sequence[Player], *, handles: Sequence[int] = ()
    ) -> Generator[Metrics, None, None]:
        """Run each player in a process of its own, on its share of `count` games.

        A player must be picklable. After its batch it is given the file descriptors `handles`.
        This yields the figures of each in turn, and the run counts their steps and games.
        """


class Policy(ABC):
    """A trained agent's way of playing. It sees observations only."""

    @abstractmethod
    def act(self, observations: Array) -> Array: ...

    def restart(self, games: Array, levels: Sequence[str]) -> None:  # noqa: B027
        """Forget what was kept about the games in this mask, which have just started.

        `levels` names every game's level, for a policy that replays what worked there.
        """


class Agent(ABC):
    """Learns to play. The run loop brings budgets, logs, signals, checkpoints and evaluation."""

    Settings: ClassVar[type[Any]] = NoSettings
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Named groups of settings, with keys as `--set` takes them."""
    default_steps: ClassVar[int] = 100_000
    """A run's budget when the user gives none."""
    when_inheriting: ClassVar[Mapping[str, Any]] = {}
    """Settings that suit a run started with `--from`, with keys as `--set` takes them."""

    def __init__(self, settings: Any, context: Context) -> None:
        """Get ready. Raise `UsageError` here for spaces or sizes that can't work."""
        self.settings = settings
        self.context = context

    @classmethod
    def pick_device(cls, requested: str) -> str:
        """The device to use when the user asks for `requested`, which may be `auto`."""
        if requested not in ("auto", "cpu"):
            raise UsageError(f"This agent can't use the device {requested!r}. Use --device cpu.")
        return "cpu"

    @classmethod
    def defaults(cls, device: str, cores: int, pictures: bool) -> Mapping[str, Any]:
        """Settings that suit this machine and kind of game, with keys as `--set` takes them."""
        return {}

    @classmethod
    def view(cls, settings: Any) -> View:
        return View()

    @abstractmethod
    def train(self) -> Generator[Metrics, None, None]:
        """Play and learn, yielding figures wherever it is safe to save or stop.

        Yield at least once for each step of a batch. Returning ends the run.
        """

    @abstractmethod
    def save(self) -> Snapshot: ...

    @abstractmethod
    def load(self, snapshot: Snapshot) -> None:
        """Go on from what `save` returned. It is called before `train`."""

    def inherit(self, weights: Arrays) -> None:
        """Start from the weights of this agent in an earlier run. It is called before `train`."""
        raise UsageError("This agent can't start from another run. Leave out --from.")

    @classmethod
    @abstractmethod
    def policy(
        cls, settings: Any, spaces: Spaces, weights: Arrays, *, seed: int, device: str
    ) -> Policy: ...
