"""Torch models and their training. Nothing here is imported to serve a request."""
