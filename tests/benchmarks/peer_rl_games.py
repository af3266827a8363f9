"""rl_games' PPO with its own Pong settings. Run by pong.py, in the peer's environment.

The last line is: steps, seconds, and the steps a second of its fastest epoch.
"""

import itertools
import sys
import time
from importlib import resources

began = time.monotonic()


def main(device, epochs):
    # Imported here, so that they count in the peer's time as arena's imports do in its own.
    import yaml
    from rl_games.common.algo_observer import DefaultAlgoObserver
    from rl_games.torch_runner import Runner

    marks = []

    class Stopwatch(DefaultAlgoObserver):
        def after_print_stats(self, frame, epoch_num, total_time):
            marks.append((self.algo.frame, time.monotonic() - began))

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
    print(*marks[-1], max(rates))


if __name__ == "__main__":
    main(*sys.argv[1:])
