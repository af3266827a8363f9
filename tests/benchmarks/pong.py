"""Time to +18 on Pong without sticky actions, beside rl_games' PPO.

    python tests/benchmarks/pong.py SCRATCH_FOLDER

The peer is installed from PyPI into an environment of its own in that folder.
"""

import argparse
import statistics
from pathlib import Path

from measure import HERE, peer_python, process, train_and_evaluate

PEER_NEEDS = ["torch", "envpool==1.2.5", "tensorboard", "tensorboardX", "psutil", "PyYAML"]
PEER_STEPS = 852_000
"""What rl_games needed to reach +18 in one whole run on a GPU. `--whole` measures it again."""


def peer_seconds(folder, device, whole):
    python = peer_python(folder / "rl-games", PEER_NEEDS, ["--no-deps", "rl-games==1.6.5"])
    run = process(python, HERE / "peer_rl_games.py", device, 250 if whole else 3, cwd=folder)
    steps, seconds, best_rate = run["steps"], run["wall"], run["best_rate"]
    print(f"rl_games: {steps:,.0f} steps in {seconds:.0f} s, {best_rate:.0f} a second at best")
    return seconds if whole else PEER_STEPS / best_rate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--seeds", type=int, nargs="+", default=[31, 32, 33])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--whole", action="store_true", help="wait for the peer to reach +18")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    budget = ("--set", "env.sticky=0", "--until-score", 18)
    runs = [
        train_and_evaluate(
            options.folder / f"pong-{seed}", "atari:Pong", seed, options.device, *budget
        )
        for seed in options.seeds
    ]
    ours = statistics.median(
        run["wall"] if run["stopped"] == "score" else float("inf") for run in runs
    )
    theirs = peer_seconds(options.folder, options.device, options.whole)
    kind = "measured" if options.whole else "projected"
    print(f"arena {ours:.0f} s (median), rl_games {theirs:.0f} s ({kind}): {theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
