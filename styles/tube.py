"""The Tube style: a smooth tube, round or with a user's profile."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from bpy.types import Object

from .. import saved_format
from ..settings import Pick
from . import limits, marks, spans, sweep
from .builder import Builder
from .groups import Recipe
from .style import Budget, Inputs, LineSizes, OuterRadius, PartReader, Style
from .values import Value

SHARP = math.radians(40)  # Edges that bend by more are shaded sharp.


def _build(nodes: Builder) -> Value:
    nodes.step("Spans")
    radius = nodes.input("Radius")
    parts = spans.take_apart_in_runs(nodes)

    nodes.step("Round")
    round_curves = marks.marked_curves(nodes, spans.framed(nodes, parts.curves, spans.ROUND))
    tube = sweep.swept(nodes, round_curves, sweep.circle(nodes, radius))

    nodes.step("The profile, anticlockwise and as large as the radius")
    profile = _profile(nodes, radius)

    nodes.step("Or with the profile, and its corners sharp")
    shaped = sweep.swept_flat(nodes, parts.curves, profile)
    is_corner = nodes.geo("InputMeshEdgeAngle") > SHARP
    inputs = {"Selection": is_corner, "Shade Smooth": False}
    shaped = nodes.geo("SetShadeSmooth", {0: shaped, **inputs}, domain="EDGE")
    has_profile = nodes.count(profile, "CURVE") > 1
    return nodes.join(parts.instances, nodes.switch("GEOMETRY", has_profile, tube, shaped))


def _build_lean(nodes: Builder, runs_on: bool = False, is_one: bool = False) -> Value:
    """Build a lean group for round tubes in upright planes.

    With `runs_on`, U continues through anchors. With `is_one`, there is a single span, whose frame
    and length need no fields.
    """
    nodes.step("Normals")
    curves, tangent = nodes.geo("MeshToCurve", {0: nodes.geometry}), nodes.geo("InputTangent")
    if is_one:
        span, length, chord = (
            0,
            nodes.geo("CurveLength", {0: curves}),
            spans.single_chord(nodes, curves),
        )
    else:
        span, length, chord = (
            nodes.geo("CurveOfPoint"),
            nodes.geo("SplineLength"),
            spans.span_chord(nodes),
        )
    frame = spans.planar_frame(nodes, chord, spans.ROUND)
    curves = spans.with_normal(nodes, curves, frame.across.rotated(tangent, frame.turn))

    nodes.step("Attributes for shaders")
    curves = marks.with_marks(nodes, curves, span, nodes.geo("SplineParameter"), length)
    curves = marks.with_ids(nodes, marks.with_starts(nodes, curves) if runs_on else curves, span)

    nodes.step("Sweep, with UVs")
    section = sweep.circle(nodes, nodes.input("Radius"))
    tube = nodes.geo("CurveToMesh", {0: curves, 1: section, "Fill Caps": nodes.input("Caps")})
    along = marks.u_along_run(nodes) if runs_on else nodes.attribute(saved_format.DISTANCE)
    sides = nodes.input("Sides")
    around = sweep.single_span_v(nodes, sides) if is_one else sweep.even_v(nodes, sides)
    tube = sweep.with_uvs(
        nodes, tube, along, sweep.unmirrored(nodes, around) if runs_on else around
    )
    tube = sweep.with_cap_uvs(nodes, tube, along, sweep.even_turn(nodes, sides))
    return sweep.with_cable_material(nodes, tube)


LEAN = Recipe("Lean Tube", 2, _build_lean, stands_in_for="Tube")
LEAN_RUN = Recipe("Lean Run", 1, partial(_build_lean, runs_on=True), stands_in_for="Tube")
LEAN_SPAN = Recipe("Lean Span", 1, partial(_build_lean, is_one=True), stands_in_for="Tube")


def _profile(nodes: Builder, radius: Value) -> Value:
    """Return the input "Profile" as flat, anticlockwise curves that are scaled to the radius."""
    source = nodes.node("GeometryNodeObjectInfo", {0: nodes.input("Profile")})
    parts = nodes.node("GeometryNodeSeparateComponents", {0: source["Geometry"]})
    # A filled curve arrives as a mesh.
    is_rim = nodes.geo("InputMeshEdgeNeighbors") < 1.5
    welded = nodes.geo("MergeByDistance", {0: parts["Mesh"], "Distance": 1e-7})
    rim = nodes.geo("MeshToCurve", {"Mesh": welded, "Selection": is_rim})
    curves = nodes.switch("GEOMETRY", nodes.count(parts["Curve"], "CURVE"), rim, parts["Curve"])
    curves = nodes.geo("ResampleCurve", {0: curves}, mode="EVALUATED")
    inputs = {0: nodes.geo("InputPosition") * source["Scale"], 1: nodes.input("Profile Rotation")}
    place = nodes.node("FunctionNodeRotateVector", {**inputs})[0] + nodes.input("Profile Offset")
    place *= (1, 1, 0)
    size = radius / nodes.statistic(curves, place.length(), "Max")
    curves = nodes.geo("SetPosition", {0: curves, "Position": place * size})

    following = nodes.node("GeometryNodeOffsetPointInCurve", {"Offset": 1})["Point Index"]
    here = nodes.geo("InputPosition")
    ahead = nodes.geo("FieldAtIndex", {"Index": following, "Value": here}, data_type="FLOAT_VECTOR")
    area = nodes.on_domain("POINT", here.cross(ahead).dot((0, 0, 1)))
    return nodes.geo("ReverseCurve", {0: curves, "Selection": area < 0})


class Tube(Style):
    label, description, number = "Tube", "A smooth tube, round or with a profile", 0
    recipe = Recipe("Tube", 4, _build)
    follows_line = True

    profile = Pick(
        "Profile",
        "A curve or a flat mesh for the cross-section, which is scaled to the radius",
        Object,
        types=("CURVE", "MESH"),
        part="profile",
        implies={"style": "TUBE"},
    )

    def fields(self) -> Sequence[str]:
        return ["sides"] * (not self.profile) + ["caps", "profile", "roll"]

    def lean_recipe(self, lines: LineSizes, is_one_span: bool) -> Recipe | None:
        is_small = lines.spans * lines.points * self.sides <= limits.MAX_VERTICES
        lean = LEAN_SPAN if is_one_span else LEAN_RUN if lines.runs_on() else LEAN
        return lean if is_small and not self.profile else None

    def inputs(self, parts: PartReader) -> Inputs:
        return parts.section(self.profile).inputs

    def budget(self, lines: LineSizes, parts: PartReader) -> Budget:
        return Budget(
            lines.spans * lines.points * (len(parts.section(self.profile).points) or self.sides)
        )

    def outer_radius(self, parts: PartReader) -> OuterRadius:
        outline = parts.section(self.profile).points
        size = np.linalg.norm(outline, axis=1).max(initial=0)
        return OuterRadius(self.radius * (self.depth_of(outline) / size if size else 1))

    def is_round(self) -> bool:
        return not self.profile

    def is_flat(self) -> bool:
        return bool(self.profile)
