"""Games on a screen: in a window or a video, played by an agent or a person."""
