"""Reward and game over as an integration's scenario.json gives them."""

import json
from collections.abc import Collection, Mapping
from typing import Any

import attrs


@attrs.frozen
class Scenario:
    inputs: tuple[str, ...] | None
    """The variables that it depends on. None if it has scripts, which may depend on anything."""

    @classmethod
    def of(cls, document: Mapping[str, Any], variables: Collection[str]) -> Scenario:
        text = json.dumps(document)
        if document.get("scripts"):
            return cls(None)
        return cls(tuple(name for name in variables if json.dumps(name) in text))


class ScenarioJudge:
    variables: Mapping[str, int] = {}
    outcome = None

    def __init__(self, scenario: Scenario, data: Any) -> None:
        self._data, self._inputs = data, scenario.inputs
        self._seen: list[int] | None = None
        self._settled = False
        self._points = 0.0
        self.over = False
        # Without this, the first reward would be measured from the last game's values.
        data.reset()
        data.update_ram()

    def watch(self) -> float:
        """Take in one frame, and return the points that it scored."""
        data = self._data
        if self._inputs is not None:
            # stable-retro copies all RAM to judge a frame, which takes a fifth as long as
            # emulating it. Once two frames have read the same, a third must be judged the same.
            before, self._seen = self._seen, [data.lookup_value(name) for name in self._inputs]
            was_settled, self._settled = self._settled, before == self._seen
            if was_settled and self._settled:
                return self._points
        data.update_ram()
        self.over, self._points = data.is_done(), float(data.current_reward())
        return self._points
