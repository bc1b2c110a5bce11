"""Seeded generators of the turns, questions, graphs and conversations that the shipped models are trained on."""
