"""What ViZDoom needs."""

import contextlib
import dataclasses
import tempfile
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec

from arena.contracts import View

TAKE_COVER = "VizdoomTakeCover-v1"
MAX_FRAMES = 2_100
"""Take Cover's limit in Ha and Schmidhuber 2018. It has none of its own."""


def makes(spec: EnvSpec) -> bool:
    return str(spec.entry_point).startswith("vizdoom.")


def sized_for(spec: EnvSpec, view: View) -> EnvSpec:
    """Its smallest screen is several times as quick, and will do for frames that are smaller."""
    if not (makes(spec) and view.size and view.size[0] <= 120 and view.size[1] <= 160):
        return spec
    return dataclasses.replace(spec, kwargs={"screen_resolution": "RES_160X120", **spec.kwargs})


class Tidy(gymnasium.Wrapper[Any, Any, Any, Any]):
    """The engine starts at a reset, and litters the folder that it starts in."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        super().__init__(env)
        self._folder = tempfile.TemporaryDirectory()

    def reset(self, **options: Any) -> tuple[Any, dict[str, Any]]:
        with contextlib.chdir(self._folder.name):
            return self.env.reset(**options)

    def close(self) -> None:
        super().close()
        self._folder.cleanup()
