"""The rules of the Retro Contest (Nichol et al. 2018, arXiv 1804.03720), and `contest.toml`."""

from collections.abc import Callable, Mapping

import attrs

from arena.contracts import Game
from arena.errors import UsageError, choose
from arena_retro.rules.plans import MAX_BOOT_STEPS, BootStep, Names, Spans

NEEDS = ("x", "screen_x", "lives", "zone", "act")
MAX_FRAMES = 18_000
FOR_THE_WAY, FOR_HASTE = 9_000, 1_000
STICKY_FRAMES = 1
"""The contest's sticky actions delay a new action by one frame at most."""


@attrs.frozen
class Level:
    zone: int
    act: int
    end: int
    """The x at which it is finished."""
    test: bool = False


@attrs.frozen
class ContestPlan:
    """A side-scroller's levels. With no `boot` steps, each starts from a save state."""

    levels: Mapping[str, Level] = attrs.field(validator=attrs.validators.min_len(1))
    jump: tuple[str, ...] = attrs.field(default=("B",), validator=attrs.validators.min_len(1))
    """The buttons that jump. In a movie, each stands for the first."""
    over_if: Spans = attrs.field(factory=dict)
    over_unless: Spans = attrs.field(factory=dict)
    boot: tuple[BootStep, ...] = attrs.field(
        default=(), validator=attrs.validators.max_len(MAX_BOOT_STEPS)
    )

    def fitted(self, names: Names) -> ContestPlan:
        names.require(NEEDS)
        return attrs.evolve(
            self,
            jump=tuple(map(names.button, self.jump)),
            over_if=names.spans(self.over_if),
            over_unless=names.spans(self.over_unless),
            boot=names.boot(self.boot, ("zone", "act")),
        )

    def describe(self, game: Game) -> Game:
        """`game.levels` are its save states, which may be more than the plan names."""
        if not self.boot:
            for name in self.levels:
                choose("save state", name, game.levels, "contest.toml names it as a level.")
        states = {} if self.boot else {name.casefold(): name for name in game.levels}
        sets: dict[str, tuple[str, ...]] = {}
        for name, level in self.levels.items():
            kind = "test" if level.test else "train"
            sets[kind] = (*sets.get(kind, ()), states.get(name.casefold(), name))
        return attrs.evolve(
            game,
            levels=tuple(states.values() or self.levels),
            sets=sets,
            default_level="train" if "train" in sets else None,
            reducer="sonic8",
            shapers=("progress",),
            defaults={**game.defaults, "noops": 0},
            max_frames=MAX_FRAMES,
        )

    def choices(self, level: str, character: str) -> dict[str, int]:
        """What the boot steps must steer each variable to."""
        return {"zone": self.levels[level].zone, "act": self.levels[level].act}


class Marshal:
    """Scores one life in one level. Going back takes points away again."""

    outcome = None

    def __init__(self, plan: ContestPlan, read: Callable[[str], int]) -> None:
        self._read = read
        self._start, self._camera, self._lives, zone, self._act = map(read, NEEDS)
        ends = {(level.zone, level.act): level.end for level in plan.levels.values()}
        self._length = ends.get((zone, self._act), self._start) - self._start
        if self._length <= 0:
            raise UsageError(
                f"it starts at x {self._start} of zone {zone}, act {self._act}, and its "
                "contest.toml has no such level with an end further on."
            )
        self._exits = [
            (name, low, high, inside)
            for inside, spans in ((True, plan.over_if), (False, plan.over_unless))
            for name, (low, high) in spans.items()
        ]
        self._shift = self._frames = 0
        self._covered = 0.0
        self.variables = {"x": self._start}
        self.over = False

    def watch(self) -> float:
        """Take in one frame, and return the points that it scored."""
        read = self._read
        self._frames += 1
        act, camera, lives = read("act"), read("screen_x"), read("lives")
        if act != self._act:  # The next act can load in mid-level, and count x afresh.
            self._shift += self._camera - camera
        x = self.variables["x"] = read("x") + self._shift
        before, self._covered = self._covered, min(max((x - self._start) / self._length, 0), 1)
        points = FOR_THE_WAY * (self._covered - before)
        self.over = lives < self._lives or self._covered == 1
        if self._covered == 1:
            points += FOR_HASTE * max(1 - self._frames / MAX_FRAMES, 0)
        for name, low, high, inside in self._exits:
            self.over |= (low <= read(name) <= high) == inside
        self._act, self._camera, self._lives = act, camera, lives
        return points
