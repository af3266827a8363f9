"""Settings: attrs classes whose fields carry a help line and their valid range."""

import math
import typing
from collections.abc import Mapping
from typing import Any, Literal

import attrs
import cattrs

from arena.errors import UsageError, choose

Command = Literal["resume", "eval"]


@attrs.frozen
class NoSettings:
    """The settings of a component that has none."""


def setting(
    default: Any,
    help: str,
    *,
    low: float = -math.inf,
    high: float = math.inf,
    open_to: tuple[Command, ...] = (),
) -> Any:
    """Declare a field. `open_to` names the commands that may change it once a run has begun."""
    return attrs.field(
        default=default, metadata={"help": help, "range": (low, high), "open_to": open_to}
    )


def build[S](cls: type[S], section: str, *layers: Mapping[str, Any]) -> S:
    """Make `cls` from layers of typed values or text. A later layer overrides an earlier one."""
    fields = _fields(cls)
    prefix = f"{section}." if section else ""
    values = {}
    for layer in layers:
        for name, value in layer.items():
            key = choose("setting", prefix + name, (prefix + each for each in fields))
            field = fields[key.removeprefix(prefix)]
            values[field.name] = _convert(key, value, field)
    try:
        return cls(**values)
    except ValueError as fault:
        raise UsageError(f"The {section} settings don't fit: {fault}") from fault


def change[S](saved: S, section: str, values: Mapping[str, Any], command: Command) -> S:
    """Apply `values` to a run's saved settings, refusing those that `command` can't change."""
    new = build(type(saved), section, plain(saved), values)
    for name, field in _fields(type(saved)).items():
        old = getattr(saved, name)
        if getattr(new, name) != old and command not in field.metadata.get("open_to", ()):
            raise UsageError(f"`{command}` can't change {section}.{name}; this run has {old}.")
    return new


def plain(settings: Any) -> dict[str, Any]:
    return attrs.asdict(settings)


def describe(settings: Any, section: str) -> list[dict[str, Any]]:
    return [
        {
            "key": f"{section}.{name}",
            "default": getattr(settings, name),
            "help": field.metadata.get("help", ""),
        }
        for name, field in _fields(type(settings)).items()
    ]


def by_section(dotted: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Turn `{"env.skip": 2}` into `{"env": {"skip": 2}}`."""
    sections: dict[str, dict[str, Any]] = {}
    for key, value in dotted.items():
        section, dot, name = key.strip().casefold().partition(".")
        if not dot:
            raise UsageError(
                f"The setting {key!r} needs its section, as in agent.{key} or env.{key}."
            )
        sections.setdefault(section, {})[name] = value
    return sections


def _fields(cls: Any) -> dict[str, attrs.Attribute[Any]]:
    return attrs.fields_dict(attrs.resolve_types(cls))


def _convert(key: str, value: Any, field: attrs.Attribute[Any]) -> Any:
    kind: Any = field.type
    if type(None) in typing.get_args(kind):
        if value is None:
            return None
        kind = typing.get_args(kind)[0]
    if typing.get_origin(kind) is Literal:
        return choose(f"value for {key}", str(value).strip(), typing.get_args(kind))
    if typing.get_origin(kind) is tuple and isinstance(value, str):
        value = value.split(",") if value.strip() else []
    try:
        result = _converter.structure(value, kind)
    except (ValueError, TypeError, OverflowError) as fault:
        wanted = _WANTED.get(kind, "a list with commas between its items")
        raise UsageError(f"{key} must be {wanted}, got {value!r}.") from fault
    low, high = field.metadata.get("range", (-math.inf, math.inf))
    for number in result if isinstance(result, tuple) else (result,):
        if isinstance(number, int | float) and not low <= number <= high:
            span = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
            raise UsageError(f"{key} must be {span}, got {value}.")
    return result


def _number(value: Any, _: object = None) -> float:
    if isinstance(value, bool) or not math.isfinite(number := float(value)):
        raise ValueError(value)
    return number


def _whole_number(value: Any, _: object) -> int:
    # Through float, so that 1e6 works. Floats hold every whole number below 2**53.
    if not (number := _number(value)).is_integer() or abs(number) >= 2**53:
        raise ValueError(value)
    return int(number)


def _text(value: Any, _: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return value.strip()


_WANTED = {float: "a finite number", int: "a whole number", bool: "true or false", str: "text"}
_converter = cattrs.Converter(detailed_validation=False)
_converter.register_structure_hook(float, _number)
_converter.register_structure_hook(int, _whole_number)
_converter.register_structure_hook(str, _text)
_converter.register_structure_hook(bool, lambda v, _: attrs.converters.to_bool(str(v).strip()))
