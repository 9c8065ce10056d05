"""Cables tied to each other. docs/numerics.md has the method."""

from .net import Net
from .solving import solve_net

__all__ = ["Net", "solve_net"]
