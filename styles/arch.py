"""The Arch style: an arch of one piece or of wedge stones, a barrel vault, or a dome."""

import math
from collections.abc import Sequence

from bpy.types import Object

from .. import saved_format
from ..fields import Zero, automatic
from ..settings import Choice, Number, Toggle, Whole, distance
from . import marks, materials, smooth, spans, tube
from .builder import Builder, Outputs
from .groups import Recipe, node_group
from .style import Budget, Inputs, LineSizes, PartReader, Style
from .values import Value

VAULT_DEPTH = 40.0  # A vault's automatic Depth, in radii.
JOINT = 0.08  # The automatic gap between stones, in radii.


def _build(nodes: Builder) -> Value:
    nodes.step("Spans")
    parts = spans.take_apart(nodes)
    curves = spans.framed(
        nodes, smooth.smoothed(nodes, parts.curves), spans.ARCHED, keep_level=True
    )
    each = spans.one_point_each(nodes, curves)
    steps = (
        nodes.count(parts.curves, "CURVE") / nodes.count(curves, "CURVE", "Spline") - 1
    ).at_least(2)
    masonry, dome = _blocks(nodes, curves, each, steps), _dome(nodes, curves, each, steps)

    nodes.step("Sharp corners")
    built = nodes.switch("GEOMETRY", nodes.input("Dome"), masonry, dome)
    is_smooth = nodes.geo("InputMeshEdgeAngle") < tube.SHARP
    built = nodes.geo(
        "SetShadeSmooth",
        {0: nodes.geo("SetShadeSmooth", {0: built}), "Shade Smooth": is_smooth},
        domain="EDGE",
    )
    built = nodes.painted(built, nodes.input("Material"))

    nodes.step("Or with a profile")
    shaped = nodes.group(
        node_group(tube.Tube.recipe), nodes.geometry, {"Caps": True, "Keep Level": True}
    )
    has_profile = nodes.input("Use Profile")
    return nodes.switch("GEOMETRY", has_profile, nodes.join(parts.instances, built), shaped)


def _copies(nodes: Builder, each: Outputs, piece: Value, count: Value | int) -> tuple[Value, Value]:
    """Return `count` realized copies of a mesh for each span, and each copy's number."""
    limit = nodes.input("Vertex Limit") / nodes.count(piece, "MESH")
    made = spans.copies(nodes, each[0], count, limit)
    instances = nodes.geo("InstanceOnPoints", {"Points": made.points, "Instance": piece})
    return nodes.geo("RealizeInstances", {0: instances}), made.number


def _section(
    nodes: Builder, curves: Value, span: Value, share: Value
) -> tuple[Outputs, Value, Value]:
    """Return a sample of the curve, its radius scale, and the vector to the arch's outer face."""
    inputs = {
        0: curves,
        "Value": nodes.attribute_or(saved_format.RADIUS_SCALE, 1.0),
        "Factor": share,
    }
    at = nodes.node("GeometryNodeSampleCurve", {**inputs, "Curve Index": span})
    return (
        at,
        at["Value"],
        at["Tangent"].cross(at["Normal"]) * (nodes.input("Radius") * at["Value"]),
    )


def _blocks(nodes: Builder, curves: Value, each: Outputs, steps: Value) -> Value:
    """Return an arch or a vault: boxes that are bent along each span."""
    nodes.step("One long block, or a short one for each stone")
    stones = nodes.input("Stones")
    # Neighbours overlap at the foot that they share, where faces in one plane would render black.
    depth = nodes.input("Depth") * (1 - 0.004 * each["Span"].apply("MODULO", 2))
    count = stones.at_least(1)
    block = nodes.geo("MeshCube", {"Vertices X": nodes.switch("FLOAT", stones, steps + 1, 2.0)})
    mesh, number = _copies(nodes, each, block, count)

    nodes.step("Bend them, with a joint between stones")
    x, y, z = nodes.geo("InputPosition").xyz()
    place = (number + x + 0.5) / count
    joint = (nodes.input("Joint") / each["Length"]).at_most(0.5 / count)
    share = place - x * joint * ((place - 0.5).apply("ABSOLUTE") < 0.5 - 1e-6) * (stones > 0)
    at, scale, thickness = _section(nodes, curves, each["Span"], share)
    across = y * depth * nodes.switch("FLOAT", nodes.input("Vault"), scale, 1.0)
    uv = nodes.vector(share * each["Length"], across + 2 * z * nodes.input("Radius") * scale)
    mesh = nodes.store(
        mesh, saved_format.UV, uv * nodes.input("Metres per Unit"), "FLOAT2", "CORNER"
    )
    mesh = marks.marked(nodes, mesh, each["Span"], share, each["Length"], curves)
    position = at["Position"] + at["Normal"] * across + thickness * (2 * z)
    return nodes.geo("SetPosition", {0: mesh, "Position": position})


