"""Which objects are cables, and which of those may be changed."""

from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Object

from ...solver import CatenaryError

if TYPE_CHECKING:
    from .cable_settings import CableSettings

FORMAT_VERSION = 2
_NEWER = "Made by a newer version of Catenary. Update the extension to edit it"

Name = tuple[str, str | None]

_quiet = ContextVar("quiet", default=False)


def settings_of(cable: Object) -> "CableSettings":
    return cable.catenary  # pyright: ignore[reportAttributeAccessIssue]


def is_cable(candidate: Any) -> bool:
    return (
        isinstance(candidate, Object)
        # Merely reading the settings would add them to an object that is not ours.
        and candidate.is_property_set("catenary")
        and settings_of(candidate).format_version > 0
        and candidate.type in ("MESH", "CURVE")
    )


def name_of(cable: Object) -> Name:
    """What an index may keep in place of the object, which undo would free."""
    return cable.name, cable.library.filepath if cable.library else None


def named(names: list[Name]) -> list[Any]:
    """With None for each that is gone."""
    objects: Any = bpy.data.objects
    return [objects.get(name) for name in names]


def is_tied(settings: Any) -> bool:
    """Whether its spans are pieces that hold each other, and not one for each pair of anchors."""
    return settings.source == "NET" or settings.structure != "NONE"


def has_factor_only(settings: Any) -> bool:
    """Whether the length factor is the one shape input that has an effect."""
    return settings.source == "NET" or settings.structure == "WEB"


def span_at(place: float, spans: int) -> tuple[int, float]:
    """The span and the share of it for a place from 0 to 1 along a whole cable."""
    span = min(int(place * spans), spans - 1)
    return span, place * spans - span


def require_cable(candidate: Any) -> None:
    """Raise unless this is a cable that this version can read."""
    if not is_cable(candidate):
        raise CatenaryError(f"{getattr(candidate, 'name', candidate)!r} is not a cable")
    if settings_of(candidate).format_version > FORMAT_VERSION:
        raise CatenaryError(_NEWER)


def require_editable(candidate: Any) -> None:
    require_cable(candidate)
    if reason := locked_reason(candidate):
        raise CatenaryError(reason)


def read_only_reason(cable: Object) -> str:
    """Why this cable is never written to, or an empty string."""
    if settings_of(cable).format_version > FORMAT_VERSION:
        return _NEWER
    return "Linked from another file. Make a library override to edit it" if cable.library else ""


def locked_reason(cable: Object) -> str:
    """Why this cable's geometry may not be written to now, or an empty string."""
    paused = "Paused until the cable is back in Object Mode" if cable.mode != "OBJECT" else ""
    return read_only_reason(cable) or paused


class suppress_updates:
    """In this context, settings can be changed without a rebuild after each."""

    def __enter__(self) -> None:
        self._token = _quiet.set(True)

    def __exit__(self, *_: object) -> None:
        _quiet.reset(self._token)


def are_updates_suppressed() -> bool:
    return _quiet.get()
