"""`--on ray`."""

from arena.hooks import Component, hookimpl


@hookimpl
def arena_executors() -> list[Component]:
    summary = "A private Ray on this machine, or with ray://HOST:PORT your own cluster."
    remedy = 'run `pip install ".[ray]"` in arena\'s checkout'
    return [Component("ray", summary, "arena_ray.executor:RayExecutor", ("ray",), remedy)]
