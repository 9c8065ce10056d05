"""The settings that make a cable rest on things."""

from bpy.types import Collection

from ...saved_format import LAID, RESTS
from ...settings import Choice, Number, Pick, Picks, Toggle, Use, Whole
from .cable_settings import CableSettings
from .cables import data_of


class Collision(CableSettings):
    """What a cable collides with, and its friction."""

    collide = Choice(
        "Collide",
        "What the cable rests on, besides the other cables that collide",
        {
            "NONE": ("None", "Pass through everything"),
            "SCENE": ("Scene", "Rest on the scene's meshes, hidden ones too"),
            "COLLECTION": ("Collection", "Rest on the meshes of one collection, disabled ones too"),
        },
        use=Use.KEYWORD | Use.SHAPE,
    )
    collide_collection = Pick(
        "Obstacles",
        "The objects that the cable rests on",
        Collection,
        use=Use.KEYWORD | Use.SHAPE,
        implies={"collide": "COLLECTION"},
    )
    pass_through = Picks(
        "Passes Through",
        "Objects that are no obstacles to this cable, such as the surface of water",
        use=Use.KEYWORD | Use.SHAPE,
    )
    friction = Number(
        "Friction",
        "How well the cable holds on to what it touches. With 0.6 it stays on a slope of 31°",
        default=0.6,
        min=0,
        max=10,
        soft_max=2,
        use=Use.KEYWORD | Use.SHAPE,
    )
    settle = Toggle(
        "Settle",
        "Let a cable that is laid by hand come to rest. Turn off to keep it exactly on its path",
        default=True,
        use=Use.KEYWORD,
    )
    pile_order = Whole("", "A cable is dropped on those with a lower number", use=Use.HIDDEN)

    def collides(self) -> bool:
        """Whether Collide is on."""
        return self.collide != "NONE"

    def scope(self) -> Collection | None:
        """Return the collection that it collides with, or None for the scene."""
        return self.collide_collection if self.collide == "COLLECTION" else None

    def has_stroke(self) -> bool:
        """Return whether the cable stores a hand-drawn path that it was laid along."""
        return LAID in self.cable

    def changed(self, name: str) -> None:
        super().changed(name)
        if name == "settle":
            data_of(self.cable).pop(RESTS, None)
