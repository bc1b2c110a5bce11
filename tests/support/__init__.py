"""The real parts that tests run, and the one fake: the model provider."""
