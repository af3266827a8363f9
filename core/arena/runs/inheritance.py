"""What `--from` hands a new run's agent."""

from collections.abc import Iterable

from arena.contracts import Agent, Snapshot
from arena.runs.checkpoints import Shelf
from arena.runs.folder import RunFolder


class Bequest:
    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self._manifest, self.weights = folder.checkpoints.policy()
        self._kept: list[str] = []

    def snapshot(self) -> Snapshot:
        return self._folder.checkpoints.load()[1]

    def keep(self, chunks: Iterable[str]) -> None:
        self._kept += chunks

    def hand_to(self, agent: Agent) -> None:
        self._manifest.require_spaces(agent.context.spaces, agent.context.task.env)
        blame = f"The weights in {self._folder.path} don't fit this run's agent settings"
        with self._folder.fitting(blame):
            agent.inherit(self)

    def copy_kept(self, store: Shelf) -> None:
        for name in self._kept:
            store.copy(self._folder.checkpoints.store, name)
