"""An orb web: mooring threads, a frame, radials from a hub, and a spiral.

Frame and radials are cut a little short and stretch, as a spider's are. Only the spiral is slack.
Which knots are tied depends on the settings alone, so moving an anchor never changes it.
"""

from typing import Any

import numpy as np
from bpy.types import Object

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ...data import hash_random, limits
from ...models import settling
from ..span_set import SpanSet, tied

MOST_KNOTS = 20_000
FRAME, BOW, HUB, RIM = 0.86, 0.09, 0.1, 0.9  # Shares of the way from the hub to the anchors.
PRETENSION = 0.02
STIFFNESS = 400  # In weights of the whole web.
THICKNESS = {"frame": 1.6, "radial": 1.15, "spiral": 0.8}


def layout(cable: Object, base: SpanSet, settings: Any, _sags: Any) -> SpanSet:
    is_loop = (base.starts[0] == base.ends[-1]).all() and settings.route == "LOOP"
    anchors = base.starts if is_loop else np.vstack((base.starts, base.ends[-1]))
    if len(anchors) < 3 or settings.source != "ANCHORS" or settings.route not in ("PATH", "LOOP"):
        raise CatenaryError("A web needs three anchors or more, in a path or a loop")
    each = max(round(settings.radials / len(anchors)), 1)
    if (knots := len(anchors) * each * (settings.web_turns + 1)) > MOST_KNOTS:
        raise CatenaryError(f"The web would have {knots:,} knots, and the limit is {MOST_KNOTS:,}")
    points, threads = _pattern(anchors, each, settings)
    edges = np.concatenate(list(threads.values()))
    limits.check_points(len(edges), settings)
    kinds = np.repeat(list(threads), [len(part) for part in threads.values()])
    rest = np.linalg.norm(points[edges[:, 1]] - points[edges[:, 0]], axis=1)
    if not rest.max() > 0:
        raise CatenaryError("The web's anchors are all in one place")
    rest = np.maximum(rest, 1e-6 * rest.max())
    rest *= np.where(kinds == "spiral", 1 + settings.length_factor, 1 - PRETENSION)
    given = {
        "points": points,
        "edges": edges,
        "pinned": np.arange(len(anchors)),
        "rest_length": rest,
    }
    given |= {"weight": 1.0, "stiffness": STIFFNESS * rest.sum(), "gravity": settings.gravity[:]}
    net = settling.settle(cable, **given)
    scale = np.array([THICKNESS[kind] for kind in kinds.tolist()])
    starts, ends = net.points[edges.T]
    return tied(starts, ends, net.cables.length, edges, radius_scale=scale)


def _pattern(anchors: Floats, each: int, settings: Any) -> tuple[Floats, dict[str, Any]]:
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
    is_whole = 0.12 * settings.irregularity <= np.abs(
        hash_random.signed(settings.seed, 3, number[1:])
    )
    threads = {
        "frame": np.vstack(
            (_pairs(np.arange(count), frame[::each]), _pairs(frame, np.roll(frame, -1)))
        ),
        "radial": _pairs(on_radials[:-radials], on_radials[radials:]),
        "spiral": _pairs(first + number[:-1], first + number[1:])[is_whole],
    }
    return np.vstack((anchors, hub, hub + spiral, hub + rim)), threads


def _pairs(starts: Any, ends: Any) -> Any:
    return np.stack((starts, ends), axis=1)
