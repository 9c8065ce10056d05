"""The settings that make several strands of each span."""

import math
from collections.abc import Sequence

from bpy.types import Material, Object

from ...settings import Choice, Pick, Toggle, Use, Whole, angle, distance, share
from ...styles import style_of
from ...styles.style import LookSettings


class BundleSettings(LookSettings):
    """The number of strands, and how they hang or are packed together."""

    strands = Whole(
        "Strands",
        "The number of cables in each span",
        default=1,
        min=1,
        max=1000,
        soft_max=32,
        use=Use.OPERATOR | Use.ONCE | Use.KEPT | Use.COUNT,
    )
    bundle = Choice(
        "Bundle",
        "How the strands of a span go together",
        {
            "LOOSE": ("Loose", "Each strand hangs by itself, with its own slack"),
            "PACKED": ("Packed", "The strands lie side by side, and hang as one"),
        },
        use=Use.KEPT,
    )
    seed = Whole(
        "Seed",
        "Gives the cable other strands, kinks and random colors, and another way to fall",
        min=0,
        max=2**31 - 1,
        use=Use.OPERATOR,
        without=Use.PRESET | Use.LOOK,
    )
    spread = distance(
        "Spread",
        "How far from its anchor a loose strand may end",
        default=0.08,
        step=0.1,
        use=Use.OPERATOR | Use.METRES | Use.KEPT,
    )
    slack_variation = share(
        "Vary Slack",
        "How much more or less slack a loose strand may have, as a share",
        default=0.4,
        use=Use.OPERATOR | Use.KEPT,
    )
    radius_variation = share(
        "Vary Radius",
        "How much thicker or thinner a strand may be, as a share",
        default=0.25,
        use=Use.OPERATOR | Use.KEPT,
    )
    bundle_twist = angle(
        "Twist",
        "The angle at which a packed bundle's outer strands wind round it",
        default=math.radians(6),
        min=-math.radians(35),
        max=math.radians(35),
        without=Use.KEYED,
    )
    ties = Toggle("Ties", "Tie the bundle's strands together", implies={"bundle": "PACKED"})
    tie_spacing = distance(
        "Tie Spacing",
        "About the length of bundle from one tie to the next",
        default=0.4,
        use=Use.METRES,
        without=Use.KEYED,
        implies={"ties": True, "bundle": "PACKED"},
    )
    loosen = share("Loosen", "How far a bundle's strands part between its ties", default=0.4)
    tie_piece = Pick(
        "Tie Piece",
        "An object of your own in place of the tie. The bundle runs along its X",
        Object,
        part="tie piece",
        implies={"ties": True, "bundle": "PACKED"},
    )
    tie_material = Pick("Tie Material", "The material of the built-in ties", Material)

    def is_packed(self) -> bool:
        """Return whether the strands are packed: nodes then lay them round one solved line."""
        return self.strands > 1 and self.bundle == "PACKED" and not style_of(self).is_arch

    def has_ties(self) -> bool:
        """Return whether the bundle shows ties."""
        return self.ties and self.is_packed()

    @property
    def lines(self) -> int:
        """The number of lines that are solved for each span."""
        return 1 if self.is_packed() else self.strands

    def bundle_fields(self) -> Sequence[str]:
        """Name those of these settings that have an effect now."""
        if self.strands == 1:
            return ["strands"]
        first = ["strands", *["bundle"] * (not style_of(self).is_arch), "radius_variation"]
        if not self.is_packed():
            return [*first, "spread", "slack_variation"]
        of_ties = ["tie_spacing", "loosen", "tie_piece"] + ["tie_material"] * (not self.tie_piece)
        return [*first, "bundle_twist", "ties", *of_ties * self.ties]
