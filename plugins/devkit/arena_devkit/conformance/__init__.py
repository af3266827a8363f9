"""Checks that a component keeps to its contract. Each failure says what to change."""

from arena_devkit.conformance.agents import check_agent
from arena_devkit.conformance.basics import Nonconforming
from arena_devkit.conformance.envs import check_env
from arena_devkit.conformance.parts import check_reducer, check_shaper

__all__ = ["Nonconforming", "check_agent", "check_env", "check_reducer", "check_shaper"]
