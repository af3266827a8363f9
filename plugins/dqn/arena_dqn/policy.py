"""Acting from a Q-network."""

import torch

from arena.contracts import Array, Policy
from arena_dqn.exploration import Explorer
from arena_dqn.network import QNetwork
from arena_torch.devices import tuned
from arena_torch.graphs import Graphed


class Valuer:
    """Each action's value, in a fixed number of games."""

    def __init__(self, network: QNetwork, observations: Array, device: str) -> None:
        self._network = network
        self._observations = torch.tensor(observations, device=device)
        with torch.no_grad():
            self._values = network(self._observations)
        self._run = Graphed(device)

    def __call__(self, observations: Array) -> Array:
        """The next call overwrites the result."""
        self._observations.copy_(torch.from_numpy(observations))
        self._run(self._forward)
        values: Array = self._values.cpu().numpy()
        return values

    @torch.no_grad()
    def _forward(self) -> None:
        self._values.copy_(self._network(self._observations))


class QPolicy(Policy):
    """Greedy, but for a rare random step that frees it from a loop."""

    def __init__(self, network: QNetwork, explorer: Explorer, epsilon: float, device: str) -> None:
        self._network = network.to(device)
        self._explorer, self._epsilon, self._device = explorer, epsilon, device

    @torch.no_grad()
    def act(self, observations: Array) -> Array:
        with tuned(self._device, threads=1):
            values = self._network(torch.from_numpy(observations).to(self._device))
        return self._explorer.choose(values.cpu().numpy(), self._epsilon)
