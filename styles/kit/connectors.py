"""RJ45, USB-C and audio plugs at their real size, in millimetres from the face of the port."""

from collections.abc import Sequence

from .. import materials
from ..builder import Builder
from ..groups import Recipe
from ..materials import Finish
from ..values import Value
from . import loft
from .loft import Grid, Shell, boxed, lathed
from .part import Length, Part

MILLIMETRE = 0.001  # In metres.
LIP = 1.12  # A strain relief's radius at its end, in radii of the cable.
RIB = (0, 0.62, 0.66, 0.96)  # The rows of a rib and its groove, as shares of their pitch.
GROOVE = 0.55  # A groove's depth, as a share of the relief's wall.


def _connector(
    name: str, finish: Finish, shells: Sequence[Shell], neck: tuple[float, float], relief: float
) -> Part:
    """Return a plug made of shells, and a ribbed strain relief that narrows to the cable.

    The relief starts at the `neck` (X, diameter), and is `relief` cable radii long. On a cable that
    is too thick for the neck, the whole plug grows.
    """
    start, thickest = neck[0], neck[1] / 2 / LIP

    def unit(nodes: Builder) -> Value:
        real = MILLIMETRE / nodes.input("Metres per Unit")
        return real.at_least(nodes.input("Radius") / thickest)

    def ribs(nodes: Builder, grid: Grid) -> tuple[Value, Value]:
        size, phase = unit(nodes), grid.row.apply("MODULO", len(RIB))
        radius = nodes.input("Radius") / size
        back = start * MILLIMETRE / nodes.input("Metres per Unit") / size + relief * radius
        pitches = (grid.row / len(RIB)).apply("FLOOR") + nodes.pick("FLOAT", phase, RIB)
        share = pitches / (grid.detail - 1 + RIB[1])
        wall = (neck[1] / 2 - radius * LIP) * (1 - share) + radius * (LIP - 1)
        half = radius + wall * (1 - (phase > 1.5) * GROOVE)
        return nodes.vector(start + (back - start) * share, 0), half * (1, 1, 1)

    whole = *shells, Shell(ribs, lambda detail: len(RIB) * detail - 2, "Material")
    return Part(
        Recipe(name, 1, lambda nodes: loft.joined(nodes, whole, unit(nodes)), is_modifier=False),
        finish,
        lambda sides: sum(shell.triangles(sides) for shell in whole),
        starts_with={"end_sides": "OUTER"},
        back=Length(relief, start * MILLIMETRE),
        hides=Length(0, start * MILLIMETRE),
        fits_wire=True,
        is_connector=True,
    )


def _square(_: object) -> int:
    """Return 4 corners for a shell, whatever the detail."""
    return 4


# IEC 60603-7. The latch is on top, and the contacts are beneath the nose.
_PITCH = (0, 1.02, 0)
_RJ45_BODY = (
    *((-14, -0.6, 11.2, 6.2, 0.3), (-13.6, -0.7, 11.68, 6.6, 0.3), (0.6, -0.7, 11.68, 6.6, 0.3)),
    *((1.2, 0, 11.68, 8, 0.3), (7.5, 0, 11.68, 8, 0.3)),
)
_RJ45_LATCH = (
    *((-13.6, 2.9, 6.1, 0.8, 0), (-12, 3.3, 6.1, 1.3, 0), (-11, 3.7, 6.1, 0.8, 0)),
    *((-6.4, 4.6, 6.1, 0.9, 0), (-6.2, 4.6, 3.25, 0.9, 0), (4.5, 6.7, 3.25, 0.8, 0)),
)
_RJ45_CONTACT = ((-14.03, -2.4, 0.5, 2.7, 0), (-13.6, -2.53, 0.5, 3, 0), (-10.6, -2.53, 0.5, 3, 0))
_RJ45_CORE = ((-13, 0.8), (0, 0.8))
_RJ45_JACKET = ((-1, -0.4, 8.8, 3.6, 1.7), (6.2, 0, 6.4, 5.4, 2.6))
_RJ45_BOOT = (
    *((6, 0, 12.6, 9, 1), (6.5, 0, 13.4, 9.8, 1.4), (7.2, 0, 13.4, 9.8, 1.4)),
    *((14.5, 0, 13.4, 9.8, 1.6), (16.5, 0, 12.6, 9.7, 2.6), (20, 0, 9.6, 9.4, 4.6)),
)
_RJ45_GUARD = (
    *((2.4, 7.7, 5, 0.7, 0.3), (6, 8.1, 5.4, 1.1, 0.5), (9, 7.6, 5.6, 1.3, 0.6)),
    *((11.5, 6.2, 5.8, 1.8, 0.6), (14, 4.1, 6, 1.6, 0.6)),
)
RJ45 = _connector(
    "RJ45",
    materials.BRASS,
    (
        boxed(_RJ45_BODY, material=materials.CLEAR, corners=_square),
        boxed(_RJ45_LATCH, material=materials.CLEAR, corners=_square),
        boxed(_RJ45_CONTACT, _PITCH, copies=lambda _: 8, corners=_square),
        lathed(_RJ45_CORE, -0.6, pitch=_PITCH, copies=lambda d: 8 * (d > 1), material="Material"),
        boxed(_RJ45_JACKET, material="Material"),
        boxed(_RJ45_BOOT, material="Material"),
        boxed(_RJ45_GUARD, material="Material", steps=lambda d: 1 + (d > 2)),
    ),
    neck=(20, 8.8),
    relief=5.5,
)

# The USB Type-C specification, which allows a grip of 12.35 by 6.5 at the most.
_USB_SHELL = (
    *((-1, 0, 7.4, 1.6, 0.8), (-6.65, 0, 7.5, 1.7, 0.85), (-6.65, 0, 7.85, 2, 1)),
    *((-6.3, 0, 8.25, 2.4, 1.2), (0, 0, 8.25, 2.4, 1.2)),
)
_USB_GRIP = (
    *((0, 0, 11, 5.4, 2.6), (0.45, 0, 11.8, 6.2, 3), (16.2, 0, 11.8, 6.2, 3)),
    (17, 0, 10.4, 5.6, 2.7),
)
USB_C = _connector(
    "USB-C",
    materials.STEEL,
    (boxed(_USB_SHELL), boxed(_USB_GRIP, material="Material")),
    neck=(17, 5.4),
    relief=7.5,
)

# IEC 60603-11, with a tip, a ring and a sleeve.
_JACK_PIN = (
    *((-14, 1.2), (-12.8, 3), (-12.3, 3), (-10.9, 2.4), (-10.2, 3.5), (0, 3.5)),
    *((0, 5.4), (1, 5.4)),
)
_JACK_INSULATORS = ((-9.5, 3.53), (-8.6, 3.53)), ((-6.2, 3.53), (-5.3, 3.53))
_JACK_GRIP = ((1, 6.2), (1.45, 7), (12, 7), (15, 6.2))
JACK = _connector(
    "Audio Jack",
    materials.BRASS,
    (
        lathed(_JACK_PIN),
        *(lathed(each, material="Material") for each in (*_JACK_INSULATORS, _JACK_GRIP)),
    ),
    neck=(15, 5.4),
    relief=7,
)
