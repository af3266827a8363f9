"""What an agent provides, and what the run loop hands it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

import attrs

from arena.contracts.batch import Array, Batch, Spaces, View
from arena.errors import UsageError
from arena.settings import NoSettings

if TYPE_CHECKING:
    from arena.games.task import Task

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

    def read(self, name: str) -> Arrays:
        """A chunk that was written in this run, or kept from an earlier one."""


class Earlier(Protocol):
    """The run that a new one starts from. It is only read."""

    weights: Arrays

    def snapshot(self) -> Snapshot:
        """All that its agent saved."""

    def keep(self, chunks: Iterable[str]) -> None:
        """Have these chunks copied to the new run's store, under their names, before `train`."""


class Context(Protocol):
    """An agent's link to its run."""

    seed: int
    device: str
    cores: int
    count: int
    """The games in a batch, unless the agent asks for another number."""
    spaces: Spaces
    store: Store
    task: Task
    inherits: bool
    """Whether the run was started with `--from`."""
    max_steps: float
    """The run's limit, or infinity. The run loop holds the agent to it."""
    max_seconds: float
    places: int
    """How many jobs can run at once, for an agent that `spreads`."""
    activity: str
    """An agent that works in stages sets this, and the user is shown it."""

    @property
    def steps(self) -> int:
        """Steps taken in the whole run. Schedules follow this."""

    @property
    def seconds(self) -> float:
        """Taken by the whole run, up to the agent's last yield."""

    def warn(self, message: str) -> None:
        """Tell the user of something that doesn't end the run."""

    def seeds(self, count: int, *key: int) -> Array:
        """Seeds for games, which the run's seed and `key` decide. Evaluation never has them."""

    def open(
        self, *, threads: int | None = None, count: int | None = None, stage: str = ""
    ) -> Batch:
        """Open games on `threads` cores. The run counts their steps and closes them at its end.

        Name a `stage` for games that the agent's own policy doesn't play: they are logged, but
        left out of the run's score.
        """

    def delegate(
        self, players: Sequence[Player], *, handles: Sequence[int] = ()
    ) -> Generator[Metrics]:
        """Run each player in a process of its own, on its share of `count` games.

        A player must be picklable. After its batch it is given the file descriptors `handles`.
        This yields the figures of each in turn, and the run counts their steps and games.
        """

    def spread(
        self, function: Callable[..., Any], calls: Sequence[tuple[Any, ...]]
    ) -> Generator[None, None, list[Any]]:
        """Make each call as a job of one core, on the run's executor, and return the results.

        It yields while it waits. The function must be importable, and its arguments picklable.
        """

    def spread_games(
        self,
        function: Callable[..., Any],
        calls: Sequence[tuple[Any, ...]],
        *,
        count: int,
        stage: str,
    ) -> Generator[None, None, list[Any]]:
        """As `spread`, with a batch of `count` games, yet to be reset, as each first argument.

        The run counts their steps and games. The calls share the steps that it has left, and one
        that uses up its part is cut short and gives None.
        """


class Policy(ABC):
    """A trained agent's way of playing. It sees observations only."""

    @abstractmethod
    def act(self, observations: Array) -> Array:
        """One action for each game."""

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
    ranges: ClassVar[Mapping[str, str]] = {}
    """What `arena tune` searches: for each key, `LOW..HIGH` or `A,B,C`."""
    uses_gpu: ClassVar[bool] = False
    """Whether a sweep should give each of its runs one."""
    spreads: ClassVar[bool] = False
    """Whether it hands jobs to an executor, and so takes `--on`."""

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
        """How it wants its frames."""
        return View()

    @abstractmethod
    def train(self) -> Generator[Metrics]:
        """Play and learn, yielding figures wherever it is safe to save or stop.

        Yield at least once for each step of a batch. Returning ends the run.
        """

    @abstractmethod
    def save(self) -> Snapshot:
        """It is called before `train`, and wherever that has yielded."""

    @abstractmethod
    def load(self, snapshot: Snapshot) -> None:
        """Go on from what `save` returned. It is called before `train`."""

    def inherit(self, earlier: Earlier) -> None:
        """Start from what this agent learnt in an earlier run. It is called before `train`."""
        raise UsageError("This agent can't start from another run. Leave out --from.")

    @classmethod
    @abstractmethod
    def policy(
        cls, settings: Any, spaces: Spaces, weights: Arrays, *, seed: int, device: str
    ) -> Policy:
        """How it plays with a snapshot's `weights`."""