def _dome(nodes: Builder, curves: Value, each: Outputs, steps: Value) -> Value:
    """Return a dome for each span, by revolving its first half about its crown."""
    nodes.step("A sphere: its upper half becomes the outside, and its lower half the inside")
    half = (steps / 2).apply("CEIL")
    inputs = {"Segments": 4 * nodes.input("Sides"), "Rings": 2 * half + 1}
    sphere = nodes.node("GeometryNodeMeshUVSphere", {**inputs})
    mapped = nodes.store(sphere[0], saved_format.UV, sphere["UV Map"], "FLOAT2", "CORNER")
    mesh, _ = _copies(nodes, each, mapped, 1)
    x, y, z = nodes.geo("InputPosition").xyz()
    ring = (z.apply("ABSOLUTE").apply("ARCCOSINE") * (2 * half + 1) / math.pi).apply("ROUND")
    share = 0.5 - 0.5 * ring / half

    nodes.step("Turn the first half of the span about its middle")
    at, _, thickness = _section(nodes, curves, each["Span"], share)
    crown = spans.sample(nodes, curves, each["Span"], 0.5)["Position"]
    axis = spans.local_up(nodes) * -1
    outline = at["Position"] - thickness * z.apply("SIGN") - crown
    mesh = marks.marked(nodes, mesh, each["Span"], share, each["Length"], curves)
    position = crown + outline.rotated(axis, y.apply("ARCTAN2", x))
    return nodes.geo("SetPosition", {0: mesh, "Position": position})


class Arch(Style):
    label, number = "Arch", 7
    description = "Masonry: an arch, a vault or a dome. The radius is half its thickness"
    recipe = Recipe("Arch", 5, _build)
    finish = materials.STONE
    is_arch = True

    profile = tube.Tube.profile
    arch_form = Choice(
        "Form",
        "What is built on the curve",
        {
            "ARCH": ("Arch", "A single arch"),
            "VAULT": ("Vault", "A barrel vault: the arch, extruded"),
            "DOME": ("Dome", "The arch, turned about its middle"),
        },
        implies={"style": "ARCH"},
    )
    arch_depth = distance(
        "Depth",
        "From the front of the arch to its back. 0 makes it square, and a vault 40 radii long",
        zero=automatic("Depth"),
    )
    stones = Whole(
        "Stones",
        "Separate wedge stones in each span. 0 makes it one piece",
        min=0,
        max=10_000,
        soft_max=100,
        zero=Zero("One Piece", lambda _: 15),
    )
    stone_joint = distance(
        "Joint", "The gap between stones. 0 suits it to the radius", zero=automatic("Joint")
    )
    weighted = Toggle(
        "Weighted", "Thicken the arch towards its feet, and take the curve that suits that"
    )
    foot_ratio = Number(
        "Foot Ratio",
        "The area of the cross-section at the feet, as a multiple of that at the crown",
        default=4,
        min=1,
        max=1000,
        soft_max=20,
    )

    def fields(self) -> Sequence[str]:
        masonry = ["arch_depth", "stones"] + ["stone_joint"] * bool(self.stones)
        return [
            "arch_form",
            *["profile"] * (self.arch_form == "ARCH"),
            *masonry * (self.arch_form != "DOME" and not self._profile),
            "weighted",
            *["foot_ratio"] * self.weighted,
        ]

    def inputs(self, parts: PartReader) -> Inputs:
        form, profile = self.arch_form, parts.usable(self._profile)
        return {
            **parts.section(profile).inputs,
            "Use Profile": profile is not None,
            "Depth": self.arch_depth or self.radius * (VAULT_DEPTH if form == "VAULT" else 2),
            "Stones": self.stones * (self.stones > 1),
            "Joint": self.stone_joint or JOINT * self.radius,
            "Vault": form == "VAULT",
            "Dome": form == "DOME",
        }

    def budget(self, lines: LineSizes, parts: PartReader) -> Budget:
        around = (
            4 * self.sides if self.arch_form == "DOME" else len(parts.section(self._profile).points)
        )
        each = around * lines.points or 8 * self.stones * (self.stones > 1) or 4 * lines.points
        return Budget(lines.spans * each)

    @property
    def _profile(self) -> Object | None:
        """The Profile, if the form can have one."""
        return self.profile if self.arch_form == "ARCH" else None
