"""The settings that make a cable resist bending."""

from ...settings import Toggle, Use, Whole, distance
from .cable_settings import CableSettings
from .collision import Collision
from .context import EvalContext
from .swing import Swing

# A solid rod's bending length is this times its radius to the power 2/3, in metres, if it is as
# heavy as rubber and has a Young's modulus of 25 MPa.
OF_RUBBER = 8.0
USUAL_SEGMENTS = CableSettings.segments.options["default"]
FINER = 3  # Times as many segments for a stiff cable, which turns that much more than a limp one.


class Stiffness(CableSettings):
    """The bending stiffness, and the finer segments that it needs."""

    bending_length = distance(
        "Stiffness",
        "About how far the cable sticks out before it droops: 1 cm for a thread, 20 cm for a lamp "
        "cord, 1.5 m for a hydraulic hose. 0 is limp",
        precision=3,
        use=Use.KEYWORD | Use.OPERATOR | Use.SHAPE | Use.PRESET | Use.KEPT,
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
        """Return whether the cable resists bending, on this frame or on any other."""
        return self.bending_length != 0 or self.is_animated("bending_length")

    def is_rod(self) -> bool:
        """Whether it is stiff or draped."""
        return self.view(Collision).collides() or self.is_stiff()

    def turns_sharply(self) -> bool:
        """Return whether the cable needs finer segments: it is stiff, draped, or can come loose."""
        return self.is_rod() or self.view(Swing).can_come_loose()

    def stiffen(self) -> None:
        """Give a limp cable a stiffness that suits its radius."""
        if not self.is_stiff():
            metres = EvalContext().metres_per_unit
            self.bending_length = OF_RUBBER * (self.radius * metres) ** (2 / 3) / metres

    def adjust_segments(self) -> None:
        """Raise Segments when a cable starts to turn sharply, and restore it when that ends."""
        if (is_rod := self.turns_sharply()) and not self.limp_segments:
            self.limp_segments = self.segments
            self.segments *= FINER if self.segments <= USUAL_SEGMENTS else 1
        elif self.limp_segments and not is_rod:
            if self.segments == FINER * self.limp_segments:
                self.segments = self.limp_segments
            self.limp_segments = 0
