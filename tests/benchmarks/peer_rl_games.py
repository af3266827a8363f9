"""rl_games' PPO with its own Pong settings. Run by pong.py, in the peer's environment.

The last line has its steps, and the steps a second of its fastest epoch.
"""

import itertools
import json
import sys
import time
from importlib import resources

import yaml
from rl_games.common.algo_observer import DefaultAlgoObserver
from rl_games.torch_runner import Runner


def main(device, epochs):
    marks = []

    class Stopwatch(DefaultAlgoObserver):
        def after_print_stats(self, frame, epoch_num, total_time):
            marks.append((self.algo.frame, time.monotonic()))

    settings = resources.files("rl_games") / "configs/atari/ppo_pong_envpool.yaml"
    config = yaml.safe_load(settings.read_text())
    config["params"]["config"] |= {
        "device": device,
        "torch_compile": False,
        "max_epochs": int(epochs),
        # The same finishing line as ours: a mean of 18 over the last 20 games.
        "score_to_win": 17.999,
        "games_to_track": 20,
        "save_best_after": 0,
    }
    runner = Runner(Stopwatch())
    runner.load(config)
    runner.run({"train": True, "play": False, "checkpoint": None, "sigma": None})
    rates = [(b[0] - a[0]) / (b[1] - a[1]) for a, b in itertools.pairwise(marks)]
    print(json.dumps({"steps": marks[-1][0], "best_rate": max(rates)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
