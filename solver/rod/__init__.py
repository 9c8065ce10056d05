"""Cables that resist bending. docs/numerics.md has the method."""

from .rods import Rods
from .solving import solve_rod

__all__ = ["Rods", "solve_rod"]
