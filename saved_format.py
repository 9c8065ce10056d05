"""Every name under which Catenary stores something in a .blend file, besides the settings.

These are in users' files: a change raises `VERSION`, and comes with a migration.
"""

VERSION = 9
STANDING_MODELS = 3
"""The first version in which a picked model counts as it stands in the scene."""
POINTED_AT = 4
"""The first version in which a cable points at its bake or its standalone copy."""
REAL_BY_DEFAULT = 4
"""The first version in which a cable's instances are made real."""
SETTINGS = "catenary"
PREFIX = "_catenary_"
RETIRED_IN_PRESETS = ("settings.always_uvs ",)
"""The starts of the lines in users' saved presets that set a removed setting."""

# Custom properties of a cable object.
LINKS = "_catenary_links"
"""Carries the driver that tells Blender what the cable depends on. More have a number added."""
SPANS = "_catenary_spans"
"""Fixed spans, in float64."""
SPAN_VALUES = "_catenary_values"
"""A script's shape input for each span."""
SPAN_SLOTS = "_catenary_slots"
"""A script's material slot for each span."""
LAID = "_catenary_laid"
"""The world points along which it was laid by hand, in float64."""
PLACED = "_catenary_placed"
"""The matrices of a cable with anchors of its own, and of their holders, at the last update."""
OLD_TOKENS = {"BAKE": "_catenary_baked", "STANDALONE": "_catenary_standalone"}
"""The token by which format 3 paired a cable with its bake or its standalone copy."""
PINS = "_catenary_pins"
GUIDE_GROUPS = "_catenary_guide_groups"
"""The names of a net's guide's vertex groups, by which a renaming shows."""

# Custom properties of its mesh or curve, where they follow the geometry through undo and copies.
RECORD = "_catenary_record"
READOUTS = "_catenary_readouts"
LAYOUTS = "_catenary_layouts"
"""How the user has left a cable of the general solver lying, for each of its last few seeds."""
RESTS = "_catenary_rests"
"""What such a cable shows and what it touches. Up to format 5 this was its layout too."""
LOOK = "_catenary_look"
GUIDE_PLAN = "_catenary_plan"
CARRIED = "_catenary_carried"
"""The names of the attributes that came from a guide, and a digest of their values."""
NET_EDGES = "_catenary_net_edges"
VARIED_RADIUS = "_catenary_varied_radius"
EXTENT_RATE = "_catenary_extent_rate"
"""The `EXTENT` of one unit of length, by which an override detects a change of the look."""
CUTS = "_catenary_cuts"
"""How many points each segment gets to look smooth, by the bends at the last edit."""
LIBRARY_MATERIALS = "_catenary_library_materials"
CHANGES = "_catenary_changes"
"""What a library override had changed when it was saved."""

# Custom properties of other objects that we make.
NOTE = "_catenary_note"
"""On a bake or a standalone copy: how it was made, as JSON."""
OLD_NOTE = "_catenary_bake"
FINGERPRINTS = "_catenary_givens"
"""On a bake or a standalone copy: checksums of the cable's inputs on each frame."""
AS_MADE = "_catenary_as_made"
"""On an empty that was made for a cable: a digest of it as we left it."""
HOLDER = "catenary_holder"
"""Marks what a simulation or a handle has parented to something. It is no dock, and hides none."""
LOD = "catenary_lod"
"""A game mesh's level of detail, from 0."""
KIT_POLE = "catenary_kit_pole"
"""Marks a built-in pole with its kind, so that later lines share it."""
STAND_IN = "catenary_stand_in"
"""Marks what was made in a cable's place, such as a bake. It is no obstacle."""

# Custom properties of the shared node groups and materials.
GROUP = "catenary_group"
GROUP_VERSION = "catenary_group_version"
NODE_COUNT = "catenary_node_count"
MATERIAL = "catenary_material"
GIVEN_NAME = "catenary_given_name"
PATTERN = "catenary_pattern"
"""Marks a game mesh's textures, and the materials that show them."""

