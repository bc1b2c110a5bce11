"""Turns a turn into a `Reading`, with a trained model. It stores nothing."""
