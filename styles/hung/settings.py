"""The settings for what hangs along a cable and sits at its anchors."""

from collections.abc import Mapping

from bpy.types import Collection, Material, Object

from ...fields import Zero
from ...settings import Choice, Kind, Number, Pick, Text, Toggle, Use, Whole, angle, distance, share
from ..kit import connectors, decorations, fittings, rigging
from ..style import LookSettings

HUNG_PARTS = {"BULB": decorations.BULB, "PENNANT": decorations.PENNANT, "LEAF": decorations.LEAF}
_ENDS = {
    "PLUG": ("Plugs", "Mains plugs, in proportion to the cable", fittings.PLUG),
    "INSULATOR": (
        "Insulators",
        "Porcelain insulators, in proportion to the cable",
        fittings.INSULATOR,
    ),
    "RJ45": ("RJ45", "Network plugs with boots, at their real size", connectors.RJ45),
    "USB_C": ("USB-C", "USB-C plugs, at their real size", connectors.USB_C),
    "JACK": ("Audio Jacks", "3.5 mm stereo plugs, at their real size", connectors.JACK),
    "COUPLING": ("Couplings", "Threaded couplings, in proportion to the hose", rigging.COUPLING),
    "EYE": ("Eye Splices", "Spliced and whipped eyes, in proportion to the rope", rigging.EYE),
    "HOOK": ("Hooks", "Hooks with latches, in proportion to the chain", rigging.HOOK),
    "SHACKLE": ("Shackles", "Bow shackles, in proportion to the chain", rigging.SHACKLE),
    "FRAYED": ("Frayed", "Cut ends that have come unlaid as far as a whipping", rigging.FRAYED),
}
END_PARTS = {name: each[2] for name, each in _ENDS.items()}
_END_KINDS = {"NONE": ("Bare", "Put no built-in piece at the anchors")} | {
    name: each[:2] for name, each in _ENDS.items()
}
_PARTS = "hung", "end_kind", "last_end_kind"


def starts_with(given: Mapping[str, object]) -> dict[str, object]:
    """Return the default settings of the built-in parts that `given` picks."""
    parts = ((HUNG_PARTS | END_PARTS).get(str(given.get(name))) for name in _PARTS)
    found = {name: value for part in parts if part for name, value in part.starts_with.items()}
    if "hung_spacing" in given or given.get("hung_count"):
        found.pop("hung_by_width", None)
    return found


