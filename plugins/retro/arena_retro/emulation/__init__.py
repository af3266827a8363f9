"""Emulators, one in each worker process, because stable-retro allows no more."""
