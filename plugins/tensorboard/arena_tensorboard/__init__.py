"""`--log tensorboard`."""

from arena.hooks import Component, hookimpl


@hookimpl
def arena_loggers() -> list[Component]:
    summary = "Writes event files for TensorBoard in the run's folder."
    target = "arena_tensorboard.logger:TensorBoard"
    return [Component("tensorboard", summary, target, requires=("tensorboardX",))]
