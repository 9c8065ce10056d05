"""The table of inputs that several groups share. A name means the same in all of them."""

from . import limits

INPUTS: dict[str, tuple[str, dict[str, object]]] = {}
"""The socket type and the socket's options, by the input's name."""


def _define(
    name: str, kind: str, description: str, default: object = None, **options: object
) -> None:
    if default is not None:
        options["default_value"] = default
    INPUTS[name] = kind, {"description": description, **options}


_DISTANCE = {"min_value": 0, "subtype": "DISTANCE"}

_define("Radius", "Float", "Half the thickness", 0.02, **_DISTANCE)
_define("Sides", "Int", "Faces around", 12, min_value=3, max_value=128)
_define("Caps", "Bool", "Close the ends", True)
_define("Material", "Material", "For the cable itself")
_define("Gravity", "Vector", "In world space", (0, 0, -1))
_define("Roll", "Float", "A turn about the centre line", 0, subtype="ANGLE")
_define("Keep Level", "Bool", "Keep steep spans level too, though they flip as they swing", False)
_define("Lies", "Bool", "The line has a floor or obstacles", False)
_define("Clearance", "Float", "How far the line stays from those", 0, **_DISTANCE)
_define("Metres per Unit", "Float", "For UVs and distances", 1, min_value=0)
_define("Joined", "Bool", "Draw spans that run on into each other as one", False)
_define(
    "Across", "Bool", "Space objects along spans that run on into each other as along one", False
)
_define("Runs On", "Bool", "Let U go on from span to span", False)
_define("By Span", "Bool", "The spans have materials of their own", False)
_define("Bundle", "Int", "The number of lines that are solved for each span", 1, min_value=1)
_define("Packed", "Int", "The number of strands that are packed round each", 1, min_value=1)
_define("Phase", "Float", "Added to each span's phase", 0)
_define("Vertex Colour", "Bool", "Also store sway weight, phase and place as a colour", False)
_define(
    "Vertex Limit", "Int", "Past this, draw something plainer", limits.MAX_VERTICES, min_value=0
)

_define("Profile", "Object", "A curve to use in place of a circle")
_define("Profile Rotation", "Vector", "Lays the profile flat", (0, 0, 0), subtype="EULER")
_define("Profile Offset", "Vector", "Then moves it", (0, 0, 0), subtype="TRANSLATION")
_define("Flat", "Bool", "A level strip", True)
_define("Upright", "Bool", "A strip on edge", True)
_define("Strands", "Int", "Strands in the rope", 3, min_value=2, max_value=24)
_define("Lay Length", "Float", "The length of one twist", 0.14, **_DISTANCE)
_define("Rib Pitch", "Float", "From one rib to the next", 0.016, **_DISTANCE)
_define("Steps", "Int", "Pieces in one turn", 12, min_value=4)
_define("Wire Sides", "Int", "Faces around a coil's wire", 9, min_value=3, max_value=128)
_define("Turns", "Int", "Turns in each span", 20, min_value=1)
_define("Coil Radius", "Float", "From the centre line to the wire's centre", 0.08, **_DISTANCE)
_define("Lead", "Float", "The straight length at each end", 0.4, **_DISTANCE)
_define("Pitch", "Float", "From one link or piece to the next", 0.16, **_DISTANCE)
_define("Piece", "Object", "The link, or the mesh to bend")
_define("Piece Rotation", "Vector", "Lays the piece along X", (0, 0, 0), subtype="EULER")
_define("Piece Offset", "Vector", "Then centres it", (0, 0, 0), subtype="TRANSLATION")
_define("Keep Materials", "Bool", "Leave the piece its own materials", False)
_define("Repeat", "Bool", "Repeat the piece, or else stretch one over the span", True)
_define("Depth", "Float", "From the front of an arch to its back", 0.5, **_DISTANCE)
_define("Stones", "Int", "Stones in each arch. 0 makes it one piece", 0, min_value=0)
_define("Joint", "Float", "The gap between stones", 0, **_DISTANCE)
_define("Vault", "Bool", "Keep the depth where the arch thickens", False)
_define("Dome", "Bool", "Turn the arch about its middle", False)
_define("Use Profile", "Bool", "Draw the profile in place of a rectangle", False)
_define("Guide", "Object", "The mesh whose faces make the shell")
_define("Face Material", "Material", "For a shell or a deck")

_define("Hung Kind", "Int", "0 nothing, 1 the built-in part, 2 the object, 3 the collection", 0)
_define("Hung Object", "Object", "What hangs from the cable")
_define("Hung as Object", "Bool", "Instance the object itself, as a light needs", False)
_define("Hung Collection", "Collection", "What is picked from")
_define("Part Material", "Material", "For a built-in part")
_define("Hung Material", "Material", "For built-in hung parts")
_define("Spacing", "Float", "From one hung object to the next", 0.5, **_DISTANCE)
_define("Count", "Int", "Hung objects in each span. 0 goes by the spacing", 0, min_value=0)
_define("Margin", "Float", "Kept free at each end", 0, **_DISTANCE)
_define("Plumb", "Bool", "Hang straight down, or else follow the cable", True)
_define("Hung Scale", "Float", "The size of the hung objects", 1, min_value=0)
_define("By Width", "Bool", "Space the objects by their own widths", False)
_define("Gap", "Float", "Between objects that are spaced by their widths", 0, **_DISTANCE)
_define("Seated", "Bool", "Put both ends of each object's width on the cable", False)
_define("Vary Spacing", "Float", "The share of its room by which an object may shift", 0)
_define("Vary Turn", "Float", "How far an object may turn about its Z", 0, subtype="ANGLE")
_define("Vary Tilt", "Float", "How far an object may lean", 0, subtype="ANGLE")
_define("Vary Size", "Float", "The share by which an object's size may differ", 0)
_define("Bare Patches", "Float", "About the share of the cable that is left bare", 0)
_define("Wall Normal", "Vector", "Of the surface that all anchors are on, or zero", (0, 0, 0))
_define("Wall Point", "Vector", "A place on that surface", (0, 0, 0), subtype="TRANSLATION")
_define("Seed", "Int", "For the pick and the variations", 0)
_define("Outer Radius", "Float", "Of the cable, or of its packed bundle", 0.02, **_DISTANCE)
_define("End Material", "Material", "For built-in end pieces")
_define("Last Material", "Material", "For a built-in piece at the end of a span, if that differs")
_define("End Piece", "Object", "Its X axis points into the span")
_define("End as Object", "Bool", "Instance the object itself, as a light needs", False)
_define("End Back", "Float", "How far the end piece reaches into the span", 0, **_DISTANCE)
_define("End Scale", "Float", "The size of the end pieces", 1, min_value=0)
_define("At Start", "Bool", "A piece at the start of each span", True)
_define("Outer Ends", "Bool", "No piece where spans meet", False)
_define("At End", "Bool", "A piece at the end of each span", True)
_define("First Sleeve", "Vector", "Along the main cable, and as long as its radius", (0, 0, 0))
_define("Last Sleeve", "Vector", "The same at the cable's end", (0, 0, 0))
_define("Clips", "Bool", "A clip at each anchor where spans meet", False)
_define("Clip Piece", "Object", "Stands in for the built-in clip")
_define("Clip as Object", "Bool", "Instance the object itself, as a light needs", False)
_define("Clip Material", "Material", "For built-in clips")

_define("Sway", "Float", "The swing to either side", 0, subtype="ANGLE")
_define("Speed", "Float", "Swings a second", 0.4)
