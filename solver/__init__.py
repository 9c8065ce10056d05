"""Solvers for hanging cables, on arrays. They need numpy alone, and take any consistent units.

docs/solver.md describes the public names, and docs/numerics.md the methods.
"""

from .catenary.cache import ShapeCache, shared_cache
from .catenary.sampling import Polylines
from .catenary.solving import solve
from .catenary.spans import Spans
from .elastic import Cables, rest_length, solve_elastic
from .errors import CatenaryError, Status
from .nets import Net, solve_net
from .rod import Rods, solve_rod

__all__ = [
    "Cables",
    "CatenaryError",
    "Net",
    "Polylines",
    "Rods",
    "ShapeCache",
    "Spans",
    "Status",
    "rest_length",
    "shared_cache",
    "solve",
    "solve_elastic",
    "solve_net",
    "solve_rod",
]
