"""Exact catenaries on arrays. Needs numpy alone, and takes any consistent units."""

from .cache import ShapeCache, shared_cache
from .elastic import Cables, rest_length, solve_elastic
from .errors import CatenaryError, Status
from .inextensible import solve
from .nets import Net, solve_net
from .sampling import Polylines
from .spans import Spans

__all__ = [
    "Cables",
    "CatenaryError",
    "Net",
    "Polylines",
    "ShapeCache",
    "Spans",
    "Status",
    "rest_length",
    "shared_cache",
    "solve",
    "solve_elastic",
    "solve_net",
]
