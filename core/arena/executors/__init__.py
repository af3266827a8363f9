"""Where jobs run: in processes on this machine, or wherever a plugin sends them."""

from arena.contracts import Executor
from arena.errors import UsageError
from arena.executors.local import LocalExecutor
from arena.executors.runner import Runner, packed, unpacked
from arena.registry import registry

__all__ = ["Runner", "open_executor", "packed", "unpacked"]


def open_executor(on: str | None = None) -> Executor:
    """`on` is as `--on` takes it: `NAME` or `NAME://ADDRESS`. Close it afterwards."""
    name, _, address = (on or "local").strip().partition("://")
    if name.casefold() != "local":
        executor: Executor = registry().load("executors", name)(address)
        return executor
    if address:
        raise UsageError(f"--on local takes no address, got {address!r}.")
    return LocalExecutor()
