import types

import numpy as np
import pytest
import torch
from gymnasium.spaces import Box, Discrete

import arena
from arena.contracts import Spaces
from arena_dqn.losses import categorical_loss
from arena_dqn.network import QNetwork
from arena_dqn.priorities import Priorities
from arena_dqn.replay import Replay, Sample
from arena_dqn.settings import Settings
from support import TINY_DQN, manifest

VECTORS = Box(0, 1, (1, 2))


@pytest.mark.parametrize(("double", "goal"), [(False, [0, 0, 1]), (True, [0, 0.5, 0.5])])
def test_the_distributional_loss_on_paper(double, goal):
    """Reward 1 and discount 0.5 take the atoms -2, 0, 2 to 0, 1, 2."""
    guess = torch.tensor([0.5, 0.25, 0.25])

    class Online:
        support = torch.tensor([-2.0, 0, 2])

        def __call__(self, state):
            return torch.tensor([[9.0, 0]])

        def outputs(self, state):
            return guess.log().expand(1, 2, 3)

    target = types.SimpleNamespace(outputs=lambda _: torch.tensor([[[0.0, 1, 0], [0, 0, 1]]]).log())
    one = torch.ones(1)
    sample = Sample("now", one.long(), one, one / 2, "next", one)
    loss, _, error, best = categorical_loss(Online(), target, sample, double=double, action_gap=0)
    assert loss.item() == pytest.approx(sum(p * np.log(p / 0.25) for p in goal if p))
    assert best.item() == pytest.approx(-0.5)
    assert error.item() == pytest.approx(2 * goal[2] + 0.5)


def test_samples_follow_their_priorities_and_weights_undo_that():
    priorities = Priorities(Replay(10, 1, VECTORS, "cpu"), exponent=0.5, correction=1)
    priorities.record(torch.zeros(3).long(), torch.tensor([0, 1, 2]), torch.tensor([1.0, 4, 9]))
    # Position 10 has taken the slot of position 0, and has no priority yet.
    candidates = torch.tensor([0, 1, 10]).repeat(100)
    generator = torch.Generator().manual_seed(0)
    _, picks, weights = priorities.choose(candidates * 0, candidates, 30_000, generator)
    shares = [(picks == position).float().mean() for position in (0, 1, 10)]
    assert shares == pytest.approx([1 / 6, 2 / 6, 3 / 6], abs=0.01)
    assert [weights[picks == p][0] for p in (0, 1, 10)] == pytest.approx(
        [1, 1 / 2, 1 / 3], abs=1e-3
    )


def test_noise_moves_the_values_but_is_not_saved():
    networks = [QNetwork(Settings(noisy=0.5), Spaces(VECTORS, Discrete(2), ()), 0) for _ in "ab"]
    seen = torch.ones(1, 1, 2)
    quiet = networks[0](seen)
    networks[0].shuffle_noise(torch.Generator().manual_seed(0))
    networks[1].load_state_dict(networks[0].state_dict())
    assert not torch.equal(networks[0](seen), quiet)
    assert torch.equal(networks[1](seen), quiet)


@pytest.mark.parametrize(
    "part", ["double=true", "dueling=false", "n_step=1", "prioritised=0.5", "atoms=11", "noisy=0.5"]
)
def test_each_part_is_a_setting_of_its_own(part):
    def checksum(settings):
        result = arena.run("dqn", "toy:Catch", steps=320, settings=TINY_DQN | settings)
        return manifest(arena.resume(result.run, steps=480).run)["policy"]["crc32"]

    assert checksum(dict([f"agent.{part}".split("=")])) != checksum({})
