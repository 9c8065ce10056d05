"""How a setting is declared, and read with its real type.

A class of `Settings` is a view of Blender's property group. Its declarations give that group its
properties, and give scripts, presets, operators and Copy Settings their lists.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Flag, auto
from typing import Any, ClassVar, Generic, Self, TypeVar, overload

from bpy import props
from bpy.types import ID, Object, PropertyGroup, UILayout

from . import fields

Value = TypeVar("Value")
Block = TypeVar("Block", bound=ID)
View = TypeVar("View", bound="Settings")
Point = tuple[float, float, float]
Options = dict[str, Any]
"""Arguments for one of Blender's property functions."""


class Use(Flag):
    """Where a setting takes part."""

    NONE = 0
    KEYED = auto()
    """It can be animated. A frame must never alter a cable's structure, so no count can."""
    KEYWORD = auto()
    """`api.hang` takes it."""
    OPERATOR = auto()
    """The operators that add a cable take it."""
    ONCE = auto()
    """It suits one pair of anchors, so an operator does not remember it."""
    PRESET = auto()
    KEPT = auto()
    """A preset may set it, but one that does not leaves the user's value alone."""
    DERIVED = auto()
    """It is worked out from the others, so a preset resets it."""
    LOOK = auto()
    """Copy Settings copies it with the look."""
    SHAPE = auto()
    """Copy Settings copies it with the shape."""
    COUNT = auto()
    """It decides the number of points, so a change that makes too many is taken back."""
    METRES = auto()
    """Its default follows the scene's unit scale."""
    HIDDEN = auto()
    """It is kept by the extension, and changing it updates nothing."""


def is_given(value: object) -> bool:
    """Return whether a value turns its setting on, and so sets what that setting implies."""
    return value is not None and value is not False


class Settings:
    """A typed view of a property group."""

    default_use: ClassVar[Use] = Use.NONE
    default_implies: ClassVar[Mapping[str, object]] = {}

    def __init__(self, stored: PropertyGroup, evaluated: PropertyGroup | None = None) -> None:
        """View a property group. Keyed settings are read from its `evaluated` copy, if given."""
        self.stored = stored
        self.evaluated = stored if evaluated is None else evaluated

    @classmethod
    def declared(cls) -> dict[str, "Setting[Any]"]:
        """Return the settings of this class and of its bases, by name."""
        members = (member for base in reversed(cls.__mro__) for member in vars(base).values())
        return {member.name: member for member in members if isinstance(member, Setting)}

    @property
    def cable(self) -> Object:
        """The object that has these settings."""
        owner = self.stored.id_data
        assert isinstance(owner, Object)
        return owner

    def view(self, kind: type[View]) -> View:
        """Return another class's view of the same settings."""
        return kind(self.stored, self.evaluated)

    def assign(self, values: Mapping[str, object]) -> None:
        """Set several settings by name."""
        for name, value in values.items():
            if isinstance(value, Objects):
                (entries := getattr(self.stored, name)).clear()
                for each in value:
                    entries.add().object = each
            else:
                setattr(self.stored, name, value)

    def is_set(self, name: str) -> bool:
        """Whether a setting was ever given a value."""
        return self.stored.is_property_set(name)

    def changed(self, name: str) -> None:
        """Adjust other settings after a user or a script has changed one."""

    def show(self, layout: UILayout, *names: str, align: bool = False) -> None:
        """Draw some settings in a column."""
        if names:
            column = layout.column(align=align)
            for name in names:
                fields.draw(column, self.stored, name)


class Kind(Settings):
    """One choice of an enum, with settings of its own: a source, a structure or a style."""

    label: ClassVar[str] = ""
    description: ClassVar[str] = ""
    number: ClassVar[int]
    """Its enum value. Saved files hold it, so it never changes."""

    def fields(self) -> Sequence[str]:
        """Name the settings that have an effect now, in the panel's order."""
        return ()

    def draw(self, layout: UILayout) -> None:
        """Draw its settings in a panel."""
        self.show(layout, *self.fields())


