"""A batch of Atari games on ALE's own threads."""

from collections.abc import Sequence

import numpy as np
from ale_py import Action
from ale_py.vector_env import AtariVectorEnv
from gymnasium.spaces import Box, Discrete

from arena.contracts import Array, Setup, Tick, Variables, View
from arena.errors import UsageError

BUTTONS = ("UP", "DOWN", "LEFT", "RIGHT", "FIRE")
_AXES = ({"UP", "DOWN"}, {"LEFT", "RIGHT"})


def buttons_of(action: Action) -> tuple[str, ...]:
    return tuple(button for button in BUTTONS if button in action.name)


def _possible(combo: Sequence[str]) -> set[str]:
    """A joystick can't point both ways, so opposite directions cancel."""
    pressed = set(combo)
    return pressed.difference(*(axis for axis in _AXES if axis <= pressed))


class AtariEmulators:
    def __init__(self, rom: str, setup: Setup, view: View, count: int, threads: int) -> None:
        assert view.size
        self._ale = AtariVectorEnv(
            rom,
            count,
            num_threads=threads,
            img_height=view.size[0],
            img_width=view.size[1],
            grayscale=not view.colour,
            stack_num=1,
            frameskip=setup.settings.skip,
            repeat_action_probability=setup.settings.sticky,
            noop_max=setup.settings.noops + 1,  # ALE's bound is exclusive.
            full_action_space=True,
            reward_clipping=False,
            use_fire_reset=False,
            # The core applies the limit and restarts games, because ALE would lose the last frame
            # at a time limit, and the lives at any ending.
            max_num_frames_per_episode=2**31 - 2,
            autoreset_mode="NextStep",
        )
        legal = [set(buttons_of(action)) for action in self._ale.ale.get_action_set()]
        for combo in setup.combos:
            if _possible(combo) not in legal:
                raise UsageError(f"atari:{setup.game.name} can't press {'+'.join(combo)}.")
        self._actions = np.array([legal.index(_possible(combo)) for combo in setup.combos])
        self._running = False
        self.frame_space = Box(0, 255, (*view.size, 3) if view.colour else view.size, np.uint8)
        self.action_space = Discrete(len(setup.combos))

    def reset(
        self, games: Array, seeds: Array | None, levels: Sequence[str]
    ) -> tuple[Array, Variables]:
        frames: Array
        frames, info = self._ale.reset(
            seed=None if seeds is None else seeds[games], options={"reset_mask": games}
        )
        return frames[:, 0], {"lives": info["lives"]}

    def send(self, actions: Array) -> None:
        self._ale.send(self._actions[actions])
        self._running = True

    def recv(self) -> Tick:
        frames, rewards, terminated, truncated, info = self._ale.recv()
        self._running = False
        return Tick(frames[:, 0], rewards, terminated, truncated, {"lives": info["lives"]})

    def close(self) -> None:
        if self._running:
            self.recv()
        # ALE's threads end only when its object goes.
        vars(self._ale).pop("ale", None)
