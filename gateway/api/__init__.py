"""The gateway's own HTTP API: memory, admin and health."""
