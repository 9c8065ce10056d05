"""Which objects are cables, and which of those may be changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeGuard

from bpy.types import Curve, Mesh, Object

from ... import saved_format
from ...solver import CatenaryError

OnError = Callable[[Object, str], object]
"""A callback for each cable that a batch has to skip, with the reason."""
_NEWER = "Made by a newer version of Catenary. Update the extension to edit it"
_PAUSED = (
    "Paused until the cable is back in Object Mode. Points that you move will be put back: "
    "to shape it by hand, apply the cable first"
)
_suppressed = ContextVar("suppressed", default=False)


def stored_settings(obj: Object) -> Any:
    """Return `Object.catenary` itself. `settings_of` gives it with its types."""
    return getattr(obj, saved_format.SETTINGS)


def is_cable(candidate: object) -> TypeGuard[Object]:
    """Whether anything is a cable, of this format version or another."""
    try:
        return (
            isinstance(candidate, Object)
            # Merely reading the settings would add them to an object that is not ours.
            and candidate.is_property_set(saved_format.SETTINGS)
            and stored_settings(candidate).format_version > 0
            and candidate.type in ("MESH", "CURVE")
        )
    except ReferenceError:
        return False


def name_of(candidate: object) -> str:
    """Return a name for messages, of any value that a script gave as a cable."""
    try:
        return repr(getattr(candidate, "name", candidate))
    except ReferenceError:
        return "a deleted object"


def is_readable(candidate: object) -> TypeGuard[Object]:
    """Whether anything is a cable that this version understands."""
    return is_cable(candidate) and stored_settings(candidate).format_version <= saved_format.VERSION


def data_of(cable: Object) -> Mesh | Curve:
    """Return a cable's mesh or curve."""
    data = cable.data
    assert isinstance(data, Mesh | Curve)
    return data


def mesh_of(obj: Object) -> Mesh:
    """Return the data of an object that is known to be a mesh."""
    data = obj.data
    assert isinstance(data, Mesh)
    return data


def span_at(place: float, spans: int) -> tuple[int, float]:
    """Return the span and the share of it for a place from 0 to 1 along a whole cable."""
    span = min(int(place * spans), spans - 1)
    return span, place * spans - span


def require_cable(candidate: object) -> None:
    """Raise unless this is a cable that this version can read."""
    if not is_cable(candidate):
        raise CatenaryError(f"{name_of(candidate)} is not a cable")
    if not is_readable(candidate):
        raise CatenaryError(_NEWER)


def require_editable(candidate: Object) -> None:
    """Raise unless this is a cable that may be changed now."""
    require_cable(candidate)
    if reason := locked_reason(candidate):
        raise CatenaryError(reason)


def read_only_reason(cable: Object) -> str:
    """Return why a cable is read-only, being linked or too new, or an empty string."""
    if stored_settings(cable).format_version > saved_format.VERSION:
        return _NEWER
    return "Linked from another file. Make a library override to edit it" if cable.library else ""


def locked_reason(cable: Object) -> str:
    """Return why a cable's geometry may not be written now, or an empty string."""
    return read_only_reason(cable) or (_PAUSED if cable.mode != "OBJECT" else "")


@contextmanager
def suppress_updates() -> Iterator[None]:
    """Let settings be changed without a rebuild after each."""
    token = _suppressed.set(True)
    try:
        yield
    finally:
        _suppressed.reset(token)


def are_updates_suppressed() -> bool:
    """Whether this is inside `suppress_updates`."""
    return _suppressed.get()
