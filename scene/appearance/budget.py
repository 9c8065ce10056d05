"""Counts what the node groups will make, as they do, to refuse too much and to tell the user."""

from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...solver.arrays import Floats
from ...styles import bulb, chain, coil, hung, names
from ..data.cables import settings_of
from ..data.context import EvalContext
from ..geometry import curve
from ..geometry.lines import Lines
from . import carried, parts, poles
from .inputs import Values

# A span of a style that has its own points along the line. One slider could make them endless.
MAX_SPAN_VERTICES = 4_000_000


class Budget(NamedTuple):
    vertices: float = 0
    """Of the mesh that the style makes."""
    pieces: float = 0
    """Links, or copies of a custom mesh."""
    hung: float = 0
    triangles: float = 0
    """Of all instances."""

    def excess(self, most_vertices: int) -> str:
        for count, limit, what, advice in (
            (self.hung, names.MAX_INSTANCES, "hung objects", "Widen the spacing"),
            (self.pieces, names.MAX_INSTANCES, "links or pieces", "Make them longer"),
            (self.vertices, most_vertices, "vertices", "Use fewer sides, turns or segments"),
        ):
            if count > limit:
                return f"That would make {count:,.0f} {what}, and the limit is {limit:,}. {advice}"
        return ""


def count(cable: Object, lines: Lines, values: Values, context: EvalContext) -> Budget:
    tally = _of_style(cable, lines, values, context)
    triangles, objects = tally.triangles, 0.0
    if values.get("Guide"):
        triangles += 2 * parts.triangles(values["Guide"], context)  # Without its rim.
    elif "Guide" in values:
        triangles += 6 * lines.poles
    elif lines.poles:
        triangles += lines.poles * poles.triangles(cable, context)
    if "Hung Kind" in values:
        objects = _hung(lines.lengths, values).sum() if values["Hung Kind"] else 0
        triangles += objects * _hung_triangles(values, context) * (objects <= names.MAX_INSTANCES)
        ends = lines.spans * (values["At Start"] + values["At End"])
        triangles += ends * parts.triangles(values["End Piece"], context)
        objects = max(objects, ends)
    triangles += sum(parts.triangles(obj, context) for obj in carried.objects(cable).values())
    return tally._replace(hung=objects, triangles=triangles)


def vertex_limit(settings: Any, lines: int) -> int:
    if settings.style not in ("ROPE", "COIL", "CUSTOM"):
        return names.MAX_VERTICES
    return min(max(lines // settings.strands, 1) * MAX_SPAN_VERTICES, names.MAX_VERTICES)


def of_curve(cable: Object) -> Budget:
    settings, data = settings_of(cable), cable.data
    around = (settings.style != "LINE") * (4 + 2 * bevel_resolution(settings.sides))
    return Budget(curve.size(data)[1] * getattr(data, "resolution_u", 1) * around)


def bevel_resolution(sides: int) -> int:
    return min(max((sides - 4) // 2, 0), 32)


def extent(style: str, lengths: Floats, values: Values) -> Floats | None:
    if style == "ROPE":
        return _over(lengths, values["Lay Length"])
    return lengths if style == "CUSTOM" else None


def _of_style(cable: Object, lines: Lines, values: Values, context: EvalContext) -> Budget:
    settings, sides = settings_of(cable), values["Sides"]
    match settings.style:
        case "TUBE" | "ARCH" if values["Profile"]:
            return Budget(lines.spans * lines.points * parts.profile_points(values["Profile"]))
        case "TUBE":
            return Budget(lines.spans * lines.points * sides)
        case "ARCH" if values["Dome"]:
            return Budget(lines.spans * lines.points * 4 * sides)
        case "ARCH":
            return Budget(lines.spans * (8 * values["Stones"] or 4 * lines.points))
        case "RIBBON":
            return Budget(lines.spans * lines.points * 2 * (values["Flat"] + values["Upright"]))
        case "ROPE":
            steps = np.ceil(_over(lines.lengths, values["Lay Length"]) * values["Steps"])
            return Budget((np.maximum(steps, 1) + 1).sum() * values["Strands"] * sides)
        case "COIL":
            points = values["Turns"] * values["Steps"] + 2 * coil.LEAD_STEPS + 1
            return Budget(lines.spans * points * sides)
        case "CHAIN":
            links = np.maximum(np.ceil(_over(lines.lengths, values["Pitch"]) - names.SLIP), 1).sum()
            each = parts.triangles(values["Piece"], context) or 4 * chain.bend_points(sides) * sides
            return Budget(pieces=links, triangles=links * each * (links <= names.MAX_INSTANCES))
        case "CUSTOM" if piece := parts.piece(values["Piece"], settings.piece_axis, context):
            repeats = np.round(_over(lines.lengths, values["Pitch"]) * values["Repeat"])
            copies = np.maximum(repeats, 1).sum()
            return Budget(copies * piece.vertices, copies)
    return Budget()


def _hung(lengths: Floats, values: Values) -> Any:
    room, spacing = lengths - 2 * values["Margin"], values["Spacing"]
    if values["Count"]:
        return (room > 0) * values["Count"]
    between_anchors = np.ceil(_over(lengths, spacing) - names.SLIP) - 1
    between_margins = np.floor(_over(room, spacing) + names.SLIP) + 1
    return np.clip(between_anchors, 0, np.maximum(between_margins, 0)) * (room > 0)


def _hung_triangles(values: Values, context: EvalContext) -> float:
    if hung.KINDS[values["Hung Kind"]] == "BULB":
        return bulb.triangles(values["Sides"])
    if choice := values["Hung Collection"]:
        members = [*choice.objects, *choice.children]
        return sum(parts.triangles(member, context) for member in members) / max(len(members), 1)
    return parts.triangles(values["Hung Object"], context)


def _over(lengths: Floats, step: float) -> Floats:
    """Division as in nodes, where a step of 0 gives 0."""
    return lengths / step if step > 0 else np.zeros_like(lengths)
