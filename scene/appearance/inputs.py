"""Works out which node groups a cable needs, and the values of their inputs."""

import math
from collections.abc import Container

import numpy as np
from bpy.types import Collection, Object

from ...saved_format import CUTS, ORDER, RADIUS_SCALE, RUN, SLOT, SPAN_SLOTS
from ...solver import CatenaryError
from ...solver.lines import unit
from ...styles import (
    breaks,
    bundle,
    faces,
    hierarchies,
    hung,
    kinks,
    limits,
    line,
    paint,
    poles,
    preview,
    real,
    smooth,
    span_materials,
    style_of,
    sway,
    taper,
)
from ...styles import carried as carrying
from ...styles.hierarchies import Member
from ...styles.hung import Hung
from ...styles.hung.at_anchors import SLEEVES
from ...styles.style import Inputs, needs_copy
from ..data.cable_settings import CableSettings
from ..data.cables import data_of, mesh_of
from ..data.context import EvalContext, NotEvaluated
from ..data.stiffness import Stiffness
from ..geometry import relatives
from ..geometry.lines import Lines
from ..geometry.parts import ScenePartReader, are_as_drawn
from ..models import features, model_of
from ..sources import leads, packing, places, source_of
from ..sources.anchors import ListSource
from ..sources.packing import Packing
from ..sources.structures import sheet_of
from . import carried
from .stack import Recipes, Stage, allows_lean

_NO_WALL: Inputs = {"Wall Normal": (0.0, 0.0, 0.0), "Wall Point": (0.0, 0.0, 0.0)}


