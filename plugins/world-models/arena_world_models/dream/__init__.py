"""`arena dream`: a page of what a world model sees and imagines."""
