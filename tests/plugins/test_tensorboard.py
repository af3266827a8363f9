import shutil
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import arena
from support import rows


def logged(tag):
    events = EventAccumulator("run/trackers/tensorboard").Reload()
    return [(each.step, each.value) for each in events.Scalars(tag)]


def test_tensorboard_reads_the_runs_games_and_figures_across_a_resume(cli):
    cli(
        "run --agent scripted --env toy:Count --set env.count=1 --steps 8 "
        "--log TensorBoard --out run"
    )
    shutil.copytree("run/checkpoints", "earlier")
    arena.resume("run", steps=24)
    # As after a kill: what was logged since the checkpoint no longer counts.
    shutil.rmtree("run/checkpoints")
    shutil.move("earlier", "run/checkpoints")
    arena.resume("run", steps=16)
    assert (
        logged("game/score")
        == [(int(row["step"]), 40) for row in rows(Path("run"))]
        == [(4, 40), (8, 40), (12, 40), (16, 40)]
    )
    assert logged("agent/loss") == [(8, 0.5), (16, 0.5)]


def test_an_unknown_logger_is_refused(cli):
    assert "Did you mean tensorboard" in cli(
        "run --agent random --env toy:Count --log tensorbord", status=2
    )
    assert not Path("runs").exists()
