"""The settings that every agent with an encoder has."""

from typing import Any

import attrs

from arena.settings import setting
from arena_torch.encoders import Convolution

RESUME: Any = ("resume",)
MAX_CONVOLUTIONS = 16


@attrs.frozen(kw_only=True)
class LearnerSettings:
    frame: int = setting(60, "Height and width that frames are shrunk to.", low=1, high=512)
    colour: bool = setting(False, "See colour instead of grey.")
    stack: int = setting(4, "Frames in an observation.", low=1, high=32)

    convolutions: tuple[str, ...] = setting(
        ("16@4/4", "32@3/2", "32@3/2"), "The layers for pictures, each as channels@kernel/stride."
    )
    units: int = setting(256, "Size of the dense layer. Vectors get two.", low=1, high=16_384)
    normalise: bool = setting(True, "Subtract the mean observation, and use LayerNorm.")

    life_ends_return: bool = setting(True, "Learn from a lost life as if it were game over.")
    learning_rate: float = setting(1e-3, "Size of an update.", low=0, open_to=RESUME)

    def __attrs_post_init__(self) -> None:
        if len(self.layers) > MAX_CONVOLUTIONS:
            raise ValueError(f"agent.convolutions may have at most {MAX_CONVOLUTIONS} layers.")

    @property
    def layers(self) -> list[Convolution]:
        return [Convolution.parse(text) for text in self.convolutions]