# Attributes that the node groups read from the centre line, where it has them.
RADIUS_SCALE = "catenary_radius_scale"
EXTENT = "catenary_extent"
"""A span's turns of rope, or its length for a repeated mesh, at the last edit.

Vertex counts come from this until the length differs much (`steadied` in `styles/spans.py`).
"""
FULL_LENGTH = "catenary_full_length"
"""On a thinned line, the length that the span had before."""
UP = "catenary_up"
"""The up direction, rotated with a swaying span."""
SWAY_HOLD = "catenary_sway_hold"
"""The inverse of the greatest angle by which a point may sway. 0 is no limit."""
RUN, RUN_ORDER = "catenary_run", "catenary_run_order"
"""Where spans run on into each other: the number of each one's run, and its place in that."""
EDIT_LENGTH = "catenary_edit_length"
"""A span's length at the last edit, by which kinks and a packed bundle count their points."""
ITEM, IS_BUILT_IN = "catenary_item", "catenary_built_in"
"""On instances: a hung one's number from 1, and whether its mesh is ours to color."""
ORDER, START = "catenary_order", "catenary_start"
"""For U to run on: a span's rank from 1 when the runs are put end to end, and its first U.

The rank has a half more at the head of a run. Both are negative if the span runs backwards.
"""
SLOT = "catenary_slot"
"""The material slot of a span."""
MEMBER_OF = "catenary_member_of"
TORN = "catenary_torn"
"""1 at the two ends that a break has left."""
HALF_START, HALF_SHARE = "catenary_half_start", "catenary_half_share"
"""On a line that has broken: where it starts along its span, and how much of that it is."""
ANCHOR = "catenary_anchor"
"""On a standalone copy: the number of the anchor that holds the nearer end of the span."""
LINK_SCALE = "catenary_link_scale"
"""In a user's own tree, the size of a chain's links."""
SEARCH, KEPT = "catenary_search", "catenary_kept"
"""Scratch values that the Catenary node group stores on its curves."""
TAPER = "catenary_taper"
"""The share of its radius that a tapering cable has left."""
HELD = "catenary_held"
"""The prefix of `NORMAL` and `SURFACES`, which tell a look of sockets and obstacles."""
NORMAL = f"{HELD}_normal"
"""The direction of the cross-section's width, as `solver/frames.py` gives it."""
SURFACES = {f"{HELD}_{name}": f"{HELD}_{name}_gap" for name in ("ground", "wall", "other_wall")}
"""The normal of each plane near a point, and how far the line may go towards it."""
LOOK_ATTRIBUTES = (NORMAL, *SURFACES, *SURFACES.values())
PATTERN_NUMBER = "catenary_pattern_number"
"""On the faces of a game mesh while it is made: the texture that stands for their shape."""
OF_LINE = (
    RADIUS_SCALE,
    EXTENT,
    FULL_LENGTH,
    EDIT_LENGTH,
    ITEM,
    IS_BUILT_IN,
    ORDER,
    START,
    SLOT,
    MEMBER_OF,
    TORN,
    HALF_START,
    HALF_SHARE,
    TAPER,
    *LOOK_ATTRIBUTES,
)

# Attributes for shaders.
TENSION, CLEARANCE = "catenary_tension", "catenary_clearance"
SOLVED = (RADIUS_SCALE, TENSION, CLEARANCE, RUN, RUN_ORDER, ORDER, SLOT, SWAY_HOLD)
"""What a rebuild writes beside the points."""
UV = "UVMap"
DISTANCE = "catenary_distance"
SWAY = "catenary_sway"
PHASE = "catenary_phase"
COLOUR = "catenary_colour"
"""The sway weight, the phase and the place along the span, until the last group."""
SWAY_UV, PLACE_UV = "catenary_sway_uv", "catenary_place_uv"
"""The sway weight, phase and place for a game engine, in the second and third UV maps."""
EDGE = "catenary_edge"
"""The number of the guide's edge that a span is on."""
SPAN, STRAND = "catenary_span", "catenary_strand"
PAINT = "catenary_paint"
"""The swatch's or the palette's color."""
