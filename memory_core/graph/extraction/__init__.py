"""From a turn to its claims."""
