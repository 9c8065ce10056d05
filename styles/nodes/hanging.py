"""The Catenary group: hangs a curve on each edge of a mesh, and on each segment of a curve."""

from ...saved_format import SEARCH
from .. import marks, spans
from ..builder import Builder
from ..groups import Recipe
from ..values import Value
from . import formulas
from .formulas import Chord

PREFIX = "Nodes"
MODES = "Factor", "Length", "Sag"
# The range of ln(z) that is searched for a sag, and how often it is halved.
LEAST_LOG, LOG_RANGE, HALVINGS = -14, 17.2, 24
_DISTANCE = {"min_value": 0, "subtype": "DISTANCE"}


def _build(nodes: Builder) -> Value:
    nodes.step("The slack of each edge or segment")
    mode = nodes.menu("Mode", MODES, "Which input decides how slack the curves are")
    value = nodes.pick("FLOAT", mode, _slack_inputs(nodes)).at_least(0)
    segments = nodes.input(
        "Segments",
        "Int",
        description="The straight pieces in each curve",
        default_value=32,
        min_value=1,
        max_value=100_000,
    ).at_least(1)
    lines = _lines(nodes, value)

    nodes.step("Chords in the world's axes, so that the object's turn and scale play no part")
    matrix = nodes.node("GeometryNodeObjectInfo", {0: nodes.geo("SelfObject")})["Transform"]
    start = spans.end_point(nodes, 0)
    way = transformed(nodes, spans.end_point(nodes, -1) - start, matrix)
    up, value = (nodes.input("Gravity") * -1).unit(), nodes.attribute(SEARCH)
    span = nodes.capture(lines, "CURVE", Start=start, Way=way, Up=up, Given=value, Count=segments)
    way, up, value = span["Way"], span["Up"], span["Given"]
    level = way.square_to(up)
    chord = Chord(way.length(), level.length(), way.dot(up))

    nodes.step("From a length. A plumb span's sag is the depth of its fold")
    slack = nodes.pick("FLOAT", mode, (value * chord.length, value - chord.length, 2 * value))
    slack = slack.at_least(0)
    length, z = chord.length + slack, formulas.z_for_slack(nodes, chord, slack)

    nodes.step("From a sag, by halving")
    searched, found = _search(nodes, span[0], chord, value)
    is_sag = mode > MODES.index("Length")
    lines = nodes.switch("GEOMETRY", is_sag, span[0], searched)
    is_found = is_sag * (chord.run > formulas.LEAST_RUN * chord.length)
    length = nodes.switch("FLOAT", is_found, length, formulas.length_of(nodes, chord, found))
    shape = formulas.shape_of(chord, length, nodes.switch("FLOAT", is_found, z, found))
    solved = nodes.capture(
        lines,
        "CURVE",
        Parameter=shape.parameter,
        First=shape.first,
        Length=length,
        Level=level * (1 / chord.run.at_least(formulas.LEAST_RUN * length)),
    )

    nodes.step("Points, closer together in a tight bend")
    shape, segments = formulas.Shape(solved["Parameter"], solved["First"]), span["Count"]
    lines = marks.without(nodes, solved[0], SEARCH)
    curves = nodes.geo("ResampleCurve", {0: lines, "Count": segments + 1})
    index = nodes.node("GeometryNodeSplineParameter")["Index"]
    arc = formulas.place(nodes, shape, index, segments.apply("ROUND"))

    nodes.step("On the curve")
    along, height = formulas.offsets(nodes, shape, arc)
    offset = (solved["Level"] * along + up * height) * solved["Length"]
    inverse = nodes.node("FunctionNodeInvertMatrix", {0: matrix})[0]
    inputs = {
        "Selection": 1 - nodes.geo("CurveEndpointSelection"),
        "Position": span["Start"] + transformed(nodes, offset, inverse),
    }
    return nodes.geo("SetPosition", {0: curves, **inputs})


def _slack_inputs(nodes: Builder) -> list[Value]:
    factor = "How much longer than the straight distance a curve is. 0.1 is 10% longer"
    length = "A curve's length in the world. One that is too short is straight"
    sag = "How far a curve drops below the straight line, in the world"
    return [
        nodes.input("Factor", "Float", description=factor, default_value=0.05, min_value=0),
        nodes.input("Length", "Float", description=length, default_value=10, **_DISTANCE),
        nodes.input("Sag", "Float", description=sag, default_value=1, **_DISTANCE),
    ]


def _lines(nodes: Builder, value: Value) -> Value:
    """Return a curve of two points for each span, with its value in `SEARCH`."""
    parts = nodes.node("GeometryNodeSeparateComponents", {0: nodes.geometry})
    curves = nodes.store(parts["Curve"], SEARCH, value)
    curves = nodes.geo("CurveSplineType", {0: curves}, spline_type="POLY")
    of_curves = nodes.geo("CurveToMesh", {0: curves})
    meshes = (parts["Mesh"], value), (of_curves, nodes.attribute(SEARCH))
    lines = []
    for mesh, own in meshes:
        edges = nodes.store(mesh, SEARCH, own, domain="EDGE")
        edges = nodes.geo("DuplicateElements", {0: edges}, domain="EDGE")
        lines.append(nodes.geo("MeshToCurve", {0: edges}))
    return nodes.join(*lines)


def _search(nodes: Builder, lines: Value, chord: Chord, sag: Value) -> tuple[Value, Value]:
    """Return the lines, and the z that gives each its sag. `SEARCH` has ln(z) and the last step."""
    state = nodes.geo("InputNamedAttribute", {"Name": SEARCH}, data_type="FLOAT_VECTOR")
    low, step, _ = state.parts()

    def halve(lines: Value) -> Value:
        is_short = formulas.sag_of(chord, (low + step / 2).apply("EXPONENT")) < sag
        halved = nodes.vector(low + is_short * step / 2, step / 2)
        return nodes.store(lines, SEARCH, halved, "FLOAT_VECTOR", "CURVE")

    lines = nodes.store(lines, SEARCH, (LEAST_LOG, LOG_RANGE, 0), "FLOAT_VECTOR", "CURVE")
    return nodes.repeat(lines, HALVINGS, halve), low.apply("EXPONENT")


def transformed(nodes: Builder, direction: Value, matrix: Value) -> Value:
    """Return a direction as a matrix turns and scales it."""
    return nodes.node("FunctionNodeTransformDirection", {0: direction, 1: matrix})[0]


RECIPE = Recipe(
    f"{PREFIX} Hanging",
    1,
    _build,
    title="Catenary",
    description="Hang a curve on each edge of a mesh, and on each segment of a curve",
)
