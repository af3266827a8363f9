"""What the PyTorch agents share: devices, encoders, returns and optimisers."""
