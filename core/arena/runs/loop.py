"""The run loop: drives an agent, and owns its budget, logs and checkpoints."""

import collections
import contextlib
import math
import time
from collections.abc import Callable, Mapping
from typing import Any

from arena.contracts import Agent, Metrics
from arena.runs.budget import Stop
from arena.runs.checkpoints import diverged
from arena.runs.config import Config
from arena.runs.context import RunContext
from arena.runs.folder import RunFolder
from arena.runs.loggers import Loggers
from arena.runs.progress import Interrupted, Progress, Result
from arena.runs.signals import HeldSignals
from arena.runs.tables import Table
from arena.signals import on_interrupt

Watcher = Callable[[Progress], None]

EPISODE_COLUMNS = (
    *("step", "seconds", "score", "shaped_return", "length"),
    *("level", "outcome", "truncated", "stage"),
)
TRACKED = ("score", "shaped_return", "length", "outcome")
METRICS_EVERY_STEPS = 2_000
METRICS_EVERY_SECONDS = 10  # For stages that learn without playing.
REPORT_EVERY_SECONDS = 0.5
MAX_SAVING_SHARE = 0.01


class Loop:
    def __init__(
        self,
        folder: RunFolder,
        config: Config,
        agent: Agent,
        context: RunContext,
        rows: Mapping[str, int],
        started: float,
    ) -> None:
        self._folder, self._config, self._agent, self._context = folder, config, agent, context
        self._tally = context.tally
        self._origin = started - self._tally.seconds
        columns = {"episodes": EPISODE_COLUMNS, "metrics": ("step", "seconds")}
        self._tables = {
            name: Table(folder.path / f"{name}.csv", columns[name], rows.get(name, 0))
            for name in columns
        }
        self._metrics: Metrics = {}
        self._logged = (self._tally.steps, self._tally.seconds)
        self._steps_at_last_yield = self._tally.steps
        self._samples: collections.deque[tuple[float, int]] = collections.deque(maxlen=20)
        self._save_at = self._tally.seconds + config.checkpoint_seconds
        self._saving_seconds = 0.0

    def run(self, watcher: Watcher | None) -> Result:
        trackers = self._folder.path / "trackers"
        self._loggers = Loggers(trackers, self._config, self._tally.steps, self._context.warn)
        signals = HeldSignals()
        with on_interrupt(signals.hold), contextlib.closing(self._loggers):
            stopped = self._stop(signals)
            if not stopped:
                stopped = self._train(signals, watcher)
        tally = self._tally
        result = Result(
            run=self._folder.path,
            steps=tally.steps,
            episodes=tally.episodes,
            seconds=tally.seconds,
            score=tally.score,
            stopped="signal" if signals.received else stopped,
            checkpoint_seconds=self._saving_seconds,
            warnings=self._context.warnings,
        )
        if signals.received:
            raise Interrupted(result, signals.received)
        return result

    def checkpoint(self) -> None:
        began = self._tick()
        rows = {name: table.rows for name, table in self._tables.items()}
        self._folder.checkpoints.save(self._agent.save(), self._tally, rows, self._context.spaces)
        took = self._tick() - began
        self._saving_seconds += took
        # A slow disk gets fewer checkpoints, rather than a larger share of the run.
        self._save_at = began + max(self._config.checkpoint_seconds, took / MAX_SAVING_SHARE)

    def _train(self, signals: HeldSignals, watcher: Watcher | None) -> Stop:
        stopped: Stop | None = None
        self._report(watcher)
        with contextlib.closing(self._agent.train()) as training:
            for metrics in training:
                now = self._tick()
                self._take(metrics)
                if stopped := self._stop(signals):
                    break
                if self._metrics_due():
                    self._log_metrics()
                if now >= self._save_at:
                    self.checkpoint()
                if now >= self._samples[-1][0] + REPORT_EVERY_SECONDS:
                    self._report(watcher)
            self._log_episodes()
            self._log_metrics()
            self.checkpoint()
        self._report(watcher)
        return stopped or "done"

    def _tick(self) -> float:
        self._tally.seconds = round(time.monotonic() - self._origin, 3)
        return self._tally.seconds

    def _stop(self, signals: HeldSignals) -> Stop | None:
        if signals.received:
            return "signal"
        return next(iter(self._config.budget.met(self._tally).values()), None)

    def _take(self, metrics: Metrics) -> None:
        self._log_episodes()
        for name, value in metrics.items():
            if not math.isfinite(value):
                raise diverged(f"{name} is", self._tally.steps)
        self._metrics = metrics

    def _metrics_due(self) -> bool:
        steps, seconds = self._logged
        before, self._steps_at_last_yield = self._steps_at_last_yield, self._tally.steps
        if self._tally.steps == before:
            return self._tally.seconds >= seconds + METRICS_EVERY_SECONDS
        return self._tally.steps >= steps + METRICS_EVERY_STEPS

    def _log_metrics(self) -> None:
        self._logged = step, seconds = self._tally.steps, self._tally.seconds
        if self._metrics:
            self._tables["metrics"].add([{**self._metrics, "step": step, "seconds": seconds}])
            self._loggers.log(step, "agent", self._metrics)

    def _log_episodes(self) -> None:
        rows: list[dict[str, Any]] = [
            {
                "step": step,
                "seconds": self._tally.seconds,
                "score": game.score,
                "shaped_return": round(game.shaped_return, 6),
                "length": game.length,
                "level": game.level,
                "outcome": game.outcome,
                "truncated": int(game.truncated),
                "stage": stage,
            }
            for step, stage, game in self._context.finished
        ]
        if rows:
            self._tables["episodes"].add(rows)
            self._context.finished.clear()
        for row in rows:
            figures = {name: row[name] for name in TRACKED if row[name] is not None}
            self._loggers.log(row["step"], "-".join(filter(None, ["game", row["stage"]])), figures)

    def _report(self, watcher: Watcher | None) -> None:
        tally, config = self._tally, self._config
        self._samples.append((self._tick(), tally.steps))
        # The first sample is from before the games were built.
        then, steps_then = self._samples[min(1, len(self._samples) - 1)]
        speed = (tally.steps - steps_then) / (tally.seconds - then) if tally.seconds > then else 0
        if watcher:
            watcher(
                Progress(
                    run=self._folder.path,
                    title=f"{config.agent} on {config.task.env} ({config.device}), "
                    f"until {config.budget}",
                    steps=tally.steps,
                    episodes=tally.episodes,
                    seconds=tally.seconds,
                    score=tally.score,
                    share=config.budget.share_used(tally),
                    seconds_left=config.budget.seconds_left(tally, speed),
                    steps_per_second=speed,
                    metrics=self._metrics,
                    activity=self._context.activity,
                    warnings=tuple(self._context.warnings),
                )
            )
