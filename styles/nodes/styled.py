"""The styles as groups that take any curves, with only the inputs that a user needs."""

from collections.abc import Callable

from .. import chain, coil, corrugated, materials, ribbon, rope, tube
from ..builder import Builder, Inputs
from ..groups import Recipe, node_group
from ..inputs import INPUTS
from ..style import Style
from ..values import Value
from .hanging import PREFIX


def _recipe(style: type[Style], own: Callable[[Builder], Inputs]) -> Recipe:
    def build(nodes: Builder) -> Value:
        nodes.step("Edges, as a cable has them")
        parts = nodes.node("GeometryNodeSeparateComponents", {0: nodes.geometry})
        line = nodes.join(nodes.geo("CurveToMesh", {0: parts["Curve"]}), parts["Mesh"])

        nodes.step("The style")
        inputs: Inputs = {0: line, **_passed(nodes, "Radius"), **own(nodes)}
        material = materials.material(style.finish)
        inputs["Material"] = nodes.input("Material", default_value=material)
        return nodes.geo("Group", inputs, node_tree=node_group(style.recipe))

    return Recipe(
        f"{PREFIX} {style.label}",
        style.recipe.version,
        build,
        title=f"Curve to {style.label}",
        description=style.description,
    )


def _passed(nodes: Builder, *names: str) -> Inputs:
    return {name: nodes.input(name) for name in names}


def _in_radii(nodes: Builder, name: str, radii: float) -> Inputs:
    """A size that goes by the radius while it is 0."""
    description = f"{INPUTS[name][1]['description']}. 0 suits it to the radius"
    given = nodes.input(name, default_value=0, description=description)
    return {name: nodes.switch("FLOAT", given > 0, nodes.input("Radius") * radii, given)}


def _of_tube(nodes: Builder) -> Inputs:
    return _passed(nodes, "Sides", "Caps", "Profile", "Roll")


def _of_ribbon(nodes: Builder) -> Inputs:
    return _passed(nodes, "Flat", "Upright", "Roll")


def _of_rope(nodes: Builder) -> Inputs:
    own = _passed(nodes, "Sides", "Caps", "Strands") | _in_radii(nodes, "Lay Length", rope.LAY)
    return own | {"Steps": nodes.input("Sides").at_least(6)}


def _of_chain(nodes: Builder) -> Inputs:
    return _passed(nodes, "Sides", "Roll") | _in_radii(nodes, "Pitch", chain.PITCH)


def _of_coil(nodes: Builder) -> Inputs:
    own = _passed(nodes, "Wire Sides", "Caps", "Turns", "Steps")
    return own | _in_radii(nodes, "Coil Radius", coil.REACH) | _in_radii(nodes, "Lead", coil.LEAD)


def _of_hose(nodes: Builder) -> Inputs:
    return _passed(nodes, "Sides", "Caps") | _in_radii(nodes, "Rib Pitch", corrugated.PITCH)


RECIPES = {
    style.label: _recipe(style, own)
    for style, own in (
        (tube.Tube, _of_tube),
        (ribbon.Ribbon, _of_ribbon),
        (rope.Rope, _of_rope),
        (chain.Chain, _of_chain),
        (coil.Coil, _of_coil),
        (corrugated.Corrugated, _of_hose),
    )
}
