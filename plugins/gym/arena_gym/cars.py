"""What makes CarRacing quicker, with the same pixels and physics."""

from typing import Any

import gymnasium

ENTRY_POINT = "gymnasium.envs.box2d.car_racing:CarRacing"


class DrawsWhatIsSeen(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Drawing is most of a frame's cost, and an agent sees only the last of each `skip`."""

    def __init__(self, env: gymnasium.Env[Any, Any], skip: int) -> None:
        super().__init__(env)
        self._skip, self._frames = skip, 0
        game: Any = env.unwrapped
        self._draw = game._render
        game._render = lambda mode: game.state if self._frames % skip else self._draw(mode)

    def reset(self, **options: Any) -> tuple[Any, dict[str, Any]]:
        self._frames = 0
        return self.env.reset(**options)

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        self._frames += 1
        picture, reward, terminated, truncated, info = self.env.step(action)
        if terminated and self._frames % self._skip:
            picture = self._draw("state_pixels")
        return picture, reward, terminated, truncated, info
