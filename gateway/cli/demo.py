"""`mnemogate demo`."""


def demo() -> None:
    """Open the dashboard on an invented user."""
