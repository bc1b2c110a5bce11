"""The attributes of a `Memory`, through which one looks at, and tends, what it holds."""
