"""What particular apps send, as data that an operator can extend."""
