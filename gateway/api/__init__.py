"""The gateway's own HTTP API: memory and health."""
