"""Takes learning off the request path: one contract, two back ends, and the worker."""
