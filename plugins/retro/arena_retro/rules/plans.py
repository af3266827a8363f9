"""What `fight.toml` and `contest.toml` share: how they are read, and the way from power-on."""

import tomllib
from collections.abc import Collection, Iterable, Mapping

import attrs
import cattrs

from arena.errors import UsageError, choose

Spans = Mapping[str, tuple[int, int]]
"""The least and the greatest value of each variable."""

MAX_BOOT_STEPS = 50
_POSITIVE = [attrs.validators.ge(1), attrs.validators.le(100_000)]


@attrs.frozen
class BootStep:
    """Tap `press` until the RAM reads `until`, or steer the variable `choose` with them."""

    goal: str
    press: tuple[str, ...] = ()
    until: Spans = attrs.field(factory=dict)
    choose: str = ""
    hold: int = attrs.field(default=6, validator=_POSITIVE)
    every: int = attrs.field(default=20, validator=_POSITIVE)
    give_up: int = attrs.field(default=9000, validator=_POSITIVE)
    then_wait: int = attrs.field(default=1, validator=_POSITIVE)


@attrs.frozen
class Names:
    """Checks the names in a plan, and spells them as the console and the RAM map do."""

    file: str
    buttons: Collection[str]
    variables: Collection[str]

    def button(self, name: str) -> str:
        return choose(f"button in {self.file}", name, self.buttons)

    def variable(self, name: str) -> str:
        return choose("variable", name, self.variables, f"{self.file} needs it in data.json.")

    def require(self, needs: Iterable[str]) -> None:
        for name in needs:
            if name not in self.variables:
                raise UsageError(f"With a {self.file}, data.json needs the variable {name}.")

    def spans(self, spans: Spans) -> Spans:
        return {self.variable(name): span for name, span in spans.items()}

    def boot(self, steps: Iterable[BootStep], choices: Collection[str]) -> tuple[BootStep, ...]:
        return tuple(
            attrs.evolve(
                step,
                press=tuple(map(self.button, step.press)),
                until=self.spans(step.until),
                choose=step.choose
                and self.variable(choose("thing to choose", step.choose, choices)),
            )
            for step in steps
        )


def parse[P](kind: type[P], content: bytes, source: object) -> P:
    try:
        return _converter.structure(tomllib.loads(content.decode("utf-8-sig")), kind)
    except (ValueError, RecursionError) as fault:
        raise UsageError(f"Can't read {source} as TOML in UTF-8: {fault}") from fault
    except cattrs.BaseValidationError as fault:
        causes = "; ".join(cattrs.transform_error(fault, path="file"))
        raise UsageError(f"Can't use {source}: {causes}") from fault


def _span(low: int, high: int) -> tuple[int, int]:
    return int(low), int(high)


_converter = cattrs.Converter(forbid_extra_keys=True)
_converter.register_structure_hook_func(
    lambda kind: kind == tuple[int, int],
    lambda value, _: _span(*value) if isinstance(value, list) else _span(value, value),
)