class Look:
    """A cable's appearance as read in one context: its style, its groups and their inputs."""

    def __init__(self, cable: Object, context: EvalContext) -> None:
        self.cable, self.context = cable, context
        self.settings = settings = context.settings(cable)
        self.style, self.parts = style_of(settings), ScenePartReader(settings, context)
        self.hung, self.sway, self.sheet = (
            settings.view(hung.Hung),
            settings.view(sway.Sway),
            sheet_of(settings),
        )
        self.kinks, self.paint = settings.view(kinks.Kinks), settings.view(paint.Paint)
        self.source, self.packing = source_of(settings), packing.of(settings, self.parts)
        self.pole = self.parts.usable(self.source.instanced_pole())
        is_asked = settings.is_ever_on("kinks") or settings.is_ever_on("curl")
        self.is_kinked = is_asked and not self.style.is_arch
        """Whether it has kinks or a curl on any frame."""
        self.sways = settings.is_ever_on("sway")
        """Whether it sways, on any frame."""
        self.lies = features.lies(settings)
        self.members = _members_by_stage(settings, self.parts) if cable.type == "MESH" else {}

    @property
    def cuts(self) -> int:
        """The number of points that smoothing adds to each segment."""
        return data_of(self.cable).get(CUTS, 0)

    def recipes(self, output: str) -> Recipes:
        """Return the recipe for each stage of the stack, or None, for a "MESH" or a "CURVE"."""
        if output == "CURVE":
            return dict.fromkeys(Stage) | {Stage.STYLE: line.Line.recipe}
        loads = len(carried.objects(self.settings, self.parts))
        of_poles = poles.OF_MEMBERS if Stage.POLES in self.members else poles.OF_COLLECTION
        slots = len(self.cable.material_slots) * self.has_span_materials()
        recipes: Recipes = {
            Stage.POLES: of_poles if self.pole else None,
            Stage.FACES: faces.RECIPE if self.sheet else None,
            Stage.BREAKS: breaks.RECIPE if self.settings.is_ever_on("breaking_tension") else None,
            Stage.TAPER: taper.RECIPE if self.settings.is_ever_on("taper") else None,
            Stage.SMOOTH: smooth.RECIPE if self.cuts else None,
            Stage.SWAY: sway.RECIPE if self.sways else None,
            Stage.KINKS: kinks.RECIPE if self.is_kinked else None,
            Stage.OBJECTS: self.hung.recipe() if self.hung.is_used() else None,
            Stage.WEIGHTS: carrying.recipe(loads) if loads else None,
            Stage.BUNDLE: bundle.recipe(len(self.packing.strands)) if self.packing else None,
            Stage.STYLE: self.style.recipe,
            Stage.PREVIEW: None,
            Stage.COLOR: self.paint.recipe() if self.paint.is_used() else None,
            Stage.MATERIALS: span_materials.recipe(slots) if slots else None,
            Stage.DATA: real.SWAY_DATA if self.settings.vertex_colour else None,
        }
        for stage, own in self.members.items():
            if (recipe := recipes[stage]) and len(own) <= hierarchies.MOST_MEMBERS:
                recipes[stage] = hierarchies.with_members(recipe, _member_prefix(stage), len(own))
        return recipes

    def has_span_materials(self) -> bool:
        """Whether a script has given each span a material."""
        return (
            SPAN_SLOTS in self.cable and 1 < len(self.cable.material_slots) <= span_materials.MOST
        )

    def live_recipes(self, lines: Lines | None) -> Recipes:
        """Return `recipes` for the live cable, with a lean style or a preview where possible."""
        recipes = self.recipes(self.cable.type)
        if lines is None:
            return recipes
        shaping = (each for stage, each in recipes.items() if stage is not Stage.COLOR)
        # A frame change cannot swap groups, so only a count of anchors proves a single span.
        anchors = len(self.settings.anchors) * self.source.takes_any_anchor
        spans = (anchors - 1) * self.settings.lines if anchors else None
        if sum(map(bool, shaping)) == 1 and spans in (None, lines.spans) and self._is_plain(lines):
            lean = self.style.lean_recipe(lines, is_one_span=spans == 1)
            if lean and allows_lean(self.cable, lean):
                recipes[Stage.STYLE] = lean
        if self.settings.view(preview.Preview).viewport_detail == "LOW" and not self.style.is_light:
            recipes[Stage.PREVIEW] = preview.RECIPE
        return recipes

    def _is_plain(self, lines: Lines) -> bool:
        """Whether on every frame all spans have one radius, and each is in an upright plane."""
        settings = self.settings
        return (
            settings.live
            and not (settings.vertex_colour or RADIUS_SCALE in lines.data.attributes)
            and model_of(settings).is_planar()
        )

    def inputs(self) -> Inputs:
        """Return the inputs of all the cable's groups by name. Each group takes those it has."""
        settings, slots = self.settings, self.cable.material_slots
        last_end = self.hung.end_parts()[1]
        found: Inputs = {
            "Radius": settings.radius,
            "Sides": settings.sides,
            "Caps": settings.caps,
            # A mesh that nodes make does not inherit the object's material slots.
            "Material": slots[0].material if slots else None,
            "Gravity": settings.gravity,
            "Roll": settings.roll,
            "Keep Level": keeps_level(settings),
            "Lies": self.lies,
            "Clearance": sum(packing.lift(settings, self.parts)) if self.lies else 0.0,
            "Cuts": self.cuts,
            "Taper": settings.view(taper.Taper).taper,
            "Vertex Limit": limits.MAX_VERTICES,
            "Metres per Unit": self.context.metres_per_unit,
            "Vertex Colour": settings.vertex_colour,
            "Bundle": settings.lines,
            **self.run_inputs(mesh_of(self.cable).attributes if self.cable.type == "MESH" else ()),
            **_bundle_inputs(settings, self.packing, self.parts),
            "Phase": self.sway.phase(),
            "Sway": self.sway.sway,
            "Speed": self.sway.sway_speed,
            "Odd Links": bool(last_end and last_end.has_ring),
            **self.style.inputs(self.parts),
            **carried.inputs(settings, self.parts),
        }
        if self.sways:
            found[sway.OFFSET] = self.sway.phase_offset(self.context.seconds, self.context.scene)
            # The offset follows from other frames, so these inputs must be read anew on each.
            self.parts.were_read |= settings.is_animated("sway_speed")
        if self.hung.is_used():
            found |= self.hung.inputs(self.parts) | _end_inputs(settings, self.parts, self.context)
        if self.is_kinked:
            found |= self._kink_inputs()
        if self.is_kinked or self.hung.hung_turn_jitter:
            found |= _wall_inputs(settings, self.context)
            self.parts.were_read = True  # The wall may move.
        if self.paint.is_used():
            found |= self.paint.inputs(settings.seed)
        if self.sheet:
            found |= {"Guide": self.sheet.guide, "Face Material": settings.face_material}
        if self.pole:
            found["Pole" if isinstance(self.pole, Object) else "Collection"] = self.pole
            found["Unturn Pole"] = (
                hierarchies.NO_TURN if are_as_drawn(settings) else hierarchies.NO_HEADING
            )
        for stage, own in self.members.items():
            found |= hierarchies.inputs(_member_prefix(stage), own[: hierarchies.MOST_MEMBERS])
        if any(each.slot >= hierarchies.FIRST_PICK for each in self.members.get(Stage.OBJECTS, ())):
            found["Hung Collection"] = None  # Its objects are given one by one.
        if self.has_span_materials():
            found |= {span_materials.input_name(n): slot.material for n, slot in enumerate(slots)}
        for name, value in found.items():
            if type(value) is float and not math.isfinite(value):
                raise CatenaryError(
                    f"The {name.lower()} is not a number. Check its keys and driver"
                )
        if not math.isfinite(sum(settings.gravity)):
            del found["Gravity"]  # The rebuild reports it.
        return found

    def run_inputs(self, attributes: Container[str]) -> dict[str, bool]:
        """Return the inputs that say what continues through the anchors between spans.

        `attributes` names those that the centre line has.
        """
        has_runs = RUN in attributes
        is_stiff = has_runs and self.settings.view(Stiffness).is_stiff()
        return {
            "Has Runs": has_runs,
            "Joined": is_stiff or bool(self.packing),
            "Across": self.hung.runs_on() and (is_stiff or (has_runs and self.hung.hung_across)),
            "Runs On": ORDER in attributes and not (is_stiff or self.packing),
            "By Span": SLOT in attributes,
        }

    def _kink_inputs(self) -> Inputs:
        """Return the inputs of the Kinks group, with where plugs and sleeves keep it straight."""
        own: Inputs = {
            "Kink Seed": self.settings.seed,
            "Free End": features.has(self.settings, "free end"),
        }
        is_plugged = features.has(self.settings, "leads")
        own["Kept Straight"] = (
            leads.longest_end_piece(self.settings, self.context) if is_plugged else 0.0
        )
        nowhere = [-1e6] * kinks.MOST_SLEEVES
        own["Sleeves"] = tuple((leads.sleeves_on(self.cable) + nowhere)[: kinks.MOST_SLEEVES])
        return self.kinks.inputs() | own


