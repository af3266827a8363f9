"""Training and evaluation, and the folder that a run lives in."""
