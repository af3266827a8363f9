"""Judges a fighting game by health and the timer alone, which every source agrees on."""

from collections.abc import Callable

from arena_retro.fight_plan import FightPlan

REFEREE_VARIABLES = ("rounds", "enemy_rounds")
BEST_OF = 3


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
