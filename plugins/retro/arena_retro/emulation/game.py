"""One game, played in a worker."""

import functools
import math
import random
from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np

from arena.contracts import Array
from arena_retro import files
from arena_retro.emulation.boot import fight_state
from arena_retro.emulation.job import Job
from arena_retro.emulation.machine import Machine
from arena_retro.fights import Referee


class ScenarioJudge:
    """Reward and game over as an integration's scenario.json gives them."""

    variables: Mapping[str, int] = {}
    outcome = None

    def __init__(self, data: Any) -> None:
        self._data = data
        self.over = False
        # Without this, the first reward would be measured from the last game's values.
        data.reset()
        data.update_ram()

    def watch(self) -> float:
        self._data.update_ram()
        self.over = self._data.is_done()
        return float(self._data.current_reward())


class RetroGame:
    def __init__(self, job: Job, row: Array) -> None:
        """`row` is where it takes actions from, and puts what they led to."""
        self._job, self._row = job, row
        self._machine = Machine(job.rom, job.buttons)
        self._power_on = self._machine.save()
        self._masks = [self._machine.mask(combo) for combo in job.combos]
        self._random = random.Random()
        self._start_state = functools.lru_cache(maxsize=8)(self._find_start_state)

    def prepare(self, level: str) -> None:
        """Do now what may fail or take long."""
        self._machine.load(self._start_state(level))

    def reset(self, seed: int | None, level: str) -> None:
        job, machine = self._job, self._machine
        if seed is not None:
            self._random.seed(seed)
        machine.load(self._start_state(level))
        # A state holds no picture, so at least one frame must run.
        machine.run(1 + self._random.randint(0, job.noops))
        self._held = -1
        self._judge = Referee(job.fight, machine.read) if job.fight else ScenarioJudge(machine.data)
        self._publish(0)

    def step(self) -> None:
        job, emulator, judge = self._job, self._machine.emulator, self._judge
        action, reward = int(self._row["action"]), 0.0
        for _ in range(job.skip):
            if action != self._held and self._random.random() >= job.sticky:
                emulator.set_button_mask(self._masks[action], 0)
                self._held = action
            emulator.step()
            reward += judge.watch()
            if judge.over:
                break
        self._publish(reward)

    def _publish(self, reward: float) -> None:
        row, judge, read = self._row, self._judge, self._machine.read
        row["reward"], row["over"] = reward, judge.over
        row["outcome"] = math.nan if judge.outcome is None else judge.outcome
        judged = judge.variables
        row["variables"] = [judged[n] if n in judged else read(n) for n in self._job.variables]
        row["frame"] = self._frame()

    def _frame(self) -> Array:
        x, y, width, height = self._machine.data.crop_info(0)
        picture = self._machine.emulator.get_screen()
        picture = picture[y : y + height if height else None, x : x + width if width else None]
        rows, columns, *colours = self._job.frame_shape
        if not colours:
            picture = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        return np.asarray(cv2.resize(picture, (columns, rows), interpolation=cv2.INTER_AREA))

    def _find_start_state(self, level: str) -> bytes:
        if self._job.fight:
            return fight_state(self._machine, self._power_on, self._job, level)
        return files.read(self._job.states[level], gzipped=True)
