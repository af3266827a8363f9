"""`arena play`: a run's agent on fresh games."""

import contextlib
import itertools
import math
from collections.abc import Generator
from os import PathLike
from typing import Any

import attrs

import arena
from arena.contracts import Array, View
from arena.errors import UsageError
from arena.files import write_whole
from arena.settings import build, setting
from arena_report.watching import panel, video
from arena_results.pages import output_path


@attrs.frozen
class Request:
    episodes: int | None = setting(None, "Games to show.", low=1)
    seconds: float | None = setting(None, "Most seconds of play.", low=0.1)
    scale: int = setting(2, "Pixels for each of the game's.", low=1, high=8)
    overlay: bool = False


class Show:
    """Pictures of an agent's games: one before each step, and one of each game's end."""

    def __init__(self, trained: arena.Trained, request: Request) -> None:
        self._trained, self._request = trained, request
        self._view = View(drawn=True)
        if not (trained.spaces.shows_pictures or trained.task.spaces(self._view).shows_pictures):
            raise UsageError(f"{trained.task.env} draws no pictures, so there is nothing to watch.")
        self._combos = trained.task.setup().combos
        pressable = {button for combo in self._combos for button in combo}
        self._buttons = {
            each: each for each in trained.task.located.game.buttons if each in pressable
        }
        self.rate = trained.task.steps_per_second
        self.latest: Array
        """The last picture that it has drawn."""
        self.scores: list[float] = []
        """Of the games that ended."""

    def pictures(self) -> Generator[Array]:
        seconds, score = self._request.seconds, 0.0
        with contextlib.closing(self._trained.watch(self._view)) as sights:
            for sight in itertools.islice(
                sights, math.ceil(seconds * self.rate) if seconds else None
            ):
                yield self._drawn(sight.frame, sight, score)
                score = sight.game.score
                if sight.step.ended[0]:
                    self.scores.append(score)
                    yield self._drawn(sight.step.final_observations[0, -1], sight, score)
                    if len(self.scores) == self._request.episodes:
                        return
                    score = 0

    def video(self, suffix: str) -> tuple[bytes, int]:
        with contextlib.closing(self.pictures()) as pictures:
            return video.encode(pictures, suffix, self.rate)

    def _drawn(self, frame: Array, sight: arena.Sight, score: float) -> Array:
        self.latest = picture = panel.enlarged(frame, self._request.scale)
        if not self._request.overlay:
            return picture
        heading, pressed = panel.score(score), self._combos[sight.action] if self._combos else ()
        if not self._combos:
            heading += f"\nAction {panel.numbers(sight.action)}"
        return panel.with_panel(picture, heading, self._buttons, pressed, sight.observation)


def play(
    run: str | PathLike[str], *, video: str | PathLike[str] | None = None, **options: Any
) -> dict[str, Any]:
    """The options are those of `arena play`."""
    own = {name: options.pop(name) for name in attrs.fields_dict(Request) if name in options}
    limits = {"episodes": None if "seconds" in own else 1, "seconds": 600} if video else {}
    request = build(Request, "", limits, own)
    trained = arena.load(run, **options)
    show = Show(trained, request)
    if video:
        path = output_path(video, [".mp4", ".gif"])
        content, frames = show.video(path.suffix)
        write_whole(path, content)
        return {"scores": show.scores, "video": path, "frames": frames}

    from arena_report.watching.window import Window

    title, advice = f"arena: {trained.agent} on {trained.task.env}", "Use --video F.mp4 instead."
    with (
        Window(title, show.rate, advice) as window,
        contextlib.closing(show.pictures()) as pictures,
    ):
        for picture in pictures:
            window.show(picture)
            if not window.open:
                break
    return {"scores": show.scores, **window.ending}
