"""Fighting games: `fight.toml`, and a referee who goes by health and the timer alone."""

from collections.abc import Callable, Mapping

import attrs

from arena.contracts import Game
from arena.errors import choose
from arena_retro.rules.plans import MAX_BOOT_STEPS, BootStep, Names

NEEDS = ("health", "enemy_health", "timer", "score")
"""The variables that every fighting game's RAM map must have."""
BEST_OF = 3


@attrs.frozen
class FightPlan:
    """A game's buttons, its characters and the way from power-on to a fight."""

    full_health: int
    full_timer: int
    score_unit: int
    default_character: str
    characters: Mapping[str, int]
    roles: Mapping[str, str]
    boot: tuple[BootStep, ...] = attrs.field(validator=attrs.validators.max_len(MAX_BOOT_STEPS))
    default_level: str = ""
    levels: Mapping[str, int] = attrs.field(factory=dict)

    def fitted(self, names: Names) -> FightPlan:
        names.require(NEEDS)
        return attrs.evolve(
            self,
            boot=names.boot(self.boot, ["character", *(["level"] if self.levels else [])]),
            roles={role.upper(): names.button(name) for role, name in self.roles.items()},
            default_level=self.default_level
            and choose("default_level", self.default_level, self.levels),
        )

    def describe(self, game: Game) -> Game:
        return attrs.evolve(
            game,
            roles=self.roles,
            variables=tuple(dict.fromkeys((*game.variables, "rounds", "enemy_rounds"))),
            has_winner=True,
            levels=tuple(self.levels),
            default_level=self.default_level or None,
            reducer="fighter",
            shapers=("damage", "outcome"),
            defaults={**game.defaults, "character": self.default_character},
        )

    def choices(self, level: str, character: str) -> dict[str, int]:
        """What the boot steps must steer each variable to."""
        return {"character": self.characters[character], "level": self.levels.get(level, 0)}


class Referee:
    """A match is one game. Between rounds, health stays as the last round left it."""

    def __init__(self, plan: FightPlan, read: Callable[[str], int]) -> None:
        self._plan, self._read = plan, read
        self._timer, self._score = read("timer"), read("score")
        self._fighting = True
        self._played = 0
        self.variables = {name: read(name) for name in ("health", "enemy_health")}
        self.variables |= {"rounds": 0, "enemy_rounds": 0, "score": self._score * plan.score_unit}
        self.over = False
        self.outcome: int | None = None

    def watch(self) -> float:
        """Take in one frame, and return the points that it scored."""
        plan, seen = self._plan, self.variables
        health, enemy, timer = map(self._read, ("health", "enemy_health", "timer"))
        if not self._fighting:
            refilled = health == enemy == plan.full_health
            self._fighting = refilled and timer >= 0.9 * plan.full_timer
        if self._fighting:
            seen["health"], seen["enemy_health"] = health, enemy
            if not health or not enemy or (self._timer, timer) == (1, 0):
                self._end_round(health, enemy)
        self._timer = timer

        before, self._score = self._score, self._read("score")
        seen["score"] = self._score * plan.score_unit
        return (self._score - before) * plan.score_unit

    def _end_round(self, health: int, enemy: int) -> None:
        self._fighting = False
        self._played += 1
        self.variables["rounds"] += health > enemy
        self.variables["enemy_rounds"] += enemy > health
        won, lost = self.variables["rounds"], self.variables["enemy_rounds"]
        if max(won, lost) > BEST_OF // 2 or self._played == BEST_OF:
            self.over, self.outcome = True, (won > lost) - (won < lost)
