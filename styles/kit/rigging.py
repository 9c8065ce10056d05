"""End pieces for hoses, chains and ropes, measured in radii of the cable or of a chain's wire."""

import math
from collections.abc import Sequence

from .. import materials
from ..builder import Builder
from ..groups import Recipe
from ..materials import Finish
from ..rope import LAY
from ..values import Operand, Value
from . import loft
from .loft import Grid, Shell, bent, boxed, lathed
from .part import Length, Part

PLIES = 3
PLY_RADIUS = 0.51  # With its offset, this gives the outline of the Rope style.
PLY_OFFSET = 0.49  # From the rope's middle to a ply's.
X_TO_Z = (0, -math.pi / 2, 0)
Z_TO_Y = (-math.pi / 2, 0, 0)


def _part(
    name: str, finish: Finish, shells: Sequence[Shell], hides: float, back: float, fits_wire: bool
) -> Part:
    """Return an end piece that is lofted from shells, and scaled by the input "Radius"."""
    return Part(
        Recipe(name, 1, lambda n: loft.joined(n, shells, n.input("Radius")), is_modifier=False),
        finish,
        lambda sides: sum(shell.triangles(sides) for shell in shells),
        starts_with={"end_sides": "OUTER"},
        back=Length(back),
        hides=Length(hides),
        fits_wire=fits_wire,
    )


def _arc(x: float, radius: float, degrees: range, *size: float) -> list[tuple[float, ...]]:
    """Return rows on a circle about a place on X. Angles run from X towards Z."""
    angles = map(math.radians, degrees)
    return [(x + radius * math.cos(a), radius * math.sin(a), *size) for a in angles]


# A threaded nipple with its bore, a hexagon for the spanner, and a ferrule crimped on the hose.
_NIPPLE = (
    *((0, 1.15), (-1.15, 1.2), (-1.15, 1.45)),
    *((-1.05 + 0.1 * step, 1.55 if step % 2 else 1.72) for step in range(10)),
    *((0, 1.55), (0, 2.1), (0.14, 2.1)),
)
_HEXAGON = ((0.14, 2.1), (0.24, 2.35), (0.8, 2.35), (0.9, 2.1))
_FERRULE = (
    *((0.9, 1.6), (1.1, 1.6), (1.1, 2.05), (1.22, 2.3)),
    *(
        (1.6 + 0.55 * crimp + along, across)
        for crimp in range(3)
        for along, across in ((0, 2.3), (0.1, 2.14), (0.2, 2.3))
    ),
    *((3.3, 2.3), (3.4, 2.12)),
)
COUPLING = _part(
    "Hose Coupling",
    materials.BRASS,
    (lathed(_NIPPLE), lathed(_HEXAGON, corners=lambda _: 6), lathed(_FERRULE)),
    hides=3,
    back=3.4,
    fits_wire=False,
)._replace(is_connector=True)

# A sling hook with an eye and a safety latch. It is deepest in the saddle, which takes the load.
_HOOK = (
    *((16.6, 0, 2.2, 3.6), (13.8, 1, 2.8, 3.7), (9.6, 3.7, 3, 4.1), (4.6, 5.5, 3.2, 4.5)),
    *((-0.6, 4.1, 3.3, 4.6), (-2.3, 0, 3.3, 4.6), (-0.5, -3.9, 3.1, 4.1), (3.6, -5.1, 2.7, 3.3)),
    *((7.2, -5.2, 2.1, 2.3), (9.4, -5.9, 1.3, 1.3), (9.8, -6.1, 0.5, 0.5)),
)
_HOOK_EYE = _arc(19.6, 3.3, range(-180, 181, 45), 2.3, 2.3)
_HOOK_LATCH = ((7.4, -4.1, 1.7, 0.4, 0), (13, -0.9, 3, 0.9, 0), (14.6, 0.4, 3.2, 1.8, 0))
HOOK = _part(
    "Hook",
    materials.STEEL,
    (bent(_HOOK), bent(_HOOK_EYE), boxed(_HOOK_LATCH, corners=lambda _: 4)),
    hides=21.75,
    back=24.05,
    fits_wire=True,
)._replace(has_ring=True)

