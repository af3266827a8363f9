"""The search itself: an Optuna study whose trials are runs, taken a slice at a time."""

import math
import sqlite3
from concurrent import futures
from pathlib import Path
from typing import Any

import optuna
from optuna.distributions import BaseDistribution
from optuna.trial import TrialState

from arena.errors import UsageError
from arena_sweep.cells import Cell, Farm, failure
from arena_sweep.plans import Request, Values, Variant, digest

SLICES = (0.25, 0.5, 1)
"""Shares of the budget after which a trial is evaluated. One below the median there is dropped."""
RANDOM_TRIALS = 6
UNPRUNED_TRIALS = 3


class Search:
    def __init__(
        self, start: Variant, space: dict[str, BaseDistribution], folder: Path, request: Request
    ) -> None:
        self._start, self._space, self._folder, self._request = start, space, folder, request
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        # Given apart from the address, in which a ? or % in the path would be misread.
        file = (folder / "study.sqlite").absolute()
        engine = {"creator": lambda: sqlite3.connect(file, check_same_thread=False)}
        self._study = study = optuna.create_study(
            study_name=digest([start.name, space, request.seed, request.episodes]),
            storage=optuna.storages.RDBStorage("sqlite://", engine_kwargs=engine),
            direction="maximize",
            pruner=optuna.pruners.MedianPruner(UNPRUNED_TRIALS),
            load_if_exists=True,
        )
        # With the count in its seed, a search that goes on doesn't draw its first points again.
        seed = int(digest([request.seed, len(study.trials)]), 16)
        study.sampler = optuna.samplers.TPESampler(n_startup_trials=RANDOM_TRIALS, seed=seed)
        for trial in study.get_trials(states=[TrialState.RUNNING]):
            # A kill left it. Its heir has the same folder, and so the slices that were done.
            first = trial.user_attrs.get("heir_of", trial.number)
            study.enqueue_trial(trial.params, user_attrs={"heir_of": first})
            study.tell(trial.number, state=TrialState.FAIL)

    def run(self, farm: Farm, trials: int) -> None:
        """Go on until there have been so many."""
        running: dict[futures.Future[Any], tuple[optuna.Trial, int]] = {}
        waiting = trials - len(self.rows())
        while running or waiting > 0:
            while waiting > 0 and len(running) < farm.places(self._start):
                trial, waiting = self._study.ask(self._space), waiting - 1
                running[self._begin(farm, trial, 0)] = trial, 0
            for future in futures.wait(running, return_when=futures.FIRST_COMPLETED).done:
                trial, part = running.pop(future)
                if ending := self._judge(trial, part, failure(future)):
                    farm.watcher(
                        f"{len(self.rows()):,} of {trials:,}  {_brief(trial.params)}  {ending}"
                    )
                else:
                    running[self._begin(farm, trial, part + 1)] = trial, part + 1

    def rows(self) -> list[dict[str, Any]]:
        ended = (
            each for each in self._study.get_trials(deepcopy=False) if each.state.is_finished()
        )
        rows = (each.user_attrs["row"] for each in ended if "row" in each.user_attrs)
        return [row | {"run": self._folder / row["run"]} for row in rows]

    def best(self, count: int) -> list[Variant]:
        finished = self._study.get_trials(states=[TrialState.COMPLETE])
        ranked = sorted(finished, key=lambda trial: -(trial.value or 0))
        distinct = {digest(trial.params): trial.params for trial in ranked}
        return [self._variant(params) for params in list(distinct.values())[:count]]

    def _begin(self, farm: Farm, trial: optuna.Trial, part: int) -> futures.Future[Any]:
        try:
            return farm.start(self._cell(trial, part))
        except UsageError as fault:  # Values that are each valid may not be so together.
            (refused := futures.Future[Any]()).set_exception(fault)
            return refused

    def _judge(self, trial: optuna.Trial, part: int, error: str | None) -> str | None:
        """How a trial has ended, or None if it goes on."""
        state, score = TrialState.FAIL, None
        if not error:
            score = self._cell(trial, part).score()
            assert score is not None
            trial.report(score, part)
            state = TrialState.COMPLETE if part == len(SLICES) - 1 else TrialState.PRUNED
            if state == TrialState.PRUNED and not trial.should_prune():
                return None
        pruned = state == TrialState.PRUNED
        row = {"run": _place(trial), "score": score, "error": error, "pruned": pruned}
        trial.set_user_attr(
            "row", row | {"settings": {key: _rounded(each) for key, each in trial.params.items()}}
        )
        self._study.tell(trial, score if state == TrialState.COMPLETE else None, state)
        return error or f"{'dropped at' if pruned else 'score'} {score:,.6g}"

    def _cell(self, trial: optuna.Trial, part: int) -> Cell:
        variant, share = self._variant(trial.params), SLICES[part]
        steps, minutes = variant.resolved["steps"], variant.resolved["minutes"]
        budget = {
            "steps": steps and math.ceil(steps * share),
            "minutes": minutes and minutes * share,
        }
        run, request = self._folder / _place(trial), self._request
        return Cell(variant, request.seed, run, request.episodes, budget, part=f"-{part + 1}")

    def _variant(self, params: Values) -> Variant:
        return self._start.with_settings({key: _rounded(value) for key, value in params.items()})


def _place(trial: optuna.Trial) -> str:
    return f"trials/{trial.study.study_name}-{trial.user_attrs.get('heir_of', trial.number):03}"


def _rounded(value: Any) -> Any:
    return float(f"{value:.5g}") if isinstance(value, float) else value


def _brief(params: Values) -> str:
    return " ".join(f"{key}={_rounded(value)}" for key, value in params.items())
