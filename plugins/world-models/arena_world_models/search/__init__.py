"""The search for a controller, and the two places where candidates are tried."""
