"""The one request path: what goes to a provider, with memory or without."""