def keeps_level(settings: CableSettings) -> bool:
    """Return whether the cross-section is kept level on steep spans.

    That is so for an arch, which never swings, and for a flat style on a floor or obstacles.
    """
    style = style_of(settings)
    if style.is_arch or not style.is_flat():
        return style.is_arch
    return features.lies(settings)


def _end_inputs(settings: CableSettings, parts: ScenePartReader, context: EvalContext) -> Inputs:
    """Return the length of a user's end piece, and the axis of each Y-lead sleeve.

    An axis is in the cable's space, and is as long as the sleeve's radius.
    """
    found: Inputs = {"End Back": leads.reach_of(settings.view(Hung).end_piece, parts)}
    found |= dict.fromkeys(SLEEVES, (0.0, 0.0, 0.0))
    ends = np.flatnonzero(leads.branches(settings, settings.view(ListSource).route)).tolist()
    for end in ends if ends and features.has(settings, "leads") else ():
        anchor, matrix = settings.anchors[-end], context.matrix(settings.cable)
        try:
            parts.usable(anchor.object)  # This notes that the look moves with it.
            places.position(settings.cable, anchor, context)
            along, radius = leads.sleeve_at(anchor, settings, context)
        except NotEvaluated:
            context.is_provisional = True
        except CatenaryError:  # The rebuild reports it.
            pass
        else:
            way = unit(np.linalg.pinv(np.array(matrix.to_3x3())) @ along)
            found[SLEEVES[end]] = tuple((way * radius / (matrix.median_scale or 1)).tolist())
    return found


