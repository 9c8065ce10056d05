"""The settings that make a cable resist bending."""

from ...settings import Toggle, Use, Whole, distance, share
from .cable_settings import CableSettings
from .collision import Collision
from .context import EvalContext
from .swing import Swing

SLIDER_TOP_METRES = 4.0
# A solid rod's bending length is this times its radius to the power 2/3, in metres, if it is as
# heavy as rubber and has a Young's modulus of 25 MPa.
OF_RUBBER = 8.0
# A stiff cable turns through several times the angle that a limp one does.
USUAL_SEGMENTS, FINER = CableSettings.segments.options["default"], 3


def _slider_top() -> float:
    return SLIDER_TOP_METRES / EvalContext().metres_per_unit


class Stiffness(CableSettings):
    bending_length = distance(
        "Stiffness",
        "About how far the cable sticks out before it droops: 1 cm for a thread, 20 cm for a lamp "
        "cord, 1.5 m for a hydraulic hose. 0 is limp",
        precision=3,
        use=Use.KEYWORD | Use.OPERATOR | Use.SHAPE | Use.PRESET | Use.KEPT,
    )
    stiffness_slider = share(
        "Limp to Stiff",
        "The stiffness on a scale that is as fine for a thread as it is for a hose",
        precision=2,
        get=lambda stored: (stored.bending_length / _slider_top()) ** (1 / 3),
        set=lambda stored, value: setattr(stored, "bending_length", _slider_top() * value**3),
        update=None,
        without=Use.KEYED,
    )
    use_normals = Toggle(
        "Follow Surfaces",
        "Leave the surfaces that a stiff cable's ends were put on squarely, and run along those "
        "of the anchors between",
        default=True,
        use=Use.KEYWORD | Use.SHAPE,
    )
    limp_segments = Whole("", "A rod's segments before it was one, or 0", use=Use.HIDDEN)

    def is_stiff(self) -> bool:
        """Whether it is stiff now or on another frame, when its look could not change."""
        return self.bending_length != 0 or self.is_animated("bending_length")

    def is_rod(self) -> bool:
        """Whether it is stiff or draped."""
        return self.view(Collision).collides() or self.is_stiff()

    def turns_sharply(self) -> bool:
        """Whether it is a rod, or may whip about once it is let go."""
        return self.is_rod() or self.view(Swing).may_part()

    def stiffen(self) -> None:
        """Give a limp cable a stiffness that suits its radius."""
        if not self.is_stiff():
            metres = EvalContext().metres_per_unit
            self.bending_length = OF_RUBBER * (self.radius * metres) ** (2 / 3) / metres

    def suit_segments(self) -> None:
        """Give a cable that turns sharply more segments if it has few, and take them back."""
        if (is_rod := self.turns_sharply()) and not self.limp_segments:
            self.limp_segments = self.segments
            self.segments *= FINER if self.segments <= USUAL_SEGMENTS else 1
        elif self.limp_segments and not is_rod:
            if self.segments == FINER * self.limp_segments:
                self.segments = self.limp_segments
            self.limp_segments = 0
