"""How memory ages. Every effect here can be undone, but for the opt-in retention period."""
