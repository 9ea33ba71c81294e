"""Seeded random layouts, for holding a model to its program on cases that nobody picked."""
