"""What ViZDoom needs."""

import contextlib
import tempfile
from typing import Any

import gymnasium

TAKE_COVER = "VizdoomTakeCover-v1"
MAX_FRAMES = 2_100
"""Take Cover's limit in Ha and Schmidhuber 2018. It has none of its own."""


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
