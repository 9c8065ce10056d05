"""Cables that rest on things. docs/numerics.md has the method."""
