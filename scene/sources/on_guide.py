"""The bases of sources that read a guide, and of those that put poles along it."""

from collections.abc import Sequence

from bpy.types import Collection, Object

from ...settings import Choice, Pick, Text, Use
from ...solver import CatenaryError
from ...styles.hierarchies import FIRST_PICK, Member
from ..data import drivers
from ..data.context import EvalContext
from ..data.drivers import Link
from ..geometry import relatives
from ..geometry.parts import are_as_drawn
from . import docks, guide_edges, guide_poles
from .guide_poles import Pole
from .source import Source, check_circle, usable
from .wiring import Wired, in_use, refill

MAX_PARTS = 64  # Objects in one pole model. Each is an input of the node group.


class OnGuide(Source):
    """A source that reads the edges of an object."""

    guide = Pick(
        "Guide",
        "The mesh or curve whose edges are the spans",
        Object,
        types=guide_edges.GUIDE_TYPES,
    )

    def links(self) -> list[Link]:
        return [Link("guide", self.guide, path=drivers.GEOMETRY)] if self.guide else []

    def carrier(self) -> Object | None:
        return self.guide


class WithPoles(OnGuide, Wired):
    """A source that copies a pole to each point of its guide. It finds the docks and parts."""

    pole_kind = Choice(
        "Poles From",
        "What is copied to each point of the guide",
        {
            "OBJECT": ("Object", "An object with its children"),
            "COLLECTION": ("Collection", "A whole collection"),
        },
    )
    pole = Pick(
        "Pole", "The object to copy to each point of the guide. Its child empties are docks", Object
    )
    pole_collection = Pick(
        "Pole Parts",
        "The collection to copy to each point of the guide. Its empties are docks",
        Collection,
    )
    pole_attribute = Text(
        "Pole By",
        "An attribute of the guide's points that picks each pole from the collection, from 0",
        use=Use.KEYWORD,
    )

    def changed(self, name: str) -> None:
        super().changed(name)
        if name in ("pole", "pole_collection"):
            self.pole_kind = "OBJECT" if name == "pole" else "COLLECTION"
        if name == "pole_attribute":
            self.forget()

    def instanced_pole(self) -> Object | Collection | None:
        return self.pole_collection if self.pole_kind == "COLLECTION" else self.pole

    def pole_members(self) -> list[Member]:
        found, models = [], self.pole_models()
        for entry in in_use(self.wiring.parts):
            if isinstance(model := models[min(entry.pole, len(models) - 1)], Collection):
                found.append(
                    Member(entry.object, None, FIRST_PICK + entry.pole, model.instance_offset[:])
                )
            else:
                found.append(Member(entry.object, model, FIRST_PICK + entry.pole))
        return found

    def wires(self) -> int:
        return sum(dock.pole == 0 for dock in in_use(self.wiring.docks))

    def prepare(self, context: EvalContext) -> None:
        """Find and store the docks and the parts of each pole model, unless they are known."""
        models = self.pole_models()
        signature = " ".join(
            ["found", *(each.name for each in models if each and self.is_picked())]
        )
        if self.wiring.signature == signature and not self.detached_docks()[0]:
            return
        parts = [
            [] if not self.is_picked() and isinstance(k, Collection) else self._parts_of(k, context)
            for k in models
        ]
        found = [docks.find(model, context) if model else [] for model in models]
        for entries, objects in ((self.wiring.docks, found), (self.wiring.parts, parts)):
            refill(
                entries, [{"object": o, "pole": n} for n, own in enumerate(objects) for o in own]
            )
        self.wiring.signature = signature

    def diagnose(self, context: EvalContext) -> str:
        return self.unwired(self.pole_models(), context)

    def poles(self, context: EvalContext) -> list[Pole]:
        """Measure each pole model, or raise if one cannot be used."""
        pole, cable, models = self.instanced_pole(), self.cable, self.pole_models()
        if pole and cable.type != "MESH":
            raise CatenaryError("Poles need a mesh cable, not a curve. Convert it to a mesh")
        if isinstance(pole, Object):
            usable(cable, pole, "pole", context, is_shape=True)
            for part in filter(None, (entry.object for entry in in_use(self.wiring.parts))):
                check_circle(cable, part, "pole's part", context, is_shape=True)
        elif pole and any(context.is_made_from(member, cable) for member in pole.all_objects):
            raise CatenaryError(
                f'The pole collection "{pole.name}" contains this cable, or depends on it in a '
                "circle. Move it out"
            )
        found = [list[Object]() for _ in models]
        for dock in (each for each in in_use(self.wiring.docks) if each.pole < len(models)):
            found[dock.pole].append(usable(cable, dock.object, "dock", context))
        as_drawn = are_as_drawn(self)
        return [
            guide_poles.measure(*pair, as_drawn, context)
            for pair in zip(models, found, strict=True)
        ]

    def is_picked(self) -> bool:
        """Whether an attribute picks each pole from a collection."""
        return bool(self.pole_attribute) and isinstance(self.instanced_pole(), Collection)

    def pole_models(self) -> Sequence[Object | Collection | None]:
        """List the pole models that Pole By picks from, or else the one pole."""
        pole = self.instanced_pole()
        if isinstance(pole, Collection) and self.pole_attribute:
            return relatives.picks(pole) or [pole]
        return [pole]

    def _parts_of(
        self, pole: Object | Collection | None, context: EvalContext
    ) -> list[Object | None]:
        """List the objects that make up a pole model.

        One with nothing to show gets a None, so that the other models keep their numbers.
        """
        if pole is None:
            return []
        if isinstance(pole, Object):
            family = [usable(self.cable, pole, "pole", context), *context.descendants(pole)]
        else:
            family = list(pole.all_objects)
        parts = [part for part in family if part.type != "EMPTY" or docks.instanced_by(part)]
        if isinstance(pole, Object) and not are_as_drawn(self):
            parts = relatives.without_hidden(pole, parts)
        if len(parts) > MAX_PARTS:
            raise CatenaryError(f'"{pole.name}" has over {MAX_PARTS} parts. Use a collection')
        return [*(part for part in parts if part != self.cable)] or [None]

    def detached_docks(self) -> tuple[bool, str]:
        """Return whether a pole has lost all its docks, and a notice if it has lost any."""
        models = dict(enumerate(self.pole_models()))
        wired = ((models.get(dock.pole), dock.object) for dock in in_use(self.wiring.docks))
        return docks.detached([(pole, dock) for pole, dock in wired if pole])