class Setting(Generic[Value]):
    """The declaration of one setting, which is also the descriptor that reads and writes it.

    Options that `__init__` does not name go to Blender's property function.
    """

    make: ClassVar[Callable[..., object]]
    own_use: ClassVar[Use] = Use.NONE
    name = ""

    def __init__(
        self,
        label: str,
        description: str,
        *,
        use: Use = Use.NONE,
        without: Use = Use.NONE,
        implies: Mapping[str, object] = {},
        suffix: str = "",
        zero: fields.Zero | None = None,
        keyword: str = "",
        **options: Any,
    ) -> None:
        """Declare a setting with its label and its tooltip.

        `use` adds to the class's `default_use`, and `without` takes from it. `implies` holds other
        settings that giving this one a value sets too. `suffix` is a unit that Blender does not
        have, and `zero` what 0 stands for. `keyword` is what scripts call it, if its saved name
        would mislead them.
        """
        self.options = {"name": label, "description": description, **options}
        self.use, self.without, self.implies = use, without, implies
        self.suffix, self.zero, self.keyword = suffix, zero, keyword

    def __set_name__(self, owner: type[Settings], name: str) -> None:
        if not self.name:  # Or a second class shares it.
            self.name, self.owner, self.keyword = name, owner, self.keyword or name
            self.use = (owner.default_use | self.own_use | self.use) & ~self.without
            self.implies = {**owner.default_implies, **self.implies}
            self.implies.pop(name, None)
            self._is_keyed = Use.KEYED in self.use

    @overload
    def __get__(self, view: None, owner: type) -> Self: ...
    @overload
    def __get__(self, view: Settings, owner: type) -> Value: ...
    def __get__(self, view: Settings | None, owner: type) -> Self | Value:
        return self if view is None else self.read(view)

    def __set__(self, view: Settings, value: Value) -> None:
        setattr(view.stored, self.name, value)
        if self._is_keyed and view.evaluated is not view.stored:  # Or it would be read as it was.
            setattr(view.evaluated, self.name, value)

    def read(self, view: Settings) -> Value:
        """Return its value on a cable."""
        return getattr(view.evaluated if self._is_keyed else view.stored, self.name)

    def in_units(self, metres: float, metres_per_unit: float) -> float:
        """Return a value in Blender units, if this is a length."""
        return metres / metres_per_unit if self.options.get("unit") == "LENGTH" else metres

    def blender_property(self, **more: object) -> object:
        """Return the annotation that makes it a property of a group or an operator."""
        given = self.options | more
        return type(self).make(
            **{name: value for name, value in given.items() if value is not None}
        )


class Toggle(Setting[bool]):
    """A boolean setting."""

    make = props.BoolProperty


class Text(Setting[str]):
    """A string setting."""

    make = props.StringProperty


class Whole(Setting[int]):
    """An integer setting."""

    make = props.IntProperty


class Number(Setting[float]):
    """A float setting, which can be keyed."""

    make, own_use = props.FloatProperty, Use.KEYED


class Vector(Setting[Point]):
    """A setting of three floats, which can be keyed."""

    make, own_use = props.FloatVectorProperty, Use.KEYED

    def read(self, view: Settings) -> Point:
        return super().read(view)[:]


def distance(label: str, description: str, **options: Any) -> Number:
    """Declare a length in Blender units."""
    usual = {"unit": "LENGTH", "precision": 4, "min": 0, "max": 1e12, "step": 1}
    return Number(label, description, **usual | options)


def share(label: str, description: str, **options: Any) -> Number:
    """Declare a number from 0 to 1."""
    return Number(label, description, min=0, max=1, subtype="FACTOR", **options)


def angle(label: str, description: str, **options: Any) -> Number:
    """Declare an angle from 0 up to half a turn, in radians."""
    usual = {"min": 0, "max": math.pi, "step": 100, "subtype": "ANGLE"}
    return Number(label, description, **usual | options)


