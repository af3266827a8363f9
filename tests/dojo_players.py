"""Players for Dojo that don't learn, for the tests and the fairness benchmark."""

import contextlib

import numpy as np

import arena
from arena.contracts import View

WIND_UP, RECOVER = 5, 7
PUNCH_REACH = 48


def reader(seen, step):
    """Reads the RAM: blocks what is coming, and punches into each opening."""
    if seen["enemy_state"] == WIND_UP:
        return "DOWN+R" if seen["enemy_move"] % 2 else "R"
    if seen["enemy_state"] != RECOVER:
        return "R"
    gap = seen["enemy_x"] - seen["x"]
    return "Y" if abs(gap) <= PUNCH_REACH else "RIGHT" if gap > 0 else "LEFT"


def staller(seen, step):
    """Only ever blocks."""
    return reader(seen, step) if seen["enemy_state"] != RECOVER else "R"


def cycle(*names):
    return lambda seen, step: names[step % len(names)]


def matches(players, env="snes:Dojo", seed=0, count=8, **options):
    """One match for each player, `count` at a time. Returns the games in the players' order."""
    task = arena.Task.of(env, **options)
    names, count = task.action_names, min(count, len(players))
    playing, waiting = list(range(count)), list(range(count, len(players)))
    steps, games = np.zeros(count, int), {}

    def collect(_, finished):
        for game in finished:
            games.setdefault(playing[game.slot], game)
            steps[game.slot] = 0
            if waiting:
                playing[game.slot] = waiting.pop(0)

    seeds = np.random.default_rng(seed).integers(2**31, size=count)
    with contextlib.closing(arena.GameBatch(task, View((1, 1), False), seeds, 2, collect)) as batch:
        batch.reset()
        actions = np.zeros(count, int)
        while len(games) < len(players):
            batch.send(actions)
            steps += 1
            variables = batch.recv().variables
            for slot, player in enumerate(playing):
                seen = {name: values[slot] for name, values in variables.items()}
                actions[slot] = names.index(players[player](seen, steps[slot]))
    return [games[player] for player in range(len(players))]
