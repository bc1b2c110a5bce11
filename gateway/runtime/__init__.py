"""The processes of a gateway: their long-lived parts, supervision, logs and metrics."""
