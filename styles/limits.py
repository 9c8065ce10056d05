"""How much a node group may make. Past that it draws something plainer."""

MAX_INSTANCES = 1_000_000
# Of instances that are made real: without being asked, and at all.
REAL_TRIANGLES, MAX_REAL_TRIANGLES = 500_000, 20_000_000
MAX_VERTICES = 50_000_000
# Of a style that has its own points along the line, which one slider could make endless.
MAX_SPAN_VERTICES = 4_000_000
# The share of a step by which a length may be off and still count as a whole number of steps.
SLIP = 0.01
