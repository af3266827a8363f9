"""Our own plugins conform, and a scaffolded one stops conforming when a usual slip is put in."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena_devkit.conformance import (
    Nonconforming,
    check_agent,
    check_env,
    check_reducer,
    check_shaper,
)
from arena_devkit.scaffolding import new_plugin

SMALL = {"agent.frame": 12, "agent.convolutions": "8@2/2", "agent.units": 16}
AGENTS = {
    "idle": {},
    "random": {},
    "jerk": {"settings": {"agent.jump": "UP"}},
    "dqn": {"settings": SMALL | {"agent.replay": 1000, "agent.learning_starts": 100}},
    "reinforce": {"settings": SMALL},
    "a2c": {"settings": SMALL},
    "a3c": {"settings": SMALL, "repeatable": False},
    "ppo": {"settings": SMALL | {"agent.rollout": 8}},
    "world-models": {
        "preset": "tiny",
        "steps": 3000,
        "settings": {"agent.vision_updates": 3, "agent.memory_updates": 3, "agent.generations": 2},
    },
}


def ours(kind):
    return [
        row["name"] for row in arena.installed(kind)[kind] if row["package"].startswith("arena-rl")
    ]


@pytest.mark.slow
@pytest.mark.parametrize("name", ours("agents"))
def test_our_agents_conform(name):
    check_agent(name, **AGENTS[name])


@pytest.mark.parametrize("name", ours("shapers"))
def test_our_shapers_conform(name):
    check_shaper(name)


@pytest.mark.parametrize("name", ours("reducers"))
def test_our_reducers_conform(name):
    check_reducer(name, "snes:Dojo", {"actions.combos": "NOOP,B"} if name == "custom" else None)


GAMES = [
    "atari:Pong",
    "snes:Dojo",
    "genesis:Dash",
    "gym:CartPole-v1",
    "practice:Chase",
    "practice:Steer",
]


@pytest.mark.slow
@pytest.mark.parametrize(
    "env", [*GAMES, "genesis:Airstriker", "gym:CarRacing-v3", "gym:VizdoomTakeCover-v1"]
)
def test_our_backends_conform_and_pass_gymnasiums_checker(env):
    assert {each.partition(":")[0] for each in GAMES} == set(ours("envs"))
    check_env(env)


@pytest.mark.slow
def test_stable_baselines3_trains_on_dojo():
    from stable_baselines3 import PPO

    with arena.make("snes:Dojo", settings={"env.max_steps": 20}) as env:
        model = PPO("CnnPolicy", env, n_steps=32, batch_size=16, n_epochs=1, seed=0, device="cpu")
        before = model.policy.action_net.weight.clone()
        model.learn(64)
    assert [game["l"] for game in model.ep_info_buffer] == [20] * 3
    assert (model.policy.action_net.weight != before).any()


CHECKS = {
    "agent": lambda: check_agent("mine"),
    "env": lambda: check_env("mine:Corridor"),
    "shaper": lambda: check_shaper("mine"),
    "reducer": lambda: check_reducer("mine"),
}
TOTAL = "self.total = getattr(self, 'total', 0) + step.rewards; return self.total"


@pytest.mark.parametrize(
    ("kind", "right", "wrong", "advice"),
    [
        (
            "agent",
            "default_rng(context.seed)",
            "default_rng()",
            "Seed all chance from `context.seed`",
        ),
        (
            "agent",
            "games.send(self.actions[picks])",
            "games.send(self.actions[picks] * 1.0)",
            "dtype int64",
        ),
        (
            "agent",
            "[self.action] * len(observations)",
            "self.action",
            "`act` returns must be a numpy array of shape (3,)",
        ),
        (
            "agent",
            "[self.action] * len(observations)",
            "[9] * len(observations)",
            "must lie in Discrete(5)",
        ),
        (
            "agent",
            "[self.action] * len(observations)",
            "np.random.randint(5, size=3)",
            "Two policies with one seed",
        ),
        (
            "agent",
            'self.random.bit_generator.state = snapshot.values["random"]',
            "",
            "it loses values['random']",
        ),
        (
            "agent",
            '"random": self.random.bit_generator.state',
            '"random": self.random',
            "must be plain data",
        ),
        ("agent", "self.values.max()}", "self.values}", "dict of plain numbers"),
        (
            "agent",
            "        games.reset()",
            "        self.settings = self.settings; games.reset(); self.__dict__['n'] += 1",
            "self.n changes in training",
        ),
        ("agent", "    def load(", "    def lode(", "must implement load"),
        (
            "env",
            "self.np_random.integers(LENGTH // 2)",
            "np.random.randint(LENGTH // 2)",
            "take all chance from `self.np_random`",
        ),
        (
            "env",
            "return picture",
            "return picture / 255",
            "dtype uint8, as its space says; got shape (12, 12, 3) and dtype float64",
        ),
        ("env", 'variables=("x",)', 'variables=("x", "y")', "declares the variable 'y'"),
        ("env", "Discrete(len(combos))", "Discrete(2)", "Discrete(len(setup.combos))"),
        (
            "shaper",
            "self.settings.cost  #",
            "step.after['x']  #",
            "reads the variable 'x'. Add it to its `variables`",
        ),
        ("shaper", "step.rewards - self", "step.rewards.sum() - self", "must return 3 numbers"),
        ("shaper", "self.settings.cost  #", "step.outcomes  #", "finite numbers"),
        ("shaper", "variables = ()", "variables = ('x')", "must be a tuple"),
        ("shaper", "return step.rewards - self.settings.cost", TOTAL, "Clear it in `restart`"),
        (
            "shaper",
            "return step.rewards - self.settings.cost",
            f"{TOTAL}\n    def restart(self, *_): self.total = 0",
            "clear only the games in the mask",
        ),
        ("reducer", "[button] for", "button for", "a list of buttons for each action"),
        ("reducer", "[[], ", "[['JUMP'], ", "Unknown button of practice:Chase 'JUMP'"),
    ],
)
def test_a_slip_is_caught_with_what_to_change(kind, right, wrong, advice):
    source = new_plugin("mine", kind)["source"].read_text()
    source = source.replace(
        "        self.values = np.zeros", "        self.n = 0\n        self.values = np.zeros"
    )
    hooks = Path("mine/arena_mine/__init__.py").read_text().replace(f"arena_mine.{kind}:", "slip:")
    assert right in source
    Path("slip.py").write_text(hooks + source.replace(right, wrong))
    with arena.plugins("slip.py"), pytest.raises(Nonconforming) as caught:
        CHECKS[kind]()
    assert advice in str(caught.value)


def test_a_heavy_import_at_registration_is_caught():
    new_plugin("mine", "shaper")
    hooks = Path("mine/arena_mine/__init__.py")
    hooks.write_text(hooks.read_text() + "import numpy\n")
    (info := Path("mine/arena_mine-1.dist-info")).mkdir()
    (info / "METADATA").write_text("Name: arena-mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[arena]\nmine = arena_mine\n")
    command = [sys.executable, "-c", "from arena_devkit.conformance import *; check_shaper('mine')"]
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": "mine"}
    )
    assert "Registering arena_mine imports numpy" in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("../up --kind agent", "starts with a letter"),
        ("9lives --kind agent", "starts with a letter"),
        ("PPO --kind agent", "is taken"),
        ("dqn --kind shaper", "is taken"),
        ("env --kind shaper", "is taken"),
        ("there --kind env", "is there already"),
        ("mine --kind shapr", "Did you mean shaper?"),
    ],
)
def test_a_plugin_that_could_not_work_is_not_written(cli, words, cause):
    Path("there/notes").mkdir(parents=True)
    assert cause in cli(f"new-plugin {words}", status=2)
    assert list(Path().rglob("*")) == [Path("there"), Path("there/notes")]
