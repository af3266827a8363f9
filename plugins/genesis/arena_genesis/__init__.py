"""Genesis games, on stable-retro's Genesis Plus GX."""

from pathlib import Path

from arena.hooks import Component, hookimpl

# Each folder adds the contest's rules to stable-retro's integration of that name.
SONIC = ("SonicTheHedgehog", "SonicTheHedgehog2", "SonicAndKnuckles3")
SONIC_1, SONIC_2, SONIC_3 = (Path(__file__).with_name(name) for name in SONIC)


@hookimpl
def arena_envs() -> list[Component]:
    summary = "Genesis games. Bring your own ROMs with `arena roms import`."
    target = "arena_genesis.backend:Genesis"
    return [Component("genesis", summary, target, requires=("stable_retro", "cv2"))]


@hookimpl
def arena_games() -> list[Component]:
    summary = "With the Retro Contest's rules. It needs your ROM."
    series = "The contest's levels, from whichever of its three games you have."
    return [
        Component("genesis:Sonic", series, "arena_genesis:SONIC"),
        *(
            Component(f"genesis:{name}", summary, f"arena_genesis:SONIC_{number}")
            for number, name in enumerate(SONIC, 1)
        ),
    ]
