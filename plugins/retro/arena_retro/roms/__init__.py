"""The ROMs that a user brings."""
