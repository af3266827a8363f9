"""What the stages work on, and hand to each other."""

import math
from collections.abc import Sequence

from arena.contracts import Arrays, Context, Earlier, Snapshot
from arena_torch import devices
from arena_torch.arrays import prefixed, restore, to_arrays
from arena_torch.encoders import feature_maps
from arena_world_models.model import foresight
from arena_world_models.model.controller import Actions
from arena_world_models.model.whole import Player, WorldModel
from arena_world_models.reels import WINDOW_BYTES, Reel, Reels
from arena_world_models.settings import Settings

_KEPT = {"collect": ("",), "vision": (), "memory": ("vision",), "controller": ("vision", "memory")}
"""For each stage to start again at, the parts of the model that an earlier run hands on."""


class Workshop:
    def __init__(self, settings: Settings, context: Context) -> None:
        self.settings, self.context = settings, context
        self.frames = Reels(context.store, {"frames": (*settings.size, 3)})
        self.latents = Reels(context.store, dict.fromkeys(("means", "spreads"), (settings.latent,)))
        """Of the newest `frames`, by the vision as it is now."""
        self.latents.longest = self.frames.longest
        self._require_room()
        self.model = WorldModel(settings, context.spaces, context.seed, context.device)
        self.chosen: Arrays | None = None
        """The best controller, with the vision and memory that it was evolved on."""
        self.figures: dict[str, float] = {}
        """The latest of every stage."""

    def weights(self) -> Arrays:
        return to_arrays(self.model.state_dict())

    def player(self) -> Player:
        model = WorldModel(self.settings, self.context.spaces, device=self.context.device)
        return Player(model.take(self.chosen or self.weights()))

    def save(self, loose: Sequence[Reel]) -> Snapshot:
        """`loose` reels hold steps that are not in `frames` yet."""
        frames = [*self.frames.all, *loose]
        return Snapshot(
            weights=self.chosen or self.weights(),
            arrays=to_arrays(prefixed("model", self.model.state_dict())),
            values={
                "chosen": bool(self.chosen),
                "figures": dict(self.figures),
                "frames": list(map(list, frames)),
                "latents": list(map(list, self.latents.all)),
            },
            chunks=tuple(reel.name for reel in (*frames, *self.latents.all)),
        )

    def load(self, snapshot: Snapshot) -> None:
        values = snapshot.values
        self.model.take(snapshot.weights)
        self.chosen = snapshot.weights if values["chosen"] else None
        restore(prefixed("model", self.model.state_dict()), snapshot.arrays)
        self.figures = {str(name): float(each) for name, each in values["figures"].items()}
        self.frames.restore(snapshot, "frames")
        self.latents.restore(snapshot, "latents")

    def inherit(self, earlier: Earlier) -> None:
        start, snapshot = self.settings.start_at, earlier.snapshot()
        values = snapshot.values
        self.frames.restore(snapshot, "frames")
        if start == "collect":
            self.model.take(snapshot.weights)
            self.chosen = snapshot.weights if values["chosen"] else None
            earlier.keep(reel.name for reel in self.frames.all)
            return
        if len(self.frames.all) < 2 or (start == "controller" and len(values["latents"]) < 2):
            raise ValueError(f"it has not got as far as {start}; set an earlier agent.start_at")
        # Not the chosen controller's parts, which may be older than the latents.
        latest = {name.removeprefix("model."): each for name, each in snapshot.arrays.items()}
        self.model.take(latest, _KEPT[start])
        if start != "vision":
            self.latents.restore(snapshot, "latents")
        earlier.keep(reel.name for reel in (*self.frames.all, *self.latents.all))

    def _require_room(self) -> None:
        settings, context, frames = self.settings, self.context, self.frames
        tapes = 2 * context.count * frames.longest * frames.row_bytes
        remedy = "env.count or agent.frame"
        devices.require_memory("cpu", max(tapes, 2 * WINDOW_BYTES), "Holding frames", remedy)

        batch, steps = settings.vision_batch, settings.memory_batch * settings.sequence
        actions = Actions(context.spaces).size
        size = model_bytes(settings, actions)
        maps = feature_maps((1, *settings.size, 3), settings.layers("encoder"))
        foreseen = (foresight.HINDSIGHT + settings.foresight) * (2 * foresight.UNITS + actions)
        seeing = 24 * batch * (sum(map(math.prod, maps)) + foreseen)
        remembering = 48 * steps * (settings.units + settings.gaussians * settings.latent + actions)
        searching = 32 * settings.population * actions * (settings.features + 1)
        remedy = "agent.units, agent.latent, agent.population or the batches"
        total = 8 * size + max(seeing, remembering, searching)
        devices.require_memory(context.device, total, "Learning", remedy)


def model_bytes(settings: Settings, actions: int) -> int:
    """Roughly, and without making one."""
    down, up = settings.layers("encoder"), settings.layers("decoder")
    flat = math.prod(feature_maps((1, *settings.size, 3), down)[-1])
    layers, units, latent = [*down, *up], settings.units, settings.latent
    widths = [3, *(each.channels for each in layers)]
    vision = sum(
        n * each.channels * each.kernel**2 for n, each in zip(widths, layers, strict=False)
    )
    memory = units * (4 * (units + latent + actions) + 3 * settings.gaussians * latent + actions)
    return 4 * (vision + 3 * flat * latent + memory)
