"""`fight.toml`: a fighting game's buttons, its characters and the way from power-on to a fight."""

import tomllib
from collections.abc import Iterable, Mapping

import attrs
import cattrs

from arena.errors import UsageError, choose

NEEDS = ("health", "enemy_health", "timer", "score")
"""The variables that every fighting game's RAM map must have."""

_POSITIVE = [attrs.validators.ge(1), attrs.validators.le(100_000)]


@attrs.frozen
class BootStep:
    """Tap `press` until the RAM reads `until`, or steer the variable `choose` with them."""

    goal: str
    press: tuple[str, ...] = ()
    until: Mapping[str, tuple[int, int]] = attrs.field(factory=dict)
    """The least and the greatest value of each variable."""
    choose: str = ""
    hold: int = attrs.field(default=6, validator=_POSITIVE)
    every: int = attrs.field(default=20, validator=_POSITIVE)
    give_up: int = attrs.field(default=9000, validator=_POSITIVE)
    then_wait: int = attrs.field(default=1, validator=_POSITIVE)


@attrs.frozen
class FightPlan:
    full_health: int
    full_timer: int
    score_unit: int
    default_character: str
    characters: Mapping[str, int]
    roles: Mapping[str, str]
    boot: tuple[BootStep, ...] = attrs.field(validator=attrs.validators.max_len(50))
    default_level: str = ""
    levels: Mapping[str, int] = attrs.field(factory=dict)

    @classmethod
    def parse(cls, content: bytes, source: object) -> "FightPlan":
        try:
            return _converter.structure(tomllib.loads(content.decode("utf-8-sig")), cls)
        except (ValueError, RecursionError) as fault:
            raise UsageError(f"Can't read {source} as TOML in UTF-8: {fault}") from fault
        except cattrs.BaseValidationError as fault:
            causes = "; ".join(cattrs.transform_error(fault, path="fight"))
            raise UsageError(f"Can't use {source}: {causes}") from fault

    def fitted(self, buttons: Iterable[str], variables: Iterable[str]) -> "FightPlan":
        """With each name checked, and spelt as the console and the RAM map spell it."""

        def button(name: str) -> str:
            return choose("button in fight.toml", name, buttons)

        def variable(name: str) -> str:
            return choose("variable", name, variables, "fight.toml needs it in data.json.")

        for name in NEEDS:
            if name not in variables:
                raise UsageError(f"A fighting game's data.json needs the variable {name}.")
        choices = ["character", *(["level"] if self.levels else [])]
        boot = tuple(
            attrs.evolve(
                step,
                press=tuple(map(button, step.press)),
                until={variable(name): span for name, span in step.until.items()},
                choose=step.choose and variable(choose("thing to choose", step.choose, choices)),
            )
            for step in self.boot
        )
        roles = {role.upper(): button(name) for role, name in self.roles.items()}
        level = self.default_level and choose("default_level", self.default_level, self.levels)
        return attrs.evolve(self, boot=boot, roles=roles, default_level=level)


_converter = cattrs.Converter(forbid_extra_keys=True)
_converter.register_structure_hook_func(
    lambda kind: kind == tuple[int, int],
    lambda value, _: _span(*value) if isinstance(value, list) else _span(value, value),
)


def _span(low: int, high: int) -> tuple[int, int]:
    return int(low), int(high)