# A bow shackle, whose screw pin bears on the anchor. The pin and the eyes are drawn along X.
_BOW_LEG = ((0, 3.3, 2.9, 2.3), (2.2, 3.35, 2.5, 2.35), (4.4, 3.85, 2.4, 2.4))
_BOW = (
    *_BOW_LEG,
    *_arc(7, 4.4, range(90, -91, -30), 2.4, 2.4),
    *((x, -z, *size) for x, z, *size in reversed(_BOW_LEG)),
)
_SHACKLE_EYE = ((-1.25, 4.9), (-0.85, 5.8), (0.85, 5.8), (1.25, 4.9))
_PIN = ((-5.2, 2.3), (-4.9, 2.8), (4.55, 2.8), (4.55, 4), (5.2, 4), (5.5, 3))
_PIN_HEAD = (
    *((5.4, 1.4, 1.3, 2.4, 0.5), (6.5, 1.4, 1.2, 3.5, 0.5), (7.5, 1.4, 1.2, 3.5, 0.5)),
    *((8.2, 1.4, 1.2, 2.7, 0.5), (8.6, 1.4, 1, 1.3, 0.4)),
)
SHACKLE = _part(
    "Shackle",
    materials.STEEL,
    (
        bent(_BOW),
        lathed(_SHACKLE_EYE, 1.4, pitch=(6.6, 0, 0), copies=lambda _: 2, turn=X_TO_Z),
        lathed(_PIN, 1.4, turn=X_TO_Z),
        boxed(_PIN_HEAD, turn=X_TO_Z),
    ),
    hides=10.2,
    back=12.6,
    fits_wire=True,
)._replace(has_ring=True)


def _round(radius: Value) -> Value:
    """Return the size of a circular row."""
    return radius * (1, 1, 1)


def _about_x(nodes: Builder, x: Operand, offset: Operand, angle: Value) -> Value:
    """Return the point at X that is `offset` from the X axis, at an angle about it."""
    return nodes.vector(x, offset).rotated((1, 0, 0), angle)


def _whipping(start: float, end: float, first: float, last: float) -> Shell:
    """Return turns of twine between two places on X, with a radius at each."""

    def shape(nodes: Builder, grid: Grid) -> tuple[Value, Value]:
        is_crest = grid.row.apply("MODULO", 3) > 0.5
        radius = first + (last - first) * grid.share + is_crest * 0.09
        return nodes.vector(start + (end - start) * grid.share, 0), _round(radius)

    # One plain band at the least detail, and else nine turns of three rows.
    return Shell(shape, lambda d: 4 + 24 * (d > 1), corners=lambda d: 4 * d + 2, is_wire=True)


# The middle of the rope, from the throat round the anchor and back: X and Z.
_EYE_LEG = ((17, 0.15), (14, 0.95), (9.5, 2.8))
_EYE_PATH = (*_EYE_LEG, *_arc(3.1, 4.1, range(80, 281, 40)), *((x, -z) for x, z in _EYE_LEG[::-1]))
SPLICE_START = 14.0  # Along X: where the tail is first tucked in.
SPLICE_END = 23.0  # Where the whipping covers its end.
TUCKS = 0.95  # The turns that each ply makes in the splice.


