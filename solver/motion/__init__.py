"""Cables in time: rods with inertia, which start from a rest. docs/numerics.md has the method."""
