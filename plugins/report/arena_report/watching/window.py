"""A window that shows pictures at a steady rate, and reads the keyboard."""

import contextlib
import os
from typing import Self

from arena.contracts import Array
from arena.errors import UsageError
from arena.signals import on_interrupt

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pygame


class Window:
    def __init__(self, title: str, rate: float, advice: str) -> None:
        """`advice` is for a user who has no display."""
        self._title, self._rate, self._advice = title, rate, advice
        self._undo = contextlib.ExitStack()
        self._held: set[str] = set()
        self.keys: set[str] = set()
        """The names of those held, or tapped since the last picture."""
        self.open = True
        self.ending: dict[str, int] = {}
        """A command's exit status after Ctrl-C, which closes it so that a game can be saved."""

    def __enter__(self) -> Self:
        try:
            pygame.display.init()
            if pygame.display.get_driver() in ("offscreen", "dummy"):
                raise pygame.error("no display was found")
        except pygame.error as fault:
            pygame.display.quit()
            raise UsageError(f"Can't open a window: {fault}. {self._advice}") from fault
        pygame.display.set_caption(self._title)
        self._clock = pygame.time.Clock()
        self._undo.enter_context(on_interrupt(self._interrupt))
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()
        pygame.display.quit()

    def show(self, picture: Array) -> None:
        size = picture.shape[1], picture.shape[0]
        screen = pygame.display.get_surface() or pygame.display.set_mode(size)
        screen.blit(pygame.image.frombytes(picture.tobytes(), size, "RGB"), (0, 0))
        pygame.display.flip()
        self._clock.tick(self._rate)
        tapped = set()
        for event in pygame.event.get():
            if event.type == pygame.KEYDOWN:
                tapped.add(name := pygame.key.name(event.key))
                self._held.add(name)
            elif event.type == pygame.KEYUP:
                self._held.discard(pygame.key.name(event.key))
            if event.type == pygame.QUIT or "escape" in tapped:
                self.open = False
        self.keys = self._held | tapped

    def _interrupt(self, number: int) -> None:
        self.open, self.ending = False, {"exit_status": 128 + number}
