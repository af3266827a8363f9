import arena


def names(env, reducer=None, combos=None):
    settings = {"actions.combos": combos} if combos else {}
    return arena.Task.of(env, actions=reducer, settings=settings).action_names


def test_fighter_presses_the_buttons_that_the_game_names():
    assert {"NOOP", "R", "DOWN+R", "Y", "B", "X", "A"} <= set(names("snes:Dojo"))


def test_full_has_every_combination():
    assert len(set(names("snes:Dojo", "full"))) == 4096
    with arena.make("atari:Pong", actions="full") as game:
        game.reset(seed=0)
        assert [game.step(action)[2] for action in range(game.action_space.n)] == [False] * 32


def test_custom_takes_buttons_and_roles_as_typed():
    assert names("snes:Dojo", "custom", "noop, left,Down + b,block") == (
        "NOOP",
        "LEFT",
        "DOWN+B",
        "R",
    )


def test_sonic8_is_the_contests_table():
    eight = ("NOOP", "LEFT", "RIGHT", "LEFT+DOWN", "RIGHT+DOWN", "DOWN", "DOWN+B", "B")
    assert names("genesis:Dash") == names("genesis:SonicTheHedgehog2") == eight
