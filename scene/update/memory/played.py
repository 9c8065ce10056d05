"""A cable's shape on one frame of its history."""

import copy
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from bpy.types import Object

from ....saved_format import FULL_LENGTH, LOOK_ATTRIBUTES
from ....solver.arrays import Flags, Floats
from ....solver.general.drapes import Drapes, gaps_in
from ....solver.lines import norm
from ...data import mesh_arrays, table
from ...data.context import EvalContext
from ...geometry.lines import segment_lengths
from ...models import look_attributes, model_of
from ...models.description import Description
from ...models.general.path import extent_of
from ...models.problem import Drawing, Problem
from ...models.rod import RunningProblem
from ...models.solution import CableSolution


class MovingProblem(RunningProblem):
    """Stands in for the problem of a cable in motion: its description, with no obstacles."""

    def __init__(
        self,
        given: Description,
        markers: Floats,
        weights: Sequence[tuple[int, float]],
        notes: dict[str, object],
    ) -> None:
        super().__init__(given)
        self._markers, self.rest_places, self._notes = markers, weights, notes

    def markers(self) -> Floats:
        return self._markers

    def figures(self, drawing: Drawing) -> dict[str, object]:
        notes = {name: each for name, each in self._notes.items() if each}
        return super().figures(drawing) | extent_of(self, drawing) | notes


class Played(CableSolution):
    """A solution that is already drawn, so that showing it again only writes its points."""

    figures: dict[str, object] | None = None
    """The figures for its record, once `finish` has been called."""
    is_impossible = False
    """Whether its `trouble` is a motion that no cable could make, which refuses a bake."""
    is_start = False
    """Whether it has just been put at rest, and does not follow from the frame before."""
    lengths: Floats | None = None
    """The unstretched length of each strand, if it swings."""
    _held: tuple["Played | None", str] = None, ""
    """The shape and the key that `held` made it from."""

    def __init__(self, solution: CableSolution, drawing: Drawing) -> None:
        super().__init__(solution.problem)
        self.spans, self.drawing = solution.spans, drawing

    @cached_property
    def digest(self) -> str:
        """A digest of all that is written to the cable."""
        arrays = self.drawing.lines, self.problem.markers(), *self.drawing.attributes.values()
        return mesh_arrays.checksum(*arrays) + repr(self.figures) + self.trouble

    @property
    def nbytes(self) -> int:
        """Its approximate size in memory."""
        held = (self.drawing.attributes.get(name) for name in LOOK_ATTRIBUTES)
        return 6000 + 5 * self.drawing.lines.nbytes + sum(e.nbytes for e in held if e is not None)

    def finish(self, cable: Object, context: EvalContext) -> None:
        """Add the figures and attributes that need the scene. Later calls do nothing."""
        if self.figures is not None:
            return
        model = model_of(context.settings(cable))
        drawing, figures = model.annotate(self.problem, self.drawing, context)
        if self.lengths is not None and model.counts_by_length(self.problem):
            # Its look goes by these, so that no link comes or goes as it stretches by a hair.
            points = drawing.lines[0]
            local = points @ np.array(context.matrix(cable).inverted_safe())[:3, :3].T
            scales = segment_lengths(local).sum(axis=1) / (
                segment_lengths(points).sum(axis=1) + 1e-300
            )
            full = {FULL_LENGTH: (self.lengths * scales)[:, None]}
            drawing = drawing._replace(attributes={**drawing.attributes, **full})
        self.drawing, self.figures = drawing, figures

    def held(self, problem: Problem, holds_ends: Flags, last: "Played | None") -> "Played":
        """Return it with the attributes that tell its look of a frame's sockets and surfaces.

        Those may change while it lies still. The twist goes on from the `last` frame.
        """
        if not (key := look_attributes.key_of(problem)):
            return self
        key += str(holds_ends.tobytes())
        if last and last._held[0] is self and last._held[1] == key:
            return last
        found, earlier = copy.copy(self), last.drawing if last else None
        vars(found).pop("digest", None)
        found.drawing = look_attributes.add(problem, self.drawing, holds_ends, earlier)
        found._held = self, key
        return found

    def towards(self, later: Self, share: float) -> Self:
        """Interpolate towards a later shape. Across a cut or a break, return the nearer one."""
        own, other = self.drawing.lines, later.drawing.lines
        is_cut = later is self or later.is_start or own.shape != other.shape
        if is_cut or (gaps_in(own[0]) != gaps_in(other[0])).any():
            return self if share < 1 / 2 else later
        found, lines = copy.copy(self), own + share * (other - own)
        vars(found).pop("digest", None)
        markers, given = self.problem.markers(), self.problem.given
        markers = markers + share * (later.problem.markers() - markers)
        found.problem = MovingProblem(given, markers, self.problem.places_of_weights(), {})
        tensions = self.spans.tension_on(self.spans.places(lines.shape[2] - 1))
        found.spans = Drapes(
            lines[0], tensions + 0 * norm(lines[0]), -table.up_of(given.gravity), is_broken=True
        )
        attributes, coming = dict(self.drawing.attributes), later.drawing.attributes
        for name in attributes.keys() & coming.keys() & {*LOOK_ATTRIBUTES}:
            attributes[name] = attributes[name] + share * (coming[name] - attributes[name])
        found.drawing = self.drawing._replace(lines=lines, attributes=attributes)
        found.figures = dict(self.figures or {})
        for name in {"weights", "axes"} & found.figures.keys() & (later.figures or {}).keys():
            first, last = (np.array(each[name]) for each in (found.figures, later.figures or {}))
            found.figures[name] = (first + share * (last - first)).tolist()
        return found
