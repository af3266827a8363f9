"""From a game's id to a batch that an agent can play."""
