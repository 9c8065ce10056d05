"""Finds the rest of draped cables: lays them out, settles them together, and reports failures."""

from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats
from ..collision.boxes import bottoms_and_tops
from ..collision.obstacles import Obstacles
from ..collision.patch import NO_TUBES, Tubes
from ..collision.scenery import Scenery
from ..lines import length_of
from ..starts import ends, laying, nets, piles
from ..starts.span import NoRest, StrandPose, StrandRequest, Tangled
from .settling import MAX_STEPS, settling
from .strands import Strands, Ties
from .system import System, World

# Gravity for settling, in lengths of the longest strand per s². So a rest is the same in any unit.
GRAVITY = 2
# The steps for which a cable that is laid by hand gets no momentum, so that a coil is not upset.
GENTLE = 60
# The slack that a taut strand gains beyond the length it lacks, as a fraction of its length.
LETTING_OUT = 1e-3
# The most that a strand may grow in one solve, as a fraction. Needing more, it is caught.
MOST_GROWTH = 0.3
# The fraction of the progress bar that laying out takes.
LAYING = 0.1
# The steps after which the bar shows half of the remainder.
USUAL_STEPS = 20


class Cable(NamedTuple):
    """The input for settling one cable. Its strands' ends and lengths are those in open air."""

    orders: Sequence[StrandRequest]
    strands: Strands
    ties: Ties
    obstacles: Obstacles
    lasts: Sequence[StrandPose | None]
    """How each strand lay before, or None for a new one."""
    is_net: bool = False
    beneath: Tubes = NO_TUBES
    """The other cables that it starts on top of."""
    in_air: laying.InAir | None = None
    """Gives its shape with no obstacles, to start from if that crosses nothing."""
    is_steady: bool = False
    """Whether its anchors and obstacles are unchanged, so that it keeps its route."""


class Rest(NamedTuple):
    """One cable at rest."""

    lies: list[StrandPose]
    places: Floats
    """The place of each weight along its strand, after any rolling."""
    held_back: float
    """The greatest distance by which an end has yielded from its anchor."""


def settle(
    cables: Sequence[Cable], tubes: Tubes, touch: bool
) -> Generator[float, None, list[Rest]]:
    """Return the rest of some cables, and yield the fraction done on the way.

    `tubes` are other cables, which do not give way. With `touch`, the strands collide.
    """
    lies, orders = list[StrandPose](), [order for cable in cables for order in cable.orders]
    for lie in _all_starts(cables, touch):
        lies.append(lie)
        yield LAYING * len(lies) / len(orders)
    system = _system(cables, lies, tubes, touch)
    start_lengths = system.strands.length
    had = [length_of(last.line.points) if last else np.inf for c in cables for last in c.lasts]

    gentle = GENTLE * any(order.path is not None for order in orders)
    for count, is_still in enumerate(settling(system, gentle)):
        if not _lengthen_taut(system, orders, is_still) and is_still:
            _check_clear(cables, system)
            return rests_of(cables, system, lies, start_lengths)
        _check_not_fallen(system)
        if (
            growth := system.strands.length / np.maximum(start_lengths, had)
        ).max() > 1 + MOST_GROWTH:
            raise _error_for(
                int(growth.argmax()),
                "is caught on something. Undo, or make it longer. Press Drop Again to free it",
                Tangled,
            )
        yield 1 - (1 - LAYING) * USUAL_STEPS / (USUAL_STEPS + count)
    raise Tangled(f"does not come to rest in {MAX_STEPS:,} steps. Try another Seed or length")


def started(cables: Sequence[Cable], tubes: Tubes) -> tuple[System, list[StrandPose]]:
    """Lay out some cables that collide, and return their system with each strand's start."""
    lies = list(_all_starts(cables, touch=True))
    return _system(cables, lies, tubes, touch=True), lies


def between_exits(
    strands: Strands, orders: Sequence[StrandRequest], lies: Sequence[StrandPose], ties: Ties
) -> Strands:
    """Return strands cut down to the part that is solved, which runs from exit to exit."""
    anchors, exits = np.array([(lie.anchors, lie.exits) for lie in lies]).swapaxes(0, 1)
    whole = np.array(
        [o.length_for(lie.route) + lie.fed for o, lie in zip(orders, lies, strict=True)]
    )
    leads = (ends.leads(anchors, exits, strands.radius[:, None]) * ties.is_held).sum(axis=1)
    return strands._replace(ends=ties.at_knots(exits), length=np.maximum(whole - leads, whole / 2))


def _all_starts(cables: Sequence[Cable], touch: bool) -> Iterator[StrandPose]:
    """Yield the start of every strand. An error is marked with its strand's row."""
    fresh, row = list[Tubes](), 0
    try:
        for lie in (lie for cable in cables for lie in _starts(cable, fresh, touch)):
            row += 1
            yield lie
    except NoRest as error:
        error.row = row
        raise


def _starts(cable: Cable, fresh: list[Tubes], touch: bool) -> Iterator[StrandPose]:
    """Yield the start of each strand of a cable, on top of the tubes in `fresh`.

    Each strand that is laid anew is added to `fresh`.
    """
    orders, obstacles = cable.orders, cable.obstacles
    if cable.is_net:
        yield from nets.starts_of(orders, cable.ties, cable.lasts, obstacles)
        return
    tubes = cable.beneath.joined(*fresh)
    # On a wall, a cable goes in front of those that hang there, and not on top of them.
    out, is_hanging = piles.on_wall(orders[0].span, tubes, obstacles)
    tubes, behind = tubes.take(~is_hanging), tubes.take(is_hanging)
    in_air = laying.starts_in_air(orders, cable.in_air, obstacles, tubes) if cable.in_air else []
    for row, (order, last) in enumerate(zip(orders, cable.lasts, strict=True)):
        given = order, last, obstacles, tubes, cable.is_steady
        lie = in_air[row] if in_air else laying.start_of(*given)
        if is_hanging.any() and not last:
            lie = laying.in_front(lie, order, behind, out, obstacles)
        if touch and not lie.line.tension.any():
            lie = laying.in_layer(lie, order, row, obstacles)
            fresh.append(Tubes.along(lie.line.points, order.span.clearance))
        yield lie


