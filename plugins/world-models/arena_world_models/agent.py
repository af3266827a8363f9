"""World Models: collect, learn to see, learn to predict, evolve a controller, and again."""

from collections.abc import Generator, Mapping
from typing import Any, ClassVar

import attrs

from arena.contracts import Arrays, Context, Earlier, Metrics, Policy, Snapshot, Spaces, View
from arena.errors import UsageError
from arena_torch import devices
from arena_torch.agents import TorchAgent
from arena_torch.arrays import prefixed, restore, to_arrays
from arena_world_models.model.controller import Actions
from arena_world_models.model.whole import Player, WorldModel
from arena_world_models.settings import MAX_ROUNDS, PRESETS, PUBLISHED_VISION, Settings
from arena_world_models.stages.collect import Collect
from arena_world_models.stages.controller import Evolve
from arena_world_models.stages.memory import LearnToPredict
from arena_world_models.stages.stage import Stage, Turn, count_rounds, share_out
from arena_world_models.stages.vision import LearnToSee
from arena_world_models.workshop import Workshop, model_bytes

STAGES: tuple[type[Stage], ...] = (Collect, LearnToSee, LearnToPredict, Evolve)


class WorldModels(TorchAgent):
    Settings = Settings
    presets = PRESETS
    spreads = True
    default_steps = 1_600_000
    usual: ClassVar = {"env.count": 16}
    on_cuda: ClassVar = {**PUBLISHED_VISION, "agent.latent": 64, "agent.units": 512}
    when_inheriting: ClassVar = {
        "agent.start_at": "controller",
        "agent.rounds": 1,
        "agent.demonstrations": (),
        "agent.teacher": "",
    }
    ranges: ClassVar = {
        "agent.kl_weight": "0.05..1.0",
        "agent.sigma": "0.1..2.0",
        "agent.directions": "16..256",
    }

    def __init__(self, settings: Any, context: Context) -> None:
        super().__init__(settings, context)
        self._shop = Workshop(settings, context)
        self._plan, self._place = self._turns(), 0
        self._stage = self._plan[0].begin()
        if not context.seconds:
            if settings.start_at != "collect" and not context.inherits:
                raise UsageError(f"Starting at {settings.start_at} needs --from, and a run to use.")
            self._stage.check()

    def _turns(self, reached: int = 0) -> list[Turn]:
        """A budget or a number of rounds that a resume lowers can't undo the place `reached`."""
        skipped = [stage.name for stage in STAGES].index(self.settings.start_at)
        begun = min((skipped + reached) // len(STAGES) + 1, MAX_ROUNDS)
        rounds = max(count_rounds(self.settings, self.context), begun)
        return share_out((STAGES * rounds)[skipped:], rounds, self._shop)

    def train(self) -> Generator[Metrics]:
        with devices.tuned(self.context.device, threads=1):
            while True:
                for _ in self._stage.run():
                    self.context.activity = self._stage.activity()
                    yield {"round": self._stage.turn.round, **self._shop.figures}
                yield {"round": self._stage.turn.round, **self._shop.figures}
                if self._stage.turn.last:
                    return  # It stays in that stage, from which a larger budget can go on.
                self._place += 1
                self._stage = self._plan[self._place].begin()

    def save(self) -> Snapshot:
        stage, shared = self._stage, self._shop.save(self._stage.loose_reels())
        own = {"place": self._place, "stage": stage.name, "counters": dict(stage.counters)}
        arrays = to_arrays(prefixed("stage", stage.tensors()))
        return attrs.evolve(
            shared, arrays={**shared.arrays, **arrays}, values={**shared.values, **own}
        )

    def load(self, snapshot: Snapshot) -> None:
        self._shop.load(snapshot)
        self._place = int(snapshot.values["place"])
        self._plan = self._turns(self._place)
        self._stage = self._plan[self._place].begin()
        counters = self._stage.counters
        counters.update({name: float(snapshot.values["counters"][name]) for name in counters})
        restore(prefixed("stage", self._stage.tensors()), snapshot.arrays)

    def inherit(self, earlier: Earlier) -> None:
        self._shop.inherit(earlier)
        self._stage = self._plan[0].begin()

    @classmethod
    def defaults(cls, device: str, cores: int, pictures: bool) -> Mapping[str, Any]:
        if not pictures:
            raise UsageError("The agent world-models needs pictures, but this game shows vectors.")
        return {
            **super().defaults(device, cores, pictures),
            "agent.population": min(16 * max(cores, 2), 128),
        }

    @classmethod
    def view(cls, settings: Any) -> View:
        return View(settings.size)

    @classmethod
    def policy(
        cls, settings: Any, spaces: Spaces, weights: Arrays, *, seed: int, device: str
    ) -> Policy:
        size = model_bytes(settings, Actions(spaces).size)
        devices.require_memory("cpu", size, "This run's model", "agent.units in a new run")
        return Player(WorldModel(settings, spaces, device=device).take(weights))
