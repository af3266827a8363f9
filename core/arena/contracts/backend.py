"""What a source of games provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Protocol, runtime_checkable

import attrs
import gymnasium

from arena.contracts.batch import Array, Variables, View
from arena.errors import UsageError
from arena.settings import setting

Combo = tuple[str, ...]


@attrs.frozen(kw_only=True)
class EnvSettings:
    """The `env.` settings of every backend. A backend's subclass may add more."""

    count: int = setting(8, "Games played in parallel.", low=1, high=1024, open_to=("eval",))
    skip: int = setting(
        1, "Frames that each action is held for.", low=1, high=1000, open_to=("resume", "eval")
    )
    sticky: float = setting(
        0.0,
        "Chance, on each frame, that the last action goes on instead of the new one.",
        low=0,
        high=0.99,
        open_to=("resume", "eval"),
    )
    max_steps: int = setting(
        0,
        "Steps after which a game is cut short. 0 leaves that to the game's own limit.",
        low=0,
        open_to=("resume", "eval"),
    )
    blank: bool = setting(
        False, "Show the agent nothing, to test that it needs to see.", open_to=("eval",)
    )


@attrs.frozen(kw_only=True)
class ConsoleSettings(EnvSettings):
    """What every console adds, and the `Game.defaults` and `Game.max_frames` that they share."""

    DEFAULTS: ClassVar[Mapping[str, Any]] = {"skip": 4, "sticky": 0.25}
    MAX_FRAMES: ClassVar[int] = 108_000  # Half an hour.

    noops: int = setting(
        30,
        "A game starts after up to this many idle frames.",
        low=0,
        high=1000,
        open_to=("resume", "eval"),
    )


@attrs.frozen(kw_only=True)
class Game:
    """What a backend declares about one of its games."""

    name: str
    buttons: tuple[str, ...] = ()
    """The pad's buttons. A game with none takes no reducer."""
    roles: Mapping[str, str] = attrs.field(factory=dict)
    """The button for each thing that it does, as in `{"BLOCK": "R"}`. A reducer may name either."""
    combos: tuple[Combo, ...] = ()
    """The actions that it has without a reducer."""
    variables: tuple[str, ...] = ()
    """Named values that each step reports. A fall in `lives` is a lost life."""
    has_winner: bool = False
    pictures: bool = True
    """False if it shows vectors, for which agents have other defaults."""
    levels: tuple[str, ...] = ()
    sets: Mapping[str, tuple[str, ...]] = attrs.field(factory=dict)
    default_level: str | None = None
    """The level or set to play when none is named. None means every level."""
    reducer: str | None = None
    shapers: tuple[str, ...] = ()
    defaults: Mapping[str, Any] = attrs.field(factory=dict)
    """Where its `env.` settings differ from the class's, as in `{"skip": 4}`."""
    max_frames: int | None = None
    """Its time limit, which the core applies."""
    frame_rate: float = 60
    """Frames in a second of play."""
    references: Mapping[str, float] = attrs.field(factory=dict)
    """Published scores of `random` and `human` players."""
    memory: int = 0
    """Roughly the bytes that one running copy takes."""
    movie_suffix: str = ""
    """The ending of its movie files, if its batch is a `Recorder` and its backend reads them."""


@attrs.frozen
class Setup:
    """A game as a user has chosen to play it."""

    game: Game
    settings: Any
    combos: tuple[Combo, ...]
    """Action `i` must hold down the buttons `combos[i]`. Empty if the game has no pad."""
    levels: tuple[str, ...]
    """Those that a reset may ask for."""


@attrs.frozen
class Tick:
    """One step of each game, before any shaping or restart."""

    frames: Array
    rewards: Array
    terminated: Array
    truncated: Array
    variables: Variables
    outcomes: Array | None = None
    """For games with a winner: 1, 0 or -1 where one has just ended, and NaN elsewhere."""


class Emulators(Protocol):
    """A backend's batch. It skips frames and sizes them; the core stacks, limits and restarts.

    The arrays that it returns are the caller's to keep.
    """

    @property
    def frame_space(self) -> gymnasium.spaces.Box[Any]: ...

    @property
    def action_space(self) -> gymnasium.Space[Any]: ...

    def reset(
        self, games: Array, seeds: Array | None, levels: Sequence[str]
    ) -> tuple[Array, Variables]:
        """Start the games in a mask. All arrays cover every game; only masked rows are read."""

    def send(self, actions: Array) -> None: ...

    def recv(self) -> Tick: ...

    def close(self) -> None: ...


@runtime_checkable
class Recorder(Protocol):
    """Emulators that can write their games down."""

    def movie(self, slot: int) -> bytes:
        """A movie file of the game in `slot`, which has ended and not yet been reset."""


@runtime_checkable
class Freezer(Protocol):
    """Emulators that can save the work of games that nobody needs, as late in an evaluation."""

    def freeze(self, slot: int) -> None:
        """Stop the game in `slot` for good. It then pays nothing, and never ends."""


@attrs.frozen
class Movie:
    """A recorded game, cut into steps."""

    actions: Array
    """For each step, the action that is nearest to what was pressed."""
    exact: Array
    """For each step, whether the action is just what was pressed."""
    open: Callable[[View], Emulators]
    """A batch of one game that presses the movie's buttons, whatever it is sent."""


class Backend(ABC):
    """The games under one id prefix. Implement `make`, or `open` for a faster native batch."""

    Settings: ClassVar[type[EnvSettings]] = EnvSettings

    def __init__(self, added: Mapping[str, Callable[[], Any]]) -> None:
        self.added = added
        """Games that other plugins register under this prefix, each with its target's loader."""

    @abstractmethod
    def games(self) -> Iterable[str]:
        """The names of its games."""

    def obstacle(self, name: str) -> str | None:
        """What keeps a game from being played, such as a missing ROM, and what would fix it."""
        return None

    def stored_files(self, name: str) -> Mapping[str, Path]:
        """The user's files that a game needs, by where each lies under `ARENA_HOME`."""
        return {}

    def with_integration(self, name: str, folder: Path) -> Backend:
        """A backend on which a folder of the user's defines, or overrides, the game `name`."""
        raise UsageError(f"{type(self).__name__} games don't take env.integration.")

    @abstractmethod
    def describe(self, name: str) -> Game:
        """It is asked often, so it should be quick."""

    def make(self, setup: Setup) -> gymnasium.Env[Any, Any]:
        """One game, a frame at a time, showing RGB pictures or vectors.

        `reset` gets `options["level"]` if the game has levels. Each `info` holds the game's
        variables, and `outcome` when a game with a winner ends.
        """
        raise NotImplementedError(f"{type(self).__name__} must implement make() or open().")

    def open(self, setup: Setup, view: View, count: int, threads: int) -> Emulators:
        """`count` games, emulated on at most `threads` cores."""
        from arena.games.serial import SerialEmulators  # It imports these contracts.

        return SerialEmulators([self.make(setup) for _ in range(count)], setup, view)

    def read_movie(self, setup: Setup, path: Path) -> Movie:
        """Refuse, by name, a file that is damaged or of another game."""
        raise UsageError(f"{type(self).__name__} games have no movies.")
