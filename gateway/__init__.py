"""The HTTP side of mnemogate: protocols, providers, access and the queue."""
