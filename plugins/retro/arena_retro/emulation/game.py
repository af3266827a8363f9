"""One game, played in a worker."""

import functools
import itertools
import math
import random
from collections.abc import Iterator

import cv2
import numpy as np

from arena.contracts import Array
from arena_retro import files
from arena_retro.emulation.boot import booted_state
from arena_retro.emulation.job import Cartridge, Job
from arena_retro.emulation.machine import Machine
from arena_retro.movies import Bk2
from arena_retro.roms.store import sha1
from arena_retro.rules import contest
from arena_retro.rules.fights import FightPlan, Referee
from arena_retro.rules.scenarios import Scenario, ScenarioJudge

Judge = Referee | contest.Marshal | ScenarioJudge

WIDE = 256
"""A wider picture is halved first. That is nearly free, and quarters the cost of the rest."""


class RetroGame:
    def __init__(self, job: Job, row: Array) -> None:
        """`row` is where it takes actions from, and puts what they led to."""
        self._job, self._row = job, row
        self._cartridge = next(iter(job.cartridges.values()))
        self._machine = Machine(self._cartridge.rom, job.console)
        self._pad_of_action = [job.console.pad(combo) for combo in job.combos]
        self._random = random.Random()
        # A state takes a megabyte to keep, in every worker, and only milliseconds to read again.
        self._start_state = functools.lru_cache(maxsize=8)(self._find_start_state)

    def prepare(self, level: str) -> None:
        """Do now what may fail or take long."""
        self._insert(self._job.cartridges[level])
        self._begin(self._start_state(level), lead_in=1)

    def reset(self, seed: int | None, level: str) -> None:
        if seed is not None:
            self._random.seed(seed)
        self._insert(self._job.cartridges[level])
        # A state holds no picture, so at least one frame must run.
        self._begin(self._start_state(level), 1 + self._random.randint(0, self._job.noops))

    def step(self) -> None:
        machine, judge, reward = self._machine, self._judge, 0.0
        for pad in self._pads():
            machine.hold(pad)
            machine.emulator.step()
            self._log.append(pad)
            reward += judge.watch()
            if judge.over:
                break
        self._publish(reward)

    def movie(self) -> bytes:
        """Of the game so far, which can't go on afterwards."""
        # Saved afresh, as a state that another program wrote may hold stray memory.
        self._machine.load(self._state)
        movie = Bk2(
            game=self._cartridge.name,
            state=self._machine.save(),
            pads=self._log,
            lead_in=self._lead_in,
            rom_sha1=sha1(files.read(self._cartridge.rom)),
        )
        return movie.encode(self._job.console)

    def _insert(self, cartridge: Cartridge) -> None:
        if cartridge.rom != self._cartridge.rom:
            del self._machine  # There can be only one.
            self._cartridge, self._machine = cartridge, Machine(cartridge.rom, self._job.console)

    def _begin(self, state: bytes, lead_in: int) -> None:
        job, machine, rules = self._job, self._machine, self._cartridge.rules
        machine.load(state)
        machine.run(lead_in)
        self._state, self._lead_in, self._log, self._held = state, lead_in, [0] * lead_in, -1
        self._sticky_frames = job.skip
        self._judge: Judge
        if isinstance(rules, Scenario):
            self._judge = ScenarioJudge(rules, machine.data)
        elif isinstance(rules, FightPlan):
            self._judge = Referee(rules, machine.read)
        else:
            self._judge = contest.Marshal(rules, machine.read)
            self._sticky_frames = contest.STICKY_FRAMES
        x, y, width, height = machine.data.crop_info(0)
        right = x + width if width else job.console.picture_width(state)
        self._crop = np.s_[y : y + height if height else None, x:right]
        self._publish(0)

    def _pads(self) -> Iterator[int]:
        """The buttons for each frame of a step."""
        action = int(self._row["action"])
        for frame in range(self._job.skip):
            if action != self._held:
                if frame >= self._sticky_frames or self._random.random() >= self._job.sticky:
                    self._held = action
            yield self._pad_of_action[self._held] if self._held >= 0 else 0

    def _publish(self, reward: float) -> None:
        row, judge, read = self._row, self._judge, self._machine.read
        row["reward"], row["over"] = reward, judge.over
        row["outcome"] = math.nan if judge.outcome is None else judge.outcome
        judged = judge.variables
        row["variables"] = [judged[n] if n in judged else read(n) for n in self._job.variables]
        row["frame"] = self._frame()

    def _frame(self) -> Array:
        picture = self._machine.emulator.get_screen()[self._crop]
        rows, columns, *colours = self._job.frame_shape
        if not colours:
            picture = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        height, width = picture.shape[0] // 2, picture.shape[1] // 2
        if picture.shape[1] > WIDE and rows <= height and columns <= width:
            picture = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.resize(picture, (columns, rows), interpolation=cv2.INTER_AREA))

    def _find_start_state(self, level: str) -> bytes:
        cartridge = self._cartridge
        rules = cartridge.rules
        if isinstance(rules, Scenario) or not (rules.boot or isinstance(rules, FightPlan)):
            return files.read(cartridge.states[level], gzipped=True)
        choices = rules.choices(level, self._job.character)
        return booted_state(self._machine, cartridge.rom.parent, rules, choices)


class Replay(RetroGame):
    """Plays the job's movie, whatever level and actions it is given."""

    def prepare(self, level: str) -> None:
        self.reset(None, level)

    def reset(self, seed: int | None, level: str) -> None:
        movie = self._job.movie
        assert movie
        self._to_come = iter(movie.pads[movie.lead_in :])
        self._begin(movie.state, movie.lead_in)

    def _pads(self) -> Iterator[int]:
        return itertools.islice(self._to_come, self._job.skip)