def _eye(nodes: Builder, grid: Grid) -> tuple[Value, Operand]:
    """Return the rows of the plies that go round the eye, in a right-hand lay."""
    places = nodes.pick("VECTOR", nodes.geo("InputIndex"), [(x, 0, z) for x, z in _EYE_PATH])
    path = nodes.geo("Points", {"Count": len(_EYE_PATH), "Position": places})
    path = nodes.geo("PointsToCurves", {0: path})
    path = nodes.geo("CurveSplineType", {0: path}, spline_type="CATMULL_ROM")
    at = nodes.node("GeometryNodeSampleCurve", {0: path, "Factor": grid.share})
    turns = grid.share * nodes.geo("CurveLength", {0: path}) / LAY + grid.copy / PLIES
    offset = nodes.vector(0, PLY_OFFSET).rotated(at["Tangent"], turns * math.tau)
    return at["Position"] + offset, (PLY_RADIUS,) * 3


def _splice(nodes: Builder, grid: Grid) -> tuple[Value, Value]:
    """Return the rows of the tail's plies, woven over and under against the lay, in a taper."""
    hand, twist = 1 - 2 * grid.copy.apply("MODULO", 2), grid.share * (TUCKS * math.tau)
    swell = (grid.share * 6 + 0.4).at_most(1.1 - 0.42 * grid.share)
    offset = swell * (0.8 + 0.24 * hand * (twist * PLIES).apply("COSINE"))
    angle = hand * twist + grid.copy * (math.tau / PLIES)
    x = SPLICE_START + (SPLICE_END - SPLICE_START) * grid.share
    return _about_x(nodes, x, offset, angle), _round(PLY_RADIUS * (1.08 - 0.25 * grid.share))


def _plies(shape: loft.RowFunction, rows: loft.Count, count: int) -> Shell:
    """Return a shell of `count` plies, turned so that the eye lies level and drops over a post."""
    return Shell(
        shape,
        rows,
        "Material",
        copies=lambda _: count,
        corners=lambda detail: 2 * detail + 2,
        is_wire=True,
        turn=Z_TO_Y,
    )


EYE = _part(
    "Eye Splice",
    materials.TWINE,
    (
        _plies(_eye, lambda detail: 16 * detail + 9, PLIES),
        _plies(_splice, lambda detail: 6 * detail + 1, 2 * PLIES),
        _whipping(SPLICE_END - 1, SPLICE_END + 3, 1.25, 1.02),
    ),
    hides=SPLICE_END + 1,
    back=SPLICE_END + 3,
    fits_wire=False,
)

FRAY = 7.0  # The length that has come unlaid.
YARN_RADIUS = 0.2  # At the least detail. With more yarns, each is thinner.
YARN_TURN = 0.8  # In radians. Those of one ply are the golden angle apart, and so spread evenly.


def _yarns(nodes: Builder, grid: Grid) -> tuple[Value, Value]:
    """Return the rows of frayed yarns, which open out from the whipping and stray at their tips."""
    chance, tip = nodes.random(grid.copy, 1), 1 - grid.share
    loose = tip * (0.85 + 0.15 * chance.dot((1, 0, 0)))
    angle = (loose * (loose * 0.4 - 1) * FRAY / LAY + grid.copy / PLIES) * math.tau
    ply = _about_x(nodes, FRAY * (1 - loose), PLY_OFFSET + 0.9 * loose * loose, angle)
    in_ply = _about_x(nodes, 0, 0.38 + 0.15 * loose, grid.copy * YARN_TURN + loose * 4)
    stray = chance * (0, 0.8, 0.8) * loose.apply("POWER", 4)
    radius = YARN_RADIUS / grid.detail.apply("SQRT") * (1 - 0.7 * tip.apply("POWER", 4))
    return ply + in_ply + stray, _round(radius)


FRAYED = _part(
    "Frayed End",
    materials.TWINE,
    (
        Shell(
            _yarns,
            rows=lambda detail: 2 * detail + 1,
            material="Material",
            copies=lambda detail: 18 * detail,
            corners=lambda _: 4,
            is_wire=True,
            girth=0.03,
        ),
        _whipping(FRAY - 0.3, FRAY + 2.2, 1.02, 1.02),
    ),
    hides=FRAY + 0.5,
    back=FRAY + 2.2,
    fits_wire=False,
)
