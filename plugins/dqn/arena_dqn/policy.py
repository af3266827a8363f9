"""Acting from a Q-network."""

import torch

from arena.contracts import Array, Policy
from arena_dqn.exploration import Explorer
from arena_dqn.network import QNetwork
from arena_torch.devices import tuned
from arena_torch.graphs import Graphed


class Greedy:
    """The best action for each of a fixed number of games."""

    def __init__(self, network: QNetwork, observations: Array, device: str) -> None:
        self._network = network
        self._observations = torch.tensor(observations, device=device)
        self._actions = torch.zeros(len(observations), dtype=torch.int64, device=device)
        self._choose = Graphed(self._forward, device)

    def __call__(self, observations: Array) -> Array:
        self._observations.copy_(torch.from_numpy(observations))
        self._choose()
        return self._actions.cpu().numpy().copy()

    @torch.no_grad()
    def _forward(self) -> None:
        torch.argmax(self._network(self._observations), 1, out=self._actions)


class QPolicy(Policy):
    """Greedy, but for a rare random step that frees it from a loop."""

    def __init__(self, network: QNetwork, explorer: Explorer, epsilon: float, device: str) -> None:
        self._network = network.to(device)
        self._explorer, self._epsilon, self._device = explorer, epsilon, device

    @torch.no_grad()
    def act(self, observations: Array) -> Array:
        with tuned(self._device, threads=1):
            values = self._network(torch.from_numpy(observations).to(self._device))
        return self._explorer.choose(values.argmax(1).cpu().numpy(), self._epsilon)
