"""World Models' settings and presets."""

from typing import Any, Literal

import attrs

from arena.settings import setting
from arena_torch.encoders import Convolution
from arena_torch.settings import MAX_CONVOLUTIONS, RESUME

MAX_ROUNDS = 1000


@attrs.frozen(kw_only=True)
class Settings:
    rounds: int | None = setting(
        None,
        "Times to go through all four stages. By default it follows the budget.",
        low=1,
        high=MAX_ROUNDS,
        open_to=RESUME,
    )
    start_at: Literal["collect", "vision", "memory", "controller"] = setting(
        "collect", "With --from, the first stage to do again."
    )

    collect_steps: int = setting(200_000, "Steps to play in each round.", low=0, open_to=RESUME)
    hold: float = setting(
        8.0, "Mean steps that a random action is held for.", low=1, open_to=RESUME
    )
    explore: float = setting(
        0.15, "Share of random play once a controller collects.", low=0, high=1, open_to=RESUME
    )
    demonstrations: tuple[str, ...] = setting(
        (), "Movies, or folders of them, to add to the first round's play.", open_to=RESUME
    )
    teacher: str = setting("", "A run whose agent plays the first round.", open_to=RESUME)

    frame: tuple[int, ...] = setting((64, 64), "Height and width of a frame.", low=1, high=512)
    encoder: tuple[str, ...] = setting(
        ("32@4/4", "64@4/2", "128@3/2"), "Convolutions, each as channels@kernel/stride."
    )
    decoder: tuple[str, ...] = setting(
        ("64@3/2", "32@4/2", "3@4/4"), "Transposed convolutions. The last has 3 channels."
    )
    latent: int = setting(32, "Size of z.", low=1, high=4096)
    kl_weight: float = setting(
        0.1, "Weight of the KL term, against errors summed over pixels.", low=0, open_to=RESUME
    )
    kl_floor: float = setting(0.5, "Free nats for each dimension of z.", low=0, open_to=RESUME)
    foresight: int = setting(
        16, "Steps whose rewards and game over z must tell.", low=1, high=1000, open_to=RESUME
    )
    foresight_weight: float = setting(15.0, "Weight of the errors in that.", low=0, open_to=RESUME)
    vision_batch: int = setting(64, "Frames in an update.", low=1, high=65_536, open_to=RESUME)
    vision_updates: int | None = setting(
        None, "In each round. By default as many as the budget allows.", low=1, open_to=RESUME
    )

    units: int = setting(256, "Size of the LSTM.", low=1, high=16_384)
    gaussians: int = setting(5, "In the mixture for each dimension of z.", low=1, high=100)
    outcome_weight: float = setting(
        1.0, "Weight of the errors in reward, game over and return.", low=0, open_to=RESUME
    )
    gamma: float = setting(
        0.95, "Discount for each step, in returns and dreams.", low=0, high=1, open_to=RESUME
    )
    sequence: int = setting(
        32, "Steps that gradients reach back.", low=1, high=10_000, open_to=RESUME
    )
    memory_batch: int = setting(32, "Sequences in an update.", low=1, high=65_536, open_to=RESUME)
    memory_updates: int | None = setting(
        None, "In each round. By default as many as the budget allows.", low=1, open_to=RESUME
    )
    learning_rate: float = setting(1e-3, "Of vision and memory.", low=0, open_to=RESUME)

    inputs: Literal["z", "z+h", "z+h+c"] = setting("z+h", "What the controller reads.")
    evolve_in: Literal["game", "dream"] = setting("dream", "Where its candidates are tried.")
    directions: int = setting(
        48, "Search along this many principal components of its inputs. 0 for all.", low=0
    )
    guided: bool = setting(True, "Also search where the memory tells actions' returns apart.")
    sigma: float = setting(0.5, "Starting spread of the candidates' outputs.", low=1e-6)
    population: int = setting(32, "Candidates in a generation.", low=4, high=65_536, open_to=RESUME)
    generations: int | None = setting(
        None, "In each round. By default as many as the budget allows.", low=1, open_to=RESUME
    )
    games: int = setting(4, "Games for each candidate.", low=1, high=1000, open_to=RESUME)
    game_steps: int = setting(500, "Most steps in one of them.", low=1, open_to=RESUME)
    patience: int = setting(
        50,
        "Give a game up after this many steps of one reward, of 0 or less.",
        low=1,
        open_to=RESUME,
    )
    dreams: int = setting(64, "Dreams for each candidate.", low=1, high=10_000, open_to=RESUME)
    dream_steps: int = setting(16, "Steps in one of them.", low=1, open_to=RESUME)
    temperature: float = setting(
        0.8, "How uncertain dreams are. 1 is as learnt.", low=0.01, high=10, open_to=RESUME
    )

    def __attrs_post_init__(self) -> None:
        if len(self.frame) not in (1, 2):
            raise ValueError("agent.frame is a height and a width, or one number for both.")
        for name in ("encoder", "decoder"):
            if not 0 < len(self.layers(name)) <= MAX_CONVOLUTIONS:
                raise ValueError(f"agent.{name} needs from 1 to {MAX_CONVOLUTIONS} layers.")
        if self.layers("decoder")[-1].channels != 3:
            raise ValueError("agent.decoder must end with 3 channels, for red, green and blue.")

    @property
    def size(self) -> tuple[int, int]:
        return self.frame[0], self.frame[-1]

    @property
    def features(self) -> int:
        """How many numbers the controller reads."""
        return self.latent + self.units * self.inputs.count("+")

    def layers(self, name: str) -> list[Convolution]:
        return [Convolution.parse(text) for text in getattr(self, name)]


PUBLISHED_VISION = {
    "agent.frame": (64, 64),
    "agent.encoder": ("32@4/2", "64@4/2", "128@4/2", "256@4/2"),
    "agent.decoder": ("128@5/2", "64@5/2", "32@6/2", "3@6/2"),
}

PRESETS: dict[str, dict[str, Any]] = {
    "car-racing": PUBLISHED_VISION
    | {"agent.latent": 32, "agent.units": 256, "agent.inputs": "z+h"},
    "doom": PUBLISHED_VISION
    | {"agent.latent": 64, "agent.units": 512, "agent.inputs": "z+h+c", "agent.temperature": 1.15},
    "sonic": {
        "agent.frame": (224, 320),
        "agent.encoder": ("32@4/2", "64@5/2", "128@4/2", "256@4/2", "256@4/2"),
        "agent.decoder": ("256@4/2", "128@4/2", "64@4/2", "32@4/2", "3@6/2"),
        "agent.latent": 128,
        "agent.units": 1024,
        "agent.inputs": "z+h",
        "agent.vision_batch": 16,
    },
    # For trying every stage in seconds.
    "tiny": {
        "env.count": 4,
        "agent.rounds": 1,
        "agent.collect_steps": 2000,
        "agent.frame": (16, 16),
        "agent.encoder": ("16@4/4",),
        "agent.decoder": ("3@4/4",),
        "agent.latent": 8,
        "agent.foresight": 4,
        "agent.vision_batch": 32,
        "agent.vision_updates": 300,
        "agent.units": 32,
        "agent.sequence": 8,
        "agent.memory_updates": 300,
        "agent.learning_rate": 5e-3,
        "agent.evolve_in": "game",
        "agent.population": 12,
        "agent.generations": 6,
        "agent.games": 2,
        "agent.game_steps": 20,
        "agent.dream_steps": 8,
    },
}
