"""Builds the root wheel out of the core and the plugins.

A root that merely depended on them would send pip to PyPI for them. So their own wheels are
unpacked into this one, metadata included, and it takes over their outside dependencies.
"""

import tempfile
import tomllib
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilder
from hatchling.metadata.plugin.interface import MetadataHookInterface


def members(root: str) -> list[Path]:
    plugins = sorted(Path(root).glob("plugins/*/pyproject.toml"))
    return [Path(root, "core"), *(file.parent for file in plugins)]


def dependencies(member: Path) -> list[str]:
    return list(tomllib.loads((member / "pyproject.toml").read_text())["project"]["dependencies"])


class OutsideDependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        needs = {need for member in members(self.root) for need in dependencies(member)}
        metadata["dependencies"] = sorted(n for n in needs if not n.startswith("arena-rl-"))


class PackMembers(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        unpacked = Path(self._scratch.name, "unpacked")
        for member in members(self.root):
            builder = WheelBuilder(str(member))
            for wheel in builder.build(directory=self._scratch.name, versions=[version]):
                with zipfile.ZipFile(wheel) as archive:
                    archive.extractall(unpacked)
        data = f"{self.metadata.name.replace('-', '_')}-{self.metadata.version}.data"
        key = "force_include_editable" if version == "editable" else "force_include"
        build_data[key][str(unpacked)] = f"{data}/purelib"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
