import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena import UsageError
from arena_cartridges import DOJO
from arena_retro.rules.fights import FightPlan, Referee
from arena_retro.rules.plans import parse

TEXT = (DOJO / "fight.toml").read_text()
PLAN = parse(FightPlan, TEXT.encode(), "fight.toml")

FRESH = (161, 161, 99)
WIN, LOSS = [FRESH, (80, 0, 60)], [FRESH, (0, 5, 60)]
DOUBLE_KNOCKOUT = [FRESH, (0, 0, 60)]
AHEAD_AT_TIME, LEVEL_AT_TIME = [FRESH, (9, 8, 1), (9, 8, 0)], [FRESH, (161, 161, 1), (161, 161, 0)]
# RAM between rounds that must not count: cleared, then refilled before the timer is set.
BLANKS = [(0, 0, 0), (161, 161, 0), (161, 161, 0)]


def judge(frames):
    ram = {"health": 161, "enemy_health": 161, "timer": 99, "score": 0}
    referee = Referee(PLAN, ram.__getitem__)
    for frame in frames:
        assert not referee.over
        ram.update(zip(("health", "enemy_health", "timer"), frame, strict=True))
        referee.watch()
    return referee


@pytest.mark.parametrize(
    ("frames", "outcome"),
    [
        (WIN + BLANKS + WIN, 1),
        (WIN + WIN[1:] * 9, None),
        (LOSS + WIN + BLANKS + LOSS, -1),
        (AHEAD_AT_TIME + AHEAD_AT_TIME, 1),
        (WIN + LOSS + DOUBLE_KNOCKOUT, 0),
        (LEVEL_AT_TIME + BLANKS + LEVEL_AT_TIME + LEVEL_AT_TIME, 0),
        (LEVEL_AT_TIME + LOSS + LEVEL_AT_TIME, -1),
    ],
)
def test_a_match_is_the_best_of_three(frames, outcome):
    referee = judge(frames)
    assert (referee.over, referee.outcome) == (outcome is not None, outcome)


def test_cleared_ram_between_rounds_is_not_damage():
    seen = judge(WIN + BLANKS[:1]).variables
    assert (seen["health"], seen["rounds"], seen["enemy_rounds"]) == (80, 1, 0)


@given(
    st.integers(0, len(TEXT)),
    st.integers(0, 30),
    st.sampled_from(["", "[]", "{}", '"x"', "-1", "nan"]),
)
def test_a_mangled_plan_is_read_or_refused(at, length, filler):
    content = (TEXT[:at] + filler + TEXT[at + length :]).encode()
    try:
        plan = parse(FightPlan, content, "fight.toml")
    except UsageError as refusal:
        assert "fight.toml" in str(refusal)  # noqa: PT017
    else:
        assert all(step.every > 0 for step in plan.boot)
