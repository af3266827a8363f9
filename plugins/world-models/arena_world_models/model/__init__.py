"""The networks: vision, memory and the controller."""
