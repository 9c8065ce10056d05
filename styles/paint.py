"""The Color modifier, which stores a color as an attribute, so that it can be keyed and vary."""

from collections.abc import Sequence

from ..saved_format import IS_BUILT_IN, ITEM, PAINT, STRAND
from ..settings import Choice, Point, Toggle, Vector, Whole, swatch
from . import materials
from .builder import Builder
from .groups import Recipe
from .style import Inputs, LookSettings
from .values import Value

PREFIX = "Color"
MOST_COLORS = 8  # In a palette. Each is a setting of its own.


def tint_inputs(count: int) -> list[str]:
    """Name the inputs for the materials that show the first colors in Solid view."""
    return [f"Tint {number + 1}" for number in range(count)]


HAS_TINTS = "Has Tints"
TINTED = "Tinted Material"
"""The name of the input for the material that tints replace in the viewport."""
FOR_SOLID_VIEW = frozenset((HAS_TINTS, TINTED, *tint_inputs(MOST_COLORS)))
"""The inputs that have no effect on a render."""


def _build(nodes: Builder, count: int) -> Value:
    nodes.step("Each strand's color, and each hung object's")
    own, of_strands = nodes.input("Color", "Color"), nodes.input("For Strands", "Bool")
    colors = [nodes.input(f"Color {number + 1}", "Color") for number in range(count)]
    item = nodes.attribute(ITEM)
    number = nodes.switch("FLOAT", of_strands, (item - 1).at_least(0), nodes.attribute(STRAND))
    by_chance = nodes.random(number, nodes.input("Color Seed", "Int"), 999_999)
    number = nodes.switch("FLOAT", nodes.input("At Random", "Bool"), number, by_chance)
    slot = number.apply("MODULO", count)
    picked = nodes.pick("RGBA", slot, colors)

    nodes.step("The style's mesh")
    parts = nodes.node("GeometryNodeSeparateComponents", {0: nodes.geometry})
    of_cable = nodes.switch("RGBA", of_strands, own, picked)
    mesh = tinted = nodes.store(parts["Mesh"], PAINT, of_cable, "FLOAT_COLOR")

    nodes.step("Solid view shows only materials, so in the viewport each color has its own")
    has_tints = nodes.input(HAS_TINTS, "Bool") * nodes.geo("IsViewport")
    source = nodes.input(TINTED, "Material")
    tints = [nodes.input(name, "Material") for name in tint_inputs(count)]
    has_source, of_face = (
        nodes.geo("MaterialSelection", {0: source}),
        nodes.on_domain("POINT", slot),
    )
    for at, tint in enumerate(tints):
        is_own = has_source * of_face.apply("ROUND").apply("COMPARE", at, 0)
        tinted = nodes.geo("SetMaterial", {0: tinted, "Selection": is_own, "Material": tint})
    painted = [nodes.switch("GEOMETRY", has_tints * of_strands, mesh, tinted)]

    nodes.step("A user's objects stay as they are, and their instances carry the color")
    rest = nodes.store(parts["Instances"], PAINT, picked, "FLOAT_COLOR", "INSTANCE")
    is_jacket = nodes.geo("MaterialSelection", {0: nodes.input("Material")}) * (1 - of_strands)
    for at, color in enumerate(colors):
        nodes.step(f"One copy of the built-in meshes in color {at + 1}")
        inputs = {0: rest, "Selection": nodes.attribute(IS_BUILT_IN) * slot.apply("COMPARE", at, 0)}
        split = nodes.node("GeometryNodeSeparateGeometry", {**inputs}, domain="INSTANCE")
        color = nodes.switch("RGBA", is_jacket, color, own)
        copy = nodes.store(split["Selection"], PAINT, color, "FLOAT_COLOR")
        tinted = nodes.geo("ReplaceMaterial", {0: copy, "Old": source, "New": tints[at]})
        painted.append(nodes.switch("GEOMETRY", has_tints, copy, tinted))
        rest = split["Inverted"]
    return nodes.join(*painted, rest)


def _in_palette(number: int, color: Point) -> Vector:
    """Declare one swatch of the palette."""
    return swatch(f"Color {number}", f"Color {number} of the cable's palette", default=color)


class Paint(LookSettings):
    """The settings for the cable's color and its palette."""

    color = swatch(
        "Color",
        "The color of the cable",
        default=materials.RUBBER.colour,
        implies={"use_color": True},
    )
    use_color = Toggle("Own Color", "Show the swatch's color. Turn off for that of the material")
    palette_use = Choice(
        "Palette",
        "What takes its colors from a palette",
        {
            "NONE": ("None", "Use no palette"),
            "STRANDS": ("Strands", "Give each strand of the bundle a color"),
            "HUNG": ("Hung Objects", "Give each bulb, pennant or leaf a color"),
        },
    )
    palette_size = Whole(
        "Palette Size", "The number of colors in the palette", default=5, min=1, max=MOST_COLORS
    )
    palette_order = Choice(
        "Order",
        "How the palette's colors are dealt out",
        {
            "CYCLE": ("In Order", "Take the palette's colors one after another"),
            "RANDOM": ("At Random", "Pick from the palette by the seed"),
        },
    )
    palette_1 = _in_palette(1, (0.7, 0.02, 0.02))
    palette_2 = _in_palette(2, (0.9, 0.55, 0.01))
    palette_3 = _in_palette(3, (0.01, 0.13, 0.65))
    palette_4 = _in_palette(4, (0.8, 0.8, 0.75))
    palette_5 = _in_palette(5, (0.02, 0.35, 0.08))
    palette_6 = _in_palette(6, (0.9, 0.17, 0.01))
    palette_7 = _in_palette(7, (0.3, 0.03, 0.5))
    palette_8 = _in_palette(8, (0.02, 0.02, 0.02))

    def is_used(self) -> bool:
        """Whether the cable needs the modifier."""
        return self.use_color or self.palette_use != "NONE"

    def recipe(self) -> Recipe:
        """Return the group for a palette of this size."""
        count = len(self.palette()) or 1
        return Recipe(f"{PREFIX} {count}", 3, lambda nodes: _build(nodes, count))

    def covers_cable(self) -> bool:
        """Whether the cable itself is colored, and not only what hangs from it."""
        return self.use_color or self.palette_use == "STRANDS"

    def palette(self) -> Sequence[str]:
        """Name the palette's swatches that are in use."""
        return swatch_names(self.palette_size * (self.palette_use != "NONE"))

    def inputs(self, seed: int) -> Inputs:
        """Return the inputs of its group."""
        colors = [getattr(self, name) for name in self.palette()] or [self.color]
        return {
            "Color": (*self.color, 1.0),
            **{f"Color {number + 1}": (*color, 1.0) for number, color in enumerate(colors)},
            "For Strands": self.palette_use == "STRANDS",
            "At Random": self.palette_order == "RANDOM",
            "Color Seed": seed,
        }


def swatch_names(count: int) -> list[str]:
    """Name the first swatches of the palette."""
    return [f"palette_{number + 1}" for number in range(count)]
