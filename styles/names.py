"""Attribute names and limits that the groups share with the rest. The names are in users' files."""

# Read from the centre line, where it has them.
RADIUS_SCALE = "catenary_radius_scale"
EXTENT = "catenary_extent"
"""A span's turns of rope, or its length for a repeated mesh, at the last edit.

Vertex counts come from this and not from the present length, so a frame never changes them.
"""
FULL_LENGTH = "catenary_full_length"
"""On a thinned line, the length that the span had before."""
OF_LINE = (RADIUS_SCALE, EXTENT, FULL_LENGTH)
TENSION, CLEARANCE = "catenary_tension", "catenary_clearance"
SOLVED = (RADIUS_SCALE, TENSION, CLEARANCE)
"""What a rebuild writes beside the points."""
UP = "catenary_up"
"""Up as a swaying span has turned it."""

# Written for shaders.
UV = "UVMap"
DISTANCE = "catenary_distance"
SWAY = "catenary_sway"
PHASE = "catenary_phase"
COLOUR = "catenary_colour"

# Past these a group draws something plainer, since an animation can get there unannounced.
MAX_INSTANCES = 1_000_000
MAX_VERTICES = 50_000_000
# The share of a step by which a length may be off and still count as a whole number of steps.
SLIP = 0.01
