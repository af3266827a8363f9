"""A plugin for the tests, found through its entry point as a stranger's would be."""

from arena.hooks import Component, hookimpl


@hookimpl
def arena_envs():
    return [Component("toy", "Tiny games.", "toy_games:Toys")]


@hookimpl
def arena_agents():
    return [Component("scripted", "Does as it is told.", "toy_parts:Scripted")]


@hookimpl
def arena_shapers():
    return [
        Component("clock", "Pays for time passed.", "toy_parts:Clock"),
        Component("vandal", "Writes over what it is given.", "toy_parts:Vandal"),
        Component("lump", "Returns one number for the batch.", "toy_parts:Lump"),
    ]


@hookimpl
def arena_reducers():
    return [Component("pick", "The user's own combinations.", "toy_parts:Pick")]
