"""Seeded generators of the questions, graphs and conversations that the shipped models are trained on."""