class HungSettings(LookSettings, Kind):
    hung = Choice(
        "Hang",
        "What hangs from the cable",
        {
            "NONE": ("Nothing", "Hang nothing from the cable"),
            "BULB": ("Bulbs", "Festoon bulbs, in proportion to the radius"),
            "OBJECT": ("Object", "Copies of one of your objects"),
            "COLLECTION": (
                "Collection",
                "A seeded pick from a collection's objects and collections",
            ),
            "PENNANT": ("Pennants", "Triangles of cloth, 20 cm wide"),
            "LEAF": ("Leaves", "Ivy leaves, 11 cm long"),
        },
    )
    hung_object = Pick(
        "Hung Object",
        "The object to hang. Its origin is put on the cable",
        Object,
        part="hung object",
        is_needed=True,
        implies={"hung": "OBJECT"},
    )
    hung_collection = Pick(
        "Pick From",
        "The collection whose objects hang from the cable",
        Collection,
        part="hung collection",
        is_needed=True,
        implies={"hung": "COLLECTION"},
    )
    bulb_material = Pick("Glass", "The material of the bulbs' glass", Material)
    hung_material = Pick("Made Of", "The material of the pennants or the leaves", Material)
    hung_spacing = distance(
        "Spacing",
        "The length of cable from one hung object to the next",
        default=0.5,
        use=Use.METRES,
    )
    hung_count = Whole(
        "Count",
        "The number of hung objects in each span. 0 goes by the spacing",
        min=0,
        max=1_000_000,
        soft_max=200,
        zero=Zero("By Spacing", lambda _: 10),
    )
    hung_by_width = Toggle("Space by Width", "Hang objects side by side, each by its own width")
    hung_gap = distance(
        "Gap", "The room between one hung object and the next", default=0.05, use=Use.METRES
    )
    hung_margin = distance("Margin", "The length kept free of hung objects at each end")
    hung_across = Toggle(
        "Across Anchors", "Keep the spacing of hung objects even through the anchors between spans"
    )
    hung_align = Choice(
        "Align",
        "How the hung objects are turned",
        {
            "PLUMB": ("Plumb", "Upright, with X along the span"),
            "TANGENT": ("Tangent", "With X along the cable itself"),
            "SEATED": ("Seated", "With both ends of its width on the cable, as a flag or a towel"),
        },
    )
    hung_scale = Number(
        "Hung Size",
        "The scale of the hung objects",
        default=1,
        min=0,
        max=1e6,
        soft_max=10,
    )
    hung_spacing_jitter = share(
        "Vary Spacing", "How far a hung object may shift, as a share of the room beside it"
    )
    hung_turn_jitter = angle("Vary Turn", "How far a hung object may turn about its own Z")
    hung_tilt_jitter = angle("Vary Tilt", "How far a hung object may lean")
    hung_scale_jitter = share("Vary Size", "How much larger or smaller a hung object may be")
    hung_patches = share(
        "Bare Patches", "About how much of the cable stays bare, between clumps of hung objects"
    )
    hung_seed = Whole(
        "Hung Seed",
        "Picks and varies the hung objects in another way",
        min=0,
        max=2**31 - 1,
        without=Use.LOOK,
    )

    end_kind = Choice("Ends", "The built-in piece at the cable's anchors", _END_KINDS)
    last_end_kind = Choice(
        "Last End",
        "The built-in piece at the cable's last anchor, and at the end of any span that gets one",
        {"SAME": ("Same", "The piece that the first end has"), **_END_KINDS},
    )
    end_piece = Pick(
        "End Piece",
        "An object of your own for the anchors. Its X points into the span",
        Object,
        part="end piece",
    )
    end_material = Pick(
        "Fitting", "The material of the end pieces, where that is not the cable's", Material
    )
    last_end_material = Pick("Last Fitting", "The same for the last end, if it differs", Material)
    end_sides = Choice(
        "Pieces At",
        "Which ends of each span get an end piece",
        {
            "BOTH": ("Both", "Both ends of each span"),
            "START": ("Start", "The start of each span"),
            "END": ("End", "The end of each span"),
            "OUTER": ("Cable's Ends", "The two ends of the whole cable, and no anchor between"),
        },
    )
    end_scale = Number(
        "End Size",
        "The scale of the end pieces",
        default=1,
        min=0,
        max=1e6,
        soft_max=10,
    )
    clips = Toggle("Clips", "Put a clip on each anchor that the cable runs through")
    clip_piece = Pick(
        "Clip Piece",
        "An object of your own in place of the clip. The cable runs along its X",
        Object,
        part="clip piece",
        implies={"clips": True},
    )
    clip_material = Pick("Clip Material", "The material of the built-in clips", Material)
    suited_to = Text(
        "",
        "The built-in parts that other settings were suited to",
        use=Use.HIDDEN,
        without=Use.KEYWORD | Use.PRESET,
    )

    def changed(self, name: str) -> None:
        """Apply a newly picked part's defaults to the settings that the user left alone."""
        if name not in _PARTS:
            return
        before = starts_with(dict(zip(_PARTS, self.suited_to.split(), strict=False)))
        after = starts_with({each: getattr(self, each) for each in _PARTS})
        for each, value in before.items():
            present = getattr(self, each)
            is_alike = abs(present - value) < 1e-6 if isinstance(value, float) else present == value
            if is_alike and after.get(each) != value:
                self.stored.property_unset(each)
        self.assign({each: value for each, value in after.items() if not self.is_set(each)})
        self.note_parts()

    def note_parts(self) -> None:
        """Record the parts whose defaults the settings now have."""
        self.suited_to = " ".join(getattr(self, each) for each in _PARTS)
