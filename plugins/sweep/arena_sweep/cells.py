"""One run of a sweep: its job, and what its folder says of it afterwards."""

import contextlib
import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from pathlib import Path
from typing import Any

import attrs
import filelock

import arena
from arena.contracts import Executor, Job
from arena.errors import UsageError
from arena.executors import open_executor
from arena.files import write_whole
from arena_sweep.plans import INTEGRATION, Request, Values, Variant

Watcher = Callable[[str], None]


@attrs.frozen
class Cell:
    variant: Variant
    seed: int
    run: Path
    episodes: int | None
    budget: Values = attrs.field(factory=dict)
    """For a part of the variant's own."""
    part: str = ""

    @property
    def record(self) -> Path:
        """It is written last, so a run that has one is finished."""
        return self.run / f"evaluation{self.part}.json"

    def score(self) -> float | None:
        """None until it has been evaluated as asked."""
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            found = json.loads(self.record.read_bytes())
            if found["episodes_asked"] == self.episodes:
                return float(found["mean"])
        return None

    def row(self, error: str | None) -> dict[str, Any]:
        config = self.variant.config
        return {
            "run": self.run,
            "agent": config["agent"],
            "env": config["env"],
            "seed": self.seed,
            "score": None if error else self.score(),
            "error": error,
        }


class Farm:
    """Gives each run its cores and GPU on an executor."""

    def __init__(self, executor: Executor, cores: int | None, watcher: Watcher) -> None:
        self._executor, self._cores, self.watcher = executor, cores, watcher

    def needs(self, variant: Variant) -> tuple[int, int]:
        """Cores and GPUs."""
        executor, device = self._executor, variant.resolved["device"]
        can = arena.component("agents", variant.config["agent"]).uses_gpu
        if device == "cuda" and not (can and executor.gpus):
            raise UsageError(
                f"{variant.config['agent']} has no GPU that it can use here. Use --device auto."
            )
        gpus = int(can and device != "cpu" and executor.gpus > 0)
        cores = self._cores or (max(1, executor.cores // executor.gpus) if gpus else 1)
        if cores > executor.cores:
            raise UsageError(f"--cores is {cores}, and there are only {executor.cores}.")
        return cores, gpus

    def places(self, variant: Variant) -> int:
        cores, gpus = self.needs(variant)
        return min(
            self._executor.cores // cores, self._executor.gpus if gpus else self._executor.cores
        )

    def start(self, cell: Cell) -> futures.Future[Any]:
        if cell.score() is not None:
            (finished := futures.Future[Any]()).set_result(None)
            return finished
        variant, (cores, gpus) = cell.variant, self.needs(cell.variant)
        task = arena.Task.of(variant.config["env"], reward=(), settings=variant.trusted)
        files = {"run": cell.run.absolute(), **task.files}
        if earlier := variant.config.get("from_run"):
            files["earlier"] = Path(earlier).absolute()
        config = {**variant.config, "seed": cell.seed}
        return self._executor.submit(
            Job(
                function=train_and_score,
                arguments=(config, cell.budget, cell.episodes, cell.record.name),
                cores=cores,
                gpus=gpus,
                files=files,
                bring_back="run",
                stored=task.stored_files,
            )
        )

    def finish(self, cells: Sequence[Cell]) -> list[dict[str, Any]]:
        """Run those that are missing, and give a row for each of them all."""
        missing = [cell for cell in cells if cell.score() is None]
        self.watcher(f"{len(missing):,} of {len(cells):,} runs to do.")
        started, errors = {self.start(cell): cell for cell in missing}, {}
        for count, future in enumerate(futures.as_completed(started), 1):
            cell = started[future]
            errors[cell.run] = failure(future)
            ending = errors[cell.run] or f"score {cell.score():,.6g}"
            self.watcher(f"{count:,} of {len(missing):,}  {cell.run.name}  {ending}")
        return [cell.row(errors.get(cell.run)) for cell in cells]


def failure(future: futures.Future[Any]) -> str | None:
    try:
        future.result()
    except arena.ArenaError as fault:
        return str(fault)
    return None


@contextlib.contextmanager
def farming(
    folder: Path,
    variants: Sequence[Variant],
    request: Request,
    on: str | None,
    watcher: Watcher | None,
) -> Iterator[Farm]:
    """Be the only one to use a folder of runs."""
    if folder.is_file() or (folder / "config.toml").exists():
        raise UsageError(f"{folder} is a file or a run's folder. Choose another --out.")
    with contextlib.ExitStack() as stack:
        executor = stack.enter_context(contextlib.closing(open_executor(on)))
        farm = Farm(executor, request.cores, watcher or (lambda _: None))
        for variant in variants:
            farm.needs(variant)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            stack.enter_context(filelock.FileLock(folder / ".lock").acquire(blocking=False))
        except filelock.Timeout:
            raise UsageError(f"Another process is using {folder}.") from None
        farm.watcher(f"Folder: {folder}")
        yield farm


def seeded(
    variants: Sequence[Variant], folder: Path, seeds: range, episodes: int | None
) -> list[Cell]:
    """Seed by seed, so that a sweep that is cut short has compared everything."""
    return [
        Cell(each, seed, folder / f"{each.name}-seed{seed}", episodes)
        for seed in seeds
        for each in variants
    ]


def train_and_score(
    config: Values,
    budget: Values,
    episodes: int | None,
    record: str,
    run: Path,
    integration: Path | None = None,
    earlier: Path | None = None,
) -> None:
    settings = {INTEGRATION: str(integration)} if integration else {}
    if (run / "config.toml").exists():
        arena.resume(run, settings=settings, device=config.get("device", "auto"), **budget)
    else:
        shutil.rmtree(run, ignore_errors=True)  # It was killed before it had taken a step.
        arena.run(config={**config, **budget}, settings=settings, from_run=earlier, out=run)
    evaluation = attrs.asdict(arena.evaluate(run, episodes=episodes, settings=settings))
    write_whole(
        run / record, json.dumps({"episodes_asked": episodes, **evaluation}, indent=1).encode()
    )
