"""The reasoner: a small transformer reads a question into a plan, and the graph follows the plan to an answer."""
