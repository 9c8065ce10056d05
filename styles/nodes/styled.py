"""The Curve to Tube groups and their like: each style for any curves, with only a few inputs."""

from collections.abc import Sequence

from ...saved_format import LINK_SCALE, RADIUS_SCALE
from .. import chain, coil, corrugated, marks, materials, ribbon, rope, tube
from ..builder import Builder, NodeInputs
from ..groups import Recipe, node_group
from ..inputs import INPUTS
from ..style import Style
from ..values import Value
from . import hanging
from .hanging import PREFIX

_SIZES = {"Lay Length": rope.LAY, "Pitch": chain.PITCH, "Rib Pitch": corrugated.PITCH}
_SIZES |= {"Coil Radius": coil.REACH, "Lead": coil.LEAD}
"""The size that each input stands for while it is 0, in radii."""
_ALONG_A_CURVE = "Roll", "Coil Radius"
"""The fields that may vary from point to point. The other sizes have one value for each curve."""


def _recipe(style: type[Style], singles: Sequence[str], fields: Sequence[str]) -> Recipe:
    """Wrap a style's group. `singles` and `fields` name the inputs that the user gets."""

    def build(nodes: Builder) -> Value:
        given, rest = hanging.with_instances(nodes)

        nodes.step("The fields, on the points that were given")
        radius = nodes.input("Radius") * nodes.attribute_or("radius", 1.0)
        plain = {name: nodes.input(name, force_non_field=True) for name in singles}
        values = {name: _size(nodes, name, radius) for name in fields}
        read = nodes.capture(given, "POINT", Radius=radius, **values)

        nodes.step("Edges, as a cable has them, each with its share of the mean radius")
        parts = nodes.node("GeometryNodeSeparateComponents", {0: read[0]})
        line = nodes.join(nodes.geo("CurveToMesh", {0: parts["Curve"]}), parts["Mesh"])
        mean = nodes.statistic(line, read["Radius"], "Mean")
        for name in (RADIUS_SCALE, LINK_SCALE):
            line = nodes.store(line, name, read["Radius"] / mean)

        nodes.step("The style")
        inputs: NodeInputs = {0: line, "Radius": mean, **plain}
        for name in fields:
            inputs[name] = (
                read[name] if name in _ALONG_A_CURVE else nodes.on_domain("CURVE", read[name])
            )
        if style is rope.Rope:
            inputs["Steps"] = nodes.input("Sides").at_least(6)
        if style is chain.Chain:  # Its one link is made at the mean size, and then scaled.
            inputs["Pitch"] = _size(nodes, "Pitch", mean, force_non_field=True)
        material = materials.material(style.finish)
        inputs["Material"] = nodes.input("Material", default_value=material)
        styled = nodes.geo("Group", inputs, node_tree=node_group(style.recipe))
        return nodes.join(marks.remove_attribute(nodes, styled, LINK_SCALE), rest)

    return Recipe(
        f"{PREFIX} {style.label}",
        style.recipe.version + 1,
        build,
        title=f"Curve to {style.label}",
        description=style.description,
    )


def _size(nodes: Builder, name: str, radius: Value, force_non_field: bool = False) -> Value:
    """Return an input, or if it is one of `_SIZES` and 0, its automatic value for the radius."""
    if name not in _SIZES:
        return nodes.input(name)
    description = f"{INPUTS[name][1]['description']}. 0 suits it to the radius"
    given = nodes.input(
        name, default_value=0, description=description, force_non_field=force_non_field
    )
    return nodes.switch("FLOAT", given > 0, radius * _SIZES[name], given)


RECIPES = {
    style.label: _recipe(style, singles, fields)
    for style, singles, fields in (
        (tube.Tube, ("Sides", "Caps", "Profile"), ("Roll",)),
        (ribbon.Ribbon, ("Flat", "Upright"), ("Roll",)),
        (rope.Rope, ("Sides", "Caps", "Strands"), ("Lay Length",)),
        (chain.Chain, ("Sides",), ("Roll",)),
        (coil.Coil, ("Wire Sides", "Caps", "Turns", "Steps"), ("Coil Radius", "Lead")),
        (corrugated.Corrugated, ("Sides", "Caps"), ("Rib Pitch",)),
    )
}
