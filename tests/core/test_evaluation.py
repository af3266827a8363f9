import numpy as np
import pytest

import arena
from arena.games.seeds import evaluation_seeds, training_seeds
from arena.runs.evaluation import interval
from support import TINY_DQN


def test_eval_reports_scores_wins_and_time_limits(cli):
    cli("run --agent scripted --env toy:Count --steps 8 --out run")
    assert cli("eval run --episodes 3 --json") == {
        "env": "toy:Count",
        "episodes": 3,
        "scores": [40, 40, 40],
        "mean": 40,
        "ci95": [40, 40],
        "truncated": 0,
        "win_rate": 1,
        "outcomes": {"wins": 3, "ties": 0, "losses": 0},
        "levels": {"A": {"episodes": 2, "mean": 40}, "B": {"episodes": 1, "mean": 40}},
        "movies": [],
    }
    cut = cli("eval run --episodes 1 --env toy:count/c --set env.max_steps=2 --json")
    assert (cut["env"], cut["mean"], cut["ci95"], cut["truncated"]) == ("toy:Count/C", 20, None, 1)
    assert "mean score 40.00 over 20 games" in cli("eval run")


def test_short_games_do_not_count_more():
    arena.run("random", "toy:Lottery", steps=8, out="run")
    result = arena.evaluate("run", episodes=200, settings={"env.count": 200})
    # The first 200 games to finish would all be short, with a mean of 1.
    assert result.mean == pytest.approx(25.5, abs=5)
    assert result.win_rate is None


def test_the_seed_decides_the_games():
    arena.run("dqn", "toy:Catch", settings=TINY_DQN, steps=16, out="run")
    first, same, other = (arena.evaluate("run", episodes=50, seed=s).scores for s in (1, 1, 2))
    assert first == same != other


def test_evaluation_never_meets_a_training_seed():
    assert training_seeds(10_000, 0).max() < evaluation_seeds(10_000, 0).min()
    assert evaluation_seeds(10_000, 0).max() < 2**31


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"settings": {"agent.learning_rate": 1}}, r"can't change agent\.learning_rate"),
        ({"env": "toy:Count"}, "actions 0, 1, 2, but toy:Count has 0, 1"),
        ({"record": "movies"}, "toy:Catch can't be recorded"),
        ({"episodes": 0}, "episodes must be"),
    ],
)
def test_a_change_that_cannot_apply_is_refused(options, cause):
    arena.run("dqn", "toy:Catch", settings=TINY_DQN, steps=16, out="run")
    with pytest.raises(arena.UsageError, match=cause):
        arena.evaluate("run", **options)


@pytest.mark.parametrize(("games", "t"), [(2, 12.706), (3, 4.303), (20, 2.093), (10_000, 1.960)])
def test_the_interval_matches_the_t_table(games, t):
    scores = np.arange(games)
    margin = t * scores.std(ddof=1) / games**0.5
    low, high = interval(scores)
    assert (scores.mean() - low, high - scores.mean()) == pytest.approx((margin, margin), rel=3e-4)
