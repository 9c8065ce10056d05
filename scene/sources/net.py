"""The source that hangs the edges of a guide mesh as one net, from its pinned vertices."""

import json

import numpy as np
from bpy.types import Mesh, Object, UILayout

from ...saved_format import GUIDE_GROUPS, NET_EDGES, PINS
from ...settings import Point, Text, Toggle, Use
from ...solver import CatenaryError
from ...solver.arrays import Floats, Indices
from ...solver.nets.solving import MAX_EDGES
from ...styles import materials
from ..data import limits, mesh_arrays
from ..data.cables import data_of, mesh_of, stored_settings
from ..data.collision import Collision
from ..data.context import EvalContext, transform
from . import bookmarks, guide_edges, guide_lines
from .on_guide import OnGuide
from .source import Sheet, usable
from .span_set import Knots, SpanAnchors, SpanSet, between_knots


class NetSource(OnGuide):
    """A net with a span for each edge of a mesh, and a knot for each vertex."""

    label, description, number = "Net", "The edges of a mesh, tied to each other", 4
    is_network = has_knots = True

    pin_group = Text(
        "Pins", "The guide's vertex group that holds the net. Empty keeps the first pins"
    )
    shell = Toggle("Shell", "Show the guide's faces on the net", use=Use.KEYWORD)

    def store_pins(self, vertices: Floats) -> None:
        """Keep the indices of the vertices that hold the net while it has no vertex group."""
        self.cable[PINS] = {"vertices": np.unique(vertices.astype(np.intc))}

    def changed(self, name: str) -> None:
        """Turn Shell on when gravity is turned upward, unless the user has set it."""
        super().changed(name)
        if name == "gravity" and not self.is_set("shell") and is_vault(self.guide, self.gravity):
            self.shell = True

    def prepare(self, context: EvalContext) -> None:
        """Follow renumbered vertices and a renamed pin group.

        Renaming calls no handler, so the groups' names are compared with those of the last edit.
        """
        if self.guide and self.guide.type == "MESH":
            for weight in (
                each for each in stored_settings(self.cable).weights if each.vertex >= 0
            ):
                bookmarks.keep(weight, self.guide, context)
            if pins := self._bookmark(self.guide, context):
                self.cable[PINS]["bookmark"] = json.dumps(pins)
        if self.guide and self.pin_group and context.is_edit:
            now, before = self.guide.vertex_groups.keys(), list(self.cable.get(GUIDE_GROUPS, ()))
            if self.pin_group not in now and self.pin_group in before and len(before) == len(now):
                successor = now[before.index(self.pin_group)]
                self.pin_group = self.pin_group if successor in before else successor
            self.cable[GUIDE_GROUPS] = now

    def spans(self, context: EvalContext) -> SpanSet:
        guide = usable(self.cable, self.guide, "guide", context, is_shape=True)
        if guide.type != "MESH":
            raise CatenaryError(f'The guide "{guide.name}" of a net must be a mesh. Pick another')
        pins = None if self.pin_group else self._bookmark(guide, context)
        with context.deformed(guide) as mesh:
            if not 0 < (count := len(mesh.edges)) <= MAX_EDGES:
                raise CatenaryError(
                    f'The guide "{guide.name}" must have 1 to {MAX_EDGES:,} edges, '
                    f"and it has {count:,}"
                )
            limits.check_points(count, self)
            deformed, edges = mesh_arrays.positions(mesh), mesh_arrays.edges(mesh)
            pinned, carried = self._pinned(guide, mesh, pins), guide_lines.carried_by(mesh, edges)
        matrix = context.matrix(guide)
        points, rest = (
            transform(matrix, deformed),
            transform(matrix, _rest_positions(guide, deformed)),
        )
        guide_edges.check_finite(guide, points, rest)
        if data_of(self.cable).get(NET_EDGES) != count and not context.is_edit:
            raise CatenaryError(
                "The guide's edges change with the frame, or between viewport and render. "
                "Apply the modifier that changes them, or make it the same in both"
            )
        welded = guide_edges.weld(rest, context)
        rows = guide_edges.distinct_rows(welded[edges])
        if not len(edges := welded[edges][rows]):
            raise CatenaryError(f'The guide "{guide.name}" has no edges of any length. Add one')

        used, knot_of = np.unique(edges), np.full(len(points), -1)
        knot_of[used] = np.arange(len(used))
        markers = welded if self.shell and self.cable.type == "MESH" else welded[:0]
        knots = Knots(
            points[used],
            knot_of[edges],
            np.flatnonzero(np.isin(used, welded[pinned])),
            vertices=used,
            of_vertices=knot_of[welded],
            of_markers=knot_of[markers],
        )
        lengths = np.linalg.norm(rest[edges[:, 1]] - rest[edges[:, 0]], axis=1)
        found = between_knots(knots, lengths * (1 + self.length_factor), edges)
        found = found._replace(edges=rows, carried=carried)
        if pins and bookmarks.GONE in pins.vertices:
            notice = f'A pinned vertex of "{guide.name}" is gone. Undo, or pick a group as the Pins'
            found = found._replace(notice=notice)
        return found._replace(
            held=lambda: SpanAnchors(edges), markers=points[markers], to_store={NET_EDGES: count}
        )

    def sheet(self) -> Sheet | None:
        return Sheet(self.guide, materials.STONE) if self.shell else None

    def draw(self, layout: UILayout) -> None:
        self.show(layout, "guide")
        if self.guide:
            layout.prop_search(self.stored, "pin_group", self.guide, "vertex_groups")
        if self.cable.type == "MESH":  # A curve can have no faces.
            self.show(layout, "shell", *["face_material"] * self.shell)

    def _bookmark(self, guide: Object, context: EvalContext) -> bookmarks.Bookmark | None:
        """Return the stored pins, as the guide numbers them now."""
        if PINS not in self.cable:
            return None
        if text := self.cable[PINS].get("bookmark"):
            return bookmarks.follow(bookmarks.Bookmark(*json.loads(text)), guide, context)
        vertices = np.array(self.cable[PINS]["vertices"])
        return bookmarks.mark(guide, vertices, context) if len(vertices) else None

    def _pinned(self, guide: Object, mesh: Mesh, pins: bookmarks.Bookmark | None) -> Indices:
        """Return the indices of the pinned vertices: the stored ones, or those of the group."""
        if pins:
            found = [vertex for vertex in pins.vertices if vertex != bookmarks.GONE]
        elif not self.pin_group:
            found = list(self.cable[PINS]["vertices"]) if PINS in self.cable else []
        elif (group := guide.vertex_groups.find(self.pin_group)) < 0:
            raise CatenaryError(
                f'"{guide.name}" has no vertex group "{self.pin_group}". Pick another'
            )
        else:
            members = ((vertex.index, each) for vertex in mesh.vertices for each in vertex.groups)
            found = [index for index, each in members if each.group == group and each.weight > 0.5]
        if not (found or self.view(Collision).collides()):
            raise CatenaryError(
                "Nothing pins the net. Pick a vertex group with weights above 0.5, or turn "
                "Collide on"
            )
        if max(found, default=0) >= len(mesh.vertices):
            raise CatenaryError(
                f'"{guide.name}" has no vertex {max(found)} to pin. Pick a group as the Pins'
            )
        return np.array(found, np.intp)


def is_vault(guide: Object | None, gravity: Point) -> bool:
    """Whether a net on this guide hangs upward, and has faces for a shell."""
    return gravity[2] > 0 and bool(guide and guide.type == "MESH" and mesh_of(guide).polygons)


def _rest_positions(guide: Object, deformed: Floats) -> Floats:
    """Return the vertices that give the net its lengths: those of the undeformed mesh.

    As for cloth, hooks, bones and shape keys only move the pins.
    """
    data = mesh_of(guide)
    is_plain = not data.is_editmode and len(data.vertices) == len(deformed)
    return mesh_arrays.positions(data) if is_plain else deformed
