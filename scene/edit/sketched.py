"""Makes a cable from the Hang Cable tool's clicks, which are kept as text for the redo panel."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ..update import own_anchors
from . import laying, makers
from .anchor_list import Anchor


def as_text(anchors: Sequence[object], stroke: Sequence[Floats] = ()) -> str:
    """Encode anchors, and the stroke between them if there is one, as JSON.

    The redo panel needs text, since undo makes references to objects invalid.
    """
    return json.dumps({"anchors": anchors, "stroke": stroke}, default=_to_json)


def is_stroke(text: str) -> bool:
    """Return whether encoded clicks hold a stroke that was drawn by dragging."""
    return '"stroke": []' not in text


def make(text: str, settings: Mapping[str, object]) -> Object:
    """Make a cable from encoded clicks. It is a loop if it ends where it began."""
    try:
        found = json.loads(text, object_hook=_from_json)
        anchors, stroke = found["anchors"], found["stroke"]
    except (json.JSONDecodeError, KeyError, TypeError):
        raise CatenaryError("Click in the viewport to say where the cable hangs") from None
    if stroke:
        look = {name: value for name, value in settings.items() if name != "length_factor"}
        cable = laying.along_points(stroke, "Cable", "MESH", look, tuple(anchors))
    else:
        if len(anchors) > 3 and anchors[0] == anchors[-1]:
            anchors, settings = anchors[:-1], {**settings, "route": "LOOP"}
        cable = makers.through_anchors(anchors, False, "Cable", "MESH", settings)
    own_anchors.claim(cable)
    return cable


def _to_json(value: object) -> object:
    """Convert what `json` cannot encode. An object is stored by its name and library."""
    if isinstance(value, Object):
        return {"name": value.name, "library": value.library.filepath if value.library else None}
    if isinstance(value, Anchor):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return np.asarray(value).tolist()


def _from_json(stored: dict[str, Any]) -> object:
    """Convert a decoded dictionary back to the object or the `Anchor` that it stands for."""
    if "name" not in stored:
        return Anchor(**stored) if "object" in stored else stored
    if not (found := bpy.data.objects.get((stored["name"], stored["library"]))):
        raise CatenaryError(f'The anchor "{stored["name"]}" is gone. Hang the cable again')
    return found
