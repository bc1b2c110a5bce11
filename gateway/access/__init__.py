"""Who may call, and whose memory a request is about."""
