"""Cables that stretch, carry weights and lie on a floor. docs/numerics.md has the method."""

from .cables import Cables
from .solving import solve_elastic
from .stringing import rest_length

__all__ = ["Cables", "rest_length", "solve_elastic"]
