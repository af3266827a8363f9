"""The values that tuning may give each setting."""

from typing import Any

from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

import arena
from arena.errors import UsageError, choose
from arena_sweep.plans import Values, Variant, alternatives

LOGARITHMIC_FROM = 10
"""A range whose ends differ by this factor is searched evenly in its logarithm."""


def search_space(variant: Variant, added: Values) -> dict[str, BaseDistribution]:
    """The agent's own ranges and the user's. Each end and each choice is checked."""
    agent = variant.config["agent"]
    ranges: dict[str, Any] = dict(arena.component("agents", agent).ranges)
    for key, value in added.items():
        advice = "A shaper's settings need its --reward."
        ranges[
            choose("setting", key, (each for each in variant.resolved if "." in each), advice)
        ] = value
    if not ranges:
        raise UsageError(f"The agent {agent} declares nothing to tune. Add --range KEY=LOW..HIGH.")
    return {key: _distribution(variant, key, value) for key, value in ranges.items()}


def _distribution(variant: Variant, key: str, value: Any) -> BaseDistribution:
    choices = alternatives(key, value, variant.config)
    first, dots, last = str(choices[0]).partition("..")
    if not dots or choices[1:]:
        for choice in choices:
            variant.with_settings({key: choice})
        return CategoricalDistribution(
            [
                ",".join(map(str, each)) if isinstance(each, list | tuple) else each
                for each in choices
            ]
        )
    low, high = (variant.with_settings({key: end}).config[key] for end in (first, last))
    if type(low) not in (int, float) or low > high:
        raise UsageError(
            f"The range of {key} must run from a number up to another, got {choices[0]}."
        )
    kind = IntDistribution if isinstance(low, int) else FloatDistribution
    return kind(low, high, log=low > 0 and high / low >= LOGARITHMIC_FROM)
