"""Every name under which Catenary stores something in a .blend file, besides the settings.

These are in users' files: a change raises `VERSION`, and comes with a migration.
"""

VERSION = 2
SETTINGS = "catenary"
PREFIX = "_catenary_"

# Custom properties of a cable object.
LINKS = "_catenary_links"
"""Its drivers, numbered from the second on, tell Blender what the cable depends on."""
SPANS = "_catenary_spans"
"""Fixed spans, in float64."""
SPAN_VALUES = "_catenary_values"
"""A script's shape input for each span."""
LAID = "_catenary_laid"
"""The world points along which it was laid by hand, in float64."""
PINS = "_catenary_pins"
GUIDE_GROUPS = "_catenary_guide_groups"
"""The names of a net's guide's vertex groups, by which a renaming shows."""

# Custom properties of its mesh or curve, where they follow the geometry through undo and copies.
RECORD = "_catenary_record"
READOUTS = "_catenary_readouts"
RESTS = "_catenary_rests"
"""How each strand of a draped cable lay at its last edit, and what that was made from."""
LOOK = "_catenary_look"
GUIDE_PLAN = "_catenary_plan"
NET_EDGES = "_catenary_net_edges"
VARIED_RADIUS = "_catenary_varied_radius"
EXTENT_RATE = "_catenary_extent_rate"
"""The extent of one unit of length. By it an override tells that the library's look has changed."""
LIBRARY_MATERIALS = "_catenary_library_materials"

HOLDER = "catenary_holder"
"""Marks what a simulation has parented to an anchor, so that a dock remains a dock."""
STAND_IN = "catenary_stand_in"
"""Marks what was made in a draped cable's place, such as a bake. It is no obstacle."""

# Custom properties of the shared node groups and materials.
GROUP = "catenary_group"
GROUP_VERSION = "catenary_group_version"
NODE_COUNT = "catenary_node_count"
MATERIAL = "catenary_material"
GIVEN_NAME = "catenary_given_name"

# Attributes that the node groups read from the centre line, where it has them.
RADIUS_SCALE = "catenary_radius_scale"
EXTENT = "catenary_extent"
"""A span's turns of rope, or its length for a repeated mesh, at the last edit.

Vertex counts come from this and not from the present length, so a frame never changes them.
"""
FULL_LENGTH = "catenary_full_length"
"""On a thinned line, the length that the span had before."""
UP = "catenary_up"
"""Up as a swaying span has turned it."""
RUN, RUN_ORDER = "catenary_run", "catenary_run_order"
"""Where spans run on into each other: the number of each one's run, and its place in that."""
OF_LINE = (RADIUS_SCALE, EXTENT, FULL_LENGTH)

# Attributes for shaders.
TENSION, CLEARANCE = "catenary_tension", "catenary_clearance"
SOLVED = (RADIUS_SCALE, TENSION, CLEARANCE, RUN, RUN_ORDER)
"""What a rebuild writes beside the points."""
UV = "UVMap"
DISTANCE = "catenary_distance"
SWAY = "catenary_sway"
PHASE = "catenary_phase"
COLOUR = "catenary_colour"
