"""Cables that do not stretch. docs/numerics.md has the method."""
