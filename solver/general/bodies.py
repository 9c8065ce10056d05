"""Contact between obstacles and the objects that weights carry.

A load is an upright box at a node. Rays from the node to points on the box find the faces near it.
So a load can land, and its rope then goes slack.
"""

from itertools import product

import numpy as np

from ..arrays import Floats, Indices
from ..collision.boxes import around
from ..lines import cross, dot, norm
from .friction import limited_share
from .skyline import SparseEntries
from .strands import Strands
from .terms import EYE, Equations, Term, TimeStep, outer

# The penetration, in box sizes, when one point bears the whole weight. It sets the penalty.
PENETRATION = 2e-4
# The greatest penetration, in box sizes. Beyond it the penalty is raised.
MAX_PENETRATION = 2e-3
# How far the rays go beyond the box, in ray lengths, so that a face is found before it touches.
LOOK_AHEAD = 0.25
# The corners, and the middles of the edges and faces, as shares of the box.
_PROBES = np.array([each for each in product((0, 0.5, 1), repeat=3) if each != (0.5,) * 3])


class Bodies(Term):
    """A contact penalty on each probe point of a box, and Coulomb friction on the whole box."""

    def __init__(self, strands: Strands) -> None:
        self.loads = np.flatnonzero(strands.bodies[:, :2].any(axis=(1, 2)))
        """The indices of the weights that carry an object."""
        self._sticking = np.zeros((len(self.loads), 3))
        """The friction force on each load after the last step."""
        self.room = np.ones(len(self.loads))
        """Each load's clearance, from 0 when it touches to 1 when nothing is near."""

    def begin(self, step: TimeStep) -> None:
        strands, rows = step.strands, step.strands.loads[self.loads, 0].astype(int)
        self._step, self._nodes = step, step.network.nearest_nodes(strands.loads)[self.loads]
        (low, high, side), up = strands.bodies[self.loads].swapaxes(0, 1), strands.up[rows]
        axes = np.stack((cross(side, up), side, up), axis=1)
        self._probes = (low[:, None] + _PROBES * (high - low)[:, None]) @ axes
        self._sizes = norm(self._probes).max(axis=1)
        self._springs = (step.hung + step.weights)[self._nodes] / (PENETRATION * self._sizes)
        self._friction = strands.friction[rows]
        self._cast_rays(step.start)

    def energy(self, state: Floats) -> float:
        slips = norm(self._trial_forces(state))
        held = np.minimum(slips, self._limits)
        pressed = np.square(np.minimum(self._gaps(state), 0)).sum(axis=1)
        return float(self._springs @ pressed / 2 + (held / self._springs) @ (slips - held / 2))

    def linearise(self, state: Floats, equations: Equations) -> None:
        self._cast_rays(state)
        gaps, stuck = self._gaps(state), self._trial_forces(state)
        # One that is just clear counts too, or a load at rest would fall in every other solve.
        springs = self._springs[:, None] * (gaps < PENETRATION * self._sizes[:, None])
        shares = limited_share(stuck, self._limits)
        pushes = ((springs * np.minimum(gaps, 0))[..., None] * self._normals).sum(axis=1)
        np.add.at(equations.gradient, self._nodes, pushes + shares * stuck)
        blocks = self._normals.swapaxes(1, 2) @ (springs[..., None] * self._normals)
        blocks += (self._springs[:, None] * shares)[..., None] * (EYE - outer(*[self._normal] * 2))
        equations.blocks.append(SparseEntries(self._nodes, self._nodes, blocks))

    def stiffen(self, state: Floats) -> bool:
        depths = -self._gaps(state).min(axis=1) / (MAX_PENETRATION * self._sizes)
        self._springs = self._springs * np.where(depths > 1, 2 * depths, 1)
        return bool((depths > 1).any())

    def end(self, state: Floats) -> None:
        self._cast_rays(state)
        stuck = self._trial_forces(state)
        self._sticking = stuck * limited_share(stuck, self._limits)
        self.room = (self._gaps(state).min(axis=1) / (LOOK_AHEAD / 2 * self._sizes)).clip(0, 1)

    def landed(self, velocity: Floats) -> tuple[Indices, Floats]:
        """Return the nodes of the loads that have landed, and their velocities with no bounce."""
        rows = np.flatnonzero(self._normal.any(axis=1))
        nodes, normals, step = self._nodes[rows], self._normal[rows], self._step
        own = velocity[nodes] - (self._carried_to[rows] - step.start[nodes]) / step.seconds
        return nodes, velocity[nodes] - dot(own, normals)[:, None] * normals

    def _cast_rays(self, state: Floats) -> None:
        """Cast the rays, and update the contact planes, the normal force and the friction limit."""
        scenery, (start, end) = self._step.scenery, self._step.interval
        assert scenery
        hooks = state[self._nodes].repeat(len(_PROBES), axis=0)
        probes = self._probes.reshape(-1, 3)
        tips = hooks + (1 + LOOK_AHEAD) * probes
        faces = scenery.obstacles.faces_in(*around(hooks, tips))
        hits = faces.hits(hooks, tips)
        order = np.argsort(-hits.shares)  # The nearest comes last, and wins.
        rays, shares, rows = hits.segments[order], hits.shares[order], hits.faces[order]
        places, normals, travel = np.zeros((3, len(probes), 3))
        places[rays] = hooks[rays] + shares[:, None] * (tips - hooks)[rays]
        normals[rays] = (
            faces.normals[rows] * -np.sign(dot(faces.normals[rows], probes[rays]))[:, None]
        )
        travel[rays] = scenery.travel_at(faces.owners[rows], places[rays])
        levels = dot(normals, places - (1 - end) * travel - probes)
        shape = self._probes.shape
        self._normals = normals.reshape(shape)
        self._levels = np.where(normals.any(axis=1), levels, -np.inf).reshape(shape[:2])
        forces = -self._springs[:, None, None] * np.minimum(self._gaps(state), 0)[..., None]
        push = (forces * self._normals).sum(axis=1)
        self._limits, self._normal = (
            self._friction * norm(push),
            push / (norm(push)[:, None] + 1e-300),
        )
        drift = (forces * travel.reshape(shape)).sum(axis=1) / (forces.sum(axis=1) + 1e-300)
        self._carried_to = self._step.start[self._nodes] + (end - start) * drift

    def _gaps(self, state: Floats) -> Floats:
        """Return each probe point's signed distance from its contact plane."""
        return dot(self._normals, state[self._nodes, None]) - self._levels

    def _trial_forces(self, state: Floats) -> Floats:
        """Return the friction force that each load would have if it did not slip."""
        force = self._sticking + self._springs[:, None] * (state[self._nodes] - self._carried_to)
        return force - dot(force, self._normal)[:, None] * self._normal
