"""Where requests go: through LiteLLM for listed models, and through the byte relay for the rest."""
