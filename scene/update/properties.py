"""Makes `Object.catenary` from the declared settings."""

from collections.abc import Mapping
from typing import Any

import bpy
from bpy.types import Object, PropertyGroup

from ...saved_format import SETTINGS
from ...settings import Entries, Group, Options, Picks, Setting, Use
from . import callbacks, registry

_OVERRIDABLE = {"LIBRARY_OVERRIDABLE"}
_groups: dict[str, type[PropertyGroup]] = {}


def register() -> None:
    """Register a property group for each class of settings, and the cable's on every object."""
    registry.settings.cache_clear()
    group = _group("CableSettings", registry.settings())
    about: Options = {"name": "Catenary", "description": "Settings of a hanging cable"}
    about["override"] = _OVERRIDABLE
    setattr(Object, SETTINGS, bpy.props.PointerProperty(type=group, **about))


def unregister() -> None:
    """Undo `register`."""
    delattr(Object, SETTINGS)
    while _groups:
        bpy.utils.unregister_class(_groups.popitem()[1])


def is_registered() -> bool:
    """Return whether this copy of Catenary has registered the settings."""
    return bool(_groups)


def _group(name: str, declared: Mapping[str, Setting[Any]]) -> type[PropertyGroup]:
    """Return the property group for some declared settings, registering it on first use."""
    if name not in _groups:
        annotations = {key: _property(setting) for key, setting in declared.items()}
        # With no slots, a mistyped setting would become a Python attribute, unnoticed.
        members = {"__annotations__": annotations, "__slots__": (), "__module__": __name__}
        _groups[name] = type(name, (PropertyGroup,), members | {"declared": declared})
        bpy.utils.register_class(_groups[name])
    return _groups[name]


def _property(setting: Setting[Any]) -> object:
    """Return the Blender property for a setting, with its flags and its update callback."""
    more: dict[str, object] = {"options": {"HIDDEN"} if Use.HIDDEN in setting.use else set()}
    if Use.KEYED in setting.use:
        more["options"] = {"ANIMATABLE"}
    if "get" not in setting.options:
        more["override"] = _OVERRIDABLE
    if isinstance(setting, Entries | Picks | Group):
        more["type"] = _group(setting.kind.__name__, setting.kind.declared())
    elif Use.HIDDEN not in setting.use:
        more["update"] = lambda stored, _: callbacks.changed(setting, stored)
    if isinstance(setting, Entries | Picks):
        more["override"] = _OVERRIDABLE | {"USE_INSERTION", "NO_PROPERTY_NAME"}
    return setting.blender_property(**{k: v for k, v in more.items() if k not in setting.options})