def swatch(label: str, description: str, **options: Any) -> Vector:
    """Declare a color, in scene linear RGB."""
    return Vector(label, description, min=0, max=1, subtype="COLOR", **options)


class Choice(Setting[str]):
    """An enum setting."""

    make = props.EnumProperty

    def __init__(
        self,
        label: str,
        description: str,
        choices: Mapping[str, tuple[str, ...]] | Mapping[str, type[Kind]],
        **options: Any,
    ) -> None:
        """Declare an enum. Each choice is a `Kind`, or a label and a description.

        Files store the index of the latter, so new ones go at the end.
        """
        super().__init__(label, description, **options)
        self.choices = choices

    def blender_property(self, **more: object) -> object:
        items = [
            (name, *each, number)
            if isinstance(each, tuple)
            else (name, each.label, each.description, each.number)
            for number, (name, each) in enumerate(self.choices.items())
        ]
        assert len({item[-1] for item in items}) == len(items), f"{self.name}: a number is taken"
        return super().blender_property(items=items, **more)


class Pick(Setting[Block | None]):
    """A setting that points at a data-block."""

    make = props.PointerProperty

    def __init__(
        self,
        label: str,
        description: str,
        kind: type[Block],
        *,
        types: tuple[str, ...] = (),
        part: str = "",
        is_needed: bool = False,
        **options: Any,
    ) -> None:
        """Declare a pointer to a data-block.

        `types` are the object types that it accepts, and `part` is what messages call it.
        """
        super().__init__(label, description, type=kind, **options)
        self.kind, self.types, self.part, self.is_needed = kind, types, part, is_needed
        self.without |= Use.PRESET  # A data-block belongs to one file.
        if kind is Object:
            self.options["poll"] = lambda owner, obj: obj != owner.id_data and self.suits(obj)

    def suits(self, obj: Object) -> bool:
        """Return whether an object is of a type that this setting accepts."""
        return not self.types or obj.type in self.types


class EntryList(Generic[View]):
    """The entries of one of Blender's lists, each as a view."""

    def __init__(self, kind: type[View], view: Settings, name: str) -> None:
        self.kind, self.stored = kind, getattr(view.stored, name)
        evaluated = self.stored if view.evaluated is view.stored else getattr(view.evaluated, name)
        # A script that adds to the list does not refresh the evaluated copy.
        self._evaluated = evaluated if len(evaluated) == len(self.stored) else self.stored

    def __len__(self) -> int:
        return len(self.stored)

    def __iter__(self) -> Iterator[View]:
        if self._evaluated is self.stored:
            return map(self.kind, self.stored)
        return map(self.kind, self.stored, self._evaluated)

    def __getitem__(self, index: int) -> View:
        return self.kind(self.stored[index], self._evaluated[index])

    def add(self, values: Mapping[str, object]) -> None:
        """Append an entry with these settings."""
        self.kind(self.stored.add()).assign(values)


class Entries(Setting[EntryList[View]]):
    """A list whose entries each have settings of their own."""

    make = props.CollectionProperty

    def __init__(self, label: str, description: str, kind: type[View], **options: Any) -> None:
        super().__init__(label, description, **options)
        self.kind = kind

    def read(self, view: Settings) -> EntryList[View]:
        return EntryList(self.kind, view, self.name)


class Objects(tuple[Object, ...]):
    """The value of a `Picks`."""


class Picked(Settings):
    """One entry of a `Picks`."""

    object = Pick("", "An object of the list", Object)


class Picks(Setting[Objects]):
    """A list of objects, which is read and assigned as a whole."""

    make, kind = props.CollectionProperty, Picked

    def read(self, view: Settings) -> Objects:
        return Objects(filter(None, (each.object for each in getattr(view.stored, self.name))))


class Group(Setting[View]):
    """A nested group of settings."""

    make = props.PointerProperty

    def __init__(self, description: str, kind: type[View]) -> None:
        super().__init__("", description, use=Use.HIDDEN)
        self.kind = kind

    def read(self, view: Settings) -> View:
        return self.kind(getattr(view.stored, self.name))
