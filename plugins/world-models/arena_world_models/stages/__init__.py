"""The four stages of a round."""
