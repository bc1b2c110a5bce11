"""Long-term memory for LLM apps, as a library."""
