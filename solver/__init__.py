"""Exact catenaries on arrays. Needs numpy alone, and takes any consistent units."""

from .cache import ShapeCache, shared_cache
from .errors import CatenaryError, Status
from .inextensible import solve
from .sampling import Polylines
from .spans import Spans

__all__ = ["CatenaryError", "Polylines", "ShapeCache", "Spans", "Status", "shared_cache", "solve"]
