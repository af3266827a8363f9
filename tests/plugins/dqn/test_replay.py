"""The replay against a naive one, which keeps whole observations in lists."""

import itertools

import numpy as np
import pytest
import torch
from gymnasium.spaces import Box
from hypothesis import given
from hypothesis import strategies as st

from arena.contracts import Step
from arena_dqn import archive
from arena_dqn.replay import Replay

GAMMA = 0.5
COUNT = 2


class Shelf(dict):
    names = map(str, itertools.count())
    read = dict.__getitem__

    def write(self, arrays):
        self[name := next(self.names)] = {key: each.copy() for key, each in arrays.items()}
        return name


class Naive:
    """One game's history. Every frame is a different number."""

    def __init__(self, stack, numbers):
        self.stack, self.numbers, self.games = stack, numbers, []
        self.seen = []  # All observations but those at game over, which no target needs.

    def start(self):
        self.now = (next(self.numbers),) * self.stack
        self.games.append([])
        self.seen.append(self.now)

    def step(self, action, reward, event):
        after = (*self.now[1:], next(self.numbers))
        self.games[-1].append((self.now, action, reward, after, event in ("life", "over")))
        self.now = after
        if event != "over":
            self.seen.append(after)
        if event in ("over", "limit"):
            self.start()
        return after

    def transitions(self, n):
        for game in self.games:
            for at, (observation, action, *_) in enumerate(game):
                total, discount = 0, 1
                for _, _, reward, after, terminal in game[at : at + n]:
                    total += discount * reward
                    discount *= 0 if terminal else GAMMA
                    last = None if terminal else after
                    if terminal:
                        break
                yield observation, (action, total, discount, last)


def screens(*shape):
    return Box(0, 255, shape, np.uint8)


def pictures(stacks):
    return np.array(stacks, np.uint8)[..., None, None]


moves = st.tuples(
    st.integers(0, 5), st.integers(-3, 3), st.sampled_from(["", "", "", "life", "over", "limit"])
)
script = st.lists(
    st.tuples(st.tuples(*[moves] * COUNT), st.sampled_from(["", "", "", "save", "resume"])),
    min_size=1,
    max_size=35,
)


@given(script=script, stack=st.integers(1, 4), n=st.integers(1, 6), spare=st.integers(1, 30))
def test_it_matches_a_naive_replay_through_saves_and_resumes(device, script, stack, n, spare):
    length, numbers, shelf = stack + spare, itertools.count(), Shelf()
    naive = [Naive(stack, numbers) for _ in range(COUNT)]

    def begin(saved=None):
        replay = Replay(COUNT * length, COUNT, screens(stack, 1, 1), device)
        keeper = archive.Archive(replay, shelf)
        if saved:
            keeper.load(saved)
        for game in naive:
            game.start()
        replay.start(pictures([game.now for game in naive]))
        return replay, keeper

    replay, keeper = begin()
    for plays, then in script:
        finals = [game.step(*play) for game, play in zip(naive, plays, strict=True)]
        actions, rewards, events = map(np.array, zip(*plays, strict=True))
        now = pictures([game.now for game in naive])
        over, limit, life = (events == each for each in ("over", "limit", "life"))
        replay.add(actions, Step(now, pictures(finals), rewards, over, limit, life, {}), life)
        if then:
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(archive, "CHUNK_BYTES", 7)
                saved = keeper.save()
            for name in set(shelf) - set(saved["chunks"]):
                del shelf[name]
        if then == "resume":
            replay, keeper = begin(saved)

    sample = replay.sample(*replay.draw(2000, torch.Generator(device).manual_seed(0), 1), n, GAMMA)
    found = {
        tuple(now): (action, total, discount, tuple(after) if discount else None)
        for now, action, total, discount, after, weight in zip(
            *(each.flatten(1).tolist() if each.ndim > 1 else each.tolist() for each in sample),
            strict=True,
        )
        if weight
    }
    expected = {}
    for game in naive:
        recent = game.seen[-1 - spare : -1]
        expected |= {now: rest for now, rest in game.transitions(n) if now in recent}
    assert found == expected


def test_only_the_newest_share_is_drawn():
    replay, frame, no = Replay(100, 1, screens(1, 1, 1), "cpu"), pictures([[0]]), np.array([False])
    replay.start(frame)
    for _ in range(10):
        replay.add(np.zeros(1), Step(frame, frame, np.zeros(1), no, no, no, {}), no)
    _, positions = replay.draw(500, torch.Generator().manual_seed(0), newest=0.5)
    assert set(positions.tolist()) == {5, 6, 7, 8, 9}


def test_a_step_costs_under_seven_and_a_half_kilobytes():
    replay = Replay(1600, 16, screens(4, 84, 84), "cpu")
    held = sum(each.nbytes for each in vars(replay).values() if hasattr(each, "nbytes"))
    assert Replay.size_in_bytes(1600, screens(4, 84, 84)) <= held <= 7500 * 1600
