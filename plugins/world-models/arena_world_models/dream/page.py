"""Plays a real game, has the model redraw it and dream it, and writes the page."""

import contextlib
import math
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import numpy as np
import torch
from torch import Tensor

import arena
from arena.contracts import Array
from arena.errors import UsageError
from arena.settings import build, setting
from arena_results.pages import output_path, picture_uri, write_page
from arena_world_models.model.vision import divergence
from arena_world_models.model.whole import Player, WorldModel

TEMPERATURES = (0.1, 0.5, 1.0, 1.5)
"""The run's own joins them."""
WAKING_STEPS = 10
STILLS, SLIDERS, NOTCHES = 6, 10, 13
SLIDER_REACH = 3


@attrs.frozen
class _Request:
    steps: int = setting(150, "Most steps to show.", low=2, high=1000)


def dream(
    run: str | PathLike[str], out: str | PathLike[str], *, steps: int = 150, **playing: Any
) -> dict[str, Any]:
    """The arguments are those of `arena dream`. `playing` goes to `arena.load`."""
    steps = build(_Request, "", {"steps": steps}).steps
    trained = arena.load(run, **playing)
    if not isinstance(trained.policy, Player):
        raise UsageError(f"{run} holds a run of {trained.agent}. Only world-models dreams.")
    path, model = output_path(out, [".html"]), trained.policy.model
    frames, actions = _real_game(trained, steps)
    with torch.no_grad():
        encoded = map(model.vision.encode, torch.split(model.tensor(frames), 16))
        latents, log_spreads = map(torch.cat, zip(*encoded, strict=True))
        redrawn, nats = _drawn(model, latents), divergence(latents, log_spreads).mean(0)
        waking = min(WAKING_STEPS, len(frames) // 2)
        films = [{"label": "The game", "notes": [], **_sheet(frames)}]
        films.append({"label": "As it sees it", "notes": [], **_sheet(redrawn)})
        for temperature in sorted({*TEMPERATURES, model.settings.temperature}):
            dreamt, notes = _dreamt(
                model, latents[: waking + 1], actions, temperature, trained.seed
            )
            films.append(
                {
                    "label": f"Dream, τ = {temperature:g}",
                    "notes": notes,
                    **_sheet(_drawn(model, dreamt)),
                }
            )
        sliders = [
            _slider(model, latents[len(latents) // 2], place, nats[place].item())
            for place in nats.argsort(descending=True)[:SLIDERS].tolist()
        ]
    stills = np.unique(np.linspace(0, len(frames) - 1, STILLS).astype(int))
    write_page(
        path,
        Path(__file__).with_name("dream.html"),
        title=f"What {Path(run).resolve().name} sees and dreams",
        env=trained.task.env,
        size=model.settings.size,
        rate=trained.task.steps_per_second,
        steps=len(frames),
        waking=waking,
        stills=[picture_uri(np.concatenate([frames[at], redrawn[at]])) for at in stills],
        films=films,
        sliders=sliders,
        notches=NOTCHES,
        reach=SLIDER_REACH,
    )
    return {"out": path, "steps": len(frames)}


def _real_game(trained: arena.Trained, steps: int) -> tuple[Array, Array]:
    sights = []
    with contextlib.closing(trained.watch(trained.view)) as watching:
        for sight in watching:
            sights.append((sight.frame, sight.action))
            if sight.step.ended[0] or len(sights) == steps:
                break
    frames, actions = map(np.array, zip(*sights, strict=True))
    return frames, actions


def _dreamt(
    model: WorldModel, known: Tensor, actions: Array, temperature: float, seed: int
) -> tuple[Tensor, list[str]]:
    """The game's own actions, with the memory's own frames once those `known` have run out."""
    random, state, alive = np.random.default_rng(seed), model.memory.blank(1), 1.0
    latents, notes = list(known[:, None]), ["awake"] * len(known)
    for time, code in enumerate(model.actions.encode(actions[:-1])):
        after, state, forecast = model.memory.imagine(
            latents[time], code[None], state, temperature, random
        )
        if time + 1 >= len(known):
            alive *= (-forecast.outcomes.over_logits).sigmoid().item()
            latents.append(after)
            notes.append(f"reward {forecast.outcomes.rewards.item():.2f}, alive {alive:.0%}")
    return torch.cat(latents), notes


def _slider(model: WorldModel, latent: Tensor, place: int, nats: float) -> dict[str, Any]:
    varied = latent.repeat(NOTCHES, 1)
    varied[:, place] = torch.linspace(-SLIDER_REACH, SLIDER_REACH, NOTCHES)
    notch = int((varied[:, place] - latent[place]).abs().argmin())
    return {"label": f"z{place}, {nats:.1f} nats", "notch": notch, **_sheet(_drawn(model, varied))}


def _drawn(model: WorldModel, latents: Tensor) -> Array:
    parts = (
        model.vision.decode(each).round().clamp(0, 255).byte() for each in torch.split(latents, 16)
    )
    return torch.cat(list(parts)).cpu().numpy()


def _sheet(frames: Array) -> dict[str, Any]:
    """All the frames as one picture, in rows."""
    count, height, width, _ = frames.shape
    columns = math.ceil(math.sqrt(count))
    grid = np.resize(frames, (math.ceil(count / columns), columns, height, width, 3))
    return {
        "columns": columns,
        "sheet": picture_uri(grid.swapaxes(1, 2).reshape(-1, columns * width, 3)),
    }
