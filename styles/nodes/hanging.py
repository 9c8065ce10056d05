"""The Catenary group: hangs a curve on each edge of a mesh, and on each segment of a curve."""

from ...saved_format import KEPT, SEARCH
from .. import marks, spans
from ..builder import Builder
from ..groups import Recipe
from ..values import Value
from . import formulas
from .formulas import Chord

PREFIX = "Nodes"
MODES = "Factor", "Length", "Sag"
LEAST_LOG = -14  # The lower end of the bisection for a sag, in ln(z).
LOG_RANGE = 17.2  # The width of that bracket.
HALVINGS = 24  # Bisection steps: one for each bit of a float32.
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
    given, rest = with_instances(nodes)
    lines = _lines(nodes, given, value, segments)

    nodes.step("Chords in the world's axes, so that the object's turn and scale play no part")
    matrix = nodes.node("GeometryNodeObjectInfo", {0: nodes.geo("SelfObject")})["Transform"]
    start = spans.end_point(nodes, 0)
    way = transformed(nodes, spans.end_point(nodes, -1) - start, matrix)
    up, (value, segments, _) = (
        (nodes.input("Gravity") * -1).unit(),
        nodes.vector_attribute(SEARCH).xyz(),
    )
    span = nodes.capture(lines, "CURVE", Start=start, Way=way, Up=up, Given=value, Count=segments)
    way, up, value = span["Way"], span["Up"], span["Given"]
    level = way.perpendicular_to(up)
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
    shape, segments = formulas.UnitCatenary(solved["Parameter"], solved["First"]), span["Count"]
    lines = marks.remove_attribute(nodes, solved[0], SEARCH)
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
    curves = nodes.geo("SetPosition", {0: curves, **inputs})

    nodes.step("Edges have no radius or tilt, so those of curves were kept apart")
    radius, tilt, was_curve = nodes.vector_attribute(KEPT).xyz()
    radius = nodes.switch("FLOAT", was_curve, nodes.attribute_or("radius", 1.0), radius)
    restored = nodes.geo("SetCurveRadius", {0: curves, "Radius": radius})
    restored = nodes.geo("SetCurveTilt", {0: restored, "Selection": was_curve, "Tilt": tilt})
    curves = nodes.switch("GEOMETRY", nodes.count(given, "CURVE"), curves, restored)
    return nodes.join(marks.remove_attribute(nodes, curves, KEPT), rest)


def with_instances(nodes: Builder) -> tuple[Value, Value]:
    """Return the group's mesh and curves with the lines of its instances, and all the rest."""
    nodes.step("Instances of curves and of loose edges count as those. Others pass through")
    parts = nodes.node("GeometryNodeSeparateComponents", {0: nodes.geometry})
    real = nodes.geo("RealizeInstances", {0: parts["Instances"]})
    real = nodes.node("GeometryNodeSeparateComponents", {0: real})
    inputs = {0: real["Mesh"], "Selection": nodes.geo("InputMeshEdgeNeighbors") < 0.5}
    loose = nodes.node("GeometryNodeSeparateGeometry", {**inputs}, domain="EDGE")
    lines = nodes.join(real["Curve"], loose["Selection"])
    has_lines = nodes.count(lines, "CURVE") + nodes.count(lines, "MESH", "Edge")
    others = nodes.join(loose["Inverted"], real["Point Cloud"])
    rest = nodes.switch("GEOMETRY", has_lines, parts["Instances"], others)
    given = nodes.join(lines, parts["Curve"], parts["Mesh"])
    return given, nodes.join(rest, parts["Point Cloud"], parts["Volume"])


def _slack_inputs(nodes: Builder) -> list[Value]:
    """Add an input for each of `MODES`, and return them in that order."""
    factor = "How much longer than the straight distance a curve is. 0.1 is 10% longer"
    length = "A curve's length in the world. One that is too short is straight"
    sag = "How far a curve drops below the straight line, in the world"
    return [
        nodes.input("Factor", "Float", description=factor, default_value=0.05, min_value=0),
        nodes.input("Length", "Float", description=length, default_value=10, **_DISTANCE),
        nodes.input("Sag", "Float", description=sag, default_value=1, **_DISTANCE),
    ]


def _lines(nodes: Builder, given: Value, value: Value, segments: Value) -> Value:
    """Return a curve of two points for each span, with its value and its segments in `SEARCH`."""
    nodes.step("A curve for each edge")
    parts, value = (
        nodes.node("GeometryNodeSeparateComponents", {0: given}),
        nodes.vector(value, segments),
    )
    own = nodes.vector(nodes.attribute_or("radius", 1.0), nodes.geo("InputCurveTilt"), 1)
    curves = nodes.store(parts["Curve"], SEARCH, value, "FLOAT_VECTOR")
    curves = nodes.store(curves, KEPT, own, "FLOAT_VECTOR")
    curves = nodes.geo("CurveSplineType", {0: curves}, spline_type="POLY")
    of_curves = nodes.geo("CurveToMesh", {0: curves})
    lines = []
    for mesh, own in ((parts["Mesh"], value), (of_curves, nodes.vector_attribute(SEARCH))):
        edges = nodes.store(mesh, SEARCH, own, "FLOAT_VECTOR", "EDGE")
        edges = nodes.geo("DuplicateElements", {0: edges}, domain="EDGE")
        lines.append(nodes.geo("MeshToCurve", {0: edges}))
    return nodes.join(*lines)


def _search(nodes: Builder, lines: Value, chord: Chord, sag: Value) -> tuple[Value, Value]:
    """Bisect for the z that gives each line its sag. Return the lines, and z as a field.

    The attribute `SEARCH` holds the bracket: its lower end in ln(z), and its width.
    """
    low, step, _ = nodes.vector_attribute(SEARCH).xyz()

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
    2,
    _build,
    title="Catenary",
    description="Hang a curve on each edge of a mesh, and on each segment of a curve",
)