def _wall_inputs(settings: CableSettings, context: EvalContext) -> Inputs:
    """Return the plane of the wall that all anchors are on, in the cable's space, or zeros.

    Kinks and leaves keep out of it. It comes from the anchors' normals, so it serves a cable
    without Collide, whose line has none of the planes that `styles/surfaces.py` reads.
    """
    anchors = list(settings.anchors)
    if not (anchors and all(any(each.normal) for each in anchors)):
        return _NO_WALL
    try:
        points = np.array([places.position(settings.cable, each, context) for each in anchors])
        normals = unit(
            np.array([each.normal @ np.linalg.pinv(places.axes(each, context)) for each in anchors])
        )
    except NotEvaluated:
        context.is_provisional = True
        return _NO_WALL
    except CatenaryError:  # The rebuild reports it.
        return _NO_WALL
    is_flat = np.ptp(points @ normals[0]) <= 1e-3 * np.ptp(points, axis=0).max()
    if not (is_flat and (normals @ normals[0]).min() > 0.99):
        return _NO_WALL
    matrix = context.matrix(settings.cable)
    normal = unit(normals[0] @ np.array(matrix.to_3x3()))
    point = np.linalg.pinv(np.array(matrix.to_3x3())) @ (points[0] - matrix.translation[:])
    return {"Wall Normal": tuple(normal.tolist()), "Wall Point": tuple(point.tolist())}


def _member_prefix(stage: Stage) -> str:
    """Return the prefix of the input names under which a stage's group gets its members."""
    return "" if stage is Stage.POLES else f"{stage.name.title()} "


def _members_by_stage(settings: CableSettings, parts: ScenePartReader) -> dict[Stage, list[Member]]:
    """List the child objects of picked models that each group needs as inputs."""
    hung, loads = settings.view(Hung), carried.objects(settings, parts).values()
    roots = {
        Stage.OBJECTS: hung.models(),
        Stage.WEIGHTS: dict(enumerate(loads, start=hierarchies.FIRST_LOAD)),
        Stage.BUNDLE: {hierarchies.TIE: settings.tie_piece if settings.has_ties() else None},
        Stage.STYLE: {hierarchies.PIECE: style_of(settings).model()},
    }
    found = {
        stage: [
            Member(each, root, slot) for slot, root in own.items() for each in parts.below(root)
        ]
        for stage, own in roots.items()
    }
    if hung.hung == "COLLECTION" and (choice := parts.usable(hung.hung_collection)):
        found[Stage.OBJECTS] += _collection_members(choice, parts)
    poles = source_of(settings).pole_members()
    found[Stage.POLES] = [each._replace(obj=parts.usable(each.obj)) for each in poles]
    return {stage: members for stage, members in found.items() if members}


def _collection_members(collection: Collection, parts: ScenePartReader) -> list[Member]:
    """List the members of a hung collection, or none if no object in it has children.

    Nodes read a collection of single objects by themselves, whatever its size.
    """
    picks = parts.picks(collection)
    if not any(parts.below(each) for each in picks if isinstance(each, Object)):
        return []
    found = []
    for slot, pick in enumerate(picks, start=hierarchies.FIRST_PICK):
        if isinstance(pick, Collection):
            shown = [each for each in pick.all_objects if relatives.is_shown(each)] or [None]
            found += (Member(each, None, slot, pick.instance_offset[:]) for each in shown)
        else:
            shown = [pick] * relatives.is_shown(pick) + parts.below(pick) or [pick]
            found += (Member(each, pick, slot) for each in shown)
    return found


def _bundle_inputs(
    settings: CableSettings, packing: Packing | None, parts: ScenePartReader
) -> Inputs:
    """Return the Bundle group's inputs, and the bundle's size for the other groups."""
    if not packing:
        has_fittings = settings.view(Hung).is_used()
        outer = style_of(settings).half_width(parts) if has_fittings else settings.radius
        return {"Packed": 1, "Outer Radius": outer}
    own = parts.usable(settings.tie_piece)
    return {
        "Packed": len(packing.strands),
        "Outer Radius": packing.outer_radius(),
        "Strand Radius": packing.strand_radius,
        **{bundle.strand_input(n): tuple(row) for n, row in enumerate(packing.strands.tolist())},
        "Twist": packing.twist,
        "Loosen": packing.loosen,
        "Tie Spacing": tie_spacing_of(settings),
        "Own Tie": bool(own),
        "Tie Piece": own,
        "Tie as Object": not needs_copy(own),
        "Tie Material": settings.tie_material,
    }


def tie_spacing_of(settings: CableSettings) -> float:
    """Return the Tie Spacing, or 0 if Ties is off."""
    return settings.tie_spacing * settings.ties
