"""The Objects modifier, which instances hung objects, end pieces and clips along the line."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from bpy.types import Material, Object

from ...settings import Pick
from .. import hierarchies, limits, spans
from ..builder import Builder
from ..groups import Recipe
from ..kit.decorations import BULB
from ..kit.fittings import CLIP, SLEEVE
from ..kit.part import Part
from ..materials import Finish
from ..style import Budget, Inputs, LineSizes, PartReader, needs_copy, safe_divide
from ..values import Value
from . import along, at_anchors
from .at_anchors import Fittings
from .settings import END_PARTS, HUNG_PARTS, HungSettings

NAME = "Hung Objects"


def _build(nodes: Builder, hung: Part | None, fittings: Fittings | None) -> Value:
    nodes.step("Spans")
    parts, passed, placed = spans.take_apart(nodes), nodes.geometry, []
    if hung:
        whole = spans.joined_runs(nodes, parts.curves, nodes.input("Across"))
        placed.append(along.hung(nodes, spans.framed(nodes, whole, spans.LEVEL, roll=0), hung))
    if fittings:
        nodes.step("Each span by itself")
        each = spans.framed(nodes, parts.curves, spans.LEVEL, roll=0)
        pieces, passed = at_anchors.pieces_at_ends(nodes, parts, each, fittings)
        placed.append(pieces)
    return nodes.join(passed, *placed)


class Hung(HungSettings):
    """What hangs from a cable or sits at its anchors: the group, its inputs and its budget."""

    def is_used(self) -> bool:
        """Whether the cable needs the modifier."""
        return self.hung != "NONE" or self._has_fittings()

    def _has_fittings(self) -> bool:
        """Whether anything sits at the anchors: end pieces, clips or a sleeve."""
        return self._has_ends or self.clips or any(self.sleeves())

    def end_parts(self) -> tuple[Part | None, Part | None]:
        """Return the built-in pieces for the start and for the end of a span."""
        first = None if self.end_piece else END_PARTS.get(self.end_kind)
        return first, first if self.last_end_kind == "SAME" else END_PARTS.get(self.last_end_kind)

    def own_pieces(self) -> tuple[Object | None, Object | None]:
        """Return the user's pieces for the start and for the end of a span."""
        return self.end_piece, self.end_piece if self._is_alike else None

    def has_piece(self, end: int, is_outer: bool) -> bool:
        """Whether Pieces At covers the start (0) or the end (1) of a span.

        `is_outer` says that this is an end of the whole cable.
        """
        return self.end_sides in ("BOTH", "END" if end else "START", "OUTER" * is_outer)

    def sleeves(self) -> tuple[bool, bool]:
        """Return whether the first anchor asks for a Y lead, and whether the last one does."""
        anchors: Any = self.stored.path_resolve("anchors")
        if len(anchors) < 2:
            return False, False
        first, last = (a.kind == "CABLE" and a.branch != "NONE" for a in (anchors[0], anchors[-1]))
        return first, last

    def recipe(self) -> Recipe:
        """Return a group with only the built-in parts in use, so that a file gets no others."""
        hung, sleeve = HUNG_PARTS.get(self.hung, BULB), SLEEVE if any(self.sleeves()) else None
        fittings = Fittings(*self.end_parts(), self._is_alike, self._clip_part, sleeve)
        names = [hung.recipe.name] * (hung is not BULB) + fittings.names()
        name = f"{NAME} with {', '.join(names)}" if names else NAME
        # The time to build a group grows with the square of its size, so an idle half is left out.
        if self.hung == "NONE":
            return Recipe(
                f"{name} at Anchors", 1, lambda n: _build(n, None, fittings), stands_in_for=name
            )
        if not self._has_fittings():
            return Recipe(f"{name} Along", 1, lambda n: _build(n, hung, None), stands_in_for=name)
        return Recipe(name, 8, lambda nodes: _build(nodes, hung, fittings))

    def finishes(self, is_painted: bool) -> Mapping[Pick[Material], Finish]:
        """Return the default finish for each material setting that is in use."""
        hung, own = HUNG_PARTS.get(self.hung), type(self)
        found = {own.end_material: self.end_parts()[0], own.clip_material: self._clip_part}
        found[own.last_end_material] = self._other_part
        finishes = {pick: part.finish for pick, part in found.items() if part}
        return finishes | ({self.material_pick(): hung.finish.painted(is_painted)} if hung else {})

    def material_pick(self) -> Pick[Material]:
        """Return the setting for the material of the built-in hung parts."""
        return Hung.bulb_material if self.hung == "BULB" else Hung.hung_material

    def runs_on(self) -> bool:
        """Whether the spacing can continue through an anchor. A Count cannot: it is per span."""
        return self.hung != "NONE" and (self.hung_by_width or not self.hung_count)

    def goes_across(self) -> bool:
        """Whether Across Anchors is on and has an effect."""
        return self.hung_across and self.runs_on()

    def models(self) -> dict[int, Object | None]:
        """Return the roots of the user's models that are in use, by their slots."""
        return {
            hierarchies.HUNG: self.hung_object if self.hung == "OBJECT" else None,
            hierarchies.END: self.end_piece,
            hierarchies.CLIP: self.clip_piece if self.clips else None,
        }

    def fields(self) -> Sequence[str]:
        return [name for group in self.field_groups() for name in group]

    def field_groups(self) -> list[list[str]]:
        """Name the settings that have an effect now: what hangs, its jitter, ends and clips."""
        own = {"OBJECT": ["hung_object"], "COLLECTION": ["hung_collection"]}
        spacing = ["hung_count"] + ["hung_spacing"] * (not self.hung_count)
        hung = [
            *own.get(self.hung, [self.material_pick().name]),
            *("hung_scale", "hung_align", "hung_by_width"),
            *(["hung_gap"] if self.hung_by_width else spacing),
            "hung_margin",
            *["hung_across"] * self.runs_on(),
        ]
        jitter = [f"hung_{what}_jitter" for what in ("spacing", "turn", "tilt", "scale")]
        jitter = [each for each in jitter if self.hung_align != "SEATED" or "turn" not in each]
        jitter.append("hung_patches")
        is_seeded = self.hung == "COLLECTION" or any(getattr(self, name) for name in jitter)
        ends = ["end_kind"] * (not self.end_piece) + ["end_piece"]
        ends += ["end_material"] * bool(self.end_parts()[0])
        ends += ["last_end_kind"] + ["last_end_material"] * bool(self._other_part)
        ends += ["end_sides", "end_scale"] * self._has_ends
        clips = ["clips"] + ["clip_piece"] * self.clips + ["clip_material"] * bool(self._clip_part)
        is_hung = self.hung != "NONE"
        return [
            ["hung", *hung * is_hung],
            (jitter + ["hung_seed"] * is_seeded) * is_hung,
            ends,
            clips,
        ]

    def inputs(self, parts: PartReader) -> Inputs:
        """Return the inputs of its group."""
        end, clip = (
            parts.usable(self.end_piece),
            parts.usable(self.clip_piece if self.clips else None),
        )
        single = parts.usable(self.hung_object) if self.hung == "OBJECT" else None
        collection = parts.usable(self.hung_collection) if self.hung == "COLLECTION" else None
        kind = along.COLLECTION if collection else along.OBJECT if single else 0
        first, last = self.end_parts()
        return {
            "Hung Kind": along.BUILT_IN if self.hung in HUNG_PARTS else kind,
            "Hung Object": single,
            "Hung as Object": not needs_copy(single),
            "Hung Collection": collection,
            "Hung Material": self.material_pick().read(self),
            "Bulb Material": self.bulb_material,  # For a user's copy of an older group.
            "Spacing": self.hung_spacing,
            "Count": self.hung_count,
            "By Width": self.hung_by_width,
            "Gap": self.hung_gap,
            "Margin": self.hung_margin,
            "Plumb": self.hung_align == "PLUMB",
            "Seated": self.hung_align == "SEATED",
            "Hung Scale": self.hung_scale,
            "Vary Spacing": self.hung_spacing_jitter,
            "Vary Turn": self.hung_turn_jitter,
            "Vary Tilt": self.hung_tilt_jitter,
            "Vary Size": self.hung_scale_jitter,
            "Bare Patches": self.hung_patches,
            "Seed": self.hung_seed,
            "End Piece": end,
            "End as Object": not needs_copy(end),
            "End Material": self.end_material,
            "Last Material": self.last_end_material,
            "End Scale": self.end_scale,
            "At Start": bool(first or end) and self.end_sides != "END",
            "Outer Ends": self.end_sides == "OUTER",
            "At End": bool(last or (end and self._is_alike)) and self.end_sides != "START",
            "Clips": self.clips,
            "Clip Piece": clip,
            "Clip as Object": not needs_copy(clip),
            "Clip Material": self.clip_material,
        }

    def budget(self, lines: LineSizes, parts: PartReader) -> Budget:
        """Count what its group will make. With a spacing of 0, the count is infinite."""
        triangles, width = self._one(parts)
        count = 0 if triangles is None else self._count(lines.run_lengths, width)
        each = lines.loose_ends() / 2 if self.end_sides == "OUTER" else lines.spans
        (first, last), sleeves = self.end_parts(), self.sleeves()
        starts, ends = (max(each - sleeves[end], 0) * self.has_piece(end, True) for end in (0, 1))
        clips = lines.spans - lines.loose_ends() // 2 if self.clips else 0
        triangles = count * triangles if triangles and count <= limits.MAX_INSTANCES else 0
        for number, part, own in (
            (starts, first, self.end_piece),
            (ends, last, self.own_pieces()[1]),
            (sum(sleeves), SLEEVE, None),
            (clips, self._clip_part, self.clip_piece),
        ):
            triangles += number and number * (
                part.triangles(self.sides) if part else parts.triangles(own)
            )
        return Budget(hung=max(count, (starts + ends) * self._has_ends, clips), triangles=triangles)

    def _count(self, lengths: np.ndarray, width: float) -> float:
        """Count the hung objects on lines of these lengths, as the nodes do."""
        room, spacing = lengths - 2 * self.hung_margin, self.hung_spacing
        if self.hung_by_width:
            spacing = width * self.hung_scale + self.hung_gap
            each = np.floor(safe_divide(room + self.hung_gap, spacing) + limits.COUNT_TOLERANCE)
        elif self.hung_count:
            return self.hung_count * int((room > 0).sum())
        else:
            between_anchors = np.ceil(safe_divide(lengths, spacing) - limits.COUNT_TOLERANCE) - 1
            between_margins = np.floor(safe_divide(room, spacing) + limits.COUNT_TOLERANCE) + 1
            each = np.clip(between_anchors, 0, np.maximum(between_margins, 0))
        return float((each * (room > 0)).sum()) if spacing else np.inf

    def _one(self, parts: PartReader) -> tuple[float | None, float]:
        """Return the triangles and the width of the average hung object, or None and 0."""
        if part := HUNG_PARTS.get(self.hung):
            return part.triangles(self.sides), part.radii * self.radius + part.metres * parts.metre
        if self.hung == "COLLECTION" and (choice := parts.usable(self.hung_collection)):
            members = [*parts.picks(choice)]
        elif self.hung == "OBJECT" and (single := parts.usable(self.hung_object)):
            members = [single]
        else:
            return None, 0
        count, widths = max(len(members), 1), map(parts.width, members * self.hung_by_width)
        return sum(map(parts.triangles, members)) / count, sum(widths) / count

    @property
    def _has_ends(self) -> bool:
        return bool(self.end_piece or any(self.end_parts()))

    @property
    def _is_alike(self) -> bool:
        """Whether both ends have the same piece."""
        kind = self.last_end_kind
        return kind == "SAME" or (kind == self.end_kind and not self.end_piece)

    @property
    def _other_part(self) -> Part | None:
        """The built-in piece at the last end, if it differs from that at the first."""
        return None if self._is_alike else self.end_parts()[1]

    @property
    def _clip_part(self) -> Part | None:
        return CLIP if self.clips and not self.clip_piece else None
