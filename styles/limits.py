"""The most geometry that a cable's groups may make. Past a limit they draw something plainer."""

MAX_INSTANCES = 1_000_000  # Links, copies of a mesh or hung objects on one cable.
REAL_TRIANGLES = 500_000  # Instances with up to so many triangles are realized by default.
MAX_REAL_TRIANGLES = 20_000_000  # With more, they are not realized even on request.
MAX_VERTICES = 50_000_000  # Of one cable.
MAX_SPAN_VERTICES = 4_000_000  # In each span of a style that subdivides, such as a rope or a coil.
# The share of a step by which a length may be off and still count as a whole number of steps.
COUNT_TOLERANCE = 0.01
