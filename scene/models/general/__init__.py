"""Cables for the general solver: those that collide, or have features that no other combines."""
