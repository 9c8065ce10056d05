"""The settings that make a cable rest on things."""

from bpy.types import Collection

from ...saved_format import LAID, RESTS
from ...settings import Choice, Pick, Toggle, Use, Whole
from .cable_settings import CableSettings
from .cables import data_of


class Collision(CableSettings):
    collide = Choice(
        "Collide",
        "What the cable rests on, besides the cables that collide and were there before it",
        {
            "NONE": ("None", "Pass through everything"),
            "SCENE": ("Scene", "Rest on the scene's visible meshes"),
            "COLLECTION": ("Collection", "Rest on the meshes of one collection, hidden ones too"),
        },
        use=Use.KEYWORD | Use.SHAPE,
        effect="collision",
    )
    collide_collection = Pick(
        "Obstacles",
        "The objects that the cable rests on",
        Collection,
        use=Use.KEYWORD | Use.SHAPE,
        implies={"collide": "COLLECTION"},
    )
    settle = Toggle(
        "Settle",
        "Let a cable that is laid by hand come to rest. Turn off to keep it exactly on its path",
        default=True,
        use=Use.KEYWORD,
    )
    pile_order = Whole("", "A cable lies on those with a lower number", use=Use.HIDDEN)

    def collides(self) -> bool:
        """Whether Collide is on."""
        return self.collide != "NONE"

    def has_stroke(self) -> bool:
        """Whether it holds a line of its own that it was laid along."""
        return LAID in self.cable

    def changed(self, name: str) -> None:
        super().changed(name)
        if name == "settle" or (name == "collide" and not self.collides()):
            data_of(self.cable).pop(RESTS, None)