def _system(
    cables: Sequence[Cable], lies: Sequence[StrandPose], tubes: Tubes, touch: bool
) -> System:
    ties, seen = Ties.joined([each.ties for each in cables]), [each.obstacles for each in cables]
    orders = [order for cable in cables for order in cable.orders]
    strands = between_exits(Strands.joined([each.strands for each in cables]), orders, lies, ties)
    radii = np.broadcast_to(strands.radius[:, None], ties.is_held.shape)
    tubes = piles.clear_of_anchors(tubes, strands.ends[ties.is_held], radii[ties.is_held])
    scenery = Scenery(seen, tubes) if touch or any(each.members for each in seen) else None
    world = World(GRAVITY * strands.length.max(), touch=touch)
    return System([lie.line for lie in lies], strands, ties, world, scenery)


def missing_lengths(system: System) -> Floats:
    """Return the extra length that each taut strand needs, and 0 for the others."""
    pins, network, found = system.pins, system.network, np.zeros(len(system.strands.length))
    is_taut = system.stretch.tension[network.end_segments[pins.ends]] > pins.limits / 2
    for row in np.unique(pins.ends[is_taut] // 2).tolist():
        own = network.lengths(system.strands, system.state)[network.rows == row].sum()
        stretched = max(length_of(network.points_of(system.state)[row]) - own, 0)
        found[row] = pins.held_back[pins.ends // 2 == row].sum() + stretched + LETTING_OUT * own
    return found


def _lengthen_taut(system: System, orders: Sequence[StrandRequest], is_still: bool) -> bool:
    """Lengthen the taut strands that may grow, and return whether any did."""
    pins, gains = system.pins, missing_lengths(system)
    for row in np.flatnonzero(gains).tolist():
        if orders[row].span.may_grow:
            system.stretch.relax(row)
        elif is_still and pins.held_back[pins.ends // 2 == row].any():
            raise _error_for(
                row,
                f"is too short for its route, by about {gains[row]:.3g}. Make it longer. "
                "Press Drop Again to try another route",
            )
        else:
            gains[row] = 0
    system.strands = system.strands._replace(length=system.strands.length + gains)
    return bool(gains.any())


def _check_clear(cables: Sequence[Cable], system: System) -> None:
    """Raise for a cable that was crushed through something."""
    lines = iter(system.network.points_of(system.state))
    for number, cable in enumerate(cables):
        own = np.array([points for _, points in zip(cable.orders, lines, strict=False)])
        if owners := cable.obstacles.crossed_by(own):
            name = cable.obstacles.members[owners[0]].name
            row = int((system.network.ties.cables == number).argmax())
            raise _error_for(
                row, f'is pressed through "{name}". Give it more room, or another Seed', Tangled
            )


def _check_not_fallen(system: System) -> None:
    """Raise for a cable with no anchor that has fallen past everything."""
    network, scenery = system.network, system.scenery
    for cable in np.flatnonzero(
        np.bincount(network.ties.cables, network.ties.is_held.sum(axis=1)) == 0
    ):
        rows: Flags = network.ties.cables == cable
        up, obstacles = (
            system.strands.up[rows.argmax()],
            scenery.obstacles if scenery else Obstacles(()),
        )
        bottom = bottoms_and_tops(obstacles.lows, obstacles.highs, up)[0].min(initial=np.inf)
        if (system.state[network.first[rows[network.rows]]] @ up).max() < bottom:
            raise _error_for(
                int(rows.argmax()),
                "has no pins, and nothing to lie on. Pin it, or put an obstacle below it",
            )


def rests_of(
    cables: Sequence[Cable], system: System, starts: list[StrandPose], start_lengths: Floats
) -> list[Rest]:
    """Return each cable as it lies in a system.

    What a strand has gained over its entry in `start_lengths` is added to its route.
    """
    network, strands, found = system.network, system.strands, list[Rest]()
    lengths = network.lengths(strands, system.state)
    fed, grown = np.bincount(network.rows, lengths) - strands.length, strands.length - start_lengths
    places, lines = network.rolled(strands.loads, lengths), enumerate(system.lines())
    for number, cable in enumerate(cables):
        lies = []
        for order, (row, line) in zip(cable.orders, lines, strict=False):
            route = starts[row].route + (grown[row] / order.scale if order.scale > 0 else 0)
            lies.append(
                StrandPose(
                    line, strands.ends[row], starts[row].anchors, route, starts[row].fed + fed[row]
                )
            )
        is_own = network.ties.cables == number
        held_back = system.pins.held_back[is_own[system.pins.ends // 2]].max(initial=0)
        found.append(Rest(lies, places[is_own[strands.loads[:, 0].astype(int)]], float(held_back)))
    return found


def _error_for(row: int, cause: str, kind: type[NoRest] = NoRest) -> NoRest:
    """Return an error that names a strand's row."""
    error = kind(cause)
    error.row = row
    return error
