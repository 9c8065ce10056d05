"""An orb web: mooring threads, a frame, radials from a hub, and a spiral.

Frame and radials are cut a little short and stretch, as a spider's are. Only the spiral is slack.
Which knots are tied depends on the settings alone, so moving an anchor never changes it.
"""

from collections.abc import Sequence

import numpy as np

from ....settings import Use, Whole, share
from ....solver import CatenaryError
from ....solver.arrays import Floats, Indices
from ....styles import materials
from ...data import hash_random, limits
from ..anchors import Anchors
from ..source import Source, Structure
from ..span_set import Knots, SpanSet, between_knots

MOST_KNOTS = 20_000  # So many take most of a minute to solve.
FRAME = 0.86  # Where the frame's corners are, as a share of the way from the hub to the anchors.
BOW = 0.09  # How far the radials draw the middle of a side in, as a share of that way too.
HUB = 0.1  # Where the spiral starts, as a share of the way from the hub to the frame.
RIM = 0.9  # Where the spiral ends, as a share of that way too.
PRETENSION = 0.02  # The share by which the frame and the radials are cut short.
STIFFNESS = 400  # The threads' EA, as a multiple of the whole web's weight.
THICKNESS = {"frame": 1.6, "radial": 1.15, "spiral": 0.8}  # As multiples of the cable's radius.


class Web(Structure):
    """A spider's orb web between three anchors or more."""

    label, number = "Spider Web", 1
    description = "A frame, radials and a spiral, between three anchors or more"
    starts_with = {"length_factor": 0.02, "segments": 4, "sides": 5, "radius": 0.002}
    route_of_new, uses_docks, finish = "LOOP", False, materials.SILK
    is_network = has_knots = True
    default_use = Use.KEYWORD

    radials = Whole(
        "Radials",
        "About the number of threads that run from the web's hub",
        default=24,
        min=3,
        max=200,
        soft_max=50,
    )
    web_turns = Whole(
        "Spiral Turns",
        "The number of turns in the web's spiral",
        default=14,
        min=1,
        max=200,
        soft_max=30,
    )
    irregularity = share(
        "Wear",
        "How unevenly the web is spun, and how many threads are broken",
        default=0.5,
        without=Use.KEYED,
    )

    def fields(self) -> Sequence[str]:
        return "radials", "web_turns", "irregularity", *["seed"] * bool(self.irregularity)

    def build(self, source: Source, spans: SpanSet, sags: Floats) -> SpanSet:
        route = source.route if isinstance(source, Anchors) else None
        is_loop = (spans.starts[0] == spans.ends[-1]).all() and route == "LOOP"
        anchors = spans.starts if is_loop else np.vstack((spans.starts, spans.ends[-1]))
        if len(anchors) < 3 or route not in ("PATH", "LOOP"):
            raise CatenaryError("A web needs three anchors or more, in a path or a loop")
        each = max(round(self.radials / len(anchors)), 1)
        if (count := len(anchors) * each * (self.web_turns + 1)) > MOST_KNOTS:
            raise CatenaryError(
                f"The web would have {count:,} knots, and the limit is {MOST_KNOTS:,}. "
                "Lower Radials or Spiral Turns"
            )
        points, threads = _pattern(anchors, each, self)
        edges, counts = np.concatenate(list(threads.values())), list(map(len, threads.values()))
        limits.check_points(len(edges), self)
        rest = np.linalg.norm(points[edges[:, 1]] - points[edges[:, 0]], axis=1)
        if not rest.max() > 0:
            raise CatenaryError("The web's anchors are all in one place. Move them apart")
        is_spiral = np.repeat([kind == "spiral" for kind in threads], counts)
        rest = np.maximum(rest, 1e-6 * rest.max())
        rest *= np.where(is_spiral, 1 + self.length_factor, 1 - PRETENSION)
        knots = Knots(points, edges, np.arange(len(anchors)), STIFFNESS * rest.sum())
        scale = np.repeat([THICKNESS[kind] for kind in threads], counts)
        return between_knots(knots, rest, edges)._replace(radius_scale=scale)


def _pattern(anchors: Floats, each: int, settings: Web) -> tuple[Floats, dict[str, Indices]]:
    """Return the web's knots, and the pairs of them that each kind of thread joins.

    `each` is the number of radials for each anchor. The anchors are the first knots.
    """
    count, turns, radials = len(anchors), settings.web_turns, len(anchors) * each

    def wobble(purpose: int, size: int) -> Floats:
        return settings.irregularity * hash_random.signed(settings.seed, purpose, np.arange(size))

    shares = 1 + 0.35 * wobble(0, count)
    hub = shares @ anchors / shares.sum()
    side, step = np.divmod(np.arange(radials), each)
    along = ((step + 0.4 * wobble(1, radials) * (step > 0)) / each)[:, None]
    rim = anchors[side] * (1 - along) + anchors[(side + 1) % count] * along - hub
    rim *= FRAME - BOW * 4 * along * (1 - along)

    # The spiral is round near the hub, and takes the frame's shape further out.
    reach, number = np.maximum(np.linalg.norm(rim, axis=1), 1e-30), np.arange(turns * radials)
    outward = (number / radials + 0.35 * wobble(2, len(number))).clip(0) / turns
    roundness = (reach.min() / reach)[number % radials] ** (1 - 0.55 * outward)
    spiral = rim[number % radials] * ((HUB + (RIM - HUB) * outward) * roundness)[:, None]

    first = count + 1
    frame = first + len(number) + np.arange(radials)
    on_radials = np.concatenate((np.full(radials, count), first + number, frame))
    chance = np.abs(hash_random.signed(settings.seed, 3, number[1:]))
    is_whole = 0.12 * settings.irregularity <= chance
    moorings = _pairs(np.arange(count), frame[::each])
    threads = {
        "frame": np.vstack((moorings, _pairs(frame, np.roll(frame, -1)))),
        "radial": _pairs(on_radials[:-radials], on_radials[radials:]),
        "spiral": _pairs(first + number[:-1], first + number[1:])[is_whole],
    }
    return np.vstack((anchors, hub, hub + spiral, hub + rim)), threads


def _pairs(starts: Indices, ends: Indices) -> Indices:
    return np.stack((starts, ends), axis=1)
